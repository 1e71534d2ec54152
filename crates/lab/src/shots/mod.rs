//! A shot log from any engine, judged again from its geometry, and what its errors look like.
//!
//! The log's own `seen`, `verdict` and `cause` decide nothing here. They are only held against the result.

mod causes;
mod charts;
mod diagnosis;
mod motion;
mod pose;
mod position;
mod retrial;
mod review;
mod simulated;
mod timing;
mod unrewound;
mod wording;

pub use diagnosis::{Diagnosis, Offset};
pub use retrial::{PoseFault, Retrial, RetrialOutcome, error_in};
pub use review::{Review, ShotGroup};
pub use simulated::simulated_log;
