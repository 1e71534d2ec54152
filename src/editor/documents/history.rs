//! Undo and redo, as whole texts. Steps are stamped, so that those of several documents can be told in order.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const MAX_STEPS: usize = 500;
const MAX_BYTES: usize = 32 << 20;

/// A later step has a greater one. The steps that one action makes in several documents share theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepStamp(u64);

impl StepStamp {
    pub fn next() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Relaxed))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct UndoHistory {
    past: VecDeque<(StepStamp, String)>,
    future: VecDeque<(StepStamp, String)>,
    /// While a drag or a burst of typing lasts, its edits join one step.
    step_is_open: bool,
}

impl UndoHistory {
    /// Notes that the text changes from `before` to `after`.
    pub fn record(&mut self, before: &str, after: &str) {
        self.future.clear();
        if !self.step_is_open {
            self.step_is_open = true;
            self.past.push_back((StepStamp::next(), before.to_owned()));
            while self.past.len() > MAX_STEPS || self.past.iter().map(|(_, text)| text.len()).sum::<usize>() > MAX_BYTES
            {
                self.past.pop_front();
            }
        } else if self.step_start() == Some(after) {
            self.past.pop_back();
            self.step_is_open = false;
        }
    }

    pub fn end_step(&mut self) {
        self.step_is_open = false;
    }

    /// Ends the open step, if there is one, as part of the action with this stamp.
    pub fn end_step_of(&mut self, action: StepStamp) {
        if let Some((stamp, _)) = self.past.back_mut().filter(|_| self.step_is_open) {
            *stamp = action;
        }
        self.end_step();
    }

    /// The text as it was when the open step began.
    pub fn step_start(&self) -> Option<&str> {
        self.past.back().filter(|_| self.step_is_open).map(|(_, text)| text.as_str())
    }

    /// That of the step which would be taken.
    pub fn stamp(&self, way: Travel) -> Option<StepStamp> {
        (if way == Travel::Undo { &self.past } else { &self.future }).back().map(|(stamp, _)| *stamp)
    }

    /// Returns the text to go to. The way back gets `stamp`.
    pub fn travel(&mut self, way: Travel, current: &str, stamp: StepStamp) -> Option<String> {
        self.end_step();
        let (from, to) = match way {
            Travel::Undo => (&mut self.past, &mut self.future),
            Travel::Redo => (&mut self.future, &mut self.past),
        };
        let (_, text) = from.pop_back()?;
        to.push_back((stamp, current.to_owned()));
        Some(text)
    }
}
