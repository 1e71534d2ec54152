//! One recorded tick: which bodies there were, where, and how they follow on from the tick before.

use glam::{DVec3, Vec3A};

use super::aabb::Aabb;
use super::body::validate;
use super::pose_store::{PoseRange, PoseStore};
use super::tree::Tree;
use super::{Body, BodyId, Part, RecordError, bytes_of};
use crate::geometry::Bounds;

/// Bodies drift apart from their groups, which costs time but never a hit.
const TICKS_BETWEEN_REGROUPS: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct RecordedBody {
    pub id: BodyId,
    pub layers: u32,
    /// The tick since which the body has been there without a break or a teleport.
    pub since: u32,
    pub place: PoseRange,
}

#[derive(Clone, Default)]
pub(super) struct RecordedTick {
    pub tick: u32,
    /// In the order they were recorded, as are `bounds`.
    pub entries: Vec<RecordedBody>,
    pub bounds: Vec<Aabb>,
    /// The indices of the entries, sorted by id.
    pub by_id: Vec<u32>,
    pub store: PoseStore,
    pub tree: Tree,
    /// The sum, over all ticks so far, of the farthest that any face of any body's bounds moved. The difference between
    /// two frames limits how far a blend can take a body from either, so one tick's tree serves any pair of ticks.
    pub odometer: DVec3,
    grouped_at: u32,
}

impl RecordedTick {
    pub fn begin(&mut self, tick: u32) {
        self.tick = tick;
        self.entries.clear();
        self.bounds.clear();
        self.store.clear();
    }

    #[inline]
    pub fn add(&mut self, body: Body<()>, place: PoseRange, bounds: Aabb) {
        // Until `follow` has run, any other tick than this one means that the body may go on from the frame before.
        let since = if body.teleported { self.tick } else { !self.tick };
        self.entries.push(RecordedBody { id: body.id, layers: body.layers, since, place });
        self.bounds.push(bounds);
    }

    #[inline(always)]
    pub fn add_posed(&mut self, body: Body<()>, parts: &[Part]) -> Result<(), RecordError> {
        match self.store.push(parts) {
            (place, Some(bounds)) => self.add(body, place, bounds),
            (place, None) => {
                validate(body.id, parts)?;
                self.add(body, place, Bounds::around(parts.iter().map(|part| part.shape)).into());
            }
        }
        Ok(())
    }

    /// Links the bodies to the frame before, and builds the tree if one is wanted.
    pub fn finish(&mut self, previous: Option<&Self>, with_tree: bool) -> Result<(), RecordError> {
        let ids =
            |frame: &Self| frame.entries.iter().map(|entry| entry.id).eq(self.entries.iter().map(|entry| entry.id));
        let alike = previous.filter(|previous| ids(previous));
        match alike {
            Some(previous) => self.by_id.clone_from(&previous.by_id),
            None => self.sort_ids()?,
        }
        self.follow(previous);
        self.store.trim();
        if with_tree {
            let fresh = alike.filter(|previous| self.tick - previous.grouped_at < TICKS_BETWEEN_REGROUPS);
            self.grouped_at = fresh.map_or(self.tick, |previous| previous.grouped_at);
            match fresh {
                Some(previous) => self.tree.group_like(&previous.tree),
                None => self.tree.regroup(&self.bounds),
            }
            self.tree.fit(&self.bounds);
        }
        Ok(())
    }

    fn sort_ids(&mut self) -> Result<(), RecordError> {
        let id = |index: u32| self.entries[index as usize].id;
        self.by_id.clear();
        self.by_id.extend(0..self.entries.len() as u32);
        self.by_id.sort_unstable_by_key(|&index| id(index));
        if self.by_id.last().is_some_and(|&last| id(last) == BodyId::WORLD) {
            return Err(RecordError::IdTaken(BodyId::WORLD));
        }
        match self.by_id.windows(2).find(|pair| id(pair[0]) == id(pair[1])) {
            Some(pair) => Err(RecordError::IdTaken(id(pair[0]))),
            None => Ok(()),
        }
    }

    fn follow(&mut self, previous: Option<&Self>) {
        let mut farthest = Vec3A::ZERO;
        for (index, (entry, bounds)) in self.entries.iter_mut().zip(&mut self.bounds).enumerate() {
            let continues = previous.filter(|_| entry.since != self.tick);
            let Some((previous, earlier)) = continues.and_then(|frame| Some((frame, frame.find(entry.id, index)?)))
            else {
                entry.since = self.tick;
                continue;
            };
            entry.since = previous.entries[earlier].since;
            let before = previous.bounds[earlier];
            if bounds.is_empty() {
                // A body with no parts keeps its place, so that the way to where they come back is counted.
                *bounds = before;
            } else if !before.is_empty() {
                farthest = farthest.max((bounds.min - before.min).abs().max((bounds.max - before.max).abs()));
            }
        }
        self.odometer = previous.map_or(DVec3::ZERO, |previous| previous.odometer) + farthest.as_dvec3();
    }

    /// The index of the body's entry, which is most likely `guess`.
    #[inline(always)]
    pub fn find(&self, id: BodyId, guess: usize) -> Option<usize> {
        if self.entries.get(guess).is_some_and(|entry| entry.id == id) {
            return Some(guess);
        }
        self.search(id)
    }

    #[inline(always)]
    pub fn place(&self, body: usize) -> PoseRange {
        self.store.even_place(body).unwrap_or_else(|| {
            std::hint::cold_path();
            self.entries[body].place
        })
    }

    fn search(&self, id: BodyId) -> Option<usize> {
        let rank = self.by_id.binary_search_by_key(&id, |&index| self.entries[index as usize].id).ok()?;
        Some(self.by_id[rank] as usize)
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.entries)
            + bytes_of(&self.bounds)
            + bytes_of(&self.by_id)
            + self.store.bytes()
            + self.tree.bytes()
    }
}
