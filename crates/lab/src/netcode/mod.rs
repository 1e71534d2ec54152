//! The experiments that run the real server, clients and links. Each stages a trial, watches it, and reports.

pub(crate) mod cover;
mod duel;
pub(crate) mod hitreg;
pub(crate) mod movement;
mod outage;
pub(crate) mod peek;
pub(crate) mod replayed;
pub(crate) mod spot;
pub(crate) mod staging;
pub mod waterfall;

use super::harness::Experiment;

pub const EXPERIMENTS: &[&dyn Experiment] =
    &[&hitreg::Hitreg, &peek::Peek, &cover::Cover, &duel::Duel, &movement::MovementExperiment];
