//! A projectile's path. What it meets on the way is for the caller to trace.

use glam::Vec3;

use crate::assets::weapon::{Delivery, Weapon};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flight {
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Flight {
    /// A projectile leaving along the unit vector `direction`, or `None` if the weapon fires none.
    pub fn launch(weapon: &Weapon, origin: Vec3, direction: Vec3) -> Option<Self> {
        let Delivery::Projectile { speed_mps, .. } = weapon.delivery else { return None };
        Some(Self { position: origin, velocity: direction * speed_mps })
    }

    /// Flies on for `dt_s`. Gravity alone and drag alone are both exact at any step.
    pub fn step(&mut self, weapon: &Weapon, dt_s: f32) {
        let (gravity, drag) = match weapon.delivery {
            Delivery::Projectile { gravity_mps2, drag_per_m, .. } => (gravity_mps2, drag_per_m),
            _ => (0.0, 0.0),
        };
        let half_fall = Vec3::NEG_Y * (gravity * dt_s / 2.0);
        let midway = self.velocity + half_fall;
        let slowing = drag * midway.length() * dt_s;
        let covered = if slowing > 0.0 { libm::log1pf(slowing) / slowing } else { 1.0 };
        self.position += midway * (dt_s * covered);
        self.velocity = midway / (1.0 + slowing) + half_fall;
    }
}
