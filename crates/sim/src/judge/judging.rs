//! Picks the past that a policy and a cap allow, and traces a shot through it.

use std::sync::Arc;

use super::flaws::Distortion;
use super::past::Past;
use super::record::{Compensation, Judged, Void};
use crate::assets::netcode::{PastCap, Policy};
use crate::game::body::{Blend, BodyKey, PlayerId};
use crate::game::rules::Rules;
use crate::game::shot::{Claim, Outcome, ShotId};
use crate::game::sight;
use crate::game::volley::{Drawn, ShotScene, Volley};
use crate::time::{Instant, Span};

/// A shot being judged. Hitscan and melee take one step; a projectile takes one for each stretch of its flight.
pub struct Judging {
    judged: Judged,
    /// The rules that the shot was fired under.
    rules: Arc<Rules>,
    volley: Volley,
    /// The server time that the first step was tested at.
    first_time: Instant,
    distortion: Distortion,
}

impl Judged {
    /// The record of a shot that is about to be traced, at `judged_at`.
    pub fn opened(
        id: ShotId,
        claim: Claim,
        arrived_at: Instant,
        judged_at: Instant,
        compensation: Compensation,
    ) -> Self {
        Self {
            id,
            claim,
            arrived_at,
            judged_at,
            ended_at: judged_at,
            round_trip: Span::ZERO,
            compensation,
            needed: Span::ZERO,
            capped: false,
            blend: Blend::default(),
            void: None,
            outcome: Outcome::default(),
            live: Vec::new(),
            flaw: None,
        }
    }

    /// The same shot, about to be traced once more.
    pub(super) fn reopened(&self, compensation: Compensation) -> Self {
        let mut again = Self::opened(self.id, self.claim, self.arrived_at, self.judged_at, compensation);
        (again.round_trip, again.outcome.spread_deg) = (self.round_trip, self.outcome.spread_deg);
        again.void = self.void.filter(|void| matches!(void, Void::Refused(_) | Void::ShooterDead));
        again
    }
}

impl Judging {
    /// Of `judged`, the claim, the time, the round trip, the compensation and the spread are read.
    pub fn open(judged: Judged, rules: Arc<Rules>, past: &Past) -> Self {
        let distortion = Distortion::of(&rules.netcode.flaws);
        Self::distorted(judged, rules, past, distortion)
    }

    pub(super) fn distorted(mut judged: Judged, rules: Arc<Rules>, past: &Past, distortion: Distortion) -> Self {
        let (now, Compensation { cap, past_cap, policy, .. }) = (judged.judged_at, judged.compensation);
        let live = past.live(now).map(|state| Blend::at(state.tick));
        let (wanted, blend) = wanted(&judged, past);
        judged.needed = now - wanted;
        judged.capped = policy != Policy::None && judged.needed > cap;
        let blend = match past_cap {
            _ if !judged.capped => blend,
            PastCap::Clamp => past.blend_at(now - cap, now, false),
            PastCap::NoRewind => live,
        };
        judged.blend = distortion.moment(blend.or(live).unwrap_or_default(), past, now);
        let first_time = past.time_of(judged.blend).unwrap_or(now);
        Self {
            volley: Volley::new(&rules, judged.id, &judged.claim, judged.outcome.spread_deg),
            judged,
            rules,
            first_time,
            distortion,
        }
    }

    /// When the next step is due. A projectile stays as far behind the present as it began.
    pub fn next_step(&self) -> Instant {
        self.judged.judged_at + self.volley.flown()
    }

    pub fn shooter(&self) -> PlayerId {
        self.judged.id.player
    }

    pub fn is_over(&self) -> bool {
        self.volley.is_over()
    }

