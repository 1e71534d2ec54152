//! An upright box against a triangle, by the thirteen directions along which the two can be apart.

use glam::{Vec3, Vec4};

use super::Slab;
use crate::assets::level::Triangle;

/// The least upward part of a surface's normal that can be stood on: a slope of 46°, so that one of 45° always can.
pub const WALKABLE: f32 = 0.695;
/// Squared. An edge that lies along an axis adds no direction.
const NO_LENGTH: f32 = 1e-12;
const NO_SPEED: f32 = 1e-12;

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
        length_squared < NO_LENGTH || {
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
    if motion.y.abs() >= NO_SPEED {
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
    if motion.x == 0.0 && motion.z == 0.0 {
        let sides = Shadows::along(
            [Vec4::new(p.z, q.z, r.z, 1.0), Vec4::ZERO, Vec4::new(-p.x, -q.x, -r.x, 0.0)],
            &corners,
            half,
        );
        if sides.are_apart(margin_m) {
            return None;
        }
        // A sole that lies on a level floor has the same shadow along every other direction that leads up.
        if [a, b, c, half.y, margin_m] == [0.0; 5] {
            let [a, b, c] = corners.map(|corner| corner.z);
            return (a.min(b).min(c) < half.z && a.max(b).max(c) > -half.z).then_some(swept);
        }
    }
    let normal = p.cross(q);
    let fours = [
        Shadows::along(
            [
                Vec4::new(normal.x, 1.0, 0.0, p.z),
                Vec4::new(normal.y, 0.0, 0.0, 0.0),
                Vec4::new(normal.z, 0.0, 1.0, -p.x),
            ],
            &corners,
            half,
        )
        .swept(margin_m, motion)?,
        Shadows::along(
            [Vec4::new(0.0, -p.y, q.z, 0.0), Vec4::new(-p.z, p.x, 0.0, -q.z), Vec4::new(p.y, 0.0, -q.x, q.y)],
            &corners,
            half,
        )
        .swept(margin_m, motion)?,
        Shadows::along(
            [Vec4::new(-q.y, r.z, 0.0, -r.y), Vec4::new(q.x, 0.0, -r.z, r.x), Vec4::new(0.0, -r.x, r.y, 0.0)],
            &corners,
            half,
        )
        .swept(margin_m, motion)?,
    ];
    let latest = fours[0].times[0].max(fours[1].times[0]).max(fours[2].times[0]).max_element();
    let earliest = fours[0].times[1].min(fours[1].times[1]).min(fours[2].times[1]).min_element();
    // A box of no height passes through a level triangle in no time, which rounding may make less.
    if latest.max(swept.enters) > earliest.min(swept.leaves) + 1e-4 {
        return None;
    }
    let ahead = |end: usize, time: f32| {
        let ties = |four: usize| fours[four].times[end].cmpeq(Vec4::splat(time)).bitmask() << (4 * four);
        let first = ((ties(0) | ties(1) | ties(2)).trailing_zeros() as usize).min(11);
        let [x, y, z] = &fours[first / 4].ahead;
        Vec3::new(x[first % 4], y[first % 4], z[first % 4])
    };
    if latest > swept.enters {
        (swept.enters, swept.entry_normal) = (latest, -ahead(0, latest));
    }
    if earliest < swept.leaves {
        (swept.leaves, swept.exit_normal) = (earliest, ahead(1, earliest));
    }
    Some(swept)
}

/// What [`shadows`] finds along four directions, before they are brought to length 1.
struct Shadows {
    directions: [Vec4; 3],
    length_squared: Vec4,
    least: Vec4,
    greatest: Vec4,
}

/// When a moving box enters each of four shadows and when it leaves, and which way it goes through them.
struct SweptShadows {
    times: [Vec4; 2],
    ahead: [Vec4; 3],
}

impl Shadows {
    #[inline(always)]
    fn along(directions @ [x, y, z]: [Vec4; 3], corners: &Triangle, half: Vec3) -> Self {
        let along = |point: Vec3| x * point.x + y * point.y + z * point.z;
        let (a, b, c) = (along(corners[0]), along(corners[1]), along(corners[2]));
        let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
        let (least, greatest) = (a.min(b).min(c) - reach, a.max(b).max(c) + reach);
        Self { directions, length_squared: x * x + y * y + z * z, least, greatest }
    }

    /// True only if they surely are. With no margin it is exact.
    #[inline(always)]
    fn are_apart(&self, margin_m: f32) -> bool {
        let (gap, counts) = (self.least.max(-self.greatest), self.length_squared.cmpge(Vec4::splat(NO_LENGTH)));
        (counts & gap.cmpge(Vec4::ZERO) & (gap * gap).cmpge(self.length_squared * (margin_m * margin_m * 1.01))).any()
    }

    /// `None` if the box never enters one.
    #[inline(always)]
    fn swept(&self, margin_m: f32, motion: Vec3) -> Option<SweptShadows> {
        let ([x, y, z], squares) = (self.directions, self.length_squared);
        let scale = Vec4::new(squares.x.sqrt(), squares.y.sqrt(), squares.z.sqrt(), squares.w.sqrt()).recip();
        let (least, greatest) = (self.least * scale - margin_m, self.greatest * scale + margin_m);
        let (x, y, z) = (x * scale, y * scale, z * scale);
        let speed = x * motion.x + y * motion.y + z * motion.z;
        let (counts, is_still) = (squares.cmpge(Vec4::splat(NO_LENGTH)), speed.abs().cmplt(Vec4::splat(NO_SPEED)));
        let (moves, rises) = (counts & !is_still, speed.cmpgt(Vec4::ZERO));
        let enters = Vec4::select(moves, Vec4::select(rises, least, greatest) / speed, Vec4::NEG_INFINITY);
        let leaves = Vec4::select(moves, Vec4::select(rises, greatest, least) / speed, Vec4::INFINITY);
        let side = Vec4::ONE.copysign(speed);
        let misses = counts & is_still & !(least.cmplt(Vec4::ZERO) & greatest.cmpgt(Vec4::ZERO));
        (!misses.any()).then_some(SweptShadows { times: [enters, leaves], ahead: [x * side, y * side, z * side] })
    }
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
