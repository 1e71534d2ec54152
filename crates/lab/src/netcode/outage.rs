//! When the shooter's link was dead: when it lost every packet, one way or both, for a quarter of a second or more.

use std::ops::Range;

use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::sim::{Observer, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};

use crate::harness::{Measured, Metric, SHARE};

pub const OUTAGE: Metric = Metric::mean("outage", "Outage", SHARE).lower_is_better();

/// A shorter run of losses is packet loss, which buffers and repeats are there to hide.
const SHORTEST: Span = ms(250);
/// No rewind cap reaches further back, so what has waited this long on a dead link is lost.
const LONGEST_WAIT: Span = ms(2000);

#[derive(Default)]
pub struct Outages {
    /// Up and down: when the first of the packets that are now being lost was sent.
    losing_since: [Option<Instant>; 2],
    ended: Vec<Range<Instant>>,
}

impl Observer for Outages {
    fn event(&mut self, now: Instant, event: SimEvent) {
        let SimEvent::Sent(sent) = event else { return };
        let since = &mut self.losing_since[sent.direction as usize];
        match sent.delay {
            _ if sent.player != SHOOTER => {}
            None => _ = since.get_or_insert(now),
            Some(_) => self.ended.extend(since.take().filter(|since| now - *since >= SHORTEST).map(|since| since..now)),
        }
    }
}

impl Outages {
    /// Whether the link has stayed dead for so long after `due` that nothing sent by then can still count.
    pub fn has_outlasted(&self, due: Instant, now: Instant) -> bool {
        self.losing_since.iter().flatten().any(|since| now - due.max(*since) >= LONGEST_WAIT)
    }

    /// Reports the dead share of `window`, as far as it has been played by `now`.
    pub fn report(&self, window: Range<Instant>, now: Instant, measured: &mut Measured) {
        let open = self.losing_since.iter().flatten().filter(|since| now - **since >= SHORTEST);
        let mut stretches: Vec<_> = self.ended.iter().cloned().chain(open.map(|since| *since..now)).collect();
        stretches.sort_by_key(|stretch| stretch.start);
        let (mut dead, mut counted_to, end) = (Span::ZERO, window.start, window.end.min(now));
        for stretch in stretches {
            dead += (stretch.end.min(end) - stretch.start.max(counted_to)).max(Span::ZERO);
            counted_to = counted_to.max(stretch.end);
        }
        measured.ratio(OUTAGE.key, dead.secs(), (end - window.start).secs());
    }
}
