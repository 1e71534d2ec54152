//! Keeps the server's truth: a view of where everyone was, and the exact ticks that shots can be judged against again.

use std::collections::VecDeque;
use std::sync::Arc;

use super::evidence::Evidence;
use super::recorder::{LONGEST_WINDOW, Recorder, push_bounded};
use super::track::Track;
use crate::game::body::WorldState;
use crate::game::effect::{Effect, EffectKind, Kill};
use crate::game::matches::Board;
use crate::game::rules::Rules;
use crate::game::shot::{End, WIDEST_PAIR};
use crate::game::view::View;
use crate::judge::record::Judged;
use crate::time::{Instant, Span};

const MAX_TICKS: usize = 65_536;

#[derive(Clone, Debug)]
pub struct ServerRecorder {
    view: Recorder,
    ticks: VecDeque<WorldState>,
}

impl ServerRecorder {
    /// The ticks outlast the window, so that any shot on a live timeline can be judged again.
    pub fn new(window: Span) -> Self {
        Self { view: Recorder::new(None, window), ticks: VecDeque::new() }
    }

    pub fn track(&self) -> &Track {
        self.view.track()
    }

    pub fn ticks(&self) -> &VecDeque<WorldState> {
        &self.ticks
    }

    pub fn tick(&mut self, rules: &Arc<Rules>, state: &WorldState) {
        if self.view.is_due(state.time) {
            self.view.sample(state.time, &View::of_world(Arc::clone(rules), state));
        }
        let oldest = state.time - LONGEST_WINDOW - Evidence::LONGEST_CAP - WIDEST_PAIR;
        while self.ticks.pop_front_if(|tick| tick.time < oldest).is_some() {}
        push_bounded(&mut self.ticks, state.clone(), MAX_TICKS);
    }

    /// Takes a match's board, whether or not it has changed.
    pub fn board(&mut self, now: Instant, board: &Arc<Board>) {
        self.view.board(now, board);
    }

    pub fn judged(&mut self, now: Instant, rules: &Arc<Rules>, judged: &Judged) {
        if let Some(live) = self.ticks.back() {
            self.view.keep_exactly(live.time, &View::of_world(Arc::clone(rules), live));
        }
        let player = judged.id.player;
        let flew = judged.ended_at > judged.judged_at;
        if !flew {
            self.show(now, EffectKind::Muzzle { player });
        }
        for path in &judged.outcome.paths {
            let (from, to) = (path.from, path.to);
            self.show(
                now,
                if flew { EffectKind::Trail { player, from, to } } else { EffectKind::Tracer { player, from, to } },
            );
            if path.end != End::Air {
                self.show(now, EffectKind::Impact { point: to, normal: path.normal, flesh: path.end == End::Body });
            }
        }
    }

    pub fn kill(&mut self, now: Instant, kill: Kill) {
        self.show(now, EffectKind::Kill(kill));
    }

    fn show(&mut self, now: Instant, kind: EffectKind) {
        self.view.effect(now, Effect { at: now, kind });
    }
}
