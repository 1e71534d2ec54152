//! How a client learns the server's time, and how late packets usually are, from packets alone.

use std::collections::VecDeque;

use super::message::{CLOCK_JUMP, LONGEST_FRAME, MAX_JITTER_ALLOWANCE};
use crate::quantile::quantile;
use crate::time::{Instant, Span, ms};

/// A machine's clock without its jumps. From inside, a jump and a stall look alike, and a timeline that followed a
/// jump would have to wait for as long, since it never runs backward. So a gap counts only as far as snapshots show
/// that the time has passed.
#[derive(Debug, Default)]
pub struct Steady {
    last_read: Option<Instant>,
    skipped: Span,
    /// The part of `skipped` that snapshots may still vouch for, and until when.
    doubted: (Span, Instant),
}

impl Steady {
    /// A link that works again has delivered fresh snapshots by then.
    const DOUBT_LASTS: Span = ms(2000);

    pub fn read(&mut self, raw: Instant) -> Instant {
        let gap = self.last_read.replace(raw).map_or(Span::ZERO, |last| raw - last);
        if gap.abs() > LONGEST_FRAME {
            self.skipped += gap;
            self.doubted = (gap.max(Span::ZERO), raw - self.skipped + Self::DOUBT_LASTS);
        }
        raw - self.skipped
    }

    /// A snapshot that usually arrives at `due` has come at `now`. Returns the time to go on with.
    pub fn vouch(&mut self, now: Instant, due: Instant) -> Instant {
        let (doubted, until) = self.doubted;
        let passed = if now < until { (due - now).clamp(Span::ZERO, doubted) } else { Span::ZERO };
        (self.skipped, self.doubted) = (self.skipped - passed, (doubted - passed, until + passed));
        now + passed
    }
}

/// One round trip. `sent` and `received` are on the client's clock, the others on the server's.
#[derive(Clone, Copy, Debug)]
pub struct PingSample {
    pub sent: Instant,
    pub arrived: Instant,
    pub answered: Instant,
    pub received: Instant,
}

impl PingSample {
    pub fn round_trip(&self) -> Span {
        (self.received - self.sent) - (self.answered - self.arrived)
    }

    /// The server's clock minus the client's, if both ways took as long.
    fn offset(&self) -> Span {
        (self.answered - self.received) + self.round_trip() / 2
    }
}

/// The offset to the server's clock, from the recent ping that had the least room for error: the fastest.
#[derive(Debug, Default)]
pub struct ClockSync {
    best: Option<PingSample>,
    latest: Option<PingSample>,
}

impl ClockSync {
    /// A ping counts as slower by this much for each second squared of its age. After a few seconds any ordinary
    /// ping replaces it, which follows drift, while one from a link that has collapsed does not.
    const AGING: Span = Span::from_nanos(250_000);
    /// More than drift within one round trip can explain.
    const CONTRADICTION: Span = ms(10);

    pub fn offset(&self) -> Option<Span> {
        self.best.map(|ping| ping.offset())
    }

    /// How far the latest ping alone would set the clock ahead.
    pub fn stray(&self) -> Span {
        self.latest.zip(self.best).map_or(Span::ZERO, |(latest, best)| latest.offset() - best.offset())
    }

    pub fn add(&mut self, ping: PingSample) {
        self.latest = Some(ping);
        let replaces = self.best.is_none_or(|best| {
            let age_s = (ping.received - best.received).secs();
            // The true offset is within half a round trip of this ping's. If ours is not, a clock has jumped.
            let room = ping.round_trip() / 2 + Self::CONTRADICTION;
            ping.round_trip() <= best.round_trip() + Self::AGING.scaled(age_s * age_s)
                || (ping.offset() - best.offset()).abs() > room
        });
        if replaces {
            self.best = Some(ping);
        }
    }
}

/// The usual value of a delay over the last second, and how much the late ones exceed it.
#[derive(Debug, Default)]
pub struct Delays {
    samples: VecDeque<(Instant, Span)>,
    sorted: Vec<Span>,
    typical: Option<Span>,
    allowance: Span,
    summarized_at: Instant,
}

impl Delays {
    const WINDOW: Span = ms(1000);
    const MOST: usize = 128;
    const SUMMARY_EVERY: Span = ms(100);
    /// The allowance grows at once and shrinks by this share at each summary, so that it does not flutter.
    const RELEASE: f64 = 0.03;

    /// The median.
    pub fn typical(&self) -> Option<Span> {
        self.typical
    }

    /// What to add to the median to cover 19 in 20.
    pub fn allowance(&self) -> Span {
        self.allowance
    }

    pub fn add(&mut self, now: Instant, delay: Span) {
        // Packets that queued while this machine slept are read at one instant; only the freshest tells of the link.
        match self.samples.back_mut() {
            Some((at, last)) if *at == now => *last = delay.min(*last),
            _ => self.samples.push_back((now, delay)),
        }
        while self.samples.len() > Self::MOST || self.samples.front().is_some_and(|(at, _)| now - *at > Self::WINDOW) {
            self.samples.pop_front();
        }
        if self.samples.len() < 8 || now - self.summarized_at >= Self::SUMMARY_EVERY {
            self.summarize(now);
        }
    }

    fn summarize(&mut self, now: Instant) {
        self.sorted.clear();
        self.sorted.extend(self.samples.iter().map(|(_, delay)| *delay));
        self.sorted.sort_unstable();
        let [median, late] = [50, 95].map(|percent| quantile(&self.sorted, percent).expect("a delay was just added"));
        let (median, late) = (median.lower, late.upper);
        self.allowance = (late - median).max(self.allowance.scaled(1.0 - Self::RELEASE)).min(MAX_JITTER_ALLOWANCE);
        (self.typical, self.summarized_at) = (Some(median), now);
    }
}

/// A clock that follows a target by running a little fast or slow, and never runs backward.
#[derive(Clone, Copy, Debug)]
pub struct Slewed {
    time: Instant,
    /// The most that its speed differs from the local clock's while its error is small.
    slew: f64,
    holding: bool,
}

impl Slewed {
    /// An error fades with this time constant, where the slew limit allows.
    const SETTLING: Span = ms(250);
    /// An error past this is closed at [`Self::FASTEST`], or it would outlast its cause by half a minute.
    const SMALL_ERROR: Span = ms(20);
    pub const FASTEST: f64 = 0.05;

    pub fn new(time: Instant, slew: f64) -> Self {
        Self { time, slew, holding: false }
    }

    pub fn time(&self) -> Instant {
        self.time
    }

    /// `elapsed` is the local time since the last call, and `target` where this clock should be now.
    pub fn follow(&mut self, elapsed: Span, target: Instant) -> Instant {
        let error = target - (self.time + elapsed);
        self.holding = error < -CLOCK_JUMP || (self.holding && target < self.time);
        if error > CLOCK_JUMP {
            self.time = target;
        } else if !self.holding {
            let slew = if error.abs() > Self::SMALL_ERROR { Self::FASTEST } else { self.slew };
            let (wanted, limit) = (error.scaled(elapsed.ratio(Self::SETTLING).min(1.0)), elapsed.scaled(slew));
            self.time += elapsed + wanted.clamp(-limit, limit);
        }
        self.time
    }

    pub fn jump_forward_to(&mut self, time: Instant) {
        self.time = self.time.max(time);
    }
}
