//! The job "Watch a kill": bots fight to a kill, which the user plays and exports.

use std::sync::Arc;

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::replay::{Clip, DEFAULT_WINDOW};
use hitlab_sim::sim::clips::first_kill;

use super::state::{ReplayPane, ReplayWorkspace};
use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Job, JobStep, StepControl};

/// High enough for the three screens to differ at a glance.
const PING_MS: f32 = 150.0;

pub struct KillJob {
    fight: Option<Job<Option<Clip>>>,
    has_played: bool,
}

/// The first kill of a duel with these settings, on steady links.
pub fn staged_kill(mut setup: Setup) -> Option<Clip> {
    setup.recordings = [None, None];
    setup.each_link(|link| {
        link.set_round_trip_ms(PING_MS);
        link.recording = None;
    });
    first_kill(&setup, Seed(1), DEFAULT_WINDOW)?.take_finished().pop()
}

impl KillJob {
    pub fn begin(replay: &mut ReplayWorkspace, live: &Setup, cx: &mut Context) -> Self {
        replay.export.exported = None;
        let own = Some(live.clone()).filter(|live| live.scenario.match_rules.is_none() && live.scenario.play.lethal);
        let fight = move |_: &_| own.and_then(staged_kill).or_else(|| staged_kill(Setup::standard()));
        [ReplayPane::Screens, ReplayPane::Inspector].into_iter().for_each(|pane| cx.show_pane(pane));
        Self { fight: Some(cx.spawn("Playing a duel", fight)), has_played: false }
    }

    pub fn step(&mut self, replay: &mut ReplayWorkspace, cx: &mut Context) -> JobStep {
        match Job::finish(&mut self.fight) {
            Some(Ok(Some(clip))) => {
                replay.open_clip(Arc::new(clip));
                (replay.transport.looping, replay.transport.speed) = (true, 0.5);
            }
            Some(Ok(None)) => cx.notify(Tone::Warning, "Nobody died in the duel."),
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
            None => {}
        }
        self.has_played |= self.fight.is_none() && replay.transport.playing.is_some();
        match &replay.export.exported {
            _ if self.fight.is_some() => JobStep::new([0, 2], StepControl::Wait, "Two bots are fighting to a kill…"),
            Some(file) => JobStep::finished(2, file, "Drop it in a chat or a ticket."),
            None if replay.export.is_busy() => JobStep::new([1, 2], StepControl::Wait, "Drawing the kill cam…"),
            None if self.has_played => JobStep::at(
                [1, 2],
                ReplayPane::Details,
                &["Export…"],
                "Click a shot on the timeline for its verdict. Then export the kill cam as a GIF.",
            ),
            None => JobStep::at(
                [0, 2],
                ReplayPane::Timeline,
                &["Play or pause"],
                format!(
                    "This is the killing shot of a duel at a ping of {PING_MS} ms. Press Play, and compare the three screens."
                ),
            ),
        }
    }
}
