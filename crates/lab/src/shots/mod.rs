//! A shot log from any engine, judged again from its geometry, and what its errors look like.
//!
//! The log's own `seen`, `verdict` and `cause` decide nothing here. They are only held against the result.

mod bug_report;
mod causes;
mod charts;
mod comparison;
mod diagnosis;
mod finding;
mod motion;
mod playback;
mod pose;
mod position;
mod retrial;
mod review;
mod simulated;
mod sketch;
mod timing;
mod unrewound;
mod wording;

pub use bug_report::REPORT_FILES;
pub use comparison::LogComparison;
pub use diagnosis::{Diagnosis, Offset};
pub use playback::{BodyRole, LevelFit, LoggedScreen, ShotPlayback};
pub use retrial::{PoseFault, Retrial, RetrialOutcome, error_in};
pub use review::{Review, ShotGroup};
pub use simulated::simulated_log;
