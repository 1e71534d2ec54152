//! Two frames and a blend between them: which bodies a ray may touch, and what their poses were.
//!
//! This is the one place where the strategies differ at query time. They all end in the same [`BodyBlend`].

use std::cell::Cell;

use fearless_simd::{Level, Simd};

use super::frame::RecordedTick;
use super::pose_store::{PoseRange, PoseStore, StoredPose};
use super::ray_basis::{BATCH, RayBasis};
use super::swept::SweptBounds;
use super::tree::{Growth, Tree, TreeWalk};
use super::world::StaticWorld;
use super::{BodyId, Part};
use crate::geometry::{Bounds, Ray};

/// Works out the pose of a recorded state. It hides the type of the animation from the queries.
pub(super) trait Poser {
    fn pose(&self, slot: usize, body: usize, parts: &mut Vec<Part>);
}

#[derive(Clone, Copy)]
pub(super) struct BlendedScene<'a> {
    /// The frame whose bodies exist at this moment: the earlier one until `alpha` reaches 1.
    pub base: &'a RecordedTick,
    pub other: &'a RecordedTick,
    /// Where `poser` finds those two.
    pub slots: [usize; 2],
    pub alpha: f32,
    pub poser: Option<&'a dyn Poser>,
    pub swept: Option<&'a SweptBounds>,
    pub world: &'a StaticWorld,
    pub level: Level,
}

/// How far rounding can put the quick tests from the exact one, among coordinates up to `extent`.
#[inline]
pub(super) fn slack(extent: f32) -> f32 {
    1e-4 + extent * 2e-6
}

impl BlendedScene<'_> {
    /// How far the moment is from the base frame toward the other, negative when extrapolating.
    #[inline(always)]
    fn weight(&self) -> f32 {
        if self.alpha < 1.0 { self.alpha } else { 1.0 - self.alpha }
    }

    #[inline(always)]
    fn tree(&self) -> &Tree {
        self.swept.map_or(&self.base.tree, |swept| &swept.tree)
    }

    /// What the recorded bounds lack of holding the blend. Extrapolation can also swing a limb out by a share of the
    /// body's own size.
    #[inline(always)]
    fn growth(&self) -> Growth {
        let travel = (self.base.odometer - self.other.odometer).abs().as_vec3a();
        let share = if self.swept.is_some() { 0.0 } else { self.weight().abs() };
        Growth { margin: travel * share, stretch: (self.alpha - 1.0).max(0.0) }
    }

    /// The radius that the quick tests must use so as never to rule out what the exact one would hit.
    #[inline(always)]
    pub fn padded(&self, ray: &Ray, radius: f32) -> f32 {
        let extent = (self.tree().extent() + self.other.tree.extent()) * (1.0 + 2.0 * self.weight().abs());
        radius + slack(extent + ray.origin.abs().max_element() + radius)
    }

    /// Starts a search for the bodies that a sphere on the ray may touch.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, ray: &Ray, radius: f32, limit: f32) -> TreeWalk<'_, S> {
        let growth = self.growth();
        self.tree().search(simd, ray, Growth { margin: growth.margin + radius, ..growth }, limit)
    }

    /// The index in the base frame of a body that the search found, if it is there at this moment.
    #[inline(always)]
    pub fn body_of(&self, item: usize) -> Option<usize> {
        match self.swept {
            Some(swept) => self.base.find(swept.ids[item], item),
            None => Some(item),
        }
    }

    /// The bounds that decide whether a query looks at the body's parts.
    pub fn bounds(&self, body: usize) -> Option<Bounds> {
        let bounds = match self.swept {
            Some(swept) => swept.bounds[swept.ids.binary_search(&self.base.entries[body].id).ok()?],
            None => self.base.bounds[body],
        };
        (!bounds.is_empty()).then(|| self.growth().applied(bounds).into())
    }

    pub fn find(&self, body: BodyId) -> Option<usize> {
        self.base.find(body, 0)
    }

    /// The poses of one body of the base frame.
    #[inline(always)]
    pub fn blend<'b>(&'b self, body: usize, workspace: &'b mut ScratchLease) -> BodyBlend<'b> {
        let entry = &self.base.entries[body];
        let partner = if self.weight() == 0.0 { None } else { self.other.find(entry.id, body) };
        let partner = partner.filter(|&partner| self.other.entries[partner].since == entry.since);
        let (stores, places) = match self.poser {
            None => {
                ([&self.base.store, &self.other.store], (self.base.place(body), partner.map(|at| self.other.place(at))))
            }
            Some(poser) => {
                let scratch = workspace.scratch();
                let places = scratch.pose(poser, self.slots, body, partner);
                ([&scratch.store; 2], places)
            }
        };
        let base = StoredPose { store: stores[0], place: places.0 };
        match places.1 {
            Some(place) => BodyBlend {
                base,
                other: StoredPose { store: stores[1], place },
                alpha: self.alpha,
                weight: self.weight(),
            },
            None => BodyBlend { base, other: base, alpha: 0.0, weight: 0.0 },
        }
    }
}

/// One body between two ticks. One that holds still is blended with itself, by 0.
pub(super) struct BodyBlend<'a> {
    base: StoredPose<'a>,
    other: StoredPose<'a>,
    alpha: f32,
    weight: f32,
}

impl BodyBlend<'_> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.base.len()
    }

    pub fn find(&self, id: u32) -> Option<usize> {
        self.base.find(id, id as usize)
    }

    #[inline(always)]
    pub fn part(&self, index: usize) -> Part {
        let mut part = self.base.part(index);
        if let Some(partner) = self.other.find(part.id, index) {
            let other = self.other.part(partner).shape;
            part.shape = if self.alpha < 1.0 {
                part.shape.blend(&other, self.alpha)
            } else {
                other.blend(&part.shape, self.alpha)
            };
        }
        part
    }

    /// One bit for each of up to [`BATCH`] parts, from `first` on, that the ray may touch.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, sight: &RayBasis, first: usize) -> u64 {
        sight.near(simd, [&self.base, &self.other], self.weight, first)
    }
}

/// Room for the two poses of one body. Each thread has its own, so queries need no lock and no `&mut`.
struct Scratch {
    parts: Vec<Part>,
    store: PoseStore,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// Takes this thread's scratch when a query first needs it, and puts it back afterward.
#[derive(Default)]
pub(super) struct ScratchLease(Option<Box<Scratch>>);

impl ScratchLease {
    /// Allocates this thread's scratch now, so that its first query need not.
    pub fn prepare() {
        Self::default().scratch();
    }

    fn scratch(&mut self) -> &mut Scratch {
        let new = || Box::new(Scratch { parts: Vec::with_capacity(BATCH), store: PoseStore::with_room(2 * BATCH) });
        self.0.get_or_insert_with(|| SCRATCH.take().unwrap_or_else(new))
    }
}

impl Drop for ScratchLease {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.is_some() {
            SCRATCH.set(self.0.take());
        }
    }
}

impl Scratch {
    #[inline(never)]
    fn pose(
        &mut self,
        poser: &dyn Poser,
        slots: [usize; 2],
        body: usize,
        partner: Option<usize>,
    ) -> (PoseRange, Option<PoseRange>) {
        self.store.clear();
        let mut place = |slot, body| {
            poser.pose(slot, body, &mut self.parts);
            self.store.push(&self.parts).0
        };
        (place(slots[0], body), partner.map(|partner| place(slots[1], partner)))
    }
}
