//! Damage by range, zone, armor and cover, rounded as a designer would on paper.

use crate::assets::weapon::{Damage, Delivery, Falloff, Rounding, Weapon};
use crate::assets::zone::Zone;

/// Health at or under this is none. It absorbs the error of subtracting fractions one hit at a time.
pub const SLIVER_HP: f32 = 5e-5;

/// What one pellet takes. `kept` is the share of its damage that cover has left it.
pub fn damage(weapon: &Weapon, range_m: f32, zone: Zone, armored: bool, kept: f32) -> f32 {
    // As an f32, 0.7 is a little less than 0.7, which would round 90 × 0.7 down to 62.
    let kept = to_places(f64::from(kept), 1e6);
    pellet_damage(&weapon.damage, f64::from(range_m), zone, armored, kept) as f32
}

/// [`damage`] at full precision, for plots and tables.
pub fn pellet_damage(rule: &Damage, range_m: f64, zone: Zone, armored: bool, kept: f64) -> f64 {
    let through_armor = if armored && zone != Zone::Legs { rule.armor_passes } else { 1.0 };
    rounded(damage_at_range(rule, range_m) * rule.multiplier(zone) * through_armor * kept, rule.rounding)
}

/// Base damage after falloff alone.
pub fn damage_at_range(rule: &Damage, range_m: f64) -> f64 {
    match &rule.falloff {
        Falloff::Flat => rule.base,
        Falloff::Steps(steps) => {
            steps.iter().rfind(|step| step.from_m <= range_m).map_or(rule.base, |step| step.damage)
        }
        Falloff::Linear(points) => {
            let passed = points.partition_point(|point| point.at_m <= range_m);
            let (from_m, from) = points[..passed].last().map_or((0.0, rule.base), |point| (point.at_m, point.damage));
            points.get(passed).map_or(from, |to| from + (to.damage - from) * (range_m - from_m) / (to.at_m - from_m))
        }
        Falloff::Exponential { keeps, every_m } => rule.base * libm::pow(*keeps, range_m / every_m),
    }
}

/// What a blast takes from a body whose nearest point is `distance_m` from it.
pub fn splash_damage(weapon: &Weapon, distance_m: f32, armored: bool) -> f32 {
    match weapon.delivery {
        Delivery::Projectile { splash_radius_m, splash_damage, .. } if distance_m < splash_radius_m => {
            let nearness = f64::from(1.0 - distance_m.max(0.0) / splash_radius_m);
            let through_armor = if armored { weapon.damage.armor_passes } else { 1.0 };
            rounded(splash_damage * to_places(nearness, 1e6) * through_armor, weapon.damage.rounding) as f32
        }
        _ => 0.0,
    }
}

fn rounded(damage: f64, rounding: Rounding) -> f64 {
    // Binary fractions leave 90 × 0.7 at 62.99999999999999; nine places bring back the decimal result.
    let damage = to_places(damage, 1e9);
    match rounding {
        Rounding::Exact => damage,
        Rounding::Down => damage.floor(),
        Rounding::Nearest => damage.round(),
    }
}

fn to_places(value: f64, steps_in_one: f64) -> f64 {
    (value * steps_in_one).round() / steps_in_one
}
