//! One client's machine in the simulation: its own clock, and its link to the host.

use std::sync::Arc;

use super::Direction;
use crate::assets::recording::Recording;
use crate::assets::scenario::Seat;
use crate::assets::setup::Setup;
use crate::bots::Pilot;
use crate::client::Preferences;
use crate::game::random::Seed;
use crate::net::link::Pipe;
use crate::node::Seated;
use crate::time::{Instant, Span};

/// Sees each packet before the link does. It may change the bytes, and returns false to drop them.
pub type Interceptor = Box<dyn FnMut(&mut Vec<u8>) -> bool + Send>;

pub struct Machine {
    pub node: Seated,
    pub clock: LocalClock,
    /// Up, then down.
    pub pipes: [Pipe; 2],
    pub interceptors: [Option<Interceptor>; 2],
    /// Until this true time it neither draws nor reads packets.
    pub asleep_until: Instant,
    /// The true time of the next frame.
    pub next_frame: Instant,
    /// The last frame's idea of the server's time, minus the truth.
    pub clock_error: Span,
}

/// A clock that started at another time than the server's, and runs at another speed.
#[derive(Clone, Copy, Debug)]
pub struct LocalClock {
    /// One instant, in true time and on this clock.
    anchor: (Instant, Instant),
    drift: f64,
}

impl LocalClock {
    pub fn read(&self, now: Instant) -> Instant {
        let elapsed = now - self.anchor.0;
        self.anchor.1 + elapsed + elapsed.scaled(self.drift)
    }

    /// A true time, within nanoseconds of the first, at which this clock has reached `local`.
    fn reaches(&self, local: Instant) -> Instant {
        self.anchor.0 + (local - self.anchor.1).scaled(1.0 / (1.0 + self.drift)) + Span::from_nanos(2)
    }
}

impl Machine {
    pub fn new(
        setup: &Setup,
        seat: &Seat,
        recording: &Option<Arc<Recording>>,
        pilot: Box<dyn Pilot>,
        seed: Seed,
    ) -> Self {
        let mut random = seed.named("clock").stream();
        let started = Instant::ZERO + Span::from_secs(random.between(1.0, 60.0));
        let first_frame = started + Span::from_hz(seat.fps).scaled(random.unit());
        let mut machine = Self {
            node: Seated::new(preferences(setup, seat), pilot, first_frame),
            clock: LocalClock { anchor: (Instant::ZERO, started), drift: f64::from(seat.clock_drift_ppm) / 1e6 },
            pipes: [(seat.link.up, "up"), (seat.link.down, "down")]
                .map(|(leg, name)| Pipe::new(leg, recording.clone(), seed.named(name))),
            interceptors: [None, None],
            asleep_until: Instant::ZERO,
            next_frame: Instant::ZERO,
            clock_error: Span::ZERO,
        };
        machine.schedule_frame();
        machine
    }

    pub fn configure(&mut self, now: Instant, setup: &Setup, seat: &Seat, recording: &Option<Arc<Recording>>) {
        self.node.set_preferences(preferences(setup, seat));
        self.pipe(Direction::Up).configure(seat.link.up, recording.clone());
        self.pipe(Direction::Down).configure(seat.link.down, recording.clone());
        self.clock = LocalClock { anchor: (now, self.clock.read(now)), drift: f64::from(seat.clock_drift_ppm) / 1e6 };
        self.schedule_frame();
    }

    pub fn pipe(&mut self, direction: Direction) -> &mut Pipe {
        &mut self.pipes[direction as usize]
    }

    pub fn schedule_frame(&mut self) {
        self.next_frame = self.clock.reaches(self.node.next_wake());
    }

    /// The true time at which this machine next has something to do.
    pub fn next_wake(&self) -> Instant {
        self.next_frame.min(self.pipes[Direction::Down as usize].next_arrival()).max(self.asleep_until)
    }
}

fn preferences(setup: &Setup, seat: &Seat) -> Preferences {
    Preferences {
        fov_deg: seat.fov_deg,
        frame: Span::from_hz(seat.fps),
        profile: setup.profile.clone(),
        cheat: seat.cheat,
    }
}
