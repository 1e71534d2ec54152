//! A run: a sweep with the rows that it has finished.

use std::sync::Arc;

use super::experiment::About;
use super::metric::Metric;
use super::statistics::Estimate;
use super::sweep::Sweep;
use super::tally::Tally;

#[derive(Clone)]
pub struct Run {
    pub name: String,
    pub notes: String,
    /// The release of Hitlab that measured it.
    pub version: String,
    pub sweep: Arc<Sweep>,
    /// One for each cell, in order. A cancelled run has only the first few.
    pub rows: Vec<Arc<RunRow>>,
}

/// A finished cell.
#[derive(Debug, PartialEq)]
pub struct RunRow {
    pub tally: Tally,
    estimates: Vec<(&'static str, Estimate)>,
}

impl RunRow {
    pub fn new(about: &About, tally: Tally) -> Self {
        let estimates = about.metrics.iter().filter_map(|metric| Some((metric.key, tally.estimate(metric)?))).collect();
        Self { tally, estimates }
    }

    /// Whether every number of an earlier measurement came again. A later release may measure more.
    pub fn repeats(&self, earlier: &Self) -> bool {
        self.tally.simulated_s == earlier.tally.simulated_s
            && earlier.tally.columns.iter().all(|column| self.tally.columns.contains(column))
    }

    pub fn estimate(&self, metric: &Metric) -> Option<Estimate> {
        self.estimates.iter().find(|(key, _)| *key == metric.key).map(|(_, estimate)| *estimate)
    }
}

impl Run {
    /// A run with no row yet.
    pub fn new(sweep: Arc<Sweep>) -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Self { name: sweep.title(), notes: String::new(), version, sweep, rows: Vec::new() }
    }

    pub fn about(&self) -> &'static About {
        self.sweep.about()
    }

    pub fn is_complete(&self) -> bool {
        self.rows.len() == self.sweep.cells()
    }
}
