//! A simulation and all that is recorded of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::sim::Sim;
use hitlab_sim::sim::clips::Clips;
use hitlab_sim::time::{Instant, Span};

use super::inspection::Inspection;
use super::network::NetHistory;
use super::screen::previewed;

pub struct LocalGame {
    pub sim: Sim,
    pub clips: Clips,
    /// Frames that stand in for the clients' own while the game rests with an edit on its way.
    pub previews: BTreeMap<PlayerId, View>,
    /// Of the scenario's two seats. Any further player has the second one's link.
    pub network: [NetHistory; 2],
    pub inspection: Inspection,
    /// The end of a trial.
    pub pauses_at: Instant,
}

impl LocalGame {
    pub fn new(sim: Sim) -> Self {
        Self {
            clips: Clips::new(sim.setup()).seeded(sim.seed()),
            sim,
            previews: BTreeMap::new(),
            network: Default::default(),
            inspection: Inspection::default(),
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
        for player in self.sim.players() {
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
        self.follow(eager);
    }

    pub fn pin(&mut self, shot: Option<&Arc<ShotRecord>>) {
        self.inspection.pinned = shot.is_some();
        match shot {
            Some(shot) => self.inspection.evidence = self.clips.evidence(shot),
            None => self.follow(true),
        }
    }

    fn follow(&mut self, eager: bool) {
        if let Some(shot) = self.inspection.next(self.sim.now(), eager, self.clips.events()) {
            self.inspection.evidence = self.clips.evidence(shot);
        }
    }
}
