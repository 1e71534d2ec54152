//! The scales, series and points of a plot.

use crate::harness::metric::{Metric, SHARE, heading};
use crate::harness::run::Run;
use crate::harness::statistics::Estimate;
use crate::harness::swept::SweptAxis;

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

/// Small multiples: a chart for each value of the axes that one chart has no room for, all on the same scales.
#[derive(Clone, Debug)]
pub struct Multiples {
    pub title: String,
    /// Never empty. Of several, each is titled with its own values.
    pub panels: Vec<Chart>,
    /// How many panels make a row, where there is room.
    pub columns: usize,
}

impl From<Chart> for Multiples {
    fn from(chart: Chart) -> Self {
        Self { title: chart.title.clone(), panels: vec![chart], columns: 1 }
    }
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

#[derive(Clone, Debug)]
pub struct Heat {
    /// For each point of the chart's one trace, its value's place from the lowest, 0, to the highest, 1.
    pub levels: Vec<f64>,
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

impl ChartPoint {
    /// A result at `x`, in the units shown.
    pub fn of(x: f64, metric: &Metric, estimate: Estimate) -> Self {
        let interval = estimate.ci95.map(|ends| ends.map(|end| end * metric.scale()));
        Self { at: [x, estimate.value * metric.scale()], interval, ..Self::default() }
    }
}

impl Chart {
    pub fn points(&self) -> impl Iterator<Item = &ChartPoint> {
        self.traces.iter().flat_map(|trace| &trace.points)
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

    /// Every value that is drawn, across and up.
    pub fn extents(&self) -> [Vec<f64>; 2] {
        let across = self.points().flat_map(|point| point.interval_across.into_iter().flatten().chain([point.at[0]]));
        let up = self.points().flat_map(|point| point.interval.into_iter().flatten().chain([point.at[1]]));
        let stacked = if let ChartForm::Bars = self.form { self.stacked() } else { Vec::new() };
        [across.collect(), up.chain(stacked.iter().flatten().map(|[_, top]| *top)).collect()]
    }
}

impl ChartScale {
    pub(super) fn of_axis(axis: &SweptAxis) -> Self {
        Self { label: axis.label.clone(), unit: axis.unit, ..Self::default() }
    }

    pub fn of_metric(metric: &Metric) -> Self {
        let reaches = if metric.unit == SHARE { vec![0.0, 1.0] } else { vec![0.0] };
        Self { label: metric.label.to_owned(), unit: metric.unit, reaches, ..Self::default() }
    }

    pub fn heading(&self) -> String {
        heading(&self.label, self.unit)
    }
}
