//! The weapon file, its tables and its commands.

mod balance;
mod baselines;
mod commands;
mod files;
mod matchups;
mod shared_attachments;
mod table_cases;
mod tables;

use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;

/// A weapon from the fields of its file.
fn weapon(fields: &str) -> Weapon {
    Weapon::from_text(&format!("Weapon({fields})")).unwrap()
}

fn shipped(name: &str) -> Weapon {
    Weapon::from_text(Weapon::built_in_text(name).unwrap()).unwrap()
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, within: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
