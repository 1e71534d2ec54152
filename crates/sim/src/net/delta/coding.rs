//! A snapshot's bodies as whole numbers, and those as their difference from what a baseline leads one to expect.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::bits::{Bytes, DeltaReader, DeltaWriter};
use crate::game::body::{BodyKey, BodyState, PackedMotion, PlayerId, WorldState};
use crate::time::{Instant, Span, Tick};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Delta {
    /// How many ticks older the baseline is. Zero means that there is none.
    pub(super) age: u32,
    bits: Bytes,
}

#[derive(Debug, PartialEq)]
pub(super) struct DeltaBaseline {
    pub tick: Tick,
    pub time: Instant,
    rows: SmallVec<[DeltaRow; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct DeltaRow {
    player: PlayerId,
    motion: PackedMotion,
    /// The life, the weapon, and whether the body is alive.
    status: [i32; 3],
}

impl DeltaBaseline {
    pub fn of(state: &WorldState) -> Self {
        Self { tick: state.tick, time: state.time, rows: state.bodies.iter().map(DeltaRow::of).collect() }
    }

    pub fn state(&self) -> WorldState {
        WorldState {
            tick: self.tick,
            time: self.time,
            sent: true,
            bodies: self.rows.iter().map(DeltaRow::body).collect(),
        }
    }

    pub fn age_of(&self, base: Option<&Self>) -> u32 {
        base.map_or(0, |base| self.tick.0 - base.tick.0)
    }

    pub fn encode(&self, base: Option<&Self>) -> Delta {
        let mut writer = DeltaWriter::default();
        writer.number(self.rows.len() as i32);
        for (index, row) in self.rows.iter().enumerate() {
            writer.number(i32::from(row.player.0) - index as i32);
            writer.differences(&row.words(), &DeltaRow::guess(base, index, row.player, self.time).words());
        }
        Delta { age: self.age_of(base), bits: writer.finish() }
    }

    /// `None` if the delta is damaged.
    pub fn decode(tick: Tick, time: Instant, delta: &Delta, base: Option<&Self>) -> Option<Self> {
        let mut reader = DeltaReader::new(&delta.bits);
        let count = u8::try_from(reader.number()?).ok()?;
        let mut rows = SmallVec::with_capacity(count.into());
        for index in 0..count {
            let player = PlayerId(reader.number()?.checked_add(index.into())?.try_into().ok()?);
            let mut words = DeltaRow::guess(base, index.into(), player, time).words();
            reader.add_to(&mut words)?;
            let [motion @ .., life, slot, alive] = words;
            rows.push(DeltaRow { player, motion: PackedMotion::from_words(motion), status: [life, slot, alive] });
        }
        Some(Self { tick, time, rows })
    }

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
