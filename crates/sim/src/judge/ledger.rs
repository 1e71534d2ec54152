//! Joins the halves of each shot as they come in.

use std::collections::VecDeque;

use super::record::{Answer, Judged, Seen, ShotRecord};
use crate::game::shot::ShotId;

/// The latest shots of all players, in the order in which each was first heard of.
#[derive(Clone, Debug)]
pub struct Ledger {
    records: VecDeque<ShotRecord>,
    limit: usize,
}

impl Ledger {
    /// Past `limit` shots, the oldest is forgotten.
    pub fn new(limit: usize) -> Self {
        Self { records: VecDeque::new(), limit: limit.max(1) }
    }

    pub fn add_seen(&mut self, seen: &Seen) {
        self.entry(seen.id).seen = Some(seen.clone());
    }

    pub fn add_judged(&mut self, judged: &Judged) {
        self.entry(judged.id).judged = Some(judged.clone());
    }

    pub fn add_answer(&mut self, answer: &Answer) {
        self.entry(answer.id).answer = Some(*answer);
    }

    pub fn get(&self, id: ShotId) -> Option<&ShotRecord> {
        self.records.iter().rfind(|record| record.id == id)
    }

    pub fn records(&self) -> &VecDeque<ShotRecord> {
        &self.records
    }

    pub fn into_records(self) -> Vec<ShotRecord> {
        self.records.into()
    }

    fn entry(&mut self, id: ShotId) -> &mut ShotRecord {
        let index = self.records.iter().rposition(|record| record.id == id).unwrap_or_else(|| {
            if self.records.len() == self.limit {
                self.records.pop_front();
            }
            self.records.push_back(ShotRecord::new(id));
            self.records.len() - 1
        });
        &mut self.records[index]
    }
}
