//! One viewer's recorded frames, and the view at any time as a pure function of them.

use std::collections::VecDeque;
use std::sync::Arc;

use hitlab_rewind::geometry::Shape;

use super::blend::blend;
use super::sample::{Precision, ViewSample};
use crate::game::body::PlayerId;
use crate::game::effect::{Effect, Effects};
use crate::game::matches::Board;
use crate::game::view::{BodyView, View};
use crate::time::{Instant, Span, ms};

/// Frames further apart than this were a frozen screen, and play as one.
const LONGEST_BLEND: Span = ms(300);
/// The rounded and the exact record of one frame are closer in time than this.
const SAME_FRAME: Span = Span::from_nanos(100_000);
/// A dead player's camera that is this near another's eyes was watching through them.
const SAME_EYES_M: f32 = 0.1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// `None` for the server.
    pub viewer: Option<PlayerId>,
    /// Rounded frames. Like the other lists, it is in order of time.
    pub samples: VecDeque<ViewSample>,
    pub exact: VecDeque<Arc<ExactFrame>>,
    /// With the true time of the frame that first showed each.
    pub effects: VecDeque<(Instant, Effect)>,
    /// In a match, with the true time of the frame that first showed each.
    pub boards: VecDeque<(Instant, Arc<Board>)>,
}

/// The frame of a shot, with the very shapes that it drew.
#[derive(Clone, Debug, PartialEq)]
pub struct ExactFrame {
    pub sample: ViewSample,
    /// For each body but the viewer's, by player.
    pub shapes: Vec<Vec<Shape>>,
    pub doors: Vec<Shape>,
}

#[derive(Clone, Copy)]
enum TrackKey<'a> {
    Rounded(&'a ViewSample),
    Exact(&'a ExactFrame),
}

impl ExactFrame {
    pub fn of(at: Instant, view: &View) -> Self {
        let mut bodies: Vec<&BodyView> = view.bodies.iter().collect();
        bodies.sort_by_key(|body| body.state.key.player);
        let shapes = bodies.into_iter().map(|body| body.shapes.to_vec()).collect();
        Self { sample: ViewSample::of(at, view, Precision::Exact), shapes, doors: view.doors.clone() }
    }
}

impl TrackKey<'_> {
    fn at(self) -> Instant {
        match self {
            Self::Rounded(sample) => sample.at,
            Self::Exact(frame) => frame.sample.at,
        }
    }

    fn view(self, viewer: Option<PlayerId>) -> View {
        match self {
            Self::Rounded(sample) => {
                let mut view = sample.bare_view(viewer);
                for body in &mut view.bodies {
                    *body = BodyView::posed(&view.rules, body.state, view.drawn_time);
                }
                view.doors = view.rules.world.doors(view.drawn_time).map(|door| door.shape()).collect();
                view
            }
            Self::Exact(frame) => {
                let mut view = frame.sample.bare_view(viewer);
                for (body, shapes) in view.bodies.iter_mut().zip(&frame.shapes) {
                    body.shapes = shapes.clone().into();
                }
                view.doors.clone_from(&frame.doors);
                view
            }
        }
    }
}

impl Track {
    /// The recorded frames on either side of `at`. One exactly at it counts as before.
    fn keys_around(&self, at: Instant) -> (Option<TrackKey<'_>>, Option<TrackKey<'_>>) {
        let rounded = self.samples.partition_point(|sample| sample.at <= at);
        let exact = self.exact.partition_point(|frame| frame.sample.at <= at);
        let rounded_at = |index: Option<usize>| self.samples.get(index?).map(TrackKey::Rounded);
        let exact_at = |index: Option<usize>| self.exact.get(index?).map(|frame| TrackKey::Exact(frame));
        // The order of each pair lets the exact frame win a tie.
        let before = [rounded_at(rounded.checked_sub(1)), exact_at(exact.checked_sub(1))];
        let after = [exact_at(Some(exact)), rounded_at(Some(rounded))];
        (
            before.into_iter().flatten().max_by_key(|key| key.at()),
            after.into_iter().flatten().min_by_key(|key| key.at()),
        )
    }

    /// What was on screen at a true time. Outside the recording its first or last frame holds.
    pub fn view(&self, at: Instant) -> Option<View> {
        let mut view = match self.keys_around(at) {
            (Some(before), Some(after)) if at > before.at() && after.at() - before.at() <= LONGEST_BLEND => {
                let alpha = (at - before.at()).ratio(after.at() - before.at());
                blend(before.view(self.viewer), &after.view(self.viewer), alpha)
            }
            (before, after) => before.or(after)?.view(self.viewer),
        };
        let first = self.effects.partition_point(|(seen, _)| *seen < at - Effects::LIFETIME);
        for (_, effect) in self.effects.range(first..).take_while(|(seen, _)| *seen <= at) {
            view.effects.add(effect.at.min(view.time), effect.kind);
        }
        view.effects.begin_frame(view.time);
        if let Some((_, board)) = self.boards.get(self.board_at(at)) {
            view.follow_board(board);
            let is_watched = |body: &&BodyView| view.rules.eye_of(&body.state).distance(view.camera.eye) < SAME_EYES_M;
            let watched =
                view.me.as_ref().filter(|me| !me.body.alive).and_then(|_| view.bodies.iter().find(is_watched));
            let watched = watched.map(|body| body.state.key.player);
            view.match_view.iter_mut().for_each(|match_view| match_view.spectating = watched);
        }
        Some(view)
    }

    fn board_at(&self, at: Instant) -> usize {
        self.boards.partition_point(|(seen, _)| *seen <= at).saturating_sub(1)
    }

    /// The true time of the first recorded frame after `at`.
    pub fn frame_after(&self, at: Instant) -> Option<Instant> {
        self.keys_around(at + SAME_FRAME).1.map(TrackKey::at)
    }

    pub fn frame_before(&self, at: Instant) -> Option<Instant> {
        self.keys_around(at - SAME_FRAME).0.map(TrackKey::at)
    }

    /// The true times of the first and the last frame.
    pub fn extent(&self) -> Option<(Instant, Instant)> {
        Some((self.samples.front()?.at, self.samples.back()?.at))
    }

    /// All that it takes to play from `start` to `end` exactly as this track does.
    pub fn between(&self, start: Instant, end: Instant) -> Self {
        let first = self.samples.partition_point(|sample| sample.at <= start).saturating_sub(1);
        let last = self.samples.partition_point(|sample| sample.at < end);
        let samples: VecDeque<ViewSample> = self.samples.iter().take(last + 1).skip(first).cloned().collect();
        let covered = samples.front().map_or(start, |first| first.at.min(start))
            ..=samples.back().map_or(end, |last| last.at.max(end));
        let shown = start - Effects::LIFETIME..=end;
        Self {
            viewer: self.viewer,
            samples,
            exact: self.exact.iter().filter(|frame| covered.contains(&frame.sample.at)).cloned().collect(),
            effects: self.effects.iter().filter(|(seen, _)| shown.contains(seen)).copied().collect(),
            boards: self.boards.iter().take(self.board_at(end) + 1).skip(self.board_at(start)).cloned().collect(),
        }
    }
}
