//! A body's collision box against the solids around it.

use glam::Vec3;
use smallvec::SmallVec;

use super::collision_box::SKIN_M;
use super::faces::Faces;
use crate::game::world::{Slab, Wedge, World, WorldSolid};
use crate::time::Instant;

/// A body that is no deeper in a block than this stands on it.
const SOLE_M: f32 = 0.05;

/// The solids that one step could touch.
#[derive(Default)]
pub struct Obstacles<'a> {
    /// In a level with triangles, everything is here, and the other two lists are empty.
    pub faces: Option<Faces<'a>>,
    blocks: SmallVec<[Slab; 8]>,
    ramps: SmallVec<[Wedge; 2]>,
}

impl<'a> Obstacles<'a> {
    /// A door that closes on a body must not trap it, so a block that `body` is already in does not count.
    /// It can touch nothing past `margin`, and is likely to touch nothing outside `likely`.
    #[inline]
    pub fn gather(&mut self, body: &Slab, margin: Vec3, likely: &Slab, step_m: f32, world: &'a World, time: Instant) {
        let reach = Slab { min: body.min - margin, max: body.max + margin };
        let above_soles = Slab { min: body.min + Vec3::Y * SOLE_M, ..*body };
        let counts = |block: &Slab| block.overlaps(&reach) && !block.overlaps(&above_soles);
        for solid in world.near(&reach) {
            match solid {
                WorldSolid::Block(block) if counts(block) => self.blocks.push(*block),
                WorldSolid::Ramp(ramp) if ramp.bounds.overlaps(&reach) => self.ramps.push(*ramp),
                WorldSolid::Block(_) | WorldSolid::Ramp(_) => {}
            }
        }
        world.doors_near(reach, time).filter(counts).for_each(|door| self.blocks.push(door));
        let Some(level) = world.level() else { return };
        let solids = self.blocks.iter().map(WorldSolid::Block).chain(self.ramps.iter().map(WorldSolid::Ramp));
        let others = solids.flat_map(WorldSolid::triangles).collect();
        *self = Self {
            faces: Some(Faces { level: level.part(likely.min, likely.max), others, step_m }),
            ..Self::default()
        };
    }

    /// The most that the ground can rise or fall over a level distance, steps aside.
    pub fn relief(&self, distance: f32) -> f32 {
        self.ramps.iter().map(|ramp| ramp.slope * distance + 4.0 * SKIN_M).fold(0.0, f32::max)
    }

    /// The highest point of all that `hull` is in.
    pub fn top(&self, hull: &Slab) -> Option<f32> {
        if let Some(faces) = &self.faces {
            return faces.top(hull);
        }
        let mut top = None::<f32>;
        self.each_in(
            hull,
            |ramp| Some(ramp.under(hull)),
            |solid| top = Some(top.map_or(solid.max.y, |top| top.max(solid.max.y))),
        );
        top
    }

    /// Visits the blocks in `space`, and then those that stand for ramps.
    #[inline(always)]
    fn each_in(&self, space: &Slab, as_block: impl Fn(&Wedge) -> Option<Slab>, mut visit: impl FnMut(&Slab)) {
        for block in self.blocks.iter().filter(|block| block.overlaps(space)) {
            visit(block);
        }
        for ramp in &self.ramps {
            as_block(ramp).iter().filter(|block| block.overlaps(space)).for_each(&mut visit);
        }
    }

    pub fn is_free(&self, hull: &Slab) -> bool {
        self.top(hull).is_none()
    }

    /// How much of a move along one axis is free: `wanted` itself if all of it is.
    pub fn room(&self, hull: &Slab, axis: usize, wanted: f32) -> f32 {
        if let Some(faces) = &self.faces {
            return faces.room(hull, Vec3::AXES[axis] * wanted)[axis];
        }
        let mut path = *hull;
        if wanted > 0.0 {
            path.max[axis] += wanted + SKIN_M;
        } else {
            path.min[axis] += wanted - SKIN_M;
        }
        // Stopping half a skin above the slope keeps rounding from sinking a body into even the gentlest ramp.
        let as_block =
            |ramp: &Wedge| if axis == 1 { Some(ramp.under(hull)) } else { ramp.above(hull.min.y - SKIN_M / 2.0) };
        let mut allowed = wanted;
        self.each_in(&path, as_block, |solid| {
            allowed = if wanted > 0.0 {
                allowed.min((solid.min[axis] - hull.max[axis] - SKIN_M).max(0.0))
            } else {
                allowed.max((solid.max[axis] - hull.min[axis] + SKIN_M).min(0.0))
            };
        });
        allowed
    }
}
