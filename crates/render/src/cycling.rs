//! What a gun does after each shot: its slide runs back, and a spent case flies out.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::effect::EffectKind;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;

use super::Color;
use super::draw_list::DrawnSolid;

const BRASS: Color = Color::hex(0xe0b24f);
const CASING_S: f32 = 0.55;
const MOST_CASINGS: usize = 10;

/// How a gun's moving parts move.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    /// How far back they run.
    pub travel_m: f32,
    /// From the shot until they start: none where the shot itself drives them, and some where a hand does.
    pub delay_s: f32,
    pub length_s: f32,
    /// Where a case comes out, from the grip.
    pub port: Vec3,
}

impl Cycle {
    pub fn automatic(travel_m: f32, port: Vec3) -> Self {
        Self { travel_m, delay_s: 0.0, length_s: 0.08, port }
    }

    pub fn by_hand(travel_m: f32, port: Vec3) -> Self {
        Self { travel_m, delay_s: 0.15, length_s: 0.36, port }
    }

    /// How far back the slide is now.
    pub fn slide_m(&self, view: &View, player: PlayerId) -> f32 {
        let share = shots(view, player).next().map_or(0.0, |(age_s, _)| (age_s - self.delay_s) / self.length_s);
        // A shot throws it back faster than the spring returns it.
        let share = if self.delay_s == 0.0 { share.sqrt() } else { share };
        if (0.0..1.0).contains(&share) { self.travel_m * (PI * share).sin() } else { 0.0 }
    }

    /// The cases in the air, in the frame of a gun that is turned by `rotation`.
    pub fn casings(self, view: &View, player: PlayerId, rotation: Quat) -> impl Iterator<Item = DrawnSolid> {
        let gravity = rotation.inverse() * Vec3::NEG_Y * 9.8;
        let thrown_s = if self.delay_s == 0.0 { 0.0 } else { self.delay_s + self.length_s / 2.0 };
        let flying = shots(view, player).map(move |(age_s, seed)| (age_s - thrown_s, seed));
        flying.filter(|(age_s, _)| (0.0..CASING_S).contains(age_s)).take(MOST_CASINGS).map(move |(age_s, seed)| {
            let mut random = seed.stream();
            let velocity = vec3(random.between(0.7, 1.1), random.between(1.3, 1.8), random.between(-0.5, -0.1));
            let center = self.port + velocity * age_s + gravity * age_s * age_s / 2.0;
            let half = Quat::from_rotation_y(age_s * random.between(14.0, 26.0)) * vec3(0.0, 0.002, 0.009);
            DrawnSolid::rod(center - half, center + half, 0.0033, BRASS).with_finish(0.9)
        })
    }
}

/// The age of each of a player's shots, the newest first, and a seed that is the same on every frame.
fn shots(view: &View, player: PlayerId) -> impl Iterator<Item = (f32, Seed)> {
    let fired = view.effects.iter().rev().filter(move |effect| {
        matches!(effect.kind, EffectKind::Muzzle { player: shooter } if shooter == player) && effect.at <= view.time
    });
    fired.map(|effect| ((view.time - effect.at).secs_f32(), Seed(0).nth(effect.at.nanos().unsigned_abs())))
}
