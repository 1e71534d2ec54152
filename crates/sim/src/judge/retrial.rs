//! Judges a shot again: without a flaw, to find the one to blame, or under other settings.

use std::sync::Arc;

use super::flaws::Distortion;
use super::judging::Judging;
use super::past::Past;
use super::record::{Compensation, Judged, Void};
use crate::assets::flaws::Flaw;
use crate::assets::zone::Zone;
use crate::game::body::WorldState;
use crate::game::rules::Rules;
use crate::time::Span;

/// The flaw without which `judged` would have hit something else. It is found by judging the shot again, so a
/// flaw is never blamed just for being on. `round_trip` is the server's average.
pub fn blame(judged: &Judged, rules: &Arc<Rules>, past: &Past, round_trip: Span) -> Option<Flaw> {
    let flaws = &rules.netcode.flaws;
    let smoothing = (rules.netcode.pipeline.smoothing_ms > 0.0).then_some(Flaw::SmoothedOthers);
    if !flaws.any() && smoothing.is_none() {
        return None;
    }
    // Nothing on the server shows what the client guessed, so this one cannot be undone.
    if flaws.predict_others {
        return Some(Flaw::PredictedOthers);
    }
    let active: Vec<Flaw> = Flaw::ALL.into_iter().filter(|flaw| flaws.has(*flaw)).chain(smoothing).collect();
    let matters = |undone: &[Flaw]| zone_without(undone, judged, rules, past, round_trip) != judged.outcome.zone();
    if !matters(&active) {
        return None;
    }
    active.iter().find(|flaw| active.len() == 1 || matters(&[**flaw])).or(active.first()).copied()
}

fn zone_without(undone: &[Flaw], judged: &Judged, rules: &Arc<Rules>, past: &Past, round_trip: Span) -> Option<Zone> {
    let netcode = &rules.netcode;
    let (mut again, mut distortion) = (judged.reopened(judged.compensation), Distortion::of(&netcode.flaws));
    for flaw in undone {
        match flaw {
            Flaw::AnimationOffset => distortion.animation_offset = Span::ZERO,
            Flaw::LimbsNotRewound => distortion.live_limbs = false,
            Flaw::CoarsePositions => distortion.coarse = true,
            Flaw::SmoothedOthers => distortion.smoothed = true,
            Flaw::SnappedToTick => distortion.snapped = false,
            Flaw::HeldInBuffer => again.judged_at = again.arrived_at,
            Flaw::LatestPing => again.round_trip = round_trip,
            Flaw::ClockBias | Flaw::NaiveClock => {
                again.claim.view_time = past.time_of(again.claim.blend).unwrap_or(again.claim.view_time);
                if again.compensation.policy == netcode.flaws.policy(netcode.rewind) {
                    again.compensation.policy = netcode.rewind;
                }
            }
            Flaw::PredictedOthers => {}
        }
    }
    let mut trial = Judging::distorted(again, rules.clone(), past, distortion);
    trial.finish(past);
    trial.close(|_| true).outcome.zone()
}

/// Judges a shot again under other settings. `states` are the server's, in order, from before the earliest time
/// that the new cap reaches until the shot's end.
pub fn what_if(judged: &Judged, states: &[WorldState], rules: &Arc<Rules>, compensation: Compensation) -> Judged {
    let past = Past::of(rules.clone(), states);
    let mut trial = Judging::open(judged.reopened(compensation), rules.clone(), &past);
    trial.finish(&past);
    let live = past.live(trial.ended_at());
    let died_first = judged.outcome.best_hit().filter(|_| judged.void == Some(Void::TargetDead)).map(|hit| hit.body);
    let again = trial.close(|key| {
        Some(key) != died_first
            && live.and_then(|live| live.body(key.player)).is_some_and(|body| body.key == key && body.alive)
    });
    Judged { flaw: blame(&again, rules, &past, again.round_trip), ..again }
}
