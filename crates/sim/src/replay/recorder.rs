//! Keeps the last seconds of one screen. It needs nothing but that screen's views, so a client can record alone.

use std::collections::VecDeque;
use std::sync::Arc;

use super::sample::{Precision, ViewSample};
use super::track::{ExactFrame, Track};
use crate::game::body::PlayerId;
use crate::game::effect::{Effect, EffectKind, Effects};
use crate::game::matches::Board;
use crate::game::view::View;
use crate::time::{Instant, Span, ms};

pub const DEFAULT_WINDOW: Span = ms(8_000);
pub const LONGEST_WINDOW: Span = ms(60_000);
const SAMPLE_PERIOD_NS: i64 = 1_000_000_000 / 30;
const MAX_EXACT_FRAMES: usize = 4096;
const MAX_EFFECTS: usize = 32_768;

#[derive(Clone, Debug)]
pub struct Recorder {
    track: Track,
    window: Span,
    next_sample: Option<Instant>,
}

impl Recorder {
    /// `viewer` is `None` for the server. The window is held to [`LONGEST_WINDOW`].
    pub fn new(viewer: Option<PlayerId>, window: Span) -> Self {
        let track = Track { viewer, ..Track::default() };
        Self { track, window: window.min(LONGEST_WINDOW), next_sample: None }
    }

    pub fn track(&self) -> &Track {
        &self.track
    }

    /// Takes every frame, in order. `at` is the true time, or for a client alone the view's own.
    pub fn record(&mut self, at: Instant, view: &View) {
        if self.is_due(at) {
            self.sample(at, view);
        }
        view.match_view.iter().for_each(|match_view| self.board(at, &match_view.board));
        // In a crowd nearly every frame has someone's shot.
        let (viewer, is_crowd) = (self.track.viewer, view.bodies.len() > 1);
        for effect in view.effects.fresh() {
            self.effect(at, *effect);
            if matches!(effect.kind, EffectKind::Muzzle { player } if !is_crowd || Some(player) == viewer) {
                self.keep_exactly(at, view);
            }
        }
    }

    pub(super) fn board(&mut self, at: Instant, board: &Arc<Board>) {
        if self.track.boards.back().is_none_or(|(_, last)| !Arc::ptr_eq(last, board)) {
            push_bounded(&mut self.track.boards, (at, Arc::clone(board)), MAX_EXACT_FRAMES);
        }
    }

    pub(super) fn is_due(&self, at: Instant) -> bool {
        self.next_sample.is_none_or(|due| at >= due)
    }

    pub(super) fn sample(&mut self, at: Instant, view: &View) {
        let next = (at.nanos().div_euclid(SAMPLE_PERIOD_NS) + 1).saturating_mul(SAMPLE_PERIOD_NS);
        self.next_sample = Some(Instant::from_nanos(next));
        let track = &mut self.track;
        track.samples.push_back(ViewSample::of(at, view, Precision::Rounded));

        // One sample from before the window stays, so that its first moment can be played.
        while track.samples.get(1).is_some_and(|second| second.at <= at - self.window) {
            track.samples.pop_front();
        }
        let oldest = track.samples.front().map_or(at, |first| first.at);
        while track.exact.pop_front_if(|frame| frame.sample.at < oldest).is_some() {}
        while track.effects.pop_front_if(|(seen, _)| *seen < oldest - Effects::LIFETIME).is_some() {}
        while track.boards.get(1).is_some_and(|(seen, _)| *seen <= oldest) {
            track.boards.pop_front();
        }
    }

    pub(super) fn keep_exactly(&mut self, at: Instant, view: &View) {
        if self.track.exact.back().is_none_or(|last| last.sample.at < at) {
            push_bounded(&mut self.track.exact, Arc::new(ExactFrame::of(at, view)), MAX_EXACT_FRAMES);
        }
    }

    pub(super) fn effect(&mut self, at: Instant, effect: Effect) {
        push_bounded(&mut self.track.effects, (at, effect), MAX_EFFECTS);
    }
}

pub(super) fn push_bounded<T>(ring: &mut VecDeque<T>, item: T, limit: usize) {
    if ring.len() >= limit {
        ring.pop_front();
    }
    ring.push_back(item);
}
