//! A simulation and all that is recorded of it.

use std::sync::Arc;

use super::network::NetHistory;
use crate::game::body::{PlayerId, SHOOTER, VICTIM};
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
            network,
            inspected: None,
            pinned: false,
            followed_player: None,
            followed_at: Instant::ZERO,
            pauses_at: Instant::NEVER,
        }
    }

    /// `eager` follows to a new shot at once, as suits stepping and slow motion.
    pub fn run_for(&mut self, span: Span, eager: bool) {
        let end = self.sim.now() + span;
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
