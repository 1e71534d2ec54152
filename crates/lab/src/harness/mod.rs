//! The machinery around the experiments: sweeps, statistics, saved runs, comparisons and reports.
//!
//! A [`Plan`] is read into a [`Sweep`] of cells. A [`Runner`] plays each cell's trials and pools them into the rows of
//! a [`Run`]. Nothing here knows what an experiment measures, or reads a file or a clock.

mod axis;
mod chart;
mod common;
mod compare;
mod experiment;
mod format_1;
mod metric;
mod plan;
pub mod registry;
pub mod report;
mod rewind_cost;
mod run;
mod runner;
mod settings;
mod statistics;
pub mod student;
mod sweep;
mod swept;
mod tally;

pub use axis::{Axis, AxisFileKind, AxisValues, Level, NETCODE_AXES, NO_RECORDING, split_list};
pub use chart::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Heat, NamedRun, ramp};
pub use common::{COMMON, Common};
pub use compare::{CompareError, Comparison, MetricChange, Verdict};
pub use experiment::{About, Amount, Cell, Experiment, Headline, Trial, TrialScreen};
pub use metric::{Better, Combine, Metric, MetricRole, SHARE, heading};
pub use plan::{AxisFile, Plan, PlannedAxis, USUAL_SEED};
pub use run::{Run, RunFile, RunRow};
pub use runner::{NoThreads, RunEvent, Runner};
pub use settings::Setting;
pub use statistics::{Difference, Estimate, TrialSample, holm};
pub use sweep::{Sweep, SweepError, check_size, grouped, size_text};
pub use swept::{SweptAxis, describe_axis};
pub use tally::{Column, Measured, Tally, TrialSamples, json_number};
