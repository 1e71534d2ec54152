//! What an aim profile does for a simulated hand: the tasks, the pointing test behind the hands, and auto-tune.

mod blind;
pub mod experiments;
pub mod fitts;
mod score;
mod shooter;
mod stage;
mod task;
mod trial;
pub mod tune;

pub use blind::{BlindPair, BlindScore, BlindTest, shuffle};
pub use score::{Score, TrialScore};
pub use shooter::{ControlTrials, DISTANCE_M, INPUT_LAG_MS, Shooter, play_trials, trial_seed};
pub use stage::{AimStage, Drill};
pub use task::{Script, Task};
pub use trial::AimTrial;

use crate::harness::Experiment;

pub const EXPERIMENTS: &[&dyn Experiment] = &[&experiments::AimExperiment, &experiments::Fitts];
