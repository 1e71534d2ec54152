//! Sweeps, statistics, runs and reports.
