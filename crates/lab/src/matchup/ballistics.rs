//! How long a shot is on its way, and how far it falls.

use glam::Vec3;
use hitlab_sim::assets::weapon::{Delivery, Weapon};
use hitlab_sim::game::gun::Flight;
use hitlab_sim::game::volley::STEP;

/// Both are 0 for a shot that does not fly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ballistics {
    pub flight_s: f32,
    pub drop_m: f32,
}

impl Ballistics {
    /// Of a level shot, to `range_m` or to the end of its life.
    pub fn to(weapon: &Weapon, range_m: f32) -> Self {
        let launched = Flight::launch(weapon, Vec3::ZERO, Vec3::Z);
        let (Some(mut flight), Delivery::Projectile { lifetime_ms, .. }) = (launched, weapon.delivery) else {
            return Self::default();
        };
        let (step_s, mut flight_s) = (STEP.secs_f32(), 0.0);
        while flight_s * 1000.0 < lifetime_ms {
            let before = flight.position;
            flight.step(weapon, step_s);
            if flight.position.z >= range_m {
                let share = (range_m - before.z) / (flight.position.z - before.z);
                return Self { flight_s: flight_s + step_s * share, drop_m: -before.lerp(flight.position, share).y };
            }
            flight_s += step_s;
        }
        Self { flight_s, drop_m: -flight.position.y }
    }

    /// Near enough for a range that is `share` of the one that it was worked out for.
    pub fn scaled(self, share: f32) -> Self {
        Self { flight_s: self.flight_s * share, drop_m: self.drop_m * share * share }
    }
}

/// How far a blast reaches that does any damage.
pub fn splash_m(weapon: &Weapon) -> f32 {
    match weapon.delivery {
        Delivery::Projectile { splash_radius_m, splash_damage, .. } if splash_damage > 0.0 => splash_radius_m,
        _ => 0.0,
    }
}
