//! Items that arrive once each and in order, by riding in every packet until they are acknowledged.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

/// How many items may wait on either side.
pub const WINDOW: usize = 256;

/// The oldest items fill holes, and the newest do not have to wait a round trip for the oldest.
const OLDEST_SENT: usize = 4;
const NEWEST_SENT: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderedBatch<T> {
    /// How many items the sender had made when it sent this.
    pub made: u32,
    pub items: Vec<(u32, T)>,
}

#[derive(Debug)]
pub struct Outbox<T> {
    first: u32,
    waiting: VecDeque<T>,
}

#[derive(Debug)]
pub struct Inbox<T> {
    next: u32,
    early: BTreeMap<u32, T>,
}

impl<T> Default for OrderedBatch<T> {
    fn default() -> Self {
        Self { made: 0, items: Vec::new() }
    }
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self { first: 0, waiting: VecDeque::new() }
    }
}

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        Self { next: 0, early: BTreeMap::new() }
    }
}

impl<T: Copy> Outbox<T> {
    /// How many more items fit. A producer waits while there is no room.
    pub fn room(&self) -> usize {
        WINDOW.saturating_sub(self.waiting.len())
    }

    pub fn push(&mut self, item: T) {
        self.waiting.push_back(item);
    }

    /// Takes back the last `count` items, which must not have been sent yet.
    pub fn withdraw(&mut self, count: usize) -> Vec<T> {
        self.waiting.split_off(self.waiting.len().saturating_sub(count)).into()
    }

    /// The other side has the first `count` items.
    pub fn acknowledge(&mut self, count: u32) {
        while self.first < count && self.waiting.pop_front().is_some() {
            self.first += 1;
        }
    }

    pub fn batch(&self) -> OrderedBatch<T> {
        let count = self.waiting.len();
        if count == 0 {
            return OrderedBatch { made: self.first, items: Vec::new() };
        }
        let skipped = OLDEST_SENT..count.saturating_sub(NEWEST_SENT);
        let sent = self.waiting.iter().enumerate().filter(|(index, _)| !skipped.contains(index));
        OrderedBatch {
            made: self.first + count as u32,
            items: sent.map(|(index, item)| (self.first + index as u32, *item)).collect(),
        }
    }
}

impl<T> Inbox<T> {
    /// How many items have been taken.
    pub fn count(&self) -> u32 {
        self.next
    }

    pub fn receive(&mut self, items: impl IntoIterator<Item = (u32, T)>) {
        for (number, item) in items {
            if number.checked_sub(self.next).is_some_and(|ahead| (ahead as usize) < WINDOW) {
                self.early.entry(number).or_insert(item);
            }
        }
    }

    pub fn peek(&self) -> Option<&T> {
        self.early.get(&self.next)
    }

    pub fn take(&mut self) -> Option<T> {
        let item = self.early.remove(&self.next)?;
        self.next += 1;
        Some(item)
    }
}