    pub fn step(&mut self, past: &Past) {
        // A shot that crossed an edit on its way is tested against the shapes that its shooter had.
        let as_fired = past.posed_by(&self.rules);
        let past = as_fired.as_ref().unwrap_or(past);
        let (now, shooter) = (self.next_step(), self.judged.id.player);
        let live = past.live(now).map(|state| Blend::at(state.tick));
        let blend = match self.judged.compensation.policy {
            _ if self.volley.flown() == Span::ZERO => Some(self.judged.blend),
            _ if !self.volley.is_compensated(&self.rules) => live,
            Policy::None => live,
            policy => past.blend_at(self.first_time + self.volley.flown(), now, policy == Policy::Exact),
        };
        self.judged.ended_at = now;
        let scene = blend.and_then(|blend| past.scene(blend, shooter));
        let Some(scene) = scene else { return self.volley.step(&self.rules, &Drawn::default(), |_| {}) };
        match blend.and_then(|blend| self.distortion.scene(blend, now, shooter, past, &self.rules)) {
            Some(flawed) => self.volley.step(&self.rules, &flawed, |_| {}),
            None => self.volley.step(&self.rules, &scene, |_| {}),
        }
        if self.volley.decided_at() == scene.time() {
            self.judged.live =
                live.and_then(|live| past.scene(live, shooter)).map(|live| live.bodies()).unwrap_or_default();
        }
    }

    pub(super) fn ended_at(&self) -> Instant {
        self.judged.ended_at
    }

    /// Takes every remaining step at once.
    pub(super) fn finish(&mut self, past: &Past) {
        while !self.is_over() {
            self.step(past);
        }
    }

    /// The finished record. `is_alive` may know of deaths since the newest tick.
    pub fn close(self, is_alive: impl Fn(BodyKey) -> bool) -> Judged {
        let Self { mut judged, rules, volley, .. } = self;
        judged.outcome = volley.into_outcome();
        let is_covered = |body: BodyKey| {
            let doors: Vec<_> = rules.world.doors(judged.ended_at).map(|door| door.shape()).collect();
            let hidden = |shapes| !sight::reaches(&rules.world, &doors, judged.claim.origin, shapes);
            // A victim who was hidden all along was hit through the cover, which is no fault of the rewind.
            judged.live.iter().any(|live| live.key == body && hidden(&live.shapes))
                && judged.outcome.body(body).is_some_and(|tested| !hidden(&tested.shapes))
        };
        let void = |body| match is_alive(body) {
            false => Some(Void::TargetDead),
            true => (judged.compensation.protect_cover && is_covered(body)).then_some(Void::Protected),
        };
        let voids: Vec<_> = judged.outcome.hits.iter().map(|hit| void(hit.body)).collect();
        if voids.iter().all(Option::is_some) {
            judged.void = judged.void.or(voids.first().copied().flatten());
        } else {
            let mut voids = voids.iter();
            judged.outcome.hits.retain(|_| voids.next().is_some_and(Option::is_none));
        }
        judged
    }
}

/// The time that the policy asks for, and the ticks that show it if the past still has them.
fn wanted(judged: &Judged, past: &Past) -> (Instant, Option<Blend>) {
    let (claim, now) = (&judged.claim, judged.judged_at);
    let at = |time| (time, past.blend_at(time, now, false));
    match judged.compensation.policy {
        Policy::None => at(now),
        Policy::Ping => at(now - judged.round_trip - claim.interpolation),
        Policy::ViewTime => at(claim.view_time),
        Policy::NearestTick => {
            let (time, between) = at(claim.view_time);
            let nearest = between.map(|blend| Blend::at(if blend.alpha.get() < 0.5 { blend.from } else { blend.to }));
            // Past the start of the history the nearest tick is not known, and the cap applies in any case.
            let known = between.is_some_and(|blend| blend.from != blend.to);
            (nearest.filter(|_| known).and_then(|blend| past.time_of(blend)).unwrap_or(time), nearest)
        }
        Policy::Exact => {
            past.time_of(claim.blend).map_or_else(|| at(claim.view_time), |time| (time, Some(claim.blend)))
        }
    }
}
