//! Strafing at the stated distance, and the charge of a player whose weapon does not reach.

use glam::Vec3;
use hitlab_sim::assets::weapon::Delivery;
use hitlab_sim::game::random::{Random, Seed};
use hitlab_sim::game::view::{BodyView, View};
use hitlab_sim::time::{Instant, Span, ms};

use crate::matchup::contender::Contender;

/// A sprinting opening starts this long before the signal.
pub const RUN_UP: Span = ms(400);
/// From the signal to the end of that sprint, less the time lost in gathering speed.
const OVERRUN_S: f32 = 0.2;
/// How long it runs one way.
const STRAFE_S: [f32; 2] = [0.4, 1.4];
/// The most that it steps in or out to keep the distance, for each step to the side.
const CLOSING: f32 = 0.5;
/// A charge slows to a run this far outside the weapon's reach.
const SPRINTS_TO_M: f32 = 2.0;
/// It ends at this share of the reach.
const STRIKES_FROM: f32 = 0.75;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FootworkPlan {
    Stand,
    Strafe,
    Sprint,
    /// Strafes, or closes in with a blade.
    Fight,
}

/// How far back a player starts, to be at the stated distance when a sprinting opening ends.
pub fn run_up_m(contender: &Contender) -> f32 {
    let movement = &contender.character().movement;
    movement.run_mps * movement.sprint.speed * contender.weapon().move_speed(0.0) * (RUN_UP.secs_f32() + OVERRUN_S)
}

pub struct Footwork {
    distance_m: f32,
    random: Random,
    /// −1 for left, or 1 for right.
    heading: f32,
    turns_at: Option<Instant>,
}

impl Footwork {
    pub fn new(distance_m: f32, seed: Seed) -> Self {
        let mut random = seed.named("footwork").stream();
        Self { distance_m, heading: random.sign(), random, turns_at: None }
    }

    /// The way to run in the world, and whether to sprint.
    pub fn step(&mut self, view: &View, enemy: &BodyView, to_enemy: Vec3, plan: FootworkPlan) -> (Vec3, bool) {
        let (toward, range_m) = (to_enemy.normalize_or_zero(), to_enemy.length());
        match (plan, view.weapon().delivery) {
            (FootworkPlan::Sprint, _) => (toward, true),
            (FootworkPlan::Fight | FootworkPlan::Stand, Delivery::Melee { reach_m, .. }) => {
                let run = if range_m > reach_m * STRIKES_FROM { toward } else { Vec3::ZERO };
                (run, range_m > reach_m + SPRINTS_TO_M)
            }
            (FootworkPlan::Stand, _) => (Vec3::ZERO, false),
            (FootworkPlan::Strafe | FootworkPlan::Fight, _) => {
                // It circles the enemy. It does not run from a blade, which would never catch up.
                let is_charged = matches!(view.rules.held_by(&enemy.state).delivery, Delivery::Melee { .. });
                let closing = (range_m - self.distance_m).clamp(if is_charged { 0.0 } else { -CLOSING }, CLOSING);
                ((toward.cross(Vec3::Y) * self.heading(view.time) + toward * closing).normalize_or_zero(), false)
            }
        }
    }

    fn heading(&mut self, now: Instant) -> f32 {
        if self.turns_at.is_none_or(|turn| now >= turn) {
            // The first strafe was under way before the fight.
            let left = if self.turns_at.is_none() { self.random.unit() } else { 1.0 };
            self.heading = -self.heading;
            self.turns_at = Some(now + Span::from_secs(self.random.between(STRAFE_S[0], STRAFE_S[1]) * left));
        }
        self.heading
    }
}
