//! When a client sends: at once, or at its send rate with the moves in between combined.

use crate::assets::netcode::Netcode;
use crate::assets::pipeline::Combining;
use crate::net::message::MAX_COMMANDS;
use crate::time::{Instant, Span, ms};

/// With no new input a packet still leaves this often, to repeat what was lost and to keep the pings coming.
const LONGEST_SILENCE: Span = ms(25);
/// A frame this near to the end of a send interval counts as past it, or 60 Hz at 60 fps would skip every other frame.
const EARLY: f64 = 0.99;

#[derive(Default)]
pub struct Pacing {
    last_sent: Option<Instant>,
    has_unsent: bool,
}

impl Pacing {
    /// Whether a frame that made these sends a packet.
    pub fn sends(&mut self, now: Instant, netcode: Option<&Netcode>, has_moves: bool, has_actions: bool) -> bool {
        self.has_unsent |= has_moves || has_actions;
        let silence = now - self.last_sent.unwrap_or(now);
        let is_urgent = has_actions && netcode.is_none_or(|netcode| netcode.pipeline.combining == Combining::Moves);
        let is_due = silence >= netcode.map_or(Span::ZERO, shortest_gap);
        let sends =
            self.last_sent.is_none() || is_urgent || (is_due && (self.has_unsent || silence >= LONGEST_SILENCE));
        if sends {
            *self = Self { last_sent: Some(now), has_unsent: false };
        }
        sends
    }
}

/// The longest that a move waits for its packet, from when its tick falls due. Prediction runs ahead by this much.
pub fn longest_wait(netcode: &Netcode, frame: Span) -> Span {
    frame * (shortest_gap(netcode).ratio(frame).ceil() as i64).max(1)
}

fn shortest_gap(netcode: &Netcode) -> Span {
    // A packet that is half full of new moves goes out, so that each move is sent at least twice.
    let full = || netcode.tick() * (MAX_COMMANDS as i64 / 2);
    netcode.pipeline.send_hz.map_or(Span::ZERO, |rate| Span::from_hz(rate).min(full()).scaled(EARLY))
}
