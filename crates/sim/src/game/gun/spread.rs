//! The cone that shots scatter in, and where in it each pellet goes.

use glam::Vec3;

use super::{Posture, partly};
use crate::assets::weapon::{Bloom, Weapon};
use crate::game::random::Seed;
use crate::time::Span;

/// No sum of penalties opens the cone wider than this, so a shot always leaves forward.
const WIDEST_DEG: f32 = 80.0;

/// What is left of `bloom_deg` a while after the last shot.
pub(super) fn recovered(rule: &Bloom, bloom_deg: f32, since_shot: Span) -> f32 {
    let recovering = (since_shot - Span::from_ms(rule.delay_ms)).max(Span::ZERO);
    (bloom_deg.min(rule.max_deg) - rule.recovery_dps * recovering.secs_f32()).max(0.0)
}

/// The cone's half-angle.
pub(super) fn cone_deg(weapon: &Weapon, posture: Posture, bloom_deg: f32) -> f32 {
    let cone = |aimed| {
        let rule = weapon.spread_rule(aimed);
        let moving = rule.moving_deg * (posture.speed_mps / rule.moving_at_mps).clamp(0.0, 1.0);
        let airborne = if posture.airborne { rule.airborne_deg } else { 0.0 };
        (rule.base_deg + moving + airborne + bloom_deg) * partly(rule.crouched, posture.crouch)
    };
    let raised = posture.ads.clamp(0.0, 1.0);
    (cone(false) * (1.0 - raised) + cone(true) * weapon.ads.spread_scale * raised).min(WIDEST_DEG)
}

/// The direction of one pellet: evenly at random within `spread_deg` of the unit vector `aim`.
/// With no spread it is `aim`, bit for bit.
pub fn scatter(aim: Vec3, spread_deg: f32, seed: Seed, pellet: u32) -> Vec3 {
    if spread_deg <= 0.0 {
        return aim;
    }
    let mut random = seed.named("spread").nth(u64::from(pellet)).stream();
    let (sin_off, cos_off) = libm::sincosf(spread_deg.to_radians() * random.unit().sqrt());
    let (sin_around, cos_around) = libm::sincosf(std::f32::consts::TAU * random.unit());
    // Level with the ground, so that a slightly different aim gives a slightly different result.
    let right = aim.cross(Vec3::Y).normalize_or(Vec3::X);
    let up = right.cross(aim);
    (aim * cos_off + (right * cos_around + up * sin_around) * sin_off).normalize_or(aim)
}
