//! One client's machine in the simulation: its own clock, and its link to the host.

use super::Direction;
use crate::assets::setup::Setup;
use crate::bots::Pilot;
use crate::game::body::PlayerId;
use crate::game::random::Seed;
use crate::net::link::Pipe;
use crate::node::{self, Seated};
use crate::time::{Instant, Span};

/// Sees each packet before the link does. It may change the bytes, and returns false to drop them.
pub type Interceptor = Box<dyn FnMut(&mut Vec<u8>) -> bool + Send>;

pub struct Machine {
    pub player: PlayerId,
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
    pub fn new(setup: &Setup, player: PlayerId, pilot: Box<dyn Pilot>, seed: Seed, now: Instant) -> Self {
        let (seat, recording) = (setup.scenario.seat(player.index()), &setup.recordings[player.index().min(1)]);
        let mut random = seed.named("clock").stream();
        let started = Instant::ZERO + Span::from_secs(random.between(1.0, 60.0));
        let first_frame = started + Span::from_hz(seat.fps).scaled(random.unit());
        let mut machine = Self {
            player,
            node: Seated::new(node::preferences(setup, player.index()), pilot, first_frame),
            clock: LocalClock { anchor: (now, started), drift: f64::from(seat.clock_drift_ppm) / 1e6 },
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

    pub fn configure(&mut self, now: Instant, setup: &Setup) {
        let (seat, recording) =
            (setup.scenario.seat(self.player.index()), &setup.recordings[self.player.index().min(1)]);
        self.node.set_preferences(node::preferences(setup, self.player.index()));
        self.pipe(Direction::Up).configure(seat.link.up, recording.clone());
        self.pipe(Direction::Down).configure(seat.link.down, recording.clone());
        self.clock = LocalClock { anchor: (now, self.clock.read(now)), drift: f64::from(seat.clock_drift_ppm) / 1e6 };
        self.schedule_frame();
    }

    pub fn jump_clock(&mut self, span: Span) {
        self.clock.anchor.1 += span;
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
