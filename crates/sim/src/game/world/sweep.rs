//! An upright box against a triangle, by the thirteen directions along which the two can be apart.

use glam::Vec3;

use super::Slab;
use crate::assets::level::Triangle;

/// The least upward part of a surface's normal that can be stood on: a slope of 46°, so that one of 45° always can.
pub const WALKABLE: f32 = 0.695;

/// While a moving box is in a triangle, in multiples of its move.
#[derive(Clone, Copy, Debug)]
pub struct SweptOverlap {
    pub enters: f32,
    pub leaves: f32,
    /// Both point from the triangle to the box.
    pub entry_normal: Vec3,
    pub exit_normal: Vec3,
}

/// Calls `visit` with each direction, and the least and greatest shift of `hull` along it at which the two overlap, for
/// as long as it returns true.
#[inline]
fn shadows(triangle: &Triangle, hull: &Slab, mut visit: impl FnMut(Vec3, f32, f32) -> bool) -> bool {
    let (center, half) = (hull.min.midpoint(hull.max), (hull.max - hull.min) / 2.0);
    let [a, b, c] = [triangle[0] - center, triangle[1] - center, triangle[2] - center];
    let edges = [triangle[1] - triangle[0], triangle[2] - triangle[1], triangle[0] - triangle[2]];
    let mut along = |axis: Vec3| {
        let (length_squared, reach) = (axis.length_squared(), axis.abs().dot(half));
        // An edge that lies along an axis adds no direction.
        length_squared < 1e-12 || {
            let (scale, a, b, c) = (length_squared.sqrt().recip(), a.dot(axis), b.dot(axis), c.dot(axis));
            visit(axis * scale, (a.min(b).min(c) - reach) * scale, (a.max(b).max(c) + reach) * scale)
        }
    };
    along(Vec3::Y)
        && along(edges[0].cross(edges[1]))
        && along(Vec3::X)
        && along(Vec3::Z)
        && edges.iter().all(|Vec3 { x, y, z }| {
            along(Vec3::new(*z, 0.0, -x)) && along(Vec3::new(0.0, -z, *y)) && along(Vec3::new(-y, *x, 0.0))
        })
}

/// When `hull`, grown by `margin_m`, is in `triangle` as it goes along `motion` without end in both directions.
pub fn overlap(triangle: &Triangle, hull: &Slab, margin_m: f32, motion: Vec3) -> Option<SweptOverlap> {
    let mut swept =
        SweptOverlap { enters: f32::NEG_INFINITY, leaves: f32::INFINITY, entry_normal: Vec3::Y, exit_normal: Vec3::Y };
    let meets = shadows(triangle, hull, |axis, least, greatest| {
        let (speed, least, greatest) = (motion.dot(axis), least - margin_m, greatest + margin_m);
        if speed.abs() < 1e-12 {
            return least < 0.0 && greatest > 0.0;
        }
        let (first, last, ahead) = if speed > 0.0 { (least, greatest, axis) } else { (greatest, least, -axis) };
        if first / speed > swept.enters {
            (swept.enters, swept.entry_normal) = (first / speed, -ahead);
        }
        if last / speed < swept.leaves {
            (swept.leaves, swept.exit_normal) = (last / speed, ahead);
        }
        // A box of no height passes through a level triangle in no time, which rounding may make less.
        swept.enters <= swept.leaves + 1e-4
    });
    meets.then_some(swept)
}

/// How far `hull` is from `triangle`, or less than zero how deep in it, and the direction that leads away.
pub fn separation(triangle: &Triangle, hull: &Slab) -> (f32, Vec3) {
    let mut widest = (f32::NEG_INFINITY, Vec3::Y);
    shadows(triangle, hull, |axis, least, greatest| {
        for side in [(-greatest, axis), (least, -axis)] {
            widest = if side.0 > widest.0 { side } else { widest };
        }
        true
    });
    widest
}
