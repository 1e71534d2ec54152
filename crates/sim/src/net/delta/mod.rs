//! A snapshot's bodies as their difference from a snapshot that the client has acknowledged. Nothing is lost in
//! the coding, so both sides go on holding the same numbers.

mod bits;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::game::body::{BodyKey, BodyState, PackedMotion, PlayerId, WorldState};
use crate::time::{Instant, Span, Tick};

/// A client whose acknowledgment is older than this many snapshots is sent whole bodies.
const KEPT: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Delta {
    /// How many ticks older the baseline is. Zero means that there is none.
    age: u32,
    bits: bits::Bytes,
}

/// The latest snapshots that a server sent, or that a client received.
#[derive(Debug, Default)]
pub struct Baselines {
    kept: VecDeque<DeltaBaseline>,
    /// The codings of the newest snapshot so far. Most clients have acknowledged one of the same few ticks.
    coded: Vec<Delta>,
}

#[derive(Debug)]
struct DeltaBaseline {
    tick: Tick,
    time: Instant,
    rows: SmallVec<[DeltaRow; 2]>,
}

#[derive(Clone, Copy, Debug)]
struct DeltaRow {
    player: PlayerId,
    motion: PackedMotion,
    /// The life, the weapon, and whether the body is alive.
    status: [i32; 3],
}

impl Baselines {
    /// Keeps a snapshot that is about to be sent.
    pub fn record(&mut self, state: &WorldState) {
        self.coded.clear();
        self.keep(DeltaBaseline {
            tick: state.tick,
            time: state.time,
            rows: state.bodies.iter().map(DeltaRow::of).collect(),
        });
    }

    /// The snapshot last recorded, for a client that has the one of tick `acknowledged`.
    pub fn encode(&mut self, acknowledged: Option<Tick>) -> Delta {
        let Some(newest) = self.kept.back() else { return Delta::default() };
        let base = acknowledged.filter(|tick| *tick < newest.tick).and_then(|tick| self.at(tick));
        let age = base.map_or(0, |base| newest.tick.0 - base.tick.0);
        if let Some(coded) = self.coded.iter().find(|coded| coded.age == age) {
            return coded.clone();
        }
        let mut writer = bits::DeltaWriter::default();
        writer.number(newest.rows.len() as i32);
        for (index, row) in newest.rows.iter().enumerate() {
            writer.number(i32::from(row.player.0) - index as i32);
            let guess = DeltaRow::guess(base, index, row.player, newest.time);
            for (word, guess) in row.words().into_iter().zip(guess.words()) {
                writer.number(word.wrapping_sub(guess));
            }
        }
        let delta = Delta { age, bits: writer.finish() };
        self.coded.push(delta.clone());
        delta
    }

    /// `None` if the delta is damaged, or its baseline is not held.
    pub fn decode(&mut self, tick: Tick, time: Instant, delta: &Delta) -> Option<WorldState> {
        let base = if delta.age == 0 { None } else { Some(self.at(Tick(tick.0.checked_sub(delta.age)?))?) };
        let mut reader = bits::DeltaReader::new(&delta.bits);
        let count = u8::try_from(reader.number()?).ok()?;
        let mut rows = SmallVec::<[DeltaRow; 2]>::with_capacity(count.into());
        let mut bodies = SmallVec::with_capacity(count.into());
        for index in 0..count {
            let player = PlayerId(reader.number()?.checked_add(index.into())?.try_into().ok()?);
            let guess = DeltaRow::guess(base, index.into(), player, time);
            let mut words = guess.words();
            reader.add_to(&mut words)?;
            let [motion @ .., life, slot, alive] = words;
            let row = DeltaRow { player, motion: PackedMotion::from_words(motion), status: [life, slot, alive] };
            bodies.push(row.body());
            rows.push(row);
        }
        self.keep(DeltaBaseline { tick, time, rows });
        Some(WorldState { tick, time, sent: true, bodies })
    }

    fn at(&self, tick: Tick) -> Option<&DeltaBaseline> {
        // It is nearly always one of the last few.
        self.kept.iter().rev().find(|baseline| baseline.tick <= tick).filter(|baseline| baseline.tick == tick)
    }

    /// Only the newest snapshot is ever acknowledged, so one that was overtaken is of no use.
    fn keep(&mut self, baseline: DeltaBaseline) {
        if self.kept.back().is_none_or(|newest| newest.tick < baseline.tick) {
            if self.kept.len() == KEPT {
                self.kept.pop_front();
            }
            self.kept.push_back(baseline);
        }
    }
}

impl DeltaBaseline {
    /// Unless someone has joined or left, the player's row is at `likely`.
    #[inline]
    fn row_of(&self, player: PlayerId, likely: usize) -> Option<&DeltaRow> {
        let is_theirs = |row: &&DeltaRow| row.player == player;
        self.rows.get(likely).filter(is_theirs).or_else(|| self.rows.iter().find(is_theirs))
    }
}

impl DeltaRow {
    fn of(body: &BodyState) -> Self {
        let status = [body.key.life as i32, body.slot.into(), body.alive.into()];
        Self { player: body.key.player, motion: body.motion.packed(), status }
    }

    #[inline]
    fn words(&self) -> [i32; 18] {
        let mut words = [0; 18];
        words[..15].copy_from_slice(&self.motion.words());
        words[15..].copy_from_slice(&self.status);
        words
    }

    #[inline]
    fn body(&self) -> BodyState {
        let [life, slot, alive] = self.status;
        let key = BodyKey { player: self.player, life: life as u32 };
        BodyState { key, motion: self.motion.get(), slot: slot as u8, alive: alive != 0 }
    }

    /// The player as both sides expect them at `time`: running straight on from the baseline.
    #[inline]
    fn guess(base: Option<&DeltaBaseline>, index: usize, player: PlayerId, time: Instant) -> Self {
        let nothing = Self { player, motion: PackedMotion::default(), status: [0; 3] };
        let known = base.and_then(|base| Some((base.row_of(player, index)?, time - base.time)));
        let (row, elapsed) = known.unwrap_or((&nothing, Span::ZERO));
        Self { motion: row.motion.carried_on(elapsed), ..*row }
    }
}
