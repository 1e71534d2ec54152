//! Two frames and a blend between them: which bodies a ray may touch, and what their poses were.
//!
//! This is the one place where the strategies differ at query time. They all end in the same [`Blend`].

use std::cell::Cell;

use fearless_simd::Level;

use super::frame::Frame;
use super::shelf::{BATCH, Pose, Shelf, Sight};
use super::swept::Swept;
use super::tree::{Growth, Tree};
use super::world::World;
use super::{BodyId, Part};
use crate::geometry::{Bounds, Ray};

/// Works out the pose of a recorded state. It hides the type of the animation from the queries.
pub(super) trait Poser {
    fn pose(&self, slot: usize, body: usize, parts: &mut Vec<Part>);
}

#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    /// The frame whose bodies exist at this moment: the earlier one until `alpha` reaches 1.
    pub base: &'a Frame,
    pub other: &'a Frame,
    /// Where `poser` finds those two.
    pub slots: [usize; 2],
    pub alpha: f32,
    pub poser: Option<&'a dyn Poser>,
    pub swept: Option<&'a Swept>,
    pub world: &'a World,
    pub level: Level,
}

/// How far rounding can put the quick tests from the exact one, among coordinates up to `extent`.
#[inline]
pub(super) fn slack(extent: f32) -> f32 {
    1e-4 + extent * 2e-6
}

impl Scene<'_> {
    /// How far the moment is from the base frame toward the other, negative when extrapolating.
    #[inline]
    fn weight(&self) -> f32 {
        if self.alpha < 1.0 { self.alpha } else { 1.0 - self.alpha }
    }

    #[inline]
    fn tree(&self) -> &Tree {
        self.swept.map_or(&self.base.tree, |swept| &swept.tree)
    }

    /// What the recorded bounds lack of holding the blend. Extrapolation can also swing a limb out by a share of the
    /// body's own size.
    #[inline]
    fn growth(&self) -> Growth {
        let travel = (self.base.odometer - self.other.odometer).abs().as_vec3();
        let share = if self.swept.is_some() { 0.0 } else { self.weight().abs() };
        Growth { margin: travel * share, stretch: (self.alpha - 1.0).max(0.0) }
    }

    /// The radius that the quick tests must use so as never to rule out what the exact one would hit.
    #[inline]
    pub fn padded(&self, ray: &Ray, radius: f32) -> f32 {
        let extent = self.tree().extent().max(self.other.tree.extent()) * (1.0 + 2.0 * self.weight().abs());
        radius + slack(extent + ray.origin.abs().max_element() + radius)
    }

    /// Visits the index of each body that a sphere on the ray may touch. `visit` returns how far to look from then on.
    #[inline]
    pub fn candidates(&self, ray: &Ray, radius: f32, limit: f32, mut visit: impl FnMut(usize) -> f32) {
        let growth = self.growth();
        let growth = Growth { margin: growth.margin + radius, ..growth };
        let mut limit_now = limit;
        self.tree().search(self.level, ray, growth, limit, &mut |item| {
            if let Some(body) = self.swept.map_or(Some(item), |swept| self.base.find(swept.ids[item], item)) {
                limit_now = visit(body);
            }
            limit_now
        });
    }

    /// The bounds that decide whether a query looks at the body's parts.
    pub fn bounds(&self, body: usize) -> Option<Bounds> {
        let bounds = match self.swept {
            Some(swept) => swept.bounds[swept.ids.binary_search(&self.base.entries[body].id).ok()?],
            None => self.base.bounds[body],
        };
        (!bounds.is_empty()).then(|| self.growth().applied(&bounds))
    }

    pub fn find(&self, body: BodyId) -> Option<usize> {
        self.base.find(body, 0)
    }

    /// Hands over the poses of one body of the base frame.
    #[inline]
    pub fn with_blend<R>(&self, body: usize, read: impl FnOnce(&Blend) -> R) -> R {
        let entry = &self.base.entries[body];
        let partner = if self.weight() == 0.0 { None } else { self.other.find(entry.id, body) };
        let partner = partner.filter(|&partner| self.other.entries[partner].since == entry.since);
        let mut scratch = self.poser.map(|poser| (poser, SCRATCH.take().unwrap_or_else(Scratch::new)));
        let (base, other) = match &mut scratch {
            None => (
                self.base.shelf.pose(entry.place),
                partner.map(|partner| self.other.shelf.pose(self.other.entries[partner].place)),
            ),
            Some((poser, scratch)) => scratch.pose(*poser, self.slots, body, partner),
        };
        let result = read(&Blend { base, other, alpha: self.alpha, weight: self.weight(), level: self.level });
        if let Some((_, scratch)) = scratch {
            SCRATCH.set(Some(scratch));
        }
        result
    }
}

/// One body between two ticks.
pub(super) struct Blend<'a> {
    base: Pose<'a>,
    /// `None` when the body holds still.
    other: Option<Pose<'a>>,
    alpha: f32,
    weight: f32,
    level: Level,
}

impl Blend<'_> {
    pub fn len(&self) -> usize {
        self.base.len()
    }

    pub fn find(&self, id: u32) -> Option<usize> {
        self.base.find(id, id as usize)
    }

    #[inline]
    pub fn part(&self, index: usize) -> Part {
        let mut part = self.base.part(index);
        if let Some(other) = &self.other
            && let Some(partner) = other.find(part.id, index)
        {
            let other = other.part(partner).shape;
            let (from, to) = if self.alpha < 1.0 { (&part.shape, &other) } else { (&other, &part.shape) };
            part.shape = from.blend(to, self.alpha);
        }
        part
    }

    /// The index of each part that the ray may touch within `limit`.
    #[inline]
    pub fn near(&self, sight: &Sight, limit: f32) -> impl Iterator<Item = usize> {
        (0..self.len()).step_by(BATCH).flat_map(move |first| {
            let other = self.other.as_ref().unwrap_or(&self.base);
            super::set_bits(self.base.near(self.level, other, self.weight, sight, limit, first))
                .map(move |bit| first + bit)
        })
    }
}

/// Room for the two poses of one body. Each thread has its own, so queries need no lock and no `&mut`.
struct Scratch {
    parts: Vec<Part>,
    shelf: Shelf,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// Allocates this thread's scratch now, so that its first query need not.
pub(super) fn prepare_thread() {
    SCRATCH.set(Some(SCRATCH.take().unwrap_or_else(Scratch::new)));
}

impl Scratch {
    fn new() -> Box<Self> {
        Box::new(Self { parts: Vec::with_capacity(BATCH), shelf: Shelf::with_room(2 * BATCH) })
    }

    fn pose(
        &mut self,
        poser: &dyn Poser,
        slots: [usize; 2],
        body: usize,
        partner: Option<usize>,
    ) -> (Pose<'_>, Option<Pose<'_>>) {
        self.shelf.clear();
        let mut place = |slot, body| {
            poser.pose(slot, body, &mut self.parts);
            self.shelf.push(&self.parts)
        };
        let (base, other) = (place(slots[0], body), partner.map(|partner| place(slots[1], partner)));
        (self.shelf.pose(base), other.map(|other| self.shelf.pose(other)))
    }
}
