//! The experiments that run the real server, clients and links. Each stages a trial, watches it, and reports.

mod cover;
mod duel;
mod hitreg;
mod movement;
mod outage;
mod peek;
mod replayed;
mod staging;

use super::harness::Experiment;

pub const EXPERIMENTS: &[&dyn Experiment] =
    &[&hitreg::Hitreg, &peek::Peek, &cover::Cover, &duel::Duel, &movement::MovementExperiment];
