//! A shot log from any engine, judged again from its geometry, and what its errors look like.
//!
//! The log's own `seen`, `verdict` and `cause` decide nothing here. They are only held against the result.

mod charts;
mod diagnosis;
mod motion;
mod retrial;
mod simulated;
mod wording;

use std::collections::BTreeMap;

pub use diagnosis::{Diagnosis, Offset};
use hitlab_import::shot_log::ShotLog;
pub use retrial::{PoseFault, Retrial, RetrialOutcome, error_in};
pub use simulated::simulated_log;

/// More labels than this are no grouping.
const MOST_ROWS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Review {
    pub log: ShotLog,
    /// One for each of the log's shots.
    pub retrials: Vec<Retrial>,
    pub whole: Diagnosis,
    /// In the order of the log. Empty unless it has several.
    pub rows: Vec<ShotGroup>,
}

#[derive(Clone, Debug)]
pub struct ShotGroup {
    pub label: String,
    /// Indices of the log's shots.
    pub shots: Vec<usize>,
    pub diagnosis: Diagnosis,
}

impl Review {
    pub fn of(log: ShotLog) -> Self {
        let velocities = motion::velocities(&log.shots);
        let mut retrials: Vec<Retrial> =
            log.shots.iter().zip(velocities).map(|(shot, velocity)| Retrial::of(shot, velocity)).collect();
        diagnosis::find_cap(&mut retrials);
        let groups = grouped(&log);
        for (_, shots) in &groups {
            diagnosis::settle_unclear(&mut retrials, shots);
        }
        let row = |(label, shots): (String, Vec<usize>)| {
            let diagnosis = Diagnosis::of(shots.iter().map(|index| &retrials[*index]));
            ShotGroup { label, shots, diagnosis }
        };
        let rows = if groups.len() > 1 { groups.into_iter().map(row).collect() } else { Vec::new() };
        Self { whole: Diagnosis::of(retrials.iter()), rows, retrials, log }
    }

    /// The shots of one row, or all of them.
    pub fn shots_of(&self, row: Option<usize>) -> Vec<usize> {
        row.and_then(|row| self.rows.get(row))
            .map_or_else(|| (0..self.retrials.len()).collect(), |row| row.shots.clone())
    }

    pub fn diagnosis_of(&self, row: Option<usize>) -> &Diagnosis {
        row.and_then(|row| self.rows.get(row)).map_or(&self.whole, |row| &row.diagnosis)
    }
}

fn grouped(log: &ShotLog) -> Vec<(String, Vec<usize>)> {
    let (mut places, mut groups) = (BTreeMap::new(), Vec::<(String, Vec<usize>)>::new());
    for (index, shot) in log.shots.iter().enumerate() {
        let label = shot.row.as_deref().unwrap_or("none");
        let place = *places.entry(label).or_insert(groups.len());
        if place == MOST_ROWS {
            return vec![(String::new(), (0..log.shots.len()).collect())];
        } else if place == groups.len() {
            groups.push((label.to_owned(), Vec::new()));
        }
        groups[place].1.push(index);
    }
    groups
}

/// The value that `share` of them lie under.
fn percentile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let rank = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    percentile(values, 0.5)
}
