//! A line against a sphere.

use glam::Vec3;

use super::ray::{Entering, Passing};

#[inline(always)]
pub(super) fn entry(line: &Passing, center: Vec3, radius: f32) -> Option<Entering> {
    let offset = line.nearest - center;
    let closest = -offset.dot(line.direction);
    let miss = offset + line.direction * closest;
    let depth_squared = radius * radius - miss.dot(miss);
    (depth_squared >= 0.0).then(|| {
        let depth = depth_squared.sqrt();
        Entering { t: closest - depth, normal: miss - line.direction * depth }
    })
}
