//! The map as solid boxes and ramps: what stops a shot, a line of sight or a step.

mod strips;
mod wedge;

use glam::{BVec3, Vec3};
use hitlab_rewind::geometry::{Ray, Shape};
use strips::Strips;
pub use wedge::Wedge;

use crate::assets::map::{Door, Map};
use crate::time::Instant;

/// No line need be followed further than this to leave the largest map.
const LONGEST_LINE_M: f32 = 10_000.0;

/// A box aligned with the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slab {
    pub min: Vec3,
    pub max: Vec3,
}

/// Where a line passes through a slab, as distances along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub enters: f32,
    pub leaves: f32,
    pub normal: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub enum WorldSolid<'a> {
    Block(&'a Slab),
    Ramp(&'a Wedge),
}

#[derive(Clone, Debug, PartialEq)]
pub struct World {
    blocks: Vec<Slab>,
    ramps: Vec<Wedge>,
    /// Over the blocks, and then the ramps.
    strips: Strips,
    doors: Vec<Door>,
}

impl Slab {
    pub fn around(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    pub fn shape(&self) -> Shape {
        let (center, half) = ((self.min + self.max) / 2.0, (self.max - self.min) / 2.0);
        Shape::Box { center: center.into(), half: half.into(), rotation: [0.0, 0.0, 0.0, 1.0] }
    }

    pub fn moved(&self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    fn crossing(&self, origin: Vec3, inverse: Vec3, reach: f32) -> Option<Crossing> {
        let (low, high) = ((self.min - origin) * inverse, (self.max - origin) * inverse);
        let (near, far) = (low.min(high), low.max(high));
        let (enters, leaves) = (near.max_element(), far.min_element());
        (enters < leaves && leaves > 0.0 && enters <= reach).then(|| {
            let axis = near.max_position();
            Crossing { enters: enters.max(0.0), leaves, normal: Vec3::AXES[axis] * -inverse[axis].signum() }
        })
    }
}

impl World {
    pub fn new(map: &Map) -> Self {
        let blocks: Vec<_> =
            map.blocks.iter().map(|block| Slab::around(block.center.into(), block.size.into())).collect();
        let ramps: Vec<_> = map.ramps.iter().map(Wedge::new).collect();
        let bounds: Vec<_> = blocks.iter().copied().chain(ramps.iter().map(|ramp| ramp.bounds)).collect();
        Self { blocks, ramps, strips: Strips::new(&bounds), doors: map.doors.clone() }
    }

    pub fn ramps(&self) -> &[Wedge] {
        &self.ramps
    }

    /// Every solid that overlaps `space` as seen from above, and a few that are only near it.
    pub fn near(&self, space: &Slab) -> impl Iterator<Item = WorldSolid<'_>> + use<'_> {
        self.strips.near(space).map(|index| match self.blocks.get(index) {
            Some(block) => WorldSolid::Block(block),
            None => WorldSolid::Ramp(&self.ramps[index - self.blocks.len()]),
        })
    }

    pub fn blocks(&self) -> &[Slab] {
        &self.blocks
    }

    /// Where the doors are at a server time.
    pub fn doors(&self, time: Instant) -> impl Iterator<Item = Slab> {
        self.doors.iter().map(move |door| door_at(door, time))
    }

    /// Every solid that a line passes through within `reach`, in no order. `direction` has length 1.
    pub fn crossings(&self, origin: Vec3, direction: Vec3, reach: f32) -> impl Iterator<Item = Crossing> {
        let (inverse, end) = (inverse(direction), origin + direction * reach.min(LONGEST_LINE_M));
        // The margin covers the rounding of `end`.
        let space = Slab { min: origin.min(end) - 0.01, max: origin.max(end) + 0.01 };
        self.near(&space).filter_map(move |solid| match solid {
            WorldSolid::Block(block) => block.crossing(origin, inverse, reach),
            WorldSolid::Ramp(ramp) => ramp.crossing(origin, direction, inverse, reach),
        })
    }

    /// Whether all of `space` lies in one block's shadow. A shadow is convex, so its corners decide.
    pub fn one_block_hides(&self, eye: Vec3, space: &Slab) -> bool {
        let corner = |index: usize| {
            Vec3::select(BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), space.max, space.min)
        };
        self.blocks
            .iter()
            .any(|block| (0..8).all(|index| block.crossing(eye, inverse(corner(index) - eye), 1.0).is_some()))
    }

    /// Whether no solid and none of `doors` lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3, doors: &[Shape]) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        let Ok(ray) = Ray::new(from.into(), direction.into(), length) else { return true };
        self.crossings(from, direction, length).next().is_none()
            && doors.iter().all(|door| door.cast_ray(&ray).is_none())
    }
}

/// A huge finite inverse keeps 0 × ∞ out of the test for a line that runs along a face.
fn inverse(direction: Vec3) -> Vec3 {
    direction.recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30))
}

/// A door eases out and back, and rests for a moment at each end.
pub fn door_at(door: &Door, time: Instant) -> Slab {
    let phase = cycle(time, f64::from(door.period_s));
    let open = ((1.0 - (2.0 * phase - 1.0).abs()) * 1.5 - 0.25).clamp(0.0, 1.0);
    let eased = open * open * (3.0 - 2.0 * open);
    Slab::around(Vec3::from(door.center) + Vec3::from(door.travel) * eased, door.size.into())
}

/// How far through a repeating period `time` is, from 0 to 1, as precisely after days as at the start.
pub fn cycle(time: Instant, period_s: f64) -> f32 {
    let period = (period_s * 1e9) as i64;
    (time.nanos().rem_euclid(period) as f64 / period as f64) as f32
}
