//! What a plot of one or more runs holds, so that the editor and the SVG file show the same thing.

mod heat;
mod lines;
mod stack;

pub use heat::{Heat, ramp};

use super::experiment::Headline;
use super::metric::{Metric, SHARE, heading};
use super::run::Run;
use super::swept::SweptAxis;

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    pub x: ChartScale,
    pub y: ChartScale,
    pub form: ChartForm,
    pub traces: Vec<ChartSeries>,
    /// Names over spans of the x axis, for groups of bars.
    pub groups: Vec<(String, [f64; 2])>,
}

#[derive(Clone, Debug)]
pub enum ChartForm {
    Lines,
    /// Points with whiskers, over categories.
    Points,
    /// Stacked in the order of the traces: up from zero, and negative values down from it.
    Bars,
    Heat(Heat),
}

#[derive(Clone, Debug, Default)]
pub struct ChartScale {
    pub label: String,
    pub unit: &'static str,
    /// Names of the places 0, 1, 2 and so on. Empty for an axis of numbers.
    pub categories: Vec<String>,
    pub log: bool,
    /// Values that it reaches whatever the data, so that it holds still while results fill in.
    pub reaches: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct ChartSeries {
    pub name: String,
    /// Which color and marker it takes.
    pub style: usize,
    /// It is what a formula predicts.
    pub dashed: bool,
    pub points: Vec<ChartPoint>,
}

/// In the units shown.
#[derive(Clone, Debug, Default)]
pub struct ChartPoint {
    pub at: [f64; 2],
    pub interval: Option<[f64; 2]>,
    /// Of its place across, if that is measured too.
    pub interval_across: Option<[f64; 2]>,
    /// Written beside it.
    pub note: String,
    /// Which of the runs, and which of its rows.
    pub run: usize,
    pub row: usize,
}

/// A run with the name that it goes by in a legend.
#[derive(Clone, Copy)]
pub struct NamedRun<'a> {
    pub run: &'a Run,
    pub name: &'a str,
}

impl Chart {
    /// The headline plots that these runs, all of one benchmark, have something for. `along` is the axis to put across
    /// them, or empty for the benchmark's own choice.
    pub fn headlines(runs: &[NamedRun], along: &str) -> Vec<Self> {
        let Some(about) = runs.first().map(|shown| shown.run.about()) else { return Vec::new() };
        let or = |usual: &'static str| if along.is_empty() { usual } else { along };
        let chart = |headline: &Headline| match *headline {
            Headline::Lines { metric, along } => Self::lines(runs, about.metric(metric)?, or(along)),
            Headline::Stack { metric } => Self::stack(runs, about.metric(metric)?, along),
            Headline::Tradeoff { x, y, along } => Self::tradeoff(runs, [about.metric(x)?, about.metric(y)?], or(along)),
        };
        about.plots.iter().filter_map(chart).collect()
    }

    pub fn points(&self) -> impl Iterator<Item = &ChartPoint> {
        self.traces.iter().flat_map(|trace| &trace.points)
    }
}

impl ChartScale {
    fn of_metric(metric: &Metric) -> Self {
        let reaches = if metric.unit == SHARE { vec![0.0, 1.0] } else { vec![0.0] };
        Self { label: metric.label.to_owned(), unit: metric.unit, reaches, ..Self::default() }
    }

    pub fn heading(&self) -> String {
        heading(&self.label, self.unit)
    }
}

/// The axis to put across: the one asked for if it varies, else the numeric one with the most values.
fn across<'a>(runs: &[NamedRun<'a>], wanted: &str) -> Option<&'a SweptAxis> {
    let varied: Vec<&SweptAxis> = runs.iter().flat_map(|shown| shown.run.sweep.varied()).collect();
    varied.into_iter().rev().max_by_key(|axis| (axis.key == wanted, axis.is_numeric(), axis.levels.len()))
}

/// Rows that share everything but the axis across.
struct Family {
    name: String,
    run: usize,
    rows: Vec<usize>,
}

/// Unfinished rows are listed too, so that families keep their colors and places while results fill in.
fn families(runs: &[NamedRun], across: Option<&SweptAxis>) -> Vec<Family> {
    let mut families: Vec<Family> = Vec::new();
    for (index, NamedRun { run, name }) in runs.iter().enumerate() {
        let others = run.sweep.varied().filter(|axis| across.is_none_or(|across| across.key != axis.key));
        let mut places = std::collections::BTreeMap::new();
        for row in 0..run.sweep.cells() {
            let positions: Vec<usize> = others.clone().map(|axis| run.sweep.position(row, axis)).collect();
            let place = *places.entry(positions).or_insert_with_key(|positions| {
                let phrases = others.clone().zip(positions).map(|(axis, position)| axis.phrase(*position));
                let name: Vec<String> =
                    (runs.len() > 1).then(|| (*name).to_owned()).into_iter().chain(phrases).collect();
                families.push(Family { name: name.join(", "), run: index, rows: Vec::new() });
                families.len() - 1
            });
            families[place].rows.push(row);
        }
    }
    families
}

/// A row's value on the axis across, in short. Another run may not sweep that axis.
fn name_on(run: &Run, row: usize, across: &SweptAxis) -> String {
    match run.sweep.axes().iter().find(|axis| axis.key == across.key) {
        Some(axis) => axis.names[run.sweep.position(row, axis)].clone(),
        None => run.sweep.level(row, &across.key).map(|level| level.to_string()).unwrap_or_default(),
    }
}

fn by(metric: &Metric, across: Option<&SweptAxis>) -> String {
    across.map_or(metric.label.to_owned(), |axis| format!("{} by {}", metric.label, axis.label.to_lowercase()))
}
