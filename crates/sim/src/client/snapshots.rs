//! The snapshots that have arrived, and other players drawn between two of them.

use std::collections::VecDeque;
use std::sync::Arc;

use hitlab_rewind::geometry::Shape;

use crate::game::body::{Blend, BodyState, PlayerId, Vitals, WorldState};
use crate::game::hitboxes::shown_between;
use crate::game::matches::Board;
use crate::game::rules::Rules;
use crate::game::shot::WIDEST_PAIR;
use crate::game::smoothing;
use crate::game::view::BodyView;
use crate::net::board::BoardEntry;
use crate::time::{Instant, Span};

const MOST_KEPT: usize = 2048;

#[derive(Debug, Default)]
pub struct Snapshots {
    /// By tick.
    held: VecDeque<WorldState>,
    me: PlayerId,
    vitals: Vitals,
    board: Arc<Board>,
}

/// Two held snapshots, by index, and the time that their blend shows.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    from: usize,
    to: usize,
    pub blend: Blend,
    pub time: Instant,
}

impl Snapshots {
    /// Returns false for a duplicate, or one that is older than all that are kept or does not fit among them.
    pub fn insert(&mut self, state: WorldState, me: PlayerId, vitals: Vitals) -> bool {
        let place = self.held.iter().rposition(|held| held.tick <= state.tick).map_or(0, |index| index + 1);
        let follows = place.checked_sub(1).map_or(self.held.is_empty(), |before| self.held[before].time < state.time);
        if !follows || self.held.get(place).is_some_and(|after| after.time <= state.time) {
            return false;
        }
        if place == self.held.len() {
            (self.me, self.vitals) = (me, vitals);
        }
        self.held.insert(place, state);
        if self.held.len() > MOST_KEPT {
            self.held.pop_front();
        }
        true
    }

    pub fn me(&self) -> PlayerId {
        self.me
    }

    pub fn vitals(&self) -> Vitals {
        self.vitals
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    /// Takes the entries of the newest snapshot. Most are repeats, which leave the board the same `Arc`.
    pub fn update_board(&mut self, entries: Vec<BoardEntry>) {
        for entry in entries {
            if !entry.is_on(&self.board) {
                entry.write_on(Arc::make_mut(&mut self.board));
            }
        }
    }

    pub fn count(&self) -> usize {
        self.held.len()
    }

    pub fn oldest(&self) -> Option<&WorldState> {
        self.held.front()
    }

    pub fn newest(&self) -> Option<&WorldState> {
        self.held.back()
    }

    /// Keeps what drawing `time` or later can need, and a little more, so that a late snapshot is still heard.
    pub fn forget_before(&mut self, time: Instant) {
        while self.held.get(4).is_some_and(|held| held.time <= time) {
            self.held.pop_front();
        }
    }

    /// The pair that shows `time`, or as near to it as may be drawn. Past the newest snapshot, motion is carried on
    /// for `extrapolation`, and then holds. Across a gap too wide to blend, it shows the far side.
    pub fn pair_at(&self, time: Instant, extrapolation: Span) -> Option<Pair> {
        let to = self.held.partition_point(|held| held.time < time).min(self.held.len().checked_sub(1)?);
        let (from, end) = (to.saturating_sub(1), &self.held[to]);
        let start = &self.held[from];
        Some(if from == to || end.time - start.time > WIDEST_PAIR {
            Pair { from: to, to, blend: Blend::at(end.tick), time: end.time }
        } else {
            let time = time.min(end.time + extrapolation);
            Pair { from, to, blend: Blend::between(start, end, time), time }
        })
    }

    pub fn draw(&self, pair: Pair, rules: &Arc<Rules>, bodies: &mut Vec<BodyView>, doors: &mut Vec<Shape>) {
        let (from, to, alpha) = (&self.held[pair.from], &self.held[pair.to], pair.blend.alpha.get());
        let mut count = 0;
        for shown in shown_between(from, to, alpha).filter(|shown| shown.state.key.player != self.me) {
            if bodies.len() == count {
                bodies.push(BodyView::default());
            }
            bodies[count].state = BodyState { motion: shown.motion(), ..*shown.state };
            bodies[count].shapes.move_to(rules, shown);
            count += 1;
        }
        bodies.truncate(count);
        let ends = rules.world.doors(from.time).zip(rules.world.doors(to.time));
        doors.clear();
        doors.extend(ends.map(|(start, end)| start.shape().blend(&end.shape(), alpha)));
        self.smooth(bodies, pair.time, rules.netcode.pipeline.smoothing_reach());
    }

    fn smooth(&self, bodies: &mut [BodyView], time: Instant, reach: Span) {
        for body in bodies.iter_mut().filter(|_| reach > Span::ZERO) {
            let shift = smoothing::shift(self.held.iter(), body.state.key, time, reach);
            body.state.motion.position += shift;
            smoothing::move_by(&mut body.shapes, shift);
        }
    }
}
