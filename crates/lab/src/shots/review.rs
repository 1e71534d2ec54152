//! A whole shot log, judged again: each shot's retrial, and a diagnosis of each group of shots.

use std::collections::BTreeMap;

use hitlab_import::shot_log::ShotLog;

use super::diagnosis::{self, Diagnosis};
use super::motion;
use super::retrial::Retrial;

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
