//! The benchmark machinery: statistics, sweeps, saved runs, comparison, reports and the Bench workspace.

mod coin;
mod commands;
mod comparing;
mod reports;
mod statistics;
mod sweeps;
#[cfg(feature = "editor")]
mod workspace;
