//! What is on screen, whichever game it comes from.

use std::sync::Arc;

use super::Session;
use crate::game::body::PlayerId;
use crate::game::gun::Gun;
use crate::game::rules::Rules;
use crate::game::view::{BodyView, View};
use crate::time::{Instant, Tick};

impl Session {
    /// A player's last frame, or `None` while they join.
    pub fn view(&self, player: PlayerId) -> Option<&View> {
        self.game.previews.get(&player).or(self.game.sim.view(player))
    }

    pub fn server_view(&self) -> View {
        self.game.sim.server_view()
    }

    /// On the server's clock.
    pub fn now(&self) -> Instant {
        self.game.sim.now()
    }

    /// The newest that this machine knows of.
    pub fn server_tick(&self) -> Tick {
        self.game.sim.world().tick
    }

    /// Whom the user plays, or last played.
    pub fn seat(&self) -> PlayerId {
        self.seat
    }

    pub fn player_name(&self, player: PlayerId) -> String {
        player.name()
    }

    pub fn is_online(&self) -> bool {
        false
    }
}

/// A frame as it would look under rules that are still on their way. No packet moves while the game is paused.
pub(super) fn previewed(frame: &View, rules: &Arc<Rules>) -> View {
    let mut view = View { rules: Arc::clone(rules), ..frame.clone() };
    if rules.character != frame.rules.character {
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
        let [before, after] = [old, &new].map(|weapon| 1.0 + (weapon.sights.zoom - 1.0) * me.body.motion.sights);
        let half_width = (frame.camera.fov_deg.to_radians() / 2.0).tan() * before / after;
        view.camera.fov_deg = 2.0 * half_width.atan().to_degrees();
    }
    view
}
