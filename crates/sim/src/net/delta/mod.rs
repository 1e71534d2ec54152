//! A snapshot's bodies as their difference from a snapshot that the client has acknowledged. Nothing is lost in
//! the coding, so both sides go on holding the same numbers.

mod bits;
mod coding;
mod decoded;

use std::collections::VecDeque;
use std::sync::Arc;

pub use coding::Delta;
use coding::DeltaBaseline;
pub use decoded::DecodedSnapshots;

use crate::game::body::WorldState;
use crate::game::posed_tick::PosedTick;
use crate::time::{Instant, Tick};

/// A client whose acknowledgment is older than this many snapshots is sent whole bodies.
const KEPT: usize = 256;

/// The latest snapshots that a server sent, or that a client received.
#[derive(Debug, Default)]
pub struct Baselines {
    kept: VecDeque<Arc<DeltaBaseline>>,
    /// The codings of the newest snapshot so far. Most clients have acknowledged one of the same few ticks.
    coded: Vec<Delta>,
}

impl Baselines {
    /// Keeps a snapshot that is about to be sent.
    pub fn record(&mut self, state: &WorldState) {
        self.coded.clear();
        self.keep(Arc::new(DeltaBaseline::of(state)));
    }

    /// The snapshot last recorded, for a client that has the one of tick `acknowledged`.
    pub fn encode(&mut self, acknowledged: Option<Tick>) -> Delta {
        let Some(newest) = self.kept.back() else { return Delta::default() };
        let base = acknowledged.filter(|tick| *tick < newest.tick).and_then(|tick| self.at(tick)).map(Arc::as_ref);
        if let Some(coded) = self.coded.iter().find(|coded| coded.age == newest.age_of(base)) {
            return coded.clone();
        }
        let delta = newest.encode(base);
        self.coded.push(delta.clone());
        delta
    }

    /// `None` if the delta is damaged, or its baseline is not held.
    pub fn decode(
        &mut self,
        tick: Tick,
        time: Instant,
        delta: &Delta,
        shared: &mut DecodedSnapshots,
    ) -> Option<Arc<PosedTick>> {
        let base = if delta.age == 0 { None } else { Some(self.at(Tick(tick.0.checked_sub(delta.age)?))?) };
        let decoded = shared.decode(tick, time, delta, base)?;
        self.keep(decoded.baseline.clone());
        Some(decoded.state.clone())
    }

    fn at(&self, tick: Tick) -> Option<&Arc<DeltaBaseline>> {
        // It is nearly always one of the last few.
        self.kept.iter().rev().find(|baseline| baseline.tick <= tick).filter(|baseline| baseline.tick == tick)
    }

    /// Only the newest snapshot is ever acknowledged, so one that was overtaken is of no use.
    fn keep(&mut self, baseline: Arc<DeltaBaseline>) {
        if self.kept.back().is_none_or(|newest| newest.tick < baseline.tick) {
            if self.kept.len() == KEPT {
                self.kept.pop_front();
            }
            self.kept.push_back(baseline);
        }
    }
}
