//! The offset that firing adds to the player's look, as a closed function of the time since the last shot.

use super::{Posture, partly};
use crate::assets::weapon::{Kick, Procedural, Recoil, Weapon};
use crate::game::angles::{Angles, PITCH_STOP_DEG};
use crate::game::random::Seed;
use crate::time::Span;

/// A critically damped spring let go from rest is 95% of the way home at this many time constants.
const SETTLING_TIME_CONSTANTS: f32 = 4.744;

/// The recoil as the last shot left it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Climb {
    /// The offset at that shot.
    from: Angles,
    /// The offset once its kick has risen.
    to: Angles,
    /// How many bullets into the spray the gun is.
    bullets: u32,
    aimed: bool,
}

impl Climb {
    pub(super) fn offset(&self, weapon: &Weapon, since_shot: Span) -> Angles {
        let rule = weapon.recoil_rule(self.aimed);
        let since_ms = since_shot.ms().max(0.0) as f32;
        let unrisen = if since_ms < rule.rise_ms { 1.0 - since_ms / rule.rise_ms } else { 0.0 };
        (self.to - (self.to - self.from) * (unrisen * unrisen)) * unrecovered(rule, since_shot)
    }

    /// The climb after one more shot.
    pub(super) fn kicked(&self, weapon: &Weapon, since_shot: Span, posture: Posture, seed: Seed) -> Self {
        let left = unrecovered(weapon.recoil_rule(self.aimed), since_shot);
        let (start, bullet) = (self.to * left, (self.bullets as f32 * left).round() as u32);
        let rule = weapon.recoil_rule(posture.aimed());
        let scale = rule.scale * partly(rule.crouched, posture.crouch) * partly(weapon.ads.recoil_scale, posture.ads);
        let (to, bullet) = if rule.follows_pattern() {
            let bullet = looped(rule, bullet);
            (start + sampled(&rule.pattern[bullet as usize], seed) * scale, bullet)
        } else {
            (procedural(&rule.procedural, start, bullet, scale, seed), bullet)
        };
        Self {
            from: self.offset(weapon, since_shot),
            to: Angles::new(to.yaw, to.pitch.clamp(-PITCH_STOP_DEG, PITCH_STOP_DEG)),
            bullets: bullet.saturating_add(1),
            aimed: posture.aimed(),
        }
    }
}

/// The share of the offset that the spring has not yet taken back.
fn unrecovered(rule: &Recoil, since_shot: Span) -> f32 {
    unsprung(since_shot - Span::from_ms(rule.delay_ms), rule.recovery_ms)
}

/// The share of an offset that is left once a spring has been `pulling` at it.
pub(super) fn unsprung(pulling: Span, recovery_ms: f32) -> f32 {
    let constants = SETTLING_TIME_CONSTANTS * pulling.ms().max(0.0) as f32 / recovery_ms;
    // Past this it is under a millionth; ending at exactly zero lets a rested gun cost nothing.
    if constants > 17.0 { 0.0 } else { (1.0 + constants) * libm::expf(-constants) }
}

/// The index into a pattern that is not empty.
fn looped(rule: &Recoil, bullet: u32) -> u32 {
    let length = rule.pattern.len() as u32;
    let start = rule.loop_from.unwrap_or(length).clamp(1, length) - 1;
    if bullet < length { bullet } else { start + (bullet - length) % (length - start) }
}

fn sampled(kick: &Kick, seed: Seed) -> Angles {
    let mut random = seed.named("recoil").stream();
    let yaw = kick.yaw_deg + kick.random_yaw_deg * random.between(-1.0, 1.0);
    Angles::new(yaw, kick.pitch_deg + kick.random_pitch_deg * random.between(-1.0, 1.0))
}

fn procedural(rule: &Procedural, start: Angles, bullet: u32, scale: f32, seed: Seed) -> Angles {
    let &Procedural { yaw_deg, pitch_deg, random_yaw_deg, random_pitch_deg, .. } = rule;
    let kick = sampled(&Kick { yaw_deg, pitch_deg, random_yaw_deg, random_pitch_deg }, seed);
    let end = start + kick * (scale * if bullet == 0 { rule.first_shot } else { 1.0 });
    // A pattern may have left the aim beyond a limit. It stays there rather than snapping back.
    let limited = |end: f32, start: f32, limit: f32| end.clamp(start.min(-limit), start.max(limit));
    Angles::new(limited(end.yaw, start.yaw, rule.max_yaw_deg), limited(end.pitch, start.pitch, rule.max_pitch_deg))
}
