//! Measurements: the experiments, and the sweeps, statistics and saved runs around them.

pub mod advice;
pub mod aim;
pub mod calibration;
mod format_1;
pub mod harness;
pub mod level;
pub mod matchup;
pub mod netcode;
pub mod registry;
pub mod review;
pub mod rewind;
mod rewind_cost;
mod run_file;
pub mod shots;
pub mod size;
pub mod soak;
pub mod study;
pub mod ticks;
pub mod weapon;

pub use run_file::RunFile;
