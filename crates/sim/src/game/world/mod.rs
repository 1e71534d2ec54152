//! The map as solids: what stops a shot, a line of sight or a step. Its sources are a level's triangles, blocks and ramps.

mod cover;
mod slab;
mod strips;
mod sweep;
mod wedge;

use std::sync::Arc;

use glam::Vec3;
use hitlab_rewind::geometry::{Ray, Shape};
pub use slab::{Crossing, Slab};
use smallvec::SmallVec;
use strips::Strips;
pub use sweep::{WALKABLE, overlap, separation, separation_under};
pub use wedge::Wedge;

use crate::assets::character::Movement;
use crate::assets::level::{BoxTree, LevelMesh, Triangle, finite_inverse};
use crate::assets::map::{Door, Map};
use crate::time::Instant;

/// A body that leaves a map of blocks stops here rather than overflow its position.
const BOTTOM_M: f32 = -1100.0;
/// How far under its lowest point a body has left a level.
const FALL_M: f32 = 20.0;
/// Covers rounding, where a solid is ruled out before it is tested.
const NEAR_M: f32 = 0.001;
/// A line no longer than this is looked up as a place.
const SHORT_M: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub enum WorldSolid<'a> {
    Block(&'a Slab),
    Ramp(&'a Wedge),
}

#[derive(Clone, Debug, PartialEq)]
pub struct World {
    blocks: Vec<Slab>,
    ramps: Vec<Wedge>,
    /// Both are over the blocks, and then the ramps. The tree is for lines, and the strips for places.
    tree: BoxTree,
    strips: Strips,
    level: Option<Arc<LevelMesh>>,
    sheet_m: f32,
    stairs_m: f32,
    bottom_m: f32,
    doors: Vec<Door>,
    /// All that each door ever fills.
    doorways: Vec<Slab>,
}

impl WorldSolid<'_> {
    #[inline]
    fn crossing(self, origin: Vec3, direction: Vec3, inverse: Vec3, reach: f32) -> Option<Crossing> {
        match self {
            Self::Block(block) => block.crossing(origin, inverse, reach),
            Self::Ramp(ramp) => ramp.crossing(origin, direction, inverse, reach),
        }
    }

    pub fn touches(self, space: &Slab) -> bool {
        let (Self::Block(bounds) | Self::Ramp(Wedge { bounds, .. })) = self;
        let near = bounds.grown(NEAR_M);
        near.min.cmple(space.max).all() && space.min.cmple(near.max).all()
    }

    pub fn triangles(self) -> [Triangle; 12] {
        match self {
            Self::Block(block) => block.triangles(),
            Self::Ramp(ramp) => ramp.triangles(),
        }
    }
}

impl World {
    pub fn new(map: &Map) -> Self {
        let blocks: Vec<_> =
            map.blocks.iter().map(|block| Slab::around(block.center.into(), block.size.into())).collect();
        let ramps: Vec<_> = map.ramps.iter().map(Wedge::new).collect();
        let bounds: Vec<_> = blocks.iter().copied().chain(ramps.iter().map(|ramp| ramp.bounds)).collect();
        let tree = BoxTree::new(bounds.iter().map(|solid| [solid.min, solid.max]), 1);
        let strips = Strips::new(&Vec::from_iter(bounds.iter().map(|solid| solid.grown(NEAR_M))));
        let doorway = |door: &Door| {
            let (shut, travel) = (Slab::around(door.center.into(), door.size.into()), Vec3::from(door.travel));
            Slab { min: shut.min + travel.min(Vec3::ZERO), max: shut.max + travel.max(Vec3::ZERO) }.grown(10.0 * NEAR_M)
        };
        let (doors, doorways) = (map.doors.clone(), map.doors.iter().map(doorway).collect());
        let (sheet_m, stairs_m) = map.model.as_ref().map_or((0.0, 0.0), |model| (model.sheet_m, model.stairs_m));
        let tops = bounds.iter().map(|solid| solid.max.y);
        // A whole number of meters is the same after the wire's rounding.
        let bottom_m =
            map.level().map_or(BOTTOM_M, |level| (tops.fold(level.bounds()[0].y, f32::min) - FALL_M).floor());
        Self { blocks, ramps, tree, strips, level: map.level().cloned(), sheet_m, stairs_m, bottom_m, doors, doorways }
    }

    pub fn level(&self) -> Option<&Arc<LevelMesh>> {
        self.level.as_ref()
    }

    /// Whether it has nothing to hide behind, doors and ramps aside.
    pub fn is_bare(&self) -> bool {
        self.blocks.is_empty() && self.level.is_none()
    }

    /// The height at which a body has fallen out.
    pub fn bottom_m(&self) -> f32 {
        self.bottom_m
    }

