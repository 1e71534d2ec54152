//! Undo and redo, as whole texts.

use std::collections::VecDeque;

const MAX_STEPS: usize = 500;
const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct UndoHistory {
    past: VecDeque<String>,
    future: Vec<String>,
    /// While a drag or a burst of typing lasts, its edits join one step.
    step_is_open: bool,
}

impl UndoHistory {
    /// Notes that the text changes from `before` to `after`.
    pub fn record(&mut self, before: &str, after: &str) {
        self.future.clear();
        if !self.step_is_open {
            self.step_is_open = true;
            self.past.push_back(before.to_owned());
            while self.past.len() > MAX_STEPS || self.past.iter().map(String::len).sum::<usize>() > MAX_BYTES {
                self.past.pop_front();
            }
        } else if self.past.back().is_some_and(|start| start == after) {
            self.past.pop_back();
            self.step_is_open = false;
        }
    }

    pub fn end_step(&mut self) {
        self.step_is_open = false;
    }

    /// The text as it was when the open step began.
    pub fn step_start(&self) -> Option<&str> {
        self.past.back().filter(|_| self.step_is_open).map(String::as_str)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, current: &str) -> Option<String> {
        self.end_step();
        self.past.pop_back().inspect(|_| self.future.push(current.to_owned()))
    }

    pub fn redo(&mut self, current: &str) -> Option<String> {
        self.end_step();
        self.future.pop().inspect(|_| self.past.push_back(current.to_owned()))
    }
}
