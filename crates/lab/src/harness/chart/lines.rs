//! A metric along an axis, and two metrics against each other.

use super::families::{Family, across, by, families, name_on};
use super::model::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Multiples, NamedRun};
use super::panels::{PanelSlice, beyond_the_lines, group_style, remaining};
use crate::harness::{EVERYONE, Metric, MetricRole, POPULATION, RunRow, SHARE, SweptAxis};

/// Values that span this ratio get a logarithmic axis.
const WIDE: f64 = 100.0;
/// Past this many families, reference lines would bury the measurements.
const MOST_WITH_REFERENCES: usize = 4;

impl Multiples {
    pub fn lines(runs: &[NamedRun], metric: &Metric, along: &str) -> Option<Self> {
        let (about, across) = (runs.first()?.run.about(), across(runs, along));
        Some(Self::split(runs, &beyond_the_lines(runs, across), |slice| {
            let families = families(runs, across, slice);
            let (x, places) = lay_out(runs, across, &families);
            let trace = |metric: &Metric, style: usize, at: usize, name: &str| ChartSeries {
                name: if name.is_empty() { "Measured" } else { name }.to_owned(),
                style,
                dashed: matches!(metric.role, MetricRole::ReferenceFor(_)),
                points: points(runs, &families[at], &places[at], metric, |row| Some(row)),
            };
            let mut traces: Vec<ChartSeries> =
                families.iter().enumerate().map(|(at, family)| trace(metric, family.style, at, &family.name)).collect();
            let references = about.metrics.iter().filter(|other| other.role == MetricRole::ReferenceFor(metric.key));
            for (extra, reference) in references.filter(|_| families.len() <= MOST_WITH_REFERENCES).enumerate() {
                for (at, family) in families.iter().enumerate() {
                    let style = family.style + if families.len() == 1 { extra + 1 } else { 0 };
                    traces.push(trace(reference, style, at, reference.label));
                }
            }
            Chart::of_traces(by(metric, across), x, metric, traces)
        }))
    }

    /// A line for each group of the last run's population, beside the weighted one. `None` if it has no population.
    pub fn by_group(runs: &[NamedRun], metric: &Metric, along: &str) -> Option<Self> {
        let (last, own) = (runs.len().checked_sub(1)?, runs.last().filter(|it| it.run.sweep.has_population())?);
        let alone = [*own];
        let across = across(&alone, along).filter(|axis| axis.key != POPULATION);
        let plot = Self::split(&alone, &remaining(&alone, across.as_slice()), |slice| {
            let family = Family { run: last, ..families(&alone, across, slice).remove(0) };
            let groups = own.run.sweep.groups(family.rows[0]).iter().map(|group| group.name.clone());
            let names: Vec<String> = std::iter::once(EVERYONE.to_owned()).chain(groups).collect();
            let (x, places) = match across {
                Some(_) => lay_out(runs, across, std::slice::from_ref(&family)),
                None => (ChartScale { categories: names.clone(), ..ChartScale::default() }, Vec::new()),
            };
            let trace = |(style, name): (usize, String)| {
                let places = places.first().cloned().unwrap_or_else(|| vec![style as f64]);
                let points = points(runs, &family, &places, metric, |row| match style.checked_sub(1) {
                    Some(group) => row.groups.get(group),
                    None => Some(row),
                });
                ChartSeries { name, style: group_style(style), dashed: false, points }
            };
            let traces = names.into_iter().enumerate().map(trace).collect();
            Chart::of_traces(format!("{}, for each group", by(metric, across)), x, metric, traces)
        });
        Some(plot.with_fewer_groups_each())
    }

    pub fn tradeoff(runs: &[NamedRun], [x, y]: [&Metric; 2], along: &str) -> Option<Self> {
        let across = across(runs, along)?;
        let trace = |Family { name, style, run, rows }: Family| {
            let point = |row: usize| {
                let results = runs[run].run.rows.get(row)?;
                let place = ChartPoint::of(0.0, x, results.estimate(x)?);
                let note = format!("{} {}", name_on(runs[run].run, row, across), across.unit).trim_end().to_owned();
                let point = ChartPoint::of(place.at[1], y, results.estimate(y)?);
                Some(ChartPoint { note, interval_across: place.interval, run, row, ..point })
            };
            let name = if name.is_empty() { "Measured".to_owned() } else { name };
            ChartSeries { name, style, dashed: false, points: rows.into_iter().filter_map(point).collect() }
        };
        Some(Self::split(runs, &beyond_the_lines(runs, Some(across)), |slice: &PanelSlice| Chart {
            title: format!("{} against {}, by {}", y.label, x.label.to_lowercase(), across.label.to_lowercase()),
            x: ChartScale::of_metric(x),
            y: ChartScale::of_metric(y),
            form: ChartForm::Lines,
            traces: families(runs, Some(across), slice).into_iter().map(trace).collect(),
            groups: Vec::new(),
        }))
    }
}

impl Chart {
    /// Lines of one metric, or points where `x` has categories.
    pub fn of_traces(title: String, x: ChartScale, metric: &Metric, traces: Vec<ChartSeries>) -> Self {
        let heights = || traces.iter().flat_map(|trace| &trace.points).map(|point| point.at[1]);
        let mut y = ChartScale::of_metric(metric);
        if x.log && is_wide(heights()) {
            (y.log, y.reaches) = (true, Vec::new());
        }
        // From zero, the last few percent would be a flat line.
        if metric.unit == SHARE && heights().all(|height| height > 70.0) {
            y.reaches = vec![98.0, 100.0];
        }
        let form = if x.categories.is_empty() { ChartForm::Lines } else { ChartForm::Points };
        Self { title, x, y, form, traces, groups: Vec::new() }
    }
}

/// `part` picks the weighted results of a row, or one group's.
fn points(
    runs: &[NamedRun],
    Family { run, rows, .. }: &Family,
    places: &[f64],
    metric: &Metric,
    part: impl Fn(&RunRow) -> Option<&RunRow>,
) -> Vec<ChartPoint> {
    let point = |(row, x): (&usize, &f64)| {
        let estimate = part(runs[*run].run.rows.get(*row)?)?.estimate(metric)?;
        Some(ChartPoint { run: *run, row: *row, ..ChartPoint::of(*x, metric, estimate) })
    };
    let mut points: Vec<ChartPoint> =
        rows.iter().zip(places).filter(|(_, x)| x.is_finite()).filter_map(point).collect();
    points.sort_by(|a, b| a.at[0].total_cmp(&b.at[0]));
    points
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
    let mut scale = ChartScale::of_axis(axis);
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
