//! What a weapon does, by the same rules on client and server: when it fires, where shots go, what they take.
//! Everything follows from the times passed in, never from how often it is asked. Nothing here traces a shot.
//!
//! Pass a weapon with its attachments applied: see `Weapon::fitted`.

mod clock;
mod damage;
mod feel;
mod flight;
mod flinch;
mod recoil;
mod spread;
mod state;

pub use clock::{FireClock, RateLimit, rate_limit};
pub use damage::{SLIVER_HP, damage, damage_at_range, pellet_damage, splash_damage};
pub use feel::{Feel, Sway};
pub use flight::Flight;
pub use flinch::Jolt;
pub use spread::scatter;
pub use state::{Ammo, Discharge, Gun, Unready};

/// How the shooter holds themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Posture {
    /// How far into ADS the player is, from 0 to 1.
    pub ads: f32,
    /// How far down the shooter is, from 0 to 1.
    pub crouch: f32,
    pub speed_mps: f32,
    pub airborne: bool,
}

impl Posture {
    /// Whether the ADS fire mode and recoil are in force.
    pub fn aimed(self) -> bool {
        self.ads >= 0.5
    }
}

/// A multiplier that applies by a share: 1 at none, `full` at all.
fn partly(full: f32, share: f32) -> f32 {
    1.0 + (full - 1.0) * share.clamp(0.0, 1.0)
}
