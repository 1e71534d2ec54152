//! A simulation and all that is recorded of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::network::NetHistory;
use super::screen::previewed;
use crate::assets::setup::Setup;
use crate::game::body::{PlayerId, SHOOTER, VICTIM};
use crate::game::view::View;
use crate::judge::Finding;
use crate::judge::record::ShotRecord;
use crate::replay::{Evidence, fired_at};
use crate::sim::Sim;
use crate::sim::clips::Clips;
use crate::time::{Instant, Span, ms};

/// How long the inspector stays on a shot that it followed to, so that it can be read.
const DWELL: Span = ms(2000);

pub struct Game {
    pub sim: Sim,
    pub clips: Clips,
    /// Frames that stand in for the clients' own while the game rests with an edit on its way.
    pub previews: BTreeMap<PlayerId, View>,
    pub network: [NetHistory; 2],
    pub inspected: Option<Evidence>,
    /// Whether the user picked the inspected shot. Otherwise it follows the play.
    pub pinned: bool,
    /// Only this player's shots are followed.
    pub followed_player: Option<PlayerId>,
    followed_at: Instant,
    /// The end of a trial.
    pub pauses_at: Instant,
}

impl Game {
    pub fn new(sim: Sim) -> Self {
        let (clips, network) = (Clips::new(sim.setup()).seeded(sim.seed()), Default::default());
        Self {
            sim,
            clips,
            previews: BTreeMap::new(),
            network,
            inspected: None,
            pinned: false,
            followed_player: None,
            followed_at: Instant::ZERO,
            pauses_at: Instant::NEVER,
        }
    }

    pub fn apply(&mut self, setup: &Setup) {
        self.sim.apply(setup);
        self.clips.set_scenario(&setup.scenario);
        self.previews.clear();
    }

    pub fn preview_edits(&mut self) {
        let rules = self.sim.rules();
        for player in self.sim.world().bodies.iter().map(|body| body.key.player) {
            if let Some(frame) = self.sim.view(player).filter(|frame| frame.rules.revision != rules.revision) {
                self.previews.entry(player).or_insert_with(|| previewed(frame, rules));
            }
        }
    }

    /// `eager` follows to a new shot at once, as suits stepping and slow motion.
    pub fn run_for(&mut self, span: Span, eager: bool) {
        let end = self.sim.now() + span;
        self.previews.clear();
        while self.sim.now() < end {
            self.sim.run_until(end.min(self.network[0].next_sample()), &mut self.clips);
            for (history, player) in self.network.iter_mut().zip([SHOOTER, VICTIM]) {
                history.sample(self.sim.now(), self.sim.net(player));
            }
        }
        if !self.pinned && (eager || self.inspected.is_none() || end - self.followed_at >= DWELL) {
            self.follow();
        }
    }

    /// Goes to the most telling shot since the last one followed: a disagreement, else a hit, else the newest.
    fn follow(&mut self) {
        let since = self.inspected.as_ref().map_or(Instant::ZERO, |inspected| fired_at(&inspected.shot));
        let newer = self
            .clips
            .events()
            .shots
            .iter()
            .filter(|shot| fired_at(shot) > since && shot.answer.is_some())
            .filter(|shot| self.followed_player.is_none_or(|player| player == shot.id.player));
        let telling = newer.max_by_key(|shot| match shot.finding() {
            Finding::Lost(_) | Finding::Phantom(_) => 2,
            Finding::Confirmed(_) => 1,
            Finding::Missed(_) | Finding::Pending => 0,
        });
        if let Some(evidence) = telling.and_then(|shot| self.clips.evidence(shot)) {
            (self.inspected, self.followed_at) = (Some(evidence), self.sim.now());
        }
    }

    pub fn pin(&mut self, shot: Option<&Arc<ShotRecord>>) {
        self.pinned = shot.is_some();
        match shot {
            Some(shot) => self.inspected = self.clips.evidence(shot),
            None => self.follow(),
        }
    }
}
