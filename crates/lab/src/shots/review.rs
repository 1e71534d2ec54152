//! A whole shot log, judged again: each shot's retrial, and a diagnosis of each group of shots.

use std::collections::BTreeMap;

use hitlab_import::shot_log::ShotLog;

use super::diagnosis::{self, Diagnosis};
use super::retrial::{Retrial, RetrialOutcome};
use super::{causes, finding, motion, position, timing};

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
        let motions = motion::motions(&log.shots);
        let mut retrials: Vec<Retrial> = log.shots.iter().map(Retrial::of).collect();
        let groups = grouped(&log);
        for (_, shots) in &groups {
            position::find(&motions, &mut retrials, shots);
            causes::find((&log.shots, &motions), &mut retrials, shots);
        }
        // Rows of different builds may each have their own cap. Rows of different pings show one only together.
        groups.iter().for_each(|(_, shots)| timing::find_cap(&mut retrials, shots));
        timing::find_cap(&mut retrials, &(0..log.shots.len()).collect::<Vec<_>>());
        retrials.iter_mut().for_each(timing::hold_against_cap);
        groups.iter().for_each(|(_, shots)| diagnosis::settle_unclear(&mut retrials, shots));
        retrials.iter_mut().for_each(Retrial::rank_faults);
        for (shot, retrial) in log.shots.iter().zip(&mut retrials) {
            shot.finding.iter().for_each(|carried| _ = finding::restore(carried, retrial));
        }
        let row = |(label, shots): (String, Vec<usize>)| {
            let diagnosis = Diagnosis::of(shots.iter().map(|index| &retrials[*index]), log.space);
            ShotGroup { label, shots, diagnosis }
        };
        let rows = if groups.len() > 1 { groups.into_iter().map(row).collect() } else { Vec::new() };
        Self { whole: Diagnosis::of(retrials.iter(), log.space), rows, retrials, log }
    }

    /// The shots of one row, or all of them.
    pub fn shots_of(&self, row: Option<usize>) -> Vec<usize> {
        row.and_then(|row| self.rows.get(row))
            .map_or_else(|| (0..self.retrials.len()).collect(), |row| row.shots.clone())
    }

    /// The shot that shows the main fault best: by itself, as a lost hit, and with the usual error.
    pub fn telling_shot(&self, row: Option<usize>) -> Option<usize> {
        let (main, mut shots) = (self.diagnosis_of(row).fault, self.shots_of(row));
        let merit = |shot: &usize| {
            let retrial = &self.retrials[*shot];
            (retrial.fault == main, matches!(retrial.outcome(), RetrialOutcome::Lost(_)), !retrial.fault_is_assumed)
        };
        let best = shots.iter().map(merit).max()?;
        shots.retain(|shot| merit(shot) == best);
        shots.sort_by(|a, b| {
            self.retrials[*a].error_m.unwrap_or(0.0).total_cmp(&self.retrials[*b].error_m.unwrap_or(0.0))
        });
        Some(shots[if main.is_some() { shots.len() / 2 } else { 0 }])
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
