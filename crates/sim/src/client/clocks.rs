//! A client's three timelines, all in server time: the present, the past that others are drawn in, and the
//! future that its own player is predicted in.

use super::{flaws, pacing};
use crate::assets::netcode::{Buffers, Netcode};
use crate::net::clock::{ClockSync, Delays, PingSample, Slewed};
use crate::net::message::{CLOCK_JUMP, Snapshot};
use crate::time::{Instant, Span};

/// The fire clock runs on the present, so that one is held closest to true speed.
const PRESENT_SLEW: f64 = 0.01;
const SLEW: f64 = Slewed::FASTEST;

/// What packets have shown. The one-way delays are differences between two clocks, so each holds the offset too;
/// it cancels where they are used, and a wrong offset therefore moves neither what is drawn nor what is predicted.
#[derive(Debug, Default)]
pub struct LinkTiming {
    sync: ClockSync,
    down: Delays,
    up: Delays,
}

/// What the settings and the frame rate add to the link's delays.
#[derive(Clone, Copy, Debug)]
pub struct Leads {
    pub frame: Span,
    interpolation: Span,
    /// From an input's tick falling due to the server's need of it.
    input: Span,
}

/// Where each timeline should be.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    pub present: Instant,
    /// The time of a snapshot that would arrive now.
    pub arriving: Instant,
    pub interpolation: Span,
    pub predicted: Instant,
    /// When a packet that is sent now arrives.
    pub delivered: Instant,
    /// How far ahead a flawed clock stamps shots.
    pub skew: Span,
}

#[derive(Debug)]
pub struct Clocks {
    pub present: Slewed,
    pub drawn: Slewed,
    pub predicted: Slewed,
}

impl Leads {
    pub fn of(netcode: &Netcode, frame: Span) -> Self {
        let input = pacing::longest_wait(netcode, frame) + netcode.input_lead();
        Self { frame, interpolation: netcode.interpolation(), input }
    }
}

impl LinkTiming {
    pub fn add(&mut self, now: Instant, snapshot: &Snapshot) {
        self.down.add(now, now - snapshot.time);
        if let Some(echo) = snapshot.echo {
            let ping = PingSample {
                sent: echo.sent_at,
                arrived: snapshot.time - echo.held,
                answered: snapshot.time + echo.late,
                received: now,
            };
            self.up.add(now, ping.arrived - ping.sent);
            self.sync.add(ping);
        }
    }

    /// When a snapshot of this time usually arrives.
    pub fn due(&self, time: Instant) -> Option<Instant> {
        Some(time + self.down.typical()?)
    }

    pub fn round_trip(&self) -> Span {
        self.up.typical().zip(self.down.typical()).map_or(Span::ZERO, |(up, down)| (up + down).max(Span::ZERO))
    }

    pub fn targets(&self, now: Instant, netcode: &Netcode, leads: &Leads) -> Option<Targets> {
        let allowance =
            |delays: &Delays| if netcode.buffers == Buffers::Adaptive { delays.allowance() } else { Span::ZERO };
        Some(Targets {
            present: now + self.sync.offset()?,
            arriving: now - self.down.typical()?,
            interpolation: leads.interpolation + allowance(&self.down),
            predicted: now + self.up.typical()? + leads.input + allowance(&self.up),
            delivered: now + self.up.typical()?,
            skew: flaws::skew(&netcode.flaws, self.sync.stray()),
        })
    }
}

impl Targets {
    pub fn drawn(&self) -> Instant {
        self.arriving - self.interpolation
    }
}

impl Clocks {
    pub fn new(targets: &Targets) -> Self {
        Self {
            present: Slewed::new(targets.present, PRESENT_SLEW),
            drawn: Slewed::new(targets.drawn(), SLEW),
            predicted: Slewed::new(targets.predicted, SLEW),
        }
    }

    /// `newest` is the time of the newest snapshot.
    pub fn follow(&mut self, elapsed: Span, targets: &Targets, newest: Instant) {
        self.present.follow(elapsed, targets.present);
        self.drawn.follow(elapsed, targets.drawn());
        // The server holds clients to this, so it must be true even while the usual delay is out of date.
        self.drawn.jump_forward_to(newest - targets.interpolation - CLOCK_JUMP);
        // Holding this clock would freeze the player, and nothing depends on its never going back.
        if self.predicted.time() - targets.predicted > CLOCK_JUMP {
            self.predicted = Slewed::new(targets.predicted, SLEW);
        } else {
            self.predicted.follow(elapsed, targets.predicted);
        }
    }
}
