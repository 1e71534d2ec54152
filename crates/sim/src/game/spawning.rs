//! Where a player starts in free play when the map's spawns are all taken.

use glam::Vec3;

use super::angles::Angles;
use super::world::World;
use crate::assets::map::Spawn;

const APART_M: f32 = 1.5;
const ROWS: u8 = 4;
/// In steps to the right, nearest first.
const COLUMNS: [f32; 9] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0];
/// The way to a spot must be clear at these heights, and a body's width beyond it.
const KNEE_M: f32 = 0.4;
const HEAD_M: f32 = 1.6;
const WIDTH_M: f32 = 0.6;
/// The floor there is the spawn's own, within this much.
const LEVEL_M: f32 = 0.05;

/// The `nth` free spot beside or behind a spawn, counted from 1. Where there are too few, it is the spawn itself.
pub fn beside(world: &World, spawn: &Spawn, nth: usize) -> Spawn {
    let (feet, forward) = (Vec3::from(spawn.position), Angles::new(spawn.yaw_deg, 0.0).direction());
    let right = forward.cross(Vec3::Y);
    let rows = (0..ROWS).flat_map(|row| COLUMNS.map(|column| (right * column - forward * f32::from(row)) * APART_M));
    let is_free = |offset: &Vec3| {
        let is_open = |height: f32| {
            world.first_hit(feet + Vec3::Y * height, offset.normalize(), offset.length() + WIDTH_M).is_none()
        };
        let floor = world.first_hit(feet + *offset + Vec3::Y * KNEE_M, Vec3::NEG_Y, KNEE_M + LEVEL_M);
        is_open(KNEE_M) && is_open(HEAD_M) && floor.is_some_and(|(drop, _)| drop > KNEE_M - LEVEL_M)
    };
    let offset = rows.skip(1).filter(is_free).nth(nth - 1).unwrap_or(Vec3::ZERO);
    Spawn { position: (feet + offset).to_array(), yaw_deg: spawn.yaw_deg }
}
