//! The simulated link, between a guest and its connection. It delays and loses datagrams. A message that it would lose
//! is held up until it is sent again, as on a real link.

use std::collections::VecDeque;
use std::sync::Arc;

use hitlab_sim::assets::link::{Leg, Link};
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::game::random::Seed;
use hitlab_sim::net::link::Pipe;
use hitlab_sim::time::{Instant, Span, ms};

use crate::transport::{ConnectionEvent, Outbound};

const SENT_AGAIN_AFTER: Span = ms(200);

pub struct Cable {
    up: Strand,
    pub down: Strand,
}

/// One direction.
pub struct Strand {
    pipe: Pipe,
    /// The first of these was lost, and is sent again at `retry_at`.
    held: VecDeque<Vec<u8>>,
    retry_at: Instant,
    /// Messages, with when each arrives.
    flying: VecDeque<(Instant, Vec<u8>)>,
}

impl Cable {
    pub fn new(seed: Seed) -> Self {
        let [up, down] = ["up", "down"].map(|name| Strand {
            pipe: Pipe::new(instant(), None, seed.named(name)),
            held: VecDeque::new(),
            retry_at: Instant::ZERO,
            flying: VecDeque::new(),
        });
        Self { up, down }
    }

    pub fn configure(&mut self, link: Option<&Link>, recording: Option<&Arc<Recording>>) {
        self.up.pipe.configure(link.map_or_else(instant, |link| link.up), link.and(recording.cloned()));
        self.down.pipe.configure(link.map_or_else(instant, |link| link.down), link.and(recording.cloned()));
    }

    pub fn send(&mut self, now: Instant, outbound: Outbound) {
        match outbound {
            Outbound::Datagram(datagram) => self.up.put_datagram(now, datagram),
            Outbound::Message(message) => self.up.put_message(now, message),
            Outbound::Close(_) => unreachable!("a goodbye does not wait for the simulated link"),
        }
    }

    pub fn poll_send(&mut self, now: Instant) -> Option<Outbound> {
        self.up.take(now, Outbound::Datagram, Outbound::Message).map(|(_, outbound)| outbound)
    }

    /// With the time at which it was due.
    pub fn poll_arrival(&mut self, now: Instant) -> Option<(Instant, ConnectionEvent)> {
        self.down.take(now, ConnectionEvent::Datagram, ConnectionEvent::Message)
    }

    pub fn next_wake(&self) -> Instant {
        self.up.next_wake().min(self.down.next_wake())
    }
}

impl Strand {
    pub fn put_datagram(&mut self, now: Instant, datagram: Vec<u8>) {
        if let Some(delay) = self.pipe.admit(now, datagram.len()) {
            self.pipe.carry(now + delay, datagram);
        }
    }

    pub fn put_message(&mut self, now: Instant, message: Vec<u8>) {
        self.held.push_back(message);
        self.release(now);
    }

    fn release(&mut self, now: Instant) {
        while now >= self.retry_at
            && let Some(size) = self.held.front().map(Vec::len)
        {
            match self.pipe.admit(now, size) {
                Some(delay) => self.flying.extend(self.held.pop_front().map(|message| (now + delay, message))),
                None => self.retry_at = now + SENT_AGAIN_AFTER,
            }
        }
    }

    fn take<T>(&mut self, now: Instant, datagram: fn(Vec<u8>) -> T, message: fn(Vec<u8>) -> T) -> Option<(Instant, T)> {
        self.release(now);
        let datagram_due = self.pipe.next_arrival();
        match self.flying.pop_front_if(|(due, _)| *due <= now.min(datagram_due)) {
            Some((due, bytes)) => Some((due, message(bytes))),
            None => Some((datagram_due, datagram(self.pipe.take(now)?))),
        }
    }

    fn next_wake(&self) -> Instant {
        let retry_at = if self.held.is_empty() { Instant::NEVER } else { self.retry_at };
        self.pipe.next_arrival().min(retry_at).min(self.flying.front().map_or(Instant::NEVER, |(due, _)| *due))
    }
}

fn instant() -> Leg {
    Leg { latency_ms: 0.0, ..Leg::default() }
}
