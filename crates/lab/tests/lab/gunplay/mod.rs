//! The rules of firing, and the figures measured from them.

mod accuracy;
mod damage;
mod duels;
mod firing;
mod measures;

use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::gun::Posture;
use hitlab_sim::time::{Instant, ms};

const HIP: Posture = Posture { ads: 0.0, crouch: 0.0, speed_mps: 0.0, airborne: false };
const ADS: Posture = Posture { ads: 1.0, ..HIP };

/// A weapon from the fields of its file.
fn weapon(fields: &str) -> Weapon {
    Weapon::from_text(&format!("Weapon({fields})")).unwrap()
}

fn shipped(name: &str) -> Weapon {
    Weapon::from_text(Weapon::built_in_text(name).unwrap()).unwrap()
}

fn at(milliseconds: i64) -> Instant {
    Instant::ZERO + ms(milliseconds)
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, within: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
