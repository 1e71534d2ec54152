//! The simulated link, between a guest and its socket. It delays and loses whole datagrams, the handshake included.

use std::sync::Arc;

use hitlab_sim::assets::link::{Leg, Link};
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::game::random::Seed;
use hitlab_sim::net::link::Pipe;
use hitlab_sim::time::Instant;

pub struct Cable {
    pub up: Pipe,
    pub down: Pipe,
}

impl Cable {
    pub fn new(seed: Seed) -> Self {
        let [up, down] = ["up", "down"].map(|name| Pipe::new(instant(), None, seed.named(name)));
        Self { up, down }
    }

    pub fn configure(&mut self, link: Option<&Link>, recording: Option<&Arc<Recording>>) {
        self.up.configure(link.map_or_else(instant, |link| link.up), link.and(recording.cloned()));
        self.down.configure(link.map_or_else(instant, |link| link.down), link.and(recording.cloned()));
    }

    pub fn next_arrival(&self) -> Instant {
        self.up.next_arrival().min(self.down.next_arrival())
    }
}

pub fn put(pipe: &mut Pipe, now: Instant, datagram: Vec<u8>) {
    if let Some(delay) = pipe.admit(now, datagram.len()) {
        pipe.carry(now + delay, datagram);
    }
}

fn instant() -> Leg {
    Leg { latency_ms: 0.0, ..Leg::default() }
}
