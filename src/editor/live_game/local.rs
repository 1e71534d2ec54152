//! A simulation and all that is recorded of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::gun::Gun;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::{BodyView, View};
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::sim::Sim;
use hitlab_sim::sim::clips::Clips;
use hitlab_sim::time::{Instant, Span, ms};

use super::inspection::Inspection;
use super::network::NetHistory;

/// Long enough for both clients to join over most links, so that the first frame shows a game.
const HEAD_START: Span = ms(600);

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

    pub fn start(setup: &Setup) -> Self {
        let mut game = Self::new(Sim::new(setup, Seed(1)));
        game.clips.only_for(SHOOTER);
        game.run_for(HEAD_START, false);
        game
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

/// A frame as it would look under rules that are still on their way. No packet moves while the game is paused.
fn previewed(frame: &View, rules: &Arc<Rules>) -> View {
    let mut view = View { rules: Arc::clone(rules), ..frame.clone() };
    if rules.characters != frame.rules.characters {
        view.bodies.iter_mut().for_each(|body| *body = BodyView::posed(rules, body.state, frame.drawn_time));
    }
    if rules.map != frame.rules.map {
        view.doors = rules.world.doors(frame.drawn_time).map(|door| door.shape()).collect();
    }
    let (old, new) = (frame.weapon(), view.weapon().clone());
    if let Some(me) = view.me.as_mut().filter(|_| *old != new) {
        let gun = Gun::drawn(&new, Instant::ZERO);
        if old.ammo != new.ammo {
            me.ammo = gun.ammo(&new, frame.time);
        }
        me.spread_deg = gun.spread_deg(&new, frame.time, me.body.motion.posture());
        let [before, after] = [old, &new].map(|weapon| 1.0 + (weapon.ads.zoom - 1.0) * me.body.motion.ads);
        let half_width = (frame.camera.fov_deg.to_radians() / 2.0).tan() * before / after;
        view.camera.fov_deg = 2.0 * half_width.atan().to_degrees();
    }
    view
}
