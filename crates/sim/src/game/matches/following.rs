//! Brings a screen's picture of a match up to date with the board, once for each frame.

use std::sync::Arc;

use glam::Quat;

use super::toss::{REACH_M, Thing, Tumble, aim_gap_m};
use super::view::{FlagView, MatchView, MinimapBlip, PING_LASTS, PropView};
use super::{Board, Flag, Item, Team, Use};
use crate::assets::matches::Mode;
use crate::game::view::View;

/// The share of a blindness for which nothing at all is seen.
const WHITE_SHARE: f32 = 0.5;

impl View {
    /// Shows a match's board, if the rules are a match's.
    pub fn follow_board(&mut self, board: &Arc<Board>) {
        if self.rules.match_rules.is_none() {
            (self.match_view, self.names) = (None, (!board.standings.is_empty()).then(|| Arc::clone(board)));
            return;
        }
        let mut match_view = self.match_view.take().unwrap_or_default();
        match_view.follow(board, self);
        (self.match_view, self.names) = (Some(match_view), None);
    }
}

impl MatchView {
    /// Brings all that follows from the board up to `view`'s time, bodies and camera.
    fn follow(&mut self, board: &Arc<Board>, view: &View) {
        self.viewer = view.me.as_ref().map(|me| me.body.key.player);
        if !Arc::ptr_eq(&self.board, board) {
            self.board = board.clone();
            self.take_props();
            self.take_sensor_pings();
        }
        for seen in self.props.iter_mut().filter(|seen| !(seen.is_still && seen.tumble.has_stopped_by(view.time))) {
            let time = view.time.min(seen.prop.moves_until());
            seen.position = seen.tumble.follow(time, &view.rules);
            seen.rotation = seen.tumble.rotation(time);
            seen.is_still = seen.tumble.has_stopped_by(time);
        }
        self.place_flags(view);
        self.pings.retain(|ping| view.time - ping.at < PING_LASTS);
        let blinded = self.standing().and_then(|own| own.blinded);
        self.flash = blinded.map_or(0.0, |blind| ((1.0 - blind.progress(view.time)) / (1.0 - WHITE_SHARE)).min(1.0));
        self.usable = self.find_use(view);
    }

    fn take_props(&mut self) {
        // Both lists are in the board's order, and a prop keeps its place there.
        let mut count = 0;
        for &prop in self.board.props.iter().flatten() {
            match self.props[count..].iter().position(|seen| seen.prop == prop) {
                Some(0) => {}
                Some(gone) => drop(self.props.drain(count..count + gone)),
                None => {
                    let (position, tumble) = (prop.toss.from, Tumble::new(prop.toss));
                    let new = PropView { prop, position, rotation: Quat::IDENTITY, tumble, is_still: false };
                    self.props.insert(count, new);
                }
            }
            count += 1;
        }
        self.props.truncate(count);
    }

    fn take_sensor_pings(&mut self) {
        let (board, Some(viewer)) = (self.board.clone(), self.viewer) else { return };
        for other in board.players() {
            if let Some(found) = other.sensed.filter(|found| board.are_allies(found.by, viewer)) {
                self.ping(MinimapBlip { player: other.player, position: found.position, at: found.at, sensed: true });
            }
        }
    }

    fn place_flags(&mut self, view: &View) {
        self.flags.clear();
        if view.rules.match_rules.as_ref().is_none_or(|match_rules| match_rules.mode != Mode::CaptureTheFlag) {
            return;
        }
        let flow = &self.board.flow;
        let bodies = || view.me.iter().map(|me| &me.body).chain(view.bodies.iter().map(|body| &body.state));
        self.flags.extend(Team::ALL.into_iter().filter_map(|team| {
            let (home, state) = (flow.flag_home(team, &view.rules)?, flow.flags[team.index()]);
            let position = match state {
                Flag::Home => home,
                Flag::Dropped { position, .. } => position,
                Flag::Carried(by) => {
                    bodies().find(|body| body.key.player == by).map_or(home, |body| body.motion.position)
                }
            };
            Some(FlagView { team, state, position, home })
        }));
    }

    fn find_use(&self, view: &View) -> Option<Use> {
        let body = view.me.as_ref().map(|me| &me.body).filter(|body| body.alive)?;
        self.board.job_at(body.key.player, body.motion.position, &view.rules).or_else(|| {
            let near = self
                .props
                .iter()
                .filter(|seen| seen.position.distance_squared(view.camera.eye) <= (REACH_M + 0.01).powi(2));
            let aimed = near.filter_map(|seen| {
                let Thing::Weapon(Item { weapon, .. }) = seen.prop.thing else { return None };
                let gap_m = aim_gap_m(view.camera.eye, view.camera.aim.direction(), seen.position, 0.0, &view.rules)?;
                Some((gap_m, Use::PickUp { prop: seen.prop.id, weapon }))
            });
            aimed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pick_up)| pick_up)
        })
    }
}
