//! What a timeline shows: shots, kills, ping and lost packets, on the server's clock.

use std::collections::VecDeque;
use std::sync::Arc;

use super::recorder::push_bounded;
use crate::game::body::PlayerId;
use crate::game::effect::Kill;
use crate::game::shot::ShotId;
use crate::judge::record::ShotRecord;
use crate::time::{Instant, Span, ms};

const MAX_SHOTS: usize = 4096;
const MAX_MARKS: usize = 32_768;
/// Of the round trips within this time, the longest is kept.
const ROUND_TRIP_BUCKET: Span = ms(50);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events {
    /// In the order in which each was first heard of.
    pub shots: VecDeque<Arc<ShotRecord>>,
    pub kills: VecDeque<Kill>,
    pub round_trips: VecDeque<RoundTrip>,
    pub losses: VecDeque<Loss>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoundTrip {
    pub at: Instant,
    pub player: PlayerId,
    pub took: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    pub at: Instant,
    pub player: PlayerId,
    /// Whether the packet was on its way to the server.
    pub uplink: bool,
}

/// When a shot was sent, by the shooter's estimate of the server's clock.
pub fn fired_at(shot: &ShotRecord) -> Instant {
    shot.claim().map_or(Instant::ZERO, |claim| claim.sent_at)
}

impl Events {
    pub fn shot(&self, id: ShotId) -> Option<&Arc<ShotRecord>> {
        self.shots.iter().rfind(|shot| shot.id == id)
    }

    /// The record to add a half to.
    pub fn shot_mut(&mut self, id: ShotId) -> &mut ShotRecord {
        let index = self.shots.iter().rposition(|shot| shot.id == id).unwrap_or_else(|| {
            push_bounded(&mut self.shots, Arc::new(ShotRecord::new(id)), MAX_SHOTS);
            self.shots.len() - 1
        });
        Arc::make_mut(&mut self.shots[index])
    }

    pub fn add_kill(&mut self, kill: Kill) {
        push_bounded(&mut self.kills, kill, MAX_MARKS);
    }

    pub fn add_loss(&mut self, loss: Loss) {
        push_bounded(&mut self.losses, loss, MAX_MARKS);
    }

    pub fn add_round_trip(&mut self, trip: RoundTrip) {
        let mut recent = self.round_trips.iter_mut().rev().take_while(|last| trip.at - last.at < ROUND_TRIP_BUCKET);
        match recent.find(|last| last.player == trip.player) {
            Some(last) => last.took = last.took.max(trip.took),
            None => push_bounded(&mut self.round_trips, trip, MAX_MARKS),
        }
    }

    pub fn forget_before(&mut self, oldest: Instant) {
        while self.shots.pop_front_if(|shot| fired_at(shot) < oldest).is_some() {}
        while self.kills.pop_front_if(|kill| kill.time < oldest).is_some() {}
        while self.round_trips.pop_front_if(|trip| trip.at < oldest).is_some() {}
        while self.losses.pop_front_if(|loss| loss.at < oldest).is_some() {}
    }

    /// A shot is kept if any part of its way from trigger to verdict lies in the range.
    pub fn between(&self, start: Instant, end: Instant) -> Self {
        let range = start..=end;
        let overlaps = |shot: &&Arc<ShotRecord>| {
            let ended_at = shot.judged.as_ref().map_or(fired_at(shot), |judged| judged.ended_at);
            shot.claim().is_some() && fired_at(shot) <= end && ended_at >= start
        };
        Self {
            shots: self.shots.iter().filter(overlaps).cloned().collect(),
            kills: self.kills.iter().filter(|kill| range.contains(&kill.time)).copied().collect(),
            round_trips: self.round_trips.iter().filter(|trip| range.contains(&trip.at)).copied().collect(),
            losses: self.losses.iter().filter(|loss| range.contains(&loss.at)).copied().collect(),
        }
    }
}
