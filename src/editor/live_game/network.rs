//! The recent history of one player's connection.

use std::collections::VecDeque;

use hitlab_sim::sim::NetStats;
use hitlab_sim::time::{Instant, Span, ms};

const INTERVAL: Span = ms(100);
/// Rates are taken over this many intervals.
const RATE_WINDOW: usize = 10;

#[derive(Default)]
pub struct NetHistory {
    samples: VecDeque<(Instant, NetStats)>,
}

/// One sample, with the second before it.
#[derive(Clone, Copy)]
pub struct NetReading<'a> {
    pub at: Instant,
    pub stats: &'a NetStats,
    history: &'a NetHistory,
    index: usize,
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
        let readings = self.samples.iter().enumerate().skip(1).map(|(index, (at, stats))| NetReading {
            at: *at,
            stats,
            history: self,
            index,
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
        let (earlier, before) = &self.history.samples[self.index.saturating_sub(RATE_WINDOW)];
        count(self.stats).saturating_sub(count(before)) as f64 / (self.at - *earlier).secs()
    }

    /// The least of the last second's samples. A buffer fills and drains with each packet, and its low point is what counts.
    pub fn lowest(&self, level: fn(&NetStats) -> Span) -> Span {
        let second = self.history.samples.range(self.index.saturating_sub(RATE_WINDOW - 1)..=self.index);
        second.filter(|(_, stats)| stats.frames > 0).map(|(_, stats)| level(stats)).min().unwrap_or_default()
    }

    /// Of the last second's packets, both ways together.
    pub fn loss_percent(&self) -> f64 {
        let sent = self.per_second(|stats| stats.up.packets + stats.down.packets);
        if sent > 0.0 { 100.0 * self.per_second(|stats| stats.up.lost + stats.down.lost) / sent } else { 0.0 }
    }
}
