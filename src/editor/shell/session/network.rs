//! The recent history of one player's connection.

use std::collections::VecDeque;

use crate::sim::NetStats;
use crate::time::{Instant, Span, ms};

const INTERVAL: Span = ms(100);
/// Rates are taken over this many intervals.
const RATE_WINDOW: usize = 10;

#[derive(Default)]
pub struct NetHistory {
    samples: VecDeque<(Instant, NetStats)>,
}

/// One sample, beside the one a second before it.
#[derive(Clone, Copy)]
pub struct NetReading<'a> {
    pub at: Instant,
    pub stats: &'a NetStats,
    before: &'a NetStats,
    seconds: f64,
}

impl NetHistory {
    pub const LENGTH: Span = ms(20_000);

    pub(super) fn next_sample(&self) -> Instant {
        self.samples.back().map_or(Instant::ZERO, |(at, _)| *at) + INTERVAL
    }

    pub(super) fn sample(&mut self, now: Instant, stats: NetStats) {
        if now >= self.next_sample() {
            self.samples.push_back((now, stats));
        }
        if self.samples.len() > Self::LENGTH.ratio(INTERVAL) as usize + RATE_WINDOW {
            self.samples.pop_front();
        }
    }

    /// Oldest first, from the client's first frame on.
    pub fn readings(&self) -> impl DoubleEndedIterator<Item = NetReading<'_>> {
        let readings = self.samples.iter().enumerate().skip(1).map(|(index, (at, stats))| {
            let (earlier, before) = &self.samples[index.saturating_sub(RATE_WINDOW)];
            NetReading { at: *at, stats, before, seconds: (*at - *earlier).secs() }
        });
        readings.filter(|reading| reading.stats.frames > 0)
    }

    pub fn latest(&self) -> Option<NetReading<'_>> {
        self.readings().next_back()
    }
}

impl NetReading<'_> {
    /// How fast a count grew over the last second.
    pub fn per_second(&self, count: fn(&NetStats) -> u64) -> f64 {
        count(self.stats).saturating_sub(count(self.before)) as f64 / self.seconds
    }

    /// Of the last second's packets, both ways together.
    pub fn loss_percent(&self) -> f64 {
        let sent = self.per_second(|stats| stats.up.packets + stats.down.packets);
        if sent > 0.0 { 100.0 * self.per_second(|stats| stats.up.lost + stats.down.lost) / sent } else { 0.0 }
    }
}
