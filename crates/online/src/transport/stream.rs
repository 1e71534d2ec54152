//! Messages of any size that arrive whole, once and in order: the lobby's talk, and kill cams. They are sent again on
//! a timer, so nothing that a fight waits for goes this way.

use std::collections::{BTreeMap, VecDeque};

use hitlab_sim::time::{Instant, Span, ms};
use serde::{Deserialize, Serialize};

const SEGMENT_BYTES: usize = 1150;
/// How many segments may be on their way.
const WINDOW: usize = 32;
const FIRST_WAIT: Span = ms(250);
const LONGEST_WAIT: Span = ms(1000);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Segment {
        number: u32,
        is_last: bool,
        bytes: Vec<u8>,
    },
    /// All before `next` have come, and of those from it on, the ones whose bits are set.
    Receipt {
        next: u32,
        early: u32,
    },
}

#[derive(Default)]
pub struct Stream {
    /// The number of the first of `unconfirmed`.
    first: u32,
    unconfirmed: VecDeque<SentPiece>,
    next: u32,
    early: BTreeMap<u32, (bool, Vec<u8>)>,
    partial: Vec<u8>,
    /// The message that is arriving is too long, and is being dropped.
    skipping: bool,
    owes_receipt: bool,
}

struct SentPiece {
    is_last: bool,
    bytes: Vec<u8>,
    due: Instant,
    wait: Span,
}

impl Stream {
    pub const LONGEST_MESSAGE: usize = 512 << 10;

    /// A message of more than [`Self::LONGEST_MESSAGE`] is not sent.
    pub fn push(&mut self, message: &[u8]) {
        if message.len() > Self::LONGEST_MESSAGE {
            return tracing::warn!(bytes = message.len(), "a message is too long to send");
        }
        let count = message.len().div_ceil(SEGMENT_BYTES);
        self.unconfirmed.extend(message.chunks(SEGMENT_BYTES).zip(1..).map(|(bytes, place)| SentPiece {
            is_last: place == count,
            bytes: bytes.to_vec(),
            due: Instant::ZERO,
            wait: FIRST_WAIT,
        }));
    }

    /// How many segments wait to be sent or confirmed. A sender holds back what it can spare while this is high.
    pub fn backlog(&self) -> usize {
        self.unconfirmed.len()
    }

    /// Returns the messages that this piece completes.
    pub fn receive(&mut self, piece: Piece) -> Vec<Vec<u8>> {
        match piece {
            Piece::Receipt { next, early } => {
                while self.first < next && self.unconfirmed.pop_front().is_some() {
                    self.first += 1;
                }
                let held = self.unconfirmed.iter_mut().take(WINDOW).enumerate();
                for (_, sent) in held.filter(|(place, _)| next == self.first && *place > 0 && early >> place & 1 == 1) {
                    sent.due = Instant::NEVER;
                }
                Vec::new()
            }
            Piece::Segment { number, is_last, bytes } => {
                self.owes_receipt = true;
                if number.checked_sub(self.next).is_some_and(|ahead| (ahead as usize) < WINDOW) {
                    self.early.insert(number, (is_last, bytes));
                }
                self.assemble()
            }
        }
    }

    /// Call until it gives `None`: after every [`Self::receive`] or [`Self::push`], and a few times a second.
    pub fn poll(&mut self, now: Instant) -> Option<Piece> {
        if std::mem::take(&mut self.owes_receipt) {
            let early = self.early.keys().fold(0, |bits, number| bits | 1 << (number - self.next));
            return Some(Piece::Receipt { next: self.next, early });
        }
        let (sent, number) =
            self.unconfirmed.iter_mut().take(WINDOW).zip(self.first..).find(|(sent, _)| sent.due <= now)?;
        (sent.due, sent.wait) = (now + sent.wait, (sent.wait * 2).min(LONGEST_WAIT));
        Some(Piece::Segment { number, is_last: sent.is_last, bytes: sent.bytes.clone() })
    }

    fn assemble(&mut self) -> Vec<Vec<u8>> {
        let mut messages = Vec::new();
        while let Some((is_last, bytes)) = self.early.remove(&self.next) {
            self.next = self.next.saturating_add(1);
            self.skipping |= self.partial.len() + bytes.len() > Self::LONGEST_MESSAGE;
            if !self.skipping {
                self.partial.extend(bytes);
            }
            if is_last {
                let message = std::mem::take(&mut self.partial);
                messages.extend((!std::mem::take(&mut self.skipping)).then_some(message));
            }
        }
        messages
    }
}
