//! The snapshots that have arrived, and other players drawn between two of them.

use std::collections::VecDeque;
use std::sync::Arc;

use hitlab_rewind::geometry::Shape;

use crate::game::body::{Blend, BodyState, PlayerId, Vitals, WorldState};
use crate::game::matches::Board;
use crate::game::rules::Rules;
use crate::game::shot::WIDEST_PAIR;
use crate::game::skeleton;
use crate::game::view::BodyView;
use crate::net::board::BoardEntry;
use crate::time::{Instant, Span};

const MOST_KEPT: usize = 2048;

#[derive(Debug, Default)]
pub struct Snapshots {
    /// By tick.
    held: VecDeque<BufferedBody>,
    me: PlayerId,
    vitals: Vitals,
    board: Arc<Board>,
}

#[derive(Debug)]
struct BufferedBody {
    state: WorldState,
    /// The other players' shapes, body after body and then the doors'; empty until they are first drawn.
    shapes: Vec<Shape>,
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
        let place = self.held.iter().rposition(|held| held.state.tick <= state.tick).map_or(0, |index| index + 1);
        let follows =
            place.checked_sub(1).map_or(self.held.is_empty(), |before| self.held[before].state.time < state.time);
        if !follows || self.held.get(place).is_some_and(|after| after.state.time <= state.time) {
            return false;
        }
        if place == self.held.len() {
            (self.me, self.vitals) = (me, vitals);
        }
        self.held.insert(place, BufferedBody { state, shapes: Vec::new() });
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
        self.held.front().map(|held| &held.state)
    }

    pub fn newest(&self) -> Option<&WorldState> {
        self.held.back().map(|held| &held.state)
    }

    pub fn forget_poses(&mut self) {
        self.held.iter_mut().for_each(|held| held.shapes.clear());
    }

    /// Keeps what drawing `time` or later can need, and a little more, so that a late snapshot is still heard.
    pub fn forget_before(&mut self, time: Instant) {
        while self.held.get(4).is_some_and(|held| held.state.time <= time) {
            self.held.pop_front();
        }
    }

    /// The pair that shows `time`, or as near to it as may be drawn. Past the newest snapshot, motion is carried on
    /// for `extrapolation`, and then holds. Across a gap too wide to blend, it shows the far side.
    pub fn pair_at(&self, time: Instant, extrapolation: Span) -> Option<Pair> {
        let to = self.held.partition_point(|held| held.state.time < time).min(self.held.len().checked_sub(1)?);
        let (from, end) = (to.saturating_sub(1), &self.held[to].state);
        let start = &self.held[from].state;
        Some(if from == to || end.time - start.time > WIDEST_PAIR {
            Pair { from: to, to, blend: Blend::at(end.tick), time: end.time }
        } else {
            let time = time.min(end.time + extrapolation);
            Pair { from, to, blend: Blend::between(start, end, time), time }
        })
    }

    /// Fills `bodies` and `doors`, by the rule that the server's history follows: a body that is alive in both
    /// snapshots is blended, and any other belongs to the first until the second is reached.
    pub fn draw(&mut self, pair: Pair, rules: &Rules, bodies: &mut Vec<BodyView>, doors: &mut Vec<Shape>) {
        for index in [pair.from, pair.to] {
            self.held[index].pose(rules, self.me);
        }
        let (from, to, alpha) = (&self.held[pair.from], &self.held[pair.to], pair.blend.alpha.get());
        let shown = if alpha < 1.0 { from } else { to };
        bodies.resize_with(shown.others(self.me, rules).count(), BodyView::default);
        for (view, (state, shapes)) in bodies.iter_mut().zip(shown.others(self.me, rules)) {
            let is_same = |(other, _): &(&BodyState, _)| other.key == state.key && other.alive == state.alive;
            view.state = *state;
            view.shapes.clear();
            match (from.others(self.me, rules).find(is_same), to.others(self.me, rules).find(is_same)) {
                (Some((start, start_shapes)), Some((end, end_shapes))) => {
                    view.state.motion = start.motion.blend(&end.motion, alpha);
                    view.shapes.extend(blended(start_shapes, end_shapes, alpha));
                }
                _ => view.shapes.extend_from_slice(shapes),
            }
        }
        doors.clear();
        doors.extend(blended(from.doors(rules), to.doors(rules), alpha));
    }
}

fn blended<'a>(from: &'a [Shape], to: &'a [Shape], alpha: f32) -> impl Iterator<Item = Shape> + 'a {
    from.iter().zip(to).map(move |(from, to)| from.blend(to, alpha))
}

impl BufferedBody {
    fn pose(&mut self, rules: &Rules, me: PlayerId) {
        if !self.shapes.is_empty() {
            return;
        }
        let others = self.state.bodies.iter().filter(|body| body.key.player != me);
        let count: usize = others.clone().map(|body| rules.character(body.key.player).shapes.len()).sum();
        self.shapes.reserve(count + rules.map.doors.len());
        for body in others {
            self.shapes.extend(skeleton::pose(rules.character(body.key.player), &body.motion, self.state.time));
        }
        self.shapes.extend(rules.world.doors(self.state.time).map(|door| door.shape()));
    }

    fn others(&self, me: PlayerId, rules: &Rules) -> impl Iterator<Item = (&BodyState, &[Shape])> {
        let mut rest = &self.shapes[..];
        let others = self.state.bodies.iter().filter(move |body| body.key.player != me);
        others.map_while(move |body| Some((body, rest.split_off(..rules.character(body.key.player).shapes.len())?)))
    }

    fn doors(&self, rules: &Rules) -> &[Shape] {
        &self.shapes[self.shapes.len() - rules.map.doors.len()..]
    }
}
