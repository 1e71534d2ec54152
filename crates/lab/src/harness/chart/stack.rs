//! The named counts or the parts of a metric, as a stacked bar for each row.

use super::families::{across, families, name_on};
use super::model::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Multiples, NamedRun};
use super::panels::{PanelSlice, beyond_the_lines};
use crate::harness::phrasing::words;
use crate::harness::{About, Combine, Metric, MetricRole, RunRow, SweptAxis};

/// Named counts start halfway through the colors, since the lines in the plots beside them take the first.
const COUNT_STYLES: [usize; 8] = [4, 5, 6, 7, 3, 2, 1, 0];

impl Multiples {
    pub fn stack(runs: &[NamedRun], metric: &Metric, along: &str) -> Option<Self> {
        let (about, across) = (runs.first()?.run.about(), across(runs, along));
        let styles = styles(about, runs, metric);
        let multiples = Self::split(runs, &beyond_the_lines(runs, across), |slice| {
            let mut chart = bars(about, runs, metric, across, slice);
            let rank = |trace: &ChartSeries| styles.iter().position(|(name, _)| *name == trace.name);
            for trace in &mut chart.traces {
                trace.style = styles[rank(trace).expect("every piece has a style")].1;
            }
            if metric.combine == Combine::Counts {
                chart.traces.sort_by_key(rank);
            }
            chart
        });
        multiples.panels.iter().any(|panel| !panel.traces.is_empty()).then_some(multiples)
    }
}

/// A part that several wholes have keeps one color in all their plots, and so does a usual name in every run.
fn styles(about: &About, runs: &[NamedRun], metric: &Metric) -> Vec<(String, usize)> {
    let parts = about.metrics.iter().filter(|part| matches!(part.role, MetricRole::PartOf(_)));
    let rows = runs.iter().flat_map(|named| &named.run.rows);
    let counted = rows.flat_map(|row| row.tally.counts(metric)).map(|(name, _)| name);
    let is_counts = metric.combine == Combine::Counts;
    let names: Vec<String> = match is_counts {
        true => metric.usual_names.iter().copied().chain(counted).map(words).collect(),
        false => parts.map(|part| part.label.to_owned()).collect(),
    };
    let mut styles: Vec<(String, usize)> = Vec::new();
    for name in names {
        let style = if is_counts { COUNT_STYLES[styles.len() % COUNT_STYLES.len()] } else { styles.len() };
        styles.extend(styles.iter().all(|(known, _)| *known != name).then_some((name, style)));
    }
    styles
}

fn bars(about: &About, runs: &[NamedRun], metric: &Metric, across: Option<&SweptAxis>, slice: &PanelSlice) -> Chart {
    let pieces = |row: &RunRow| -> Vec<(String, f64)> {
        let counts = row.tally.counts(metric).into_iter().map(|(name, count)| (words(name), count));
        let part = |part: &Metric| Some((part.label.to_owned(), row.estimate(part)?.value * part.scale()));
        counts.chain(about.parts(metric).filter_map(part)).collect()
    };
    let mut x = across.map_or_else(ChartScale::default, ChartScale::of_axis);
    let (mut traces, mut groups): (Vec<ChartSeries>, _) = (Vec::new(), Vec::new());
    for family in families(runs, across, slice) {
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
                    traces.push(ChartSeries { name, style: 0, dashed: false, points: Vec::new() });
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
    Chart { title, x, y, form: ChartForm::Bars, traces, groups }
}
