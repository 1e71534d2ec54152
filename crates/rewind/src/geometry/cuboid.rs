//! Lines against a box that is centered on the origin and square to the axes.

use glam::{Vec3, Vec3A};

use super::capsule;
use super::ray::{Entering, Passing};

#[inline(always)]
pub(super) fn entry(line: &Passing, half: Vec3) -> Option<Entering> {
    // Each lane is worked out by itself, so vector instructions give the same bits as scalar ones.
    let (offset, speed, half) = (Vec3A::from(line.nearest), Vec3A::from(line.direction), Vec3A::from(half));
    let (wall, level) = (half.copysign(speed), speed.cmpeq(Vec3A::ZERO));
    let near = Vec3A::select(level, Vec3A::NEG_INFINITY, (-wall - offset) / speed);
    let far = Vec3A::select(level, Vec3A::INFINITY, (wall - offset) / speed);
    let enter = near.max_element();
    let beside = (level & offset.abs().cmpgt(half)).any();
    (enter <= far.min_element() && !beside).then(|| {
        // On an edge, the face is that of the first axis.
        let face = (near.cmpeq(Vec3A::splat(enter)).bitmask() | 4).trailing_zeros() as usize;
        let sides = Vec3A::ONE.copysign(-speed);
        Entering { t: enter, normal: Vec3::AXES[face] * Vec3::from(sides) }
    })
}

/// Where the line comes within `radius` of the box: through a face moved out, or a capsule round an edge.
pub(super) fn rounded_entry(line: &Passing, half: Vec3, radius: f32) -> Option<Entering> {
    let outer = entry(line, half + radius)?;
    if line.at(outer.t).abs().cmpgt(half).bitmask().count_ones() <= 1 {
        return Some(outer);
    }
    let faces = Vec3::AXES.into_iter().filter_map(|axis| entry(line, half + axis * radius));
    let edges = edges(half).filter_map(|(center, reach)| capsule::entry(line, center, reach, radius));
    faces.chain(edges).min_by(|a, b| a.t.total_cmp(&b.t))
}

/// The least distance between the box and a ray that misses it: at an edge, or at an end of the ray.
pub(super) fn gap(line: &Passing, half: Vec3) -> f32 {
    let beyond = half.length();
    let ends = [-beyond, beyond].map(|t| line.at(line.clamp(t))).map(|end| (end - nearest(half, end)).length());
    edges(half).map(|(center, reach)| capsule::gap_to_axis(line, center, reach)).fold(ends[0].min(ends[1]), f32::min)
}

#[inline]
pub(super) fn nearest(half: Vec3, point: Vec3) -> Vec3 {
    point.max(-half).min(half)
}

pub(super) fn corner(half: Vec3, index: usize) -> Vec3 {
    half * Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }))
}

/// The center of each of the twelve edges, and the way from there to one of its ends.
fn edges(half: Vec3) -> impl Iterator<Item = (Vec3, Vec3)> {
    (0..3).flat_map(move |axis| {
        let reach = half * Vec3::AXES[axis];
        (0..8).filter(move |index| index >> axis & 1 == 0).map(move |index| (corner(half, index) + reach, reach))
    })
}
