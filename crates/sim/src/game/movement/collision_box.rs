//! The upright box with which a body walks into things.

use glam::Vec3;

use crate::assets::character::Character;
use crate::game::body::BodyMotion;
use crate::game::world::Slab;

/// The gap kept to walls. It is wider than the wire's rounding, so rounding never pushes a body into one.
pub const SKIN_M: f32 = 1.0 / 2048.0;

pub fn hull(motion: &BodyMotion, character: &Character) -> Slab {
    let (feet, radius) = (motion.position, character.movement.radius_m);
    let height = (character.movement.height_m - character.stoop_m(motion.crouch, motion.slide)).max(0.1);
    Slab { min: feet - Vec3::new(radius, 0.0, radius), max: feet + Vec3::new(radius, height, radius) }
}
