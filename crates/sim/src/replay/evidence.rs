//! One shot with all that it takes to show it and to judge it again.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::game::body::WorldState;
use crate::game::rules::Rules;
use crate::game::shot::WIDEST_PAIR;
use crate::judge::record::{Compensation, ShotRecord};
use crate::judge::what_if;
use crate::time::{Instant, Span, ms};

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub shot: Arc<ShotRecord>,
    /// The revision that the shot was fired under.
    pub rules: Arc<Rules>,
    /// The server's exact ticks around the judgment. Empty without its recording.
    pub worlds: Arc<[WorldState]>,
}

impl Evidence {
    /// The largest cap that a shot can be judged under again.
    pub const LONGEST_CAP: Span = ms(2000);

    pub fn new<'a>(shot: Arc<ShotRecord>, rules: Arc<Rules>, ticks: impl IntoIterator<Item = &'a WorldState>) -> Self {
        let needed = needed_ticks(&shot);
        let is_needed = |world: &&WorldState| needed.as_ref().is_some_and(|range| range.contains(&world.time));
        Self { worlds: ticks.into_iter().filter(is_needed).cloned().collect(), shot, rules }
    }

    /// The shot's record had the server used other settings. `None` without the server's half or its ticks.
    pub fn what_if(&self, compensation: Compensation) -> Option<ShotRecord> {
        let judged = self.shot.judged.as_ref().filter(|_| !self.worlds.is_empty())?;
        let again = what_if(judged, &self.worlds, &self.rules, compensation);
        Some(ShotRecord { id: self.shot.id, seen: self.shot.seen.clone(), judged: Some(again), answer: None })
    }
}

/// The times of the ticks that any policy and cap could test a shot against.
pub(super) fn needed_ticks(shot: &ShotRecord) -> Option<RangeInclusive<Instant>> {
    let judged = shot.judged.as_ref()?;
    // Judged again, a projectile may miss what it hit and fly on.
    let flight_left = if judged.ended_at > judged.judged_at { Evidence::LONGEST_CAP } else { Span::ZERO };
    Some(judged.judged_at - Evidence::LONGEST_CAP - WIDEST_PAIR..=judged.ended_at + flight_left)
}
