//! The snapshots that have arrived, and other players drawn between two of them.

use std::collections::VecDeque;
use std::sync::Arc;

use hitlab_rewind::geometry::Shape;

use crate::game::body::{Blend, BodyState, PlayerId, Vitals, WorldState};
use crate::game::hitboxes::shown_between;
use crate::game::matches::Board;
use crate::game::posed_tick::PosedTick;
use crate::game::rules::Rules;
use crate::game::shot::WIDEST_PAIR;
use crate::game::smoothing;
use crate::game::view::BodyView;
use crate::net::board::BoardEntry;
use crate::time::{Instant, Span};

const MOST_KEPT: usize = 2048;
/// Bringing a board up to date with more entries than this is no quicker than a copy.
const MOST_LACKING: usize = 64;

#[derive(Debug, Default)]
pub struct Snapshots {
    /// By tick.
    held: VecDeque<Arc<PosedTick>>,
    me: PlayerId,
    vitals: Vitals,
    board: Arc<Board>,
    /// The board before this one, and the entries that it lacks. Once no view shows it, it spares a copy of this one.
    spare: Option<(Arc<Board>, Vec<BoardEntry>)>,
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
    pub fn insert(&mut self, state: Arc<PosedTick>, me: PlayerId, vitals: Vitals) -> bool {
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
            if entry.is_on(&self.board) {
                continue;
            }
            if Arc::strong_count(&self.board) > 1 {
                let (mut next, mut lacking) = self.spare.take().unwrap_or_else(|| (self.board.clone(), Vec::new()));
                lacking.drain(..).for_each(|entry| entry.write_on(Arc::make_mut(&mut next)));
                self.spare = Some((std::mem::replace(&mut self.board, next), lacking));
            }
            self.spare.take_if(|(_, lacking)| lacking.len() == MOST_LACKING);
            self.spare.iter_mut().for_each(|(_, lacking)| lacking.push(entry.clone()));
            entry.write_on(Arc::make_mut(&mut self.board));
        }
    }

    pub fn count(&self) -> usize {
        self.held.len()
    }

    pub fn oldest(&self) -> Option<&WorldState> {
        self.held.front().map(|tick| &***tick)
    }

    pub fn newest(&self) -> Option<&WorldState> {
        self.held.back().map(|tick| &***tick)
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
        // All but a few before the drawn time have been forgotten.
        let to = self.held.iter().position(|held| held.time >= time).or(self.held.len().checked_sub(1))?;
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
            let body = &mut bodies[count];
            body.state = BodyState { motion: shown.motion(), ..*shown.state };
            body.shapes.move_to(rules, shown);
            count += 1;
        }
        bodies.truncate(count);
        doors.clear();
        if !rules.map.doors.is_empty() {
            let mut blend = |from: &[Shape], to: &[Shape]| {
                doors.extend(from.iter().zip(to).map(|(from, to)| from.blend(to, alpha)));
            };
            from.with_doors(rules, |from| to.with_doors(rules, |to| blend(from, to)));
        }
        self.smooth(bodies, pair.time, rules.netcode.pipeline.smoothing_reach());
    }

    fn smooth(&self, bodies: &mut [BodyView], time: Instant, reach: Span) {
        for body in bodies.iter_mut().filter(|_| reach > Span::ZERO) {
            let shift = smoothing::shift(self.held.iter().map(|tick| &***tick), body.state.key, time, reach);
            body.state.motion.position += shift;
            smoothing::move_by(&mut body.shapes, shift);
        }
    }
}
