//! One box for each body that holds it at every tick of the history, and one tree over them all.

use super::aabb::Aabb;
use super::frame::RecordedTick;
use super::tree::Tree;
use super::{BodyId, bytes_of};

#[derive(Clone, Default)]
pub(super) struct SweptBounds {
    /// Sorted, with `bounds` in the same order.
    pub ids: Vec<BodyId>,
    pub bounds: Vec<Aabb>,
    pub tree: Tree,
    frames_since_trim: usize,
}

impl SweptBounds {
    /// Takes in the newest frame. Bounds can only grow that way, so each time a quarter of the frames have been
    /// replaced they are swept afresh.
    pub fn update<'a>(&mut self, frames: impl DoubleEndedIterator<Item = &'a RecordedTick> + ExactSizeIterator) {
        self.frames_since_trim += 1;
        let trim = self.frames_since_trim * 4 >= frames.len();
        if trim {
            self.frames_since_trim = 0;
            self.ids.clear();
            self.bounds.clear();
        }
        let bodies = self.ids.len();
        frames.rev().take(if trim { usize::MAX } else { 1 }).for_each(|frame| self.sweep(frame));
        if trim || self.ids.len() != bodies {
            self.tree.regroup(&self.bounds);
        }
        self.tree.fit(&self.bounds);
    }

    fn sweep(&mut self, frame: &RecordedTick) {
        let mut rank = 0;
        for &index in &frame.by_id {
            let (id, bounds) = (frame.entries[index as usize].id, frame.bounds[index as usize]);
            while self.ids.get(rank).is_some_and(|&known| known < id) {
                rank += 1;
            }
            if self.ids.get(rank) == Some(&id) {
                self.bounds[rank] = self.bounds[rank].union(bounds);
            } else {
                self.ids.insert(rank, id);
                self.bounds.insert(rank, bounds);
            }
            rank += 1;
        }
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.ids) + bytes_of(&self.bounds) + self.tree.bytes()
    }
}
