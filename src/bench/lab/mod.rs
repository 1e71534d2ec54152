//! The machinery around the experiments: sweeps, statistics, saved runs, comparisons and reports.
//!
//! It knows nothing of what any experiment measures, and reads no file and no clock.

mod axis;
mod experiment;
mod metric;
mod statistics;
pub mod student;
mod tally;

pub use axis::{Axis, Level, NETCODE_AXES, Takes};
pub use experiment::{About, Amount, Cell, Experiment, Headline, Trial};
pub use metric::{Better, Combine, Metric, Role, SHARE, heading};
pub use statistics::{Difference, Estimate, Sample, holm};
pub use tally::{Column, Measured, Samples, Tally, json_number};
