//! What a plot of one or more runs holds, so that the editor and the SVG file show the same thing.

mod families;
mod heat;
mod lines;
mod model;
mod panels;
mod stack;

pub use heat::ramp;
pub use model::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Heat, Multiples, NamedRun};
pub use panels::{MOST_GROUPS_IN_A_PLOT, group_style};

use super::experiment::Headline;

impl Multiples {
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
        let mut plots: Vec<Self> = about.plots.iter().filter_map(chart).collect();
        let by_group = about.plots.iter().find_map(|headline| match *headline {
            Headline::Lines { metric, along } | Headline::Tradeoff { y: metric, along, .. } => {
                Self::by_group(runs, about.metric(metric)?, or(along))
            }
            Headline::Stack { .. } => None,
        });
        // The groups are all that a run of one cell has to show.
        let place = usize::from(runs.len() > 1 || runs[0].run.sweep.cells() > 1).min(plots.len());
        plots.splice(place..place, by_group);
        plots
    }
}
