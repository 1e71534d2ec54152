//! How fast a connection is read, and how fast large messages are written to it.

use hitlab_sim::time::{Instant, Span, ms};

/// In bytes a second.
const FIRST_RATE: f64 = 200e3;
const LOWEST_RATE: f64 = 50e3;
const HIGHEST_RATE: f64 = 8e6;
const SPEEDING_UP: f64 = 1.1;
const SLOWING_DOWN: f64 = 0.75;
/// A transfer may add this much to the round trip before it slows down.
const TOLERATED_DELAY: Span = ms(5);
/// More than a poor radio link loses whatever is sent.
const TOLERATED_LOSS: f64 = 0.15;
const SHORTEST_STEP: Span = ms(20);
/// After this long without a message, the round trip is that of play alone.
const CALM_AFTER: Span = ms(1000);
/// Timers are only so fine, so this much lateness is made up for.
const CATCHING_UP: Span = ms(2);

/// Lets work through at a steady rate, after a burst of up to a second's worth.
#[derive(Debug, Default)]
pub struct Throttle {
    /// When all that was let through would be done, had it come at the steady rate.
    done_at: Instant,
}

impl Throttle {
    const BURST: Span = ms(1000);

    /// Books work that takes `share` of the time, and says how long to wait before the next.
    pub fn wait(&mut self, now: Instant, share: Span) -> Span {
        self.done_at = self.done_at.max(now) + share;
        (self.done_at - now - Self::BURST).max(Span::ZERO)
    }

    /// For work that is dropped if it would have to wait.
    pub fn allows(&mut self, now: Instant, share: Span) -> bool {
        self.done_at - now + share <= Self::BURST && self.wait(now, share) == Span::ZERO
    }
}

/// What QUIC has measured of a path so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathLoad {
    pub round_trip: Span,
    pub bytes_sent: u64,
    pub bytes_lost: u64,
}

/// Keeps a file or a kill cam from filling a router's queue, in which the packets of play would wait behind it. It
/// speeds up for as long as the round trip stays what it was before the transfer.
#[derive(Debug, Default)]
pub struct TransferPace {
    rate: f64,
    calm_round_trip: Span,
    /// `None` before the first write.
    free_at: Option<Instant>,
    /// When the rate last changed, and the load then.
    step: (Instant, PathLoad),
}

impl TransferPace {
    /// Books a write of a few packets, and says when to make it.
    pub fn book(&mut self, now: Instant, bytes: usize, load: PathLoad) -> Instant {
        let free_at = self.free_at.filter(|free_at| now - *free_at < CALM_AFTER).unwrap_or_else(|| {
            (self.rate, self.calm_round_trip, self.step) = (FIRST_RATE, load.round_trip, (now, load));
            now
        });
        self.calm_round_trip = self.calm_round_trip.min(load.round_trip);
        let (since, before) = (now - self.step.0, self.step.1);
        if since >= load.round_trip.max(SHORTEST_STEP) {
            let sent = load.bytes_sent.saturating_sub(before.bytes_sent) as f64;
            let is_losing = load.bytes_lost.saturating_sub(before.bytes_lost) as f64 > TOLERATED_LOSS * sent;
            let factor = match load.round_trip - self.calm_round_trip > TOLERATED_DELAY || is_losing {
                true => SLOWING_DOWN,
                // A rate that was not used has not been shown to fit.
                false if sent < 0.5 * self.rate * since.secs() => 1.0,
                false => SPEEDING_UP,
            };
            (self.rate, self.step) = ((self.rate * factor).clamp(LOWEST_RATE, HIGHEST_RATE), (now, load));
        }
        let start = free_at.max(now - CATCHING_UP);
        self.free_at = Some(start + Span::from_secs(bytes as f64 / self.rate));
        start.max(now)
    }
}
