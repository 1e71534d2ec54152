//! Dropped weapons and grenades. Only the throw is sent: every machine steps the same flight from it.

use glam::{Quat, Vec3};
use hitlab_rewind::geometry::Ray;
use serde::{Deserialize, Serialize};

use super::inventory::{Grenade, Item};
use crate::game::angles::Angles;
use crate::game::body::{BodyState, PlayerId};
use crate::game::rules::Rules;
use crate::time::{Instant, Span, ms};

const STEP: Span = ms(16);
/// Whatever still moves after this, as when it left the map, stops.
const LONGEST_FLIGHT: Span = ms(10_000);
/// How far from a surface a prop's middle stays.
const RADIUS_M: f32 = 0.06;
/// The shares of its speed into a surface, and along it, that a bounce leaves.
const BOUNCE: f32 = 0.35;
const SLIDE: f32 = 0.55;
const RESTS_UNDER_MPS: f32 = 0.8;
/// Added to a throw, so that a level one arcs.
const LOFT_MPS: f32 = 2.0;
const SPIN_TURNS_PER_S: f32 = 1.5;
pub(super) const REACH_M: f32 = 2.5;
/// How near the line of sight must pass a weapon to pick it up.
const AIM_RADIUS_M: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prop {
    pub id: u32,
    pub owner: PlayerId,
    pub thing: Thing,
    pub toss: Toss,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Thing {
    Weapon(Item),
    Grenade { kind: Grenade, goes_off_at: Instant },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Toss {
    pub at: Instant,
    pub from: Vec3,
    pub velocity: Vec3,
}

/// A toss, followed so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tumble {
    began: Instant,
    /// The end of the last step, and the places at its two ends.
    time: Instant,
    places: [Vec3; 2],
    velocity: Vec3,
    resting: bool,
}

impl Prop {
    /// A frag or a flashbang goes no further once it has gone off.
    pub fn moves_until(&self) -> Instant {
        match self.thing {
            Thing::Grenade { kind: Grenade::Frag | Grenade::Flashbang, goes_off_at } => goes_off_at,
            _ => Instant::NEVER,
        }
    }
}

impl Toss {
    pub fn of_grenade(at: Instant, thrower: &BodyState, look: Angles, rules: &Rules) -> Self {
        let velocity =
            look.direction() * rules.armory.shop.grenades.throw_mps + Vec3::Y * LOFT_MPS + thrower.motion.velocity;
        Self { at, from: rules.eye_of(thrower), velocity }
    }
}

impl Tumble {
    pub fn new(toss: Toss) -> Self {
        Self { began: toss.at, time: toss.at, places: [toss.from; 2], velocity: toss.velocity, resting: false }
    }

    /// Where it is at `time`, which must not be earlier than when last asked.
    pub fn follow(&mut self, time: Instant, rules: &Rules) -> Vec3 {
        while !self.resting && self.time < time {
            self.step(rules);
        }
        let behind = (self.time - time).ratio(STEP).clamp(0.0, 1.0) as f32;
        self.places[1].lerp(self.places[0], behind)
    }

    pub fn has_stopped_by(&self, time: Instant) -> bool {
        self.resting && self.time <= time
    }

    /// It spins flat while it flies, and lies on its side.
    pub fn rotation(&self, time: Instant) -> Quat {
        let angle = (time.min(self.time) - self.began).secs_f32() * SPIN_TURNS_PER_S * std::f32::consts::TAU;
        Quat::from_rotation_y(angle) * Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)
    }

    fn step(&mut self, rules: &Rules) {
        self.time += STEP;
        self.velocity.y -= rules.gravity_mps2() * STEP.secs_f32();
        let (from, (direction, speed)) = (self.places[1], self.velocity.normalize_and_length());
        let reach = speed * STEP.secs_f32() + RADIUS_M;
        let walls = rules.world.first_hit(from, direction, reach).into_iter();
        let ray = Ray::new(from.into(), direction.into(), reach).ok();
        let doors = rules.world.doors(self.time).filter_map(|door| door.shape().cast_ray(ray.as_ref()?));
        let touch =
            walls.chain(doors.map(|door| (door.distance, door.normal.into()))).min_by(|a, b| a.0.total_cmp(&b.0));
        self.places = [from, from + direction * (touch.map_or(reach, |(distance, _)| distance) - RADIUS_M).max(0.0)];
        if let Some((_, normal)) = touch {
            let into = normal * self.velocity.dot(normal);
            self.velocity = (self.velocity - into) * SLIDE - into * BOUNCE;
            self.resting = normal.y > 0.5 && self.velocity.length() < RESTS_UNDER_MPS;
        }
        self.resting |= self.time - self.began >= LONGEST_FLIGHT;
    }
}

/// How far the line of sight passes from a weapon at `place`, if that can be picked up. The server allows `slack_m`
/// for where it and the client disagree on the eye.
pub fn aim_gap_m(eye: Vec3, forward: Vec3, place: Vec3, slack_m: f32, rules: &Rules) -> Option<f32> {
    let away = place - eye;
    let gap_m = (away - forward * away.dot(forward).max(0.0)).length();
    let near = away.length() <= REACH_M + slack_m && gap_m <= AIM_RADIUS_M + slack_m;
    (near && rules.world.is_clear(eye, place + Vec3::Y * RADIUS_M, &[])).then_some(gap_m)
}
