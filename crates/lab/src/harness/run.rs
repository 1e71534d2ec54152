//! A run: a sweep with the rows that it has finished.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::experiment::About;
use super::metric::Metric;
use super::statistics::{Estimate, TrialSample};
use super::sweep::Sweep;
use super::tally::Tally;
use super::weighted::{self, Weighed};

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
    /// With a population, it is weighted.
    pub tally: Tally,
    /// Each group's own results, if the cell has a population.
    pub groups: Vec<Self>,
    estimates: Vec<(&'static str, Estimate)>,
}

impl RunRow {
    pub fn new(about: &About, tally: Tally) -> Self {
        let estimates = about.metrics.iter().filter_map(|metric| Some((metric.key, tally.estimate(metric)?))).collect();
        Self { tally, groups: Vec::new(), estimates }
    }

    /// `groups` are each group's share of the players, and its trials.
    pub fn weighted(about: &About, groups: Vec<(f64, Tally)>) -> Self {
        let weighed: Vec<Weighed> = groups.iter().map(|(share, tally)| (*share, tally)).collect();
        let tally = weighted::tally(about, &weighed);
        let estimate = |metric: &Metric| Some((metric.key, weighted::estimate(metric, &weighed, &tally)?));
        let estimates = about.metrics.iter().filter_map(estimate).collect();
        Self { tally, groups: groups.into_iter().map(|(_, tally)| Self::new(about, tally)).collect(), estimates }
    }

    /// From a tally for each of the cell's groups, or from its only one.
    pub fn of_cell(sweep: &Sweep, cell: usize, mut tallies: Vec<Tally>) -> Self {
        let groups = sweep.groups(cell);
        assert_eq!(tallies.len(), groups.len().max(1), "each group has a tally");
        if groups.is_empty() {
            return Self::new(sweep.about(), tallies.remove(0));
        }
        Self::weighted(sweep.about(), groups.iter().map(|group| group.share).zip(tallies).collect())
    }

    /// The results, as `--json` prints them.
    pub fn json(&self, about: &About) -> Map<String, Json> {
        self.tally.json_with(about, |metric| self.estimate(metric))
    }

    /// Whether every number of an earlier measurement came again. A later release may measure more.
    pub fn repeats(&self, earlier: &Self) -> bool {
        self.tally.simulated_s == earlier.tally.simulated_s
            && self.groups.iter().zip(&earlier.groups).all(|(group, earlier)| group.repeats(earlier))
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

    /// The sample of the column `key` that a trial was pooled into.
    pub fn sample(&self, row: usize, trial: u64, key: &str) -> Option<TrialSample> {
        let (place, row) = (self.sweep.place(row, trial), &self.rows[row]);
        row.groups.get(place.group).unwrap_or(row).tally.samples(key).get(place.slot).copied()
    }

    /// The lines of a table of it: each row, followed by its groups.
    pub fn lines(&self) -> impl Iterator<Item = (usize, Option<usize>)> {
        let groups = |row: usize| std::iter::once(None).chain((0..self.rows[row].groups.len()).map(Some));
        (0..self.rows.len()).flat_map(move |row| groups(row).map(move |group| (row, group)))
    }

    pub fn is_complete(&self) -> bool {
        self.rows.len() == self.sweep.cells()
    }
}
