//! The benchmark machinery: statistics, sweeps, saved runs, comparison, reports and the Bench workspace.

mod commands;
mod registry;
#[cfg(feature = "editor")]
mod workspace;
