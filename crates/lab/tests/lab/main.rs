//! Statistics, sweeps, comparisons, reports and the soak.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod advice;
mod calibrating;
mod coin;
mod comparing;
mod engines;
mod gate;
mod grid;
mod gunplay;
mod levels;
mod matchups;
mod outages;
mod populations;
mod real;
mod reports;
mod review;
mod shot_faults;
mod shot_reports;
mod soak;
mod statistics;
mod studies;
mod sweeps;
