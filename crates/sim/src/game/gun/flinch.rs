//! The offset that being hit adds to a player's look, as a closed function of the time since the last hit.

use serde::{Deserialize, Serialize};

use super::recoil::unsprung;
use crate::assets::weapon::Weapon;
use crate::game::angles::{Angles, PITCH_STOP_DEG};
use crate::game::random::Seed;
use crate::time::{Instant, Span, ms};

/// How long a hit takes to throw the aim.
const RISE: Span = ms(30);

/// What one shot does to its victim's aim, before the gun that the victim holds softens it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Jolt {
    pub kick: Angles,
    pub recovery_ms: f32,
}

impl Jolt {
    /// From a shot of `weapon` with this many pellets on the victim. `None` if the weapon gives no flinch.
    pub fn of(weapon: &Weapon, pellets: u32, seed: Seed) -> Option<Self> {
        let rule = weapon.flinch;
        (rule.kick_deg > 0.0 || rule.random_yaw_deg > 0.0).then(|| {
            let yaw_deg = rule.random_yaw_deg * seed.named("flinch").stream().between(-1.0, 1.0);
            let share = (pellets as f32 / weapon.damage.pellets as f32).min(1.0);
            Self { kick: Angles::new(yaw_deg, rule.kick_deg) * share, recovery_ms: rule.recovery_ms }
        })
    }
}

/// The flinch as the last hit left it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Thrown {
    at: Instant,
    /// The offset at that hit, and once it has risen.
    from: Angles,
    to: Angles,
    recovery_ms: f32,
}

impl Thrown {
    /// `jolt` on top of what is left of the flinch `before`. One that is no number, as a packet may hold, does nothing.
    pub(super) fn after(before: Option<Self>, at: Instant, jolt: Jolt, scale: f32) -> Option<Self> {
        if !(jolt.kick.length().is_finite() && jolt.recovery_ms > 0.0) {
            return before;
        }
        let (from, left) = before.map_or((Angles::ZERO, Angles::ZERO), |it| (it.offset(at), it.to * it.left(at)));
        let to = left + jolt.kick * scale;
        let to = Angles::new(to.yaw, to.pitch.clamp(-PITCH_STOP_DEG, PITCH_STOP_DEG));
        Some(Self { at, from, to, recovery_ms: jolt.recovery_ms })
    }

    pub(super) fn offset(&self, now: Instant) -> Angles {
        let unrisen = 1.0 - (now - self.at).ratio(RISE).clamp(0.0, 1.0) as f32;
        (self.to - (self.to - self.from) * (unrisen * unrisen)) * self.left(now)
    }

    fn left(&self, now: Instant) -> f32 {
        unsprung(now - self.at - RISE, self.recovery_ms)
    }
}
