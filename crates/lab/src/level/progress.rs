//! Counts finished pieces of one stage of a long job, from any thread.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub struct StageProgress<'a> {
    done: AtomicUsize,
    pieces: usize,
    /// The part of the whole job that this stage is.
    shares: Range<f32>,
    tell: &'a (dyn Fn(f32) + Sync),
}

impl<'a> StageProgress<'a> {
    pub fn new(pieces: usize, shares: Range<f32>, tell: &'a (dyn Fn(f32) + Sync)) -> Self {
        Self { done: AtomicUsize::new(0), pieces, shares, tell }
    }

    pub fn count_one(&self) {
        let share = (self.done.fetch_add(1, Relaxed) + 1) as f32 / self.pieces as f32;
        (self.tell)(self.shares.start + (self.shares.end - self.shares.start) * share);
    }
}
