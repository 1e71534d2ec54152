//! Which shot the inspector shows: the one that the user picked, or else a recent one worth a look.

use std::sync::Arc;

use hitlab_sim::game::body::PlayerId;
use hitlab_sim::judge::Finding;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{Events, Evidence, fired_at};
use hitlab_sim::time::{Instant, Span, ms};

/// How long the inspector stays on a shot that it followed to, so that it can be read.
const DWELL: Span = ms(2000);

#[derive(Default)]
pub struct Inspection {
    pub evidence: Option<Evidence>,
    /// Whether the user picked the shot. Otherwise it follows the play.
    pub pinned: bool,
    /// Only this player's shots are followed.
    pub followed_player: Option<PlayerId>,
    followed_at: Instant,
}

impl Inspection {
    /// The shot to move on to, if it is time: the most telling since the last one followed. That is a disagreement,
    /// else a hit, else the newest. `eager` does not wait, as suits stepping and slow motion.
    pub fn next<'a>(&mut self, now: Instant, eager: bool, events: &'a Events) -> Option<&'a Arc<ShotRecord>> {
        if self.pinned || !(eager || self.evidence.is_none() || now - self.followed_at >= DWELL) {
            return None;
        }
        let since = self.evidence.as_ref().map_or(Instant::ZERO, |evidence| fired_at(&evidence.shot));
        let newer = events
            .shots
            .iter()
            .filter(|shot| fired_at(shot) > since && shot.answer.is_some())
            .filter(|shot| self.followed_player.is_none_or(|player| player == shot.id.player));
        let telling = newer.max_by_key(|shot| match shot.finding() {
            Finding::Lost(_) | Finding::Phantom(_) => 2,
            Finding::Confirmed(_) => 1,
            Finding::Missed(_) | Finding::Pending => 0,
        })?;
        self.followed_at = now;
        Some(telling)
    }
}
