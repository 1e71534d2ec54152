//! Where a target lies from the crosshair, how large its zones are, and which target is assisted.

use glam::{Vec2, Vec3};

use super::{Frame, Target};
use crate::settings::{Margin, Targeting};

/// A target as the crosshair finds it.
#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    pub id: u64,
    /// From the eye to the point of the target's axis that is nearest the crosshair.
    pub nearest: Vec3,
    /// From the eye to the middle of the axis, whose motion is the target's.
    pub middle: Vec3,
    pub distance_m: f32,
    /// The angle from the crosshair to `nearest`.
    pub off_axis_deg: f32,
    /// The angle from the crosshair to the outline; 0 inside it.
    pub gap_deg: f32,
    pub inner_deg: f32,
    pub outer_deg: f32,
}

impl Bearing {
    /// `None` for a target behind the eye, at it, or with a coordinate that is not a number.
    pub fn of(target: &Target, targeting: &Targeting, frame: &Frame) -> Option<Self> {
        let (eye, forward) = (Vec3::from(frame.eye), Vec3::from(frame.forward));
        let (hips, axis) = (Vec3::from(target.hips) - eye, Vec3::from(target.head) - Vec3::from(target.hips));
        let across = axis.reject_from_normalized(forward);
        let along = if across.length_squared() > 1e-9 { -hips.dot(across) / across.length_squared() } else { 0.5 };
        let nearest = hips + axis * along.clamp(0.0, 1.0);
        let (ahead, distance_m) = (nearest.dot(forward), nearest.length());
        if !(ahead > 1e-3 && distance_m.is_finite() && target.radius_m >= 0.0) {
            return None;
        }
        let off_axis_deg = atan_deg(nearest.cross(forward).length() / ahead);
        let inner_deg = margin_deg(targeting.inner, distance_m);
        Some(Self {
            id: target.id,
            nearest,
            middle: hips + axis / 2.0,
            distance_m,
            off_axis_deg,
            gap_deg: (off_axis_deg - atan_deg(target.radius_m / distance_m)).max(0.0),
            inner_deg,
            outer_deg: margin_deg(targeting.outer, distance_m).max(inner_deg),
        })
    }

    /// 0 on the outline and 1 at the edge of the outer zone.
    pub fn zone_position(&self) -> f32 {
        self.gap_deg / self.outer_deg.max(1e-4)
    }

    /// The strength by distance, within a weapon's own range.
    pub fn reach(&self, targeting: &Targeting, range_m: Option<f32>) -> f32 {
        if range_m.is_some_and(|range_m| self.distance_m > range_m) {
            0.0
        } else {
            targeting.at_distance(self.distance_m)
        }
    }
}

/// How far a zone reaches past the outline of a target at this distance.
pub fn margin_deg(margin: Margin, distance_m: f32) -> f32 {
    atan_deg(margin.size_m / distance_m).max(margin.at_least_deg)
}

fn atan_deg(ratio: f32) -> f32 {
    libm::atanf(ratio).to_degrees()
}

/// The yaw and pitch that take one direction to another.
pub(super) fn turn_between(from: Vec3, to: Vec3) -> Vec2 {
    let (from_level, to_level) = (Vec2::new(from.x, from.z), Vec2::new(to.x, to.z));
    let (from_side, to_side) = (Vec2::new(from_level.length(), from.y), Vec2::new(to_level.length(), to.y));
    let angle = |a: Vec2, b: Vec2| libm::atan2f(a.perp_dot(b), a.dot(b)).to_degrees();
    Vec2::new(angle(from_level, to_level), angle(from_side, to_side))
}

/// The target that each kind of assist would act on in this frame.
#[derive(Default)]
pub(super) struct ChosenTargets {
    /// In its outer zone and nearest the crosshair, with a head start for the one already held.
    pub zoned: Option<Bearing>,
    /// The one already held, wherever it now is.
    pub held: Option<Bearing>,
    /// The one whose outline is nearest the crosshair, for snap and magnetism.
    pub nearest: Option<Bearing>,
}

impl ChosenTargets {
    pub fn among(targets: &[Target], held: Option<u64>, targeting: &Targeting, frame: &Frame) -> Self {
        let (mut choice, mut best) = (Self::default(), f32::INFINITY);
        for bearing in targets.iter().filter_map(|target| Bearing::of(target, targeting, frame)) {
            let is_held = held == Some(bearing.id);
            if is_held {
                choice.held = Some(bearing);
            }
            // Where outlines overlap, the nearer body is the one that a shot would meet.
            let rank = |bearing: &Bearing| (bearing.gap_deg, bearing.distance_m);
            if choice.nearest.is_none_or(|nearest| rank(&bearing) < rank(&nearest)) {
                choice.nearest = Some(bearing);
            }
            let score = bearing.zone_position() - if is_held { targeting.stickiness } else { 0.0 };
            let zoned = bearing.gap_deg <= bearing.outer_deg && bearing.reach(targeting, frame.assist_range_m) > 0.0;
            if zoned && score < best {
                (choice.zoned, best) = (Some(bearing), score);
            }
        }
        choice
    }
}