    /// The highest ledge that is walked onto here.
    pub fn step_m(&self, movement: &Movement) -> f32 {
        movement.step_m.max(self.stairs_m)
    }

    pub fn ramps(&self) -> &[Wedge] {
        &self.ramps
    }

    /// Every block and ramp that overlaps `space`, and a few that are only near it, in the order of the map's file.
    #[inline]
    pub fn near(&self, space: &Slab) -> impl Iterator<Item = WorldSolid<'_>> + use<'_> {
        self.strips.near(space).map(|index| self.solid(index))
    }

    #[inline]
    fn solid(&self, index: usize) -> WorldSolid<'_> {
        match self.blocks.get(index) {
            Some(block) => WorldSolid::Block(block),
            None => WorldSolid::Ramp(&self.ramps[index - self.blocks.len()]),
        }
    }

    pub fn blocks(&self) -> &[Slab] {
        &self.blocks
    }

    /// Where the doors are at a server time.
    pub fn doors(&self, time: Instant) -> impl Iterator<Item = Slab> {
        self.doors.iter().map(move |door| door_at(door, time))
    }

    /// Those of [`Self::doors`] that can reach `space`.
    #[inline]
    pub fn doors_near(&self, space: Slab, time: Instant) -> impl Iterator<Item = Slab> {
        let near = self.doors.iter().zip(&self.doorways).filter(move |(_, doorway)| doorway.overlaps(&space));
        near.map(move |(door, _)| door_at(door, time))
    }

    /// Every solid that a line passes through within `reach`, in no order. `direction` has length 1.
    pub fn crossings(&self, origin: Vec3, direction: Vec3, reach: f32) -> impl Iterator<Item = Crossing> {
        self.list_crossings(origin, direction, reach).into_iter()
    }

    pub(super) fn list_crossings(&self, origin: Vec3, direction: Vec3, reach: f32) -> SmallVec<[Crossing; 4]> {
        let mut crossings = SmallVec::new();
        self.solid_crossings(origin, direction, reach, |crossing| crossings.push(crossing));
        if let Some(level) = self.level.as_ref().filter(|level| level.stops(origin, direction, reach)) {
            let walls = cover::crossings(&level.hits(origin, direction), self.sheet_m);
            crossings.extend(walls.into_iter().take_while(|wall| wall.enters <= reach));
        }
        crossings
    }

    /// How far a line goes before anything stops it, and the normal of that surface.
    pub fn first_hit(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<(f32, Vec3)> {
        let mut first = None::<(f32, Vec3)>;
        let mut meet = |distance: f32, normal| {
            first = first.filter(|first| first.0.total_cmp(&distance).is_le()).or(Some((distance, normal)));
        };
        self.solid_crossings(origin, direction, reach, |solid| meet(solid.enters, solid.normal));
        if let Some(hit) = self.level.as_ref().and_then(|level| level.first_hit(origin, direction, reach)) {
            meet(hit.distance, hit.normal);
        }
        first
    }

    /// In the order of the map's file, so that the shape of the tree never decides a tie.
    #[inline]
    fn solid_crossings(&self, origin: Vec3, direction: Vec3, reach: f32, mut visit: impl FnMut(Crossing)) {
        let (inverse, mut found) = (finite_inverse(direction), SmallVec::<[u16; 8]>::new());
        let cross = |index: usize| {
            self.solid(index).crossing(origin, direction, inverse, reach).into_iter().for_each(&mut visit)
        };
        let end = origin + direction * reach;
        if reach <= SHORT_M && end.is_finite() {
            return self.strips.near(&Slab { min: origin.min(end), max: origin.max(end) }).for_each(cross);
        }
        self.tree.any_along(origin, direction, reach, |index| {
            found.push(index as u16);
            false
        });
        found.sort_unstable();
        found.iter().map(|index| usize::from(*index)).for_each(cross);
    }

    /// Whether all of `space` lies in one block's shadow. A shadow is convex, so its corners decide.
    pub fn one_block_hides(&self, eye: Vec3, space: &Slab) -> bool {
        let hides =
            |block: &Slab, corner| block.crossing(eye, finite_inverse(space.corner(corner) - eye), 1.0).is_some();
        self.blocks.iter().any(|block| (0..8).all(|corner| hides(block, corner)))
    }

    /// Whether no solid and none of `doors` lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3, doors: &[Shape]) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        let inverse = finite_inverse(direction);
        let crosses = |index| self.solid(index).crossing(from, direction, inverse, length).is_some();
        let meets_a_door = |ray: Ray| doors.iter().any(|door| door.cast_ray(&ray).is_some());
        self.level.as_ref().is_none_or(|level| !level.stops(from, direction, length))
            && !self.tree.any_along(from, direction, length, crosses)
            && (doors.is_empty() || !Ray::new(from.into(), direction.into(), length).is_ok_and(meets_a_door))
    }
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
