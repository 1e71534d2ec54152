//! A ramp as a solid: a box with one plane cut through it.

use glam::Vec3;

use super::{Crossing, Slab};
use crate::assets::level::Triangle;
use crate::assets::map::Ramp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wedge {
    pub bounds: Slab,
    /// Rise over run.
    pub slope: f32,
    axis: usize,
    /// 1 if it rises along its axis, or else −1.
    uphill: f32,
    /// Where along its axis the slope begins.
    toe: f32,
    normal: Vec3,
}

impl Wedge {
    pub fn new(ramp: &Ramp) -> Self {
        let bounds = Slab::around(ramp.center.into(), ramp.size.into());
        let (axis, uphill) = ramp.rises.axis();
        let slope = ramp.size[1] / ramp.size[axis];
        let toe = if uphill > 0.0 { bounds.min[axis] } else { bounds.max[axis] };
        Self { bounds, slope, axis, uphill, toe, normal: (Vec3::Y - Vec3::AXES[axis] * uphill * slope).normalize() }
    }

    /// The height of the slope's plane, which goes on past the ramp's ends.
    fn height_at(&self, point: Vec3) -> f32 {
        self.bounds.min.y + (point[self.axis] - self.toe) * self.uphill * self.slope
    }

    /// The block that a box meets instead when it moves up or down: a box rests on its uphill edge.
    pub fn under(&self, hull: &Slab) -> Slab {
        let Slab { min, max } = self.bounds;
        let top = self.height_at(if self.uphill > 0.0 { hull.max } else { hull.min });
        Slab { min, max: max.with_y(top.clamp(min.y, max.y)) }
    }

    /// The block that a box meets instead when it moves level, with its bottom at `height`.
    pub fn above(&self, height: f32) -> Option<Slab> {
        let mut part = self.bounds;
        let begins = self.toe + (height - part.min.y).max(0.0) / self.slope * self.uphill;
        let low_end = if self.uphill > 0.0 { &mut part.min } else { &mut part.max };
        low_end[self.axis] = begins;
        (height < part.max.y).then_some(part)
    }

    /// Its box's, with the low edge pressed flat.
    pub(super) fn triangles(&self) -> [Triangle; 12] {
        let pressed =
            |corner: Vec3| if corner[self.axis] == self.toe { corner.with_y(self.bounds.min.y) } else { corner };
        self.bounds.triangles().map(|triangle| triangle.map(pressed))
    }

    pub(super) fn crossing(&self, origin: Vec3, direction: Vec3, inverse: Vec3, reach: f32) -> Option<Crossing> {
        let mut crossing = self.bounds.crossing(origin, inverse, reach)?;
        let clearance = (origin.y - self.height_at(origin)) * self.normal.y;
        let closing = -direction.dot(self.normal);
        if closing > 0.0 {
            if clearance / closing > crossing.enters {
                (crossing.enters, crossing.normal) = (clearance / closing, self.normal);
            }
        } else if clearance >= 0.0 {
            return None;
        } else if closing < 0.0 {
            crossing.leaves = crossing.leaves.min(clearance / closing);
        }
        (crossing.enters < crossing.leaves && crossing.enters <= reach).then_some(crossing)
    }
}
