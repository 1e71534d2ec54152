//! A metric along an axis, and two metrics against each other.

use super::families::{Family, across, by, families, name_on};
use super::model::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, NamedRun};
use crate::harness::{Metric, MetricRole, SHARE, SweptAxis};

/// Values that span this ratio get a logarithmic axis.
const WIDE: f64 = 100.0;
/// Past this many families, reference lines would bury the measurements.
const MOST_WITH_REFERENCES: usize = 4;

impl Chart {
    pub fn lines(runs: &[NamedRun], metric: &Metric, along: &str) -> Option<Self> {
        let about = runs.first()?.run.about();
        let across = across(runs, along);
        let families = families(runs, across);
        let (x, places) = lay_out(runs, across, &families);
        let trace = |metric: &Metric, style: usize, family: usize, name: String| {
            let Family { run, rows, .. } = &families[family];
            let placed = rows.iter().zip(&places[family]).filter(|(_, x)| x.is_finite());
            let mut points: Vec<ChartPoint> =
                placed.filter_map(|(row, x)| point(runs, *run, *row, *x, metric)).collect();
            points.sort_by(|a, b| a.at[0].total_cmp(&b.at[0]));
            ChartSeries { name, style, dashed: matches!(metric.role, MetricRole::ReferenceFor(_)), points }
        };
        let name = |family: &Family| if family.name.is_empty() { "Measured".to_owned() } else { family.name.clone() };
        let mut traces: Vec<ChartSeries> =
            families.iter().enumerate().map(|(index, family)| trace(metric, index, index, name(family))).collect();
        let references = about.metrics.iter().filter(|other| other.role == MetricRole::ReferenceFor(metric.key));
        for (extra, reference) in references.filter(|_| families.len() <= MOST_WITH_REFERENCES).enumerate() {
            for family in 0..families.len() {
                let style = if families.len() == 1 { extra + 1 } else { family };
                traces.push(trace(reference, style, family, reference.label.to_owned()));
            }
        }
        let mut y = ChartScale::of_metric(metric);
        if x.log && is_wide(traces.iter().flat_map(|trace| &trace.points).map(|point| point.at[1])) {
            (y.log, y.reaches) = (true, Vec::new());
        }
        // From zero, the last few percent would be a flat line.
        if metric.unit == SHARE && traces.iter().flat_map(|trace| &trace.points).all(|point| point.at[1] > 70.0) {
            y.reaches = vec![98.0, 100.0];
        }
        let form = if x.categories.is_empty() { ChartForm::Lines } else { ChartForm::Points };
        Some(Self { title: by(metric, across), x, y, form, traces, groups: Vec::new() })
    }

    pub fn tradeoff(runs: &[NamedRun], [x, y]: [&Metric; 2], along: &str) -> Option<Self> {
        let across = across(runs, along)?;
        let trace = |(style, Family { name, run, rows }): (usize, Family)| {
            let mut points: Vec<ChartPoint> = Vec::new();
            for row in rows {
                let place = runs[run].run.rows.get(row).and_then(|row| row.estimate(x));
                let found = place.and_then(|place| point(runs, run, row, place.value * x.scale(), y));
                let note = format!("{} {}", name_on(runs[run].run, row, across), across.unit).trim_end().to_owned();
                let interval_across = place.and_then(|place| place.ci95).map(|ends| ends.map(|end| end * x.scale()));
                points.extend(found.map(|point| ChartPoint { note, interval_across, ..point }));
            }
            ChartSeries {
                name: if name.is_empty() { "Measured".to_owned() } else { name },
                style,
                dashed: false,
                points,
            }
        };
        Some(Self {
            title: format!("{} against {}, by {}", y.label, x.label.to_lowercase(), across.label.to_lowercase()),
            x: ChartScale::of_metric(x),
            y: ChartScale::of_metric(y),
            form: ChartForm::Lines,
            traces: families(runs, Some(across)).into_iter().enumerate().map(trace).collect(),
            groups: Vec::new(),
        })
    }
}

fn point(runs: &[NamedRun], run: usize, row: usize, x: f64, metric: &Metric) -> Option<ChartPoint> {
    let estimate = runs[run].run.rows.get(row)?.estimate(metric)?;
    let interval = estimate.ci95.map(|ends| ends.map(|end| end * metric.scale()));
    Some(ChartPoint { at: [x, estimate.value * metric.scale()], interval, run, row, ..ChartPoint::default() })
}

/// The x axis, and the place on it of each row of each family.
fn lay_out(runs: &[NamedRun], across: Option<&SweptAxis>, families: &[Family]) -> (ChartScale, Vec<Vec<f64>>) {
    let Some(axis) = across else {
        let categories = runs.iter().map(|shown| shown.name.to_owned()).collect();
        return (
            ChartScale { categories, ..ChartScale::default() },
            families.iter().map(|of| vec![of.run as f64]).collect(),
        );
    };
    let mut scale = ChartScale { label: axis.label.clone(), unit: axis.unit, ..ChartScale::default() };
    let mut places: Vec<Vec<f64>> = Vec::new();
    for (index, Family { run, rows, .. }) in families.iter().enumerate() {
        let run = runs[*run].run;
        // Side by side within a category, so that whiskers do not hide each other.
        let aside = (index as f64 - (families.len() - 1) as f64 / 2.0) * (0.6 / families.len() as f64).min(0.1);
        let place = |row: &usize| {
            if axis.is_numeric() {
                return run.sweep.level(*row, &axis.key).and_then(|level| level.number()).unwrap_or(f64::NAN);
            }
            let name = name_on(run, *row, axis);
            if !scale.categories.contains(&name) {
                scale.categories.push(name.clone());
            }
            scale.categories.iter().position(|known| *known == name).unwrap_or(0) as f64 + aside
        };
        places.push(rows.iter().map(place).collect());
    }
    if axis.is_numeric() {
        scale.reaches = axis.levels.iter().filter_map(|level| level.number()).collect();
        scale.log = axis.levels.len() > 2 && is_wide(places.iter().flatten().copied());
    }
    (scale, places)
}

fn is_wide(values: impl Iterator<Item = f64>) -> bool {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    low > 0.0 && high >= low * WIDE
}
