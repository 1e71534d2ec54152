//! The machinery around the experiments: sweeps, statistics, saved runs, comparisons and reports.
//!
//! A [`Plan`] is read into a [`Sweep`] of cells. A [`Runner`] plays each cell's trials and pools them into the rows of
//! a [`Run`]. Nothing here knows what an experiment measures, or reads a file or a clock.

mod axis;
mod cell;
mod chart;
mod common;
mod compare;
mod experiment;
mod gate;
mod known_cells;
mod labels;
mod level;
mod matching;
mod measured;
mod metric;
mod phrasing;
mod plan;
mod population;
pub mod report;
mod run;
mod runner;
mod settings;
mod statistics;
pub mod student;
mod sweep;
mod swept;
mod tally;
mod verdict;
mod weighted;

pub use axis::{Axis, AxisFileKind, AxisValues, NETCODE_AXES, NO_RECORDING, split_list};
pub use cell::Cell;
pub use chart::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries, Heat, Multiples, NamedRun, ramp};
pub(crate) use chart::{MOST_GROUPS_IN_A_PLOT, group_style};
pub use common::{COMMON, Common};
pub use compare::{CompareError, Comparison};
pub(crate) use compare::{give_verdicts, summary_of};
pub use experiment::{About, Amount, Experiment, Headline, Trial, TrialScreen};
pub use gate::{GateFailure, MetricChange, MissingResult};
pub use known_cells::KnownCells;
pub use labels::VICTIM_RTT;
pub use level::{AxisLevel, json_number, typed};
pub use measured::Measured;
pub use metric::{Better, Combine, Metric, MetricRole, SHARE, heading};
pub use phrasing::counted;
pub use phrasing::grouped;
pub use plan::{AxisFile, Plan, PlannedAxis, USUAL_SEED};
pub use population::{EVERYONE, LoadedGroup, LoadedPopulation, POPULATION};
pub use run::{Run, RunRow};
pub(crate) use runner::pool;
pub use runner::{NoThreads, RunEvent, Runner};
pub use settings::Setting;
pub use statistics::{Difference, Estimate, TrialSample, holm};
pub use sweep::{Sweep, SweepError, TrialPlace, check_size, size_text};
pub use swept::{SweptAxis, describe_axis};
pub use tally::{Column, Tally, TrialSamples};
pub use verdict::{FALSE_ALARM_RATE, Verdict, findable_errors, judge};
