//! An upright box against a triangle, by the thirteen directions along which the two can be apart.

use glam::{Vec3, Vec4};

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
///
/// It takes the directions of [`shadows`] in the same order, and after the first, four at a time. Each lane is worked out
/// by itself, so every processor gets the same bits.
pub fn overlap(triangle: &Triangle, hull: &Slab, margin_m: f32, motion: Vec3) -> Option<SweptOverlap> {
    let (center, half) = (hull.min.midpoint(hull.max), (hull.max - hull.min) / 2.0);
    let corners = [triangle[0] - center, triangle[1] - center, triangle[2] - center];
    let mut swept =
        SweptOverlap { enters: f32::NEG_INFINITY, leaves: f32::INFINITY, entry_normal: Vec3::Y, exit_normal: Vec3::Y };
    // Most triangles near a body are the floor under it, which the upright direction alone rules out.
    let [a, b, c] = corners.map(|corner| corner.y);
    let (least, greatest) = (a.min(b).min(c) - half.y - margin_m, a.max(b).max(c) + half.y + margin_m);
    if motion.y.abs() >= 1e-12 {
        let (first, last, ahead) =
            if motion.y > 0.0 { (least, greatest, Vec3::Y) } else { (greatest, least, -Vec3::Y) };
        swept = SweptOverlap {
            enters: first / motion.y,
            leaves: last / motion.y,
            entry_normal: -ahead,
            exit_normal: ahead,
        };
    } else if !(least < 0.0 && greatest > 0.0) {
        return None;
    }
    let [p, q, r] = [triangle[1] - triangle[0], triangle[2] - triangle[1], triangle[0] - triangle[2]];
    let normal = p.cross(q);
    let directions = [
        [Vec4::new(normal.x, 1.0, 0.0, p.z), Vec4::new(normal.y, 0.0, 0.0, 0.0), Vec4::new(normal.z, 0.0, 1.0, -p.x)],
        [Vec4::new(0.0, -p.y, q.z, 0.0), Vec4::new(-p.z, p.x, 0.0, -q.z), Vec4::new(p.y, 0.0, -q.x, q.y)],
        [Vec4::new(-q.y, r.z, 0.0, -r.y), Vec4::new(q.x, 0.0, -r.z, r.x), Vec4::new(0.0, -r.x, r.y, 0.0)],
    ];
    for [x, y, z] in directions {
        let along = |point: Vec3| x * point.x + y * point.y + z * point.z;
        let (length_squared, reach) = (x * x + y * y + z * z, x.abs() * half.x + y.abs() * half.y + z.abs() * half.z);
        let scale = Vec4::from(length_squared.to_array().map(f32::sqrt)).recip();
        let (a, b, c) = (along(corners[0]), along(corners[1]), along(corners[2]));
        let (least, greatest) =
            ((a.min(b).min(c) - reach) * scale - margin_m, (a.max(b).max(c) + reach) * scale + margin_m);
        let (x, y, z) = (x * scale, y * scale, z * scale);
        let speed = x * motion.x + y * motion.y + z * motion.z;
        let (counts, is_still) = (length_squared.cmpge(Vec4::splat(1e-12)), speed.abs().cmplt(Vec4::splat(1e-12)));
        if (counts & is_still & !(least.cmplt(Vec4::ZERO) & greatest.cmpgt(Vec4::ZERO))).any() {
            return None;
        }
        let (moves, rises) = (counts & !is_still, speed.cmpgt(Vec4::ZERO));
        let enters = Vec4::select(moves, Vec4::select(rises, least, greatest) / speed, Vec4::NEG_INFINITY);
        let leaves = Vec4::select(moves, Vec4::select(rises, greatest, least) / speed, Vec4::INFINITY);
        let ahead = |times: Vec4, time: f32| {
            let lane = times.cmpeq(Vec4::splat(time)).bitmask().trailing_zeros() as usize % 4;
            Vec3::new(x[lane], y[lane], z[lane]) * speed[lane].signum()
        };
        let (latest, earliest) = (enters.max_element(), leaves.min_element());
        if latest > swept.enters {
            (swept.enters, swept.entry_normal) = (latest, -ahead(enters, latest));
        }
        if earliest < swept.leaves {
            (swept.leaves, swept.exit_normal) = (earliest, ahead(leaves, earliest));
        }
        // A box of no height passes through a level triangle in no time, which rounding may make less.
        if swept.enters > swept.leaves + 1e-4 {
            return None;
        }
    }
    Some(swept)
}

/// How far `hull` is from `triangle`, or less than zero how deep in it, and the direction that leads away.
pub fn separation(triangle: &Triangle, hull: &Slab) -> (f32, Vec3) {
    widest_gap(triangle, hull, f32::INFINITY)
}

/// [`separation`], if that is less than `limit_m`.
pub fn separation_under(triangle: &Triangle, hull: &Slab, limit_m: f32) -> Option<(f32, Vec3)> {
    Some(widest_gap(triangle, hull, limit_m)).filter(|(gap_m, _)| *gap_m < limit_m)
}

fn widest_gap(triangle: &Triangle, hull: &Slab, enough_m: f32) -> (f32, Vec3) {
    let mut widest = (f32::NEG_INFINITY, Vec3::Y);
    shadows(triangle, hull, |axis, least, greatest| {
        for side in [(-greatest, axis), (least, -axis)] {
            widest = if side.0 > widest.0 { side } else { widest };
        }
        widest.0 < enough_m
    });
    widest
}
