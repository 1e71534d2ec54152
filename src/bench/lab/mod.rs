//! The machinery around the experiments: sweeps, statistics, saved runs, comparisons and reports.
//!
//! A [`Plan`] is read into a [`Sweep`] of cells. A [`Runner`] plays each cell's trials and pools them into the rows of
//! a [`Run`]. Nothing here knows what an experiment measures, or reads a file or a clock.

mod axis;
mod chart;
mod common;
mod compare;
mod experiment;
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

pub use axis::{Axis, FileKind, Level, NETCODE_AXES, NO_RECORDING, Takes, split_list};
pub use chart::{Chart, Form, Heat, Point, Scale, Shown, Trace, ramp};
pub use common::{COMMON, Common};
pub use compare::{Change, CompareError, Comparison, Verdict};
pub use experiment::{About, Amount, Cell, Experiment, Headline, Screen, Trial};
pub use metric::{Better, Combine, Metric, Role, SHARE, heading};
pub use plan::{AxisFile, Plan, PlannedAxis, USUAL_SEED};
pub use run::{Row, Run, RunFile};
pub use runner::{Event, NoThreads, Runner};
pub use settings::Setting;
pub use statistics::{Difference, Estimate, Sample, holm};
pub use sweep::{Sweep, SweepError, check_size, grouped, size_text};
pub use swept::{Swept, describe_axis};
pub use tally::{Column, Measured, Samples, Tally, json_number};
