//! How recorders, benchmarks and panels watch a simulation. Watching never changes what happens.

use std::sync::Arc;

use crate::game::body::{PlayerId, WorldState};
use crate::game::effect::{Blast, Kill};
use crate::game::matches::Board;
use crate::game::view::View;
use crate::judge::Ledger;
use crate::judge::record::{Answer, Judged, Seen};
use crate::time::{Instant, Span, Tick};

/// `now` is true time, which is also the server's clock.
pub trait Observer {
    /// A client finished a frame.
    fn frame(&mut self, _now: Instant, _player: PlayerId, _view: &View) {}
    /// The newest tick that a client had stepped its own player through, after each of its frames.
    fn predicted(&mut self, _now: Instant, _player: PlayerId, _tick: Tick) {}
    /// The server finished a tick.
    fn tick(&mut self, _state: &WorldState) {}
    /// The server's board after a tick of a match, whether or not it has changed.
    fn board(&mut self, _now: Instant, _board: &Arc<Board>) {}
    fn event(&mut self, _now: Instant, _event: SimEvent) {}
}

#[derive(Clone, Copy, Debug)]
pub enum SimEvent<'a> {
    /// A client finished tracing a shot. It comes just before that frame.
    Seen(&'a Seen),
    Judged(&'a Judged),
    Answered(&'a Answer),
    Kill(Kill),
    Blast(Blast),
    Sent(SentPacket<'a>),
}

/// A packet entered a link.
#[derive(Clone, Copy, Debug)]
pub struct SentPacket<'a> {
    pub player: PlayerId,
    pub direction: Direction,
    pub bytes: &'a [u8],
    /// How long it will take, or `None` if it is lost.
    pub delay: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

impl Observer for () {}

impl Observer for Ledger {
    fn event(&mut self, _: Instant, event: SimEvent) {
        match event {
            SimEvent::Seen(seen) => self.add_seen(seen),
            SimEvent::Judged(judged) => self.add_judged(judged),
            SimEvent::Answered(answer) => self.add_answer(answer),
            SimEvent::Kill(_) | SimEvent::Blast(_) | SimEvent::Sent(_) => {}
        }
    }
}

impl<A: Observer, B: Observer> Observer for (&mut A, &mut B) {
    fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
        self.0.frame(now, player, view);
        self.1.frame(now, player, view);
    }

    fn predicted(&mut self, now: Instant, player: PlayerId, tick: Tick) {
        self.0.predicted(now, player, tick);
        self.1.predicted(now, player, tick);
    }

    fn tick(&mut self, state: &WorldState) {
        self.0.tick(state);
        self.1.tick(state);
    }

    fn board(&mut self, now: Instant, board: &Arc<Board>) {
        self.0.board(now, board);
        self.1.board(now, board);
    }

    fn event(&mut self, now: Instant, event: SimEvent) {
        self.0.event(now, event);
        self.1.event(now, event);
    }
}
