//! The named counts or the parts of a metric, as a stacked bar for each row.

use super::families::{across, families, name_on};
use super::model::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, NamedRun};
use crate::harness::phrasing::words;
use crate::harness::{Combine, Metric, MetricRole, RunRow};

impl Chart {
    pub fn stack(runs: &[NamedRun], metric: &Metric, along: &str) -> Option<Self> {
        let about = runs.first()?.run.about();
        let across = across(runs, along);
        let pieces = |row: &RunRow| -> Vec<(String, f64)> {
            let counts = row.tally.counts(metric).into_iter().map(|(name, count)| (words(name), count));
            let part = |part: &Metric| Some((part.label.to_owned(), row.estimate(part)?.value * part.scale()));
            counts.chain(about.parts(metric).filter_map(part)).collect()
        };
        let mut x = across.map_or_else(ChartScale::default, |axis| ChartScale {
            label: axis.label.clone(),
            unit: axis.unit,
            ..ChartScale::default()
        });
        // A part that several wholes have keeps one color in all their plots.
        let mut part_labels: Vec<&str> = Vec::new();
        for part in about.metrics.iter().filter(|part| matches!(part.role, MetricRole::PartOf(_))) {
            part_labels.extend((!part_labels.contains(&part.label)).then_some(part.label));
        }
        // Compared runs have the first colors in the plots beside this one.
        let first_style = if runs.len() > 1 { runs.len() } else { 0 };
        let (mut traces, mut groups): (Vec<ChartSeries>, _) = (Vec::new(), Vec::new());
        for family in families(runs, across) {
            let NamedRun { run, name } = runs[family.run];
            if across.is_some() && !x.categories.is_empty() {
                x.categories.push(String::new());
            }
            let first = x.categories.len() as f64;
            for row in family.rows {
                let place = x.categories.len() as f64;
                x.categories.push(across.map_or(name.to_owned(), |axis| name_on(run, row, axis)));
                for (name, value) in run.rows.get(row).map(|row| pieces(row)).unwrap_or_default() {
                    let index = traces.iter().position(|trace| trace.name == name).unwrap_or(traces.len());
                    if index == traces.len() {
                        let style = part_labels.iter().position(|label| *label == name).unwrap_or(first_style + index);
                        traces.push(ChartSeries { name, style, dashed: false, points: Vec::new() });
                    }
                    let point = ChartPoint { at: [place, value], run: family.run, row, ..ChartPoint::default() };
                    traces[index].points.push(point);
                }
            }
            if across.is_some() && !family.name.is_empty() {
                groups.push((family.name, [first - 0.5, x.categories.len() as f64 - 0.5]));
            }
        }
        let (title, y) = match metric.combine {
            Combine::Counts => {
                (metric.label.to_owned(), ChartScale { label: "Count".to_owned(), ..ChartScale::of_metric(metric) })
            }
            _ => (format!("{}, split into its parts", metric.label), ChartScale::of_metric(metric)),
        };
        (!traces.is_empty()).then_some(Self { title, x, y, form: ChartForm::Bars, traces, groups })
    }

    /// Each bar's bottom and top, by trace and point.
    pub fn stacked(&self) -> Vec<Vec<[f64; 2]>> {
        let mut heights = vec![[0.0; 2]; self.x.categories.len()];
        let mut span = |point: &ChartPoint| {
            let height = &mut heights[point.at[0] as usize][usize::from(point.at[1] < 0.0)];
            *height += point.at[1];
            [*height - point.at[1], *height]
        };
        self.traces.iter().map(|trace| trace.points.iter().map(&mut span).collect()).collect()
    }
}
