//! Lines and points against a capsule, whose axis runs from `center - reach` to `center + reach`.

use glam::Vec3;

use super::ray::{Entering, Passing};
use super::sphere;

/// An axis shorter than a micrometer is a point, and a line within a microradian of an axis runs along it.
const NEGLIGIBLE_SQUARED: f32 = 1e-12;

#[inline(always)]
pub(super) fn entry(line: &Passing, center: Vec3, reach: Vec3, radius: f32) -> Option<Entering> {
    let reach_squared = reach.dot(reach);
    if reach_squared < NEGLIGIBLE_SQUARED {
        return sphere::entry(line, center, radius);
    }
    // Heights run along the axis, from -1 at one end to 1 at the other.
    let per_height = 1.0 / reach_squared;
    let offset = line.nearest - center;
    let (height, climb) = (offset.dot(reach) * per_height, line.direction.dot(reach) * per_height);
    let (aside, drift) = (offset - reach * height, line.direction - reach * climb);
    let drift_squared = drift.dot(drift);
    if drift_squared < NEGLIGIBLE_SQUARED {
        return sphere::entry(line, center - reach * climb.signum(), radius);
    }
    let per_drift = 1.0 / drift_squared;
    let closest = -aside.dot(drift) * per_drift;
    let miss = aside + drift * closest;
    let depth_squared = radius * radius - miss.dot(miss);
    if depth_squared < 0.0 {
        return None;
    }
    let depth = (depth_squared * per_drift).sqrt();
    let t = closest - depth;
    let entry_height = height + climb * t;
    if entry_height.abs() <= 1.0 {
        return Some(Entering { t, normal: miss - drift * depth });
    }
    // A line that enters the endless cylinder beyond one end can reach the capsule only through that end's cap.
    sphere::entry(line, center + reach * entry_height.signum(), radius)
}

/// The point of the axis nearest to `point`, both relative to the center.
#[inline]
pub(super) fn nearest_on_axis(reach: Vec3, point: Vec3) -> Vec3 {
    let reach_squared = reach.dot(reach);
    if reach_squared < NEGLIGIBLE_SQUARED {
        return Vec3::ZERO;
    }
    reach * (point.dot(reach) / reach_squared).clamp(-1.0, 1.0)
}

/// The least distance between the ray and the axis.
pub(super) fn gap_to_axis(line: &Passing, center: Vec3, reach: Vec3) -> f32 {
    let line = Passing { nearest: line.nearest - center, ..*line };
    let flat = |vector: Vec3| vector - line.direction * vector.dot(line.direction);
    let flat_reach = flat(reach);
    let on_axis = if flat_reach.dot(flat_reach) < NEGLIGIBLE_SQUARED {
        Vec3::ZERO
    } else {
        reach * (flat(line.nearest).dot(flat_reach) / flat_reach.dot(flat_reach)).clamp(-1.0, 1.0)
    };
    let on_ray = line.at(line.clamp((on_axis - line.nearest).dot(line.direction)));
    (on_ray - nearest_on_axis(reach, on_ray)).length()
}
