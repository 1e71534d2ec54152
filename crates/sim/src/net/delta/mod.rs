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
pub struct Baselines(VecDeque<DeltaBaseline>);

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
        self.keep(DeltaBaseline {
            tick: state.tick,
            time: state.time,
            rows: state.bodies.iter().map(DeltaRow::of).collect(),
        });
    }

    /// The snapshot last recorded, for a client that has the one of tick `acknowledged`.
    pub fn encode(&self, acknowledged: Option<Tick>) -> Delta {
        let Some(newest) = self.0.back() else { return Delta::default() };
        let base = acknowledged.filter(|tick| *tick < newest.tick).and_then(|tick| self.at(tick));
        let mut writer = bits::DeltaWriter::default();
        writer.number(newest.rows.len() as i32);
        for (index, row) in newest.rows.iter().enumerate() {
            writer.number(i32::from(row.player.0) - index as i32);
            let guess = DeltaRow::guess(base, row.player, newest.time);
            let motion = row.motion.words().into_iter().zip(guess.motion.words());
            motion
                .chain(row.status.into_iter().zip(guess.status))
                .for_each(|(word, guess)| writer.number(word.wrapping_sub(guess)));
        }
        Delta { age: base.map_or(0, |base| newest.tick.0 - base.tick.0), bits: writer.finish() }
    }

    /// `None` if the delta is damaged, or its baseline is not held.
    pub fn decode(&mut self, tick: Tick, time: Instant, delta: &Delta) -> Option<WorldState> {
        let base = if delta.age == 0 { None } else { Some(self.at(Tick(tick.0.checked_sub(delta.age)?))?) };
        let mut reader = bits::DeltaReader::new(&delta.bits);
        let mut rows = SmallVec::<[DeltaRow; 2]>::new();
        for index in 0..u8::try_from(reader.number()?).ok()? {
            let player = PlayerId(reader.number()?.checked_add(index.into())?.try_into().ok()?);
            let guess = DeltaRow::guess(base, player, time);
            let (mut motion, mut status) = (guess.motion.words(), guess.status);
            for word in motion.iter_mut().chain(&mut status) {
                *word = word.wrapping_add(reader.number()?);
            }
            rows.push(DeltaRow { player, motion: PackedMotion::from_words(motion), status });
        }
        let state = WorldState { tick, time, sent: true, bodies: rows.iter().map(DeltaRow::body).collect() };
        self.keep(DeltaBaseline { tick, time, rows });
        Some(state)
    }

    fn at(&self, tick: Tick) -> Option<&DeltaBaseline> {
        // It is nearly always one of the last few.
        self.0.iter().rev().find(|baseline| baseline.tick <= tick).filter(|baseline| baseline.tick == tick)
    }

    /// Only the newest snapshot is ever acknowledged, so one that was overtaken is of no use.
    fn keep(&mut self, baseline: DeltaBaseline) {
        if self.0.back().is_none_or(|newest| newest.tick < baseline.tick) {
            if self.0.len() == KEPT {
                self.0.pop_front();
            }
            self.0.push_back(baseline);
        }
    }
}

impl DeltaRow {
    fn of(body: &BodyState) -> Self {
        let status = [body.key.life as i32, body.slot.into(), body.alive.into()];
        Self { player: body.key.player, motion: body.motion.packed(), status }
    }

    fn body(&self) -> BodyState {
        let [life, slot, alive] = self.status;
        let key = BodyKey { player: self.player, life: life as u32 };
        BodyState { key, motion: self.motion.get(), slot: slot as u8, alive: alive != 0 }
    }

    /// The player as both sides expect them at `time`: running straight on from the baseline.
    fn guess(base: Option<&DeltaBaseline>, player: PlayerId, time: Instant) -> Self {
        let nothing = Self { player, motion: PackedMotion::default(), status: [0; 3] };
        let known = base.and_then(|base| Some((base.rows.iter().find(|row| row.player == player)?, time - base.time)));
        let (row, elapsed) = known.unwrap_or((&nothing, Span::ZERO));
        Self { motion: row.motion.carried_on(elapsed), ..*row }
    }
}
