//! Measurements: the experiments, and the sweeps, statistics and saved runs around them.

pub mod aim;
pub mod harness;
pub mod netcode;
pub mod rewind;
pub mod shots;
pub mod size;
pub mod soak;
pub mod weapon;
