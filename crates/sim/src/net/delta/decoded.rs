//! The snapshots that were decoded last. Clients in one process get the same bytes against the same baselines, and the
//! first of them to decode a snapshot does it for all.

use std::collections::VecDeque;
use std::sync::Arc;

use smallvec::SmallVec;

use super::coding::{Delta, DeltaBaseline};
use crate::game::posed_tick::PosedTick;
use crate::time::{Instant, Tick};

/// A client that is more snapshots than this behind the others decodes for itself.
const SHARED: usize = 16;

#[derive(Debug, Default)]
pub struct DecodedSnapshots(VecDeque<DecodedSnapshot>);

#[derive(Debug)]
pub(super) struct DecodedSnapshot {
    pub baseline: Arc<DeltaBaseline>,
    pub state: Arc<PosedTick>,
    /// Each way that it has come, as a delta and what that was added to.
    codings: SmallVec<[(Delta, Option<Arc<DeltaBaseline>>); 1]>,
}

impl DecodedSnapshots {
    /// `None` if the delta is damaged.
    pub(super) fn decode(
        &mut self,
        tick: Tick,
        time: Instant,
        delta: &Delta,
        base: Option<&Arc<DeltaBaseline>>,
    ) -> Option<&DecodedSnapshot> {
        let known = self.0.iter().rposition(|known| (known.baseline.tick, known.baseline.time) == (tick, time));
        let is_same =
            |(seen, on): &(Delta, Option<_>)| on.as_ref().map(Arc::as_ptr) == base.map(Arc::as_ptr) && seen == delta;
        if let Some(index) = known.filter(|index| self.0[*index].codings.iter().any(is_same)) {
            return Some(&self.0[index]);
        }
        let baseline = DeltaBaseline::decode(tick, time, delta, base.map(Arc::as_ref))?;
        let known = known.filter(|index| *self.0[*index].baseline == baseline);
        let index = known.unwrap_or_else(|| {
            if self.0.len() == SHARED {
                self.0.pop_front();
            }
            let state = PosedTick::new(baseline.state());
            self.0.push_back(DecodedSnapshot { baseline: Arc::new(baseline), state, codings: SmallVec::new() });
            self.0.len() - 1
        });
        let decoded = &mut self.0[index];
        if decoded.codings.len() < SHARED {
            decoded.codings.push((delta.clone(), base.cloned()));
        }
        Some(decoded)
    }
}
