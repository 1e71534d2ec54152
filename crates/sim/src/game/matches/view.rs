//! What one screen shows of a match.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::toss::{Prop, Thing, Tumble, aim_gap_m};
use super::{Board, Denial, Flag, Item, Standing, Team};
use crate::assets::matches::Mode;
use crate::game::body::PlayerId;
use crate::game::view::View;
use crate::time::{Instant, Span, ms};

pub const PING_LASTS: Span = ms(2500);
/// The share of a blindness for which nothing at all is seen.
const WHITE_SHARE: f32 = 0.5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchView {
    /// The same `Arc` for as long as nothing on it changes.
    pub board: Arc<Board>,
    /// `None` in the server's view.
    pub viewer: Option<PlayerId>,
    pub props: Vec<PropView>,
    /// Both, in capture the flag.
    pub flags: Vec<FlagView>,
    /// Enemies who gave themselves away within [`PING_LASTS`], once each.
    pub pings: Vec<MinimapBlip>,
    /// How white a flashbang has left the screen, from 0 to 1.
    pub flash: f32,
    /// What the use key would do now.
    pub usable: Option<Use>,
    /// Whose eyes the camera is in while the viewer is dead. That body is still among the view's.
    pub spectating: Option<PlayerId>,
    /// The server's latest refusal, and when it was shown.
    pub denial: Option<(Denial, Instant)>,
}

/// A frag or a flashbang stays for a second after it goes off, so that its burst can be drawn from its age.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropView {
    pub prop: Prop,
    pub position: Vec3,
    pub rotation: Quat,
    tumble: Tumble,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlagView {
    /// The team that defends it.
    pub team: Team,
    pub state: Flag,
    /// On the ground, or at its carrier's feet.
    pub position: Vec3,
    pub home: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MinimapBlip {
    pub player: PlayerId,
    pub position: Vec3,
    pub at: Instant,
    /// By a sensor, not by unsuppressed fire.
    pub sensed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    PickUp { prop: u32, weapon: u8 },
    Plant { site: u8 },
    Defuse,
}

impl MatchView {
    /// The viewer's own.
    pub fn standing(&self) -> Option<&Standing> {
        self.board.standing(self.viewer?)
    }

    /// Brings all that follows from the board up to `view`'s time, bodies and camera.
    pub fn follow(&mut self, board: &Arc<Board>, view: &View) {
        self.viewer = view.me.as_ref().map(|me| me.body.key.player);
        if !Arc::ptr_eq(&self.board, board) {
            self.board = board.clone();
            self.take_props();
            self.take_sensor_pings();
        }
        for seen in &mut self.props {
            let time = view.time.min(seen.prop.moves_until());
            seen.position = seen.tumble.follow(time, &view.rules);
            seen.rotation = seen.tumble.rotation(time);
        }
        self.place_flags(view);
        self.pings.retain(|ping| view.time - ping.at < PING_LASTS);
        let blinded = self.standing().and_then(|own| own.blinded);
        self.flash = blinded.map_or(0.0, |blind| ((1.0 - blind.progress(view.time)) / (1.0 - WHITE_SHARE)).min(1.0));
        self.usable = self.find_use(view);
    }

    pub fn ping(&mut self, ping: MinimapBlip) {
        match self.pings.iter_mut().find(|known| known.player == ping.player) {
            Some(known) if known.at < ping.at => *known = ping,
            Some(_) => {}
            None => self.pings.push(ping),
        }
    }

    fn take_props(&mut self) {
        let known = std::mem::take(&mut self.props);
        self.props.extend(self.board.props.iter().flatten().map(|&prop| {
            let new =
                PropView { prop, position: prop.toss.from, rotation: Quat::IDENTITY, tumble: Tumble::new(prop.toss) };
            known.iter().find(|seen| seen.prop == prop).copied().unwrap_or(new)
        }));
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
            let forward = view.camera.aim.direction();
            let aimed = self.props.iter().filter_map(|seen| {
                let Thing::Weapon(Item { weapon, .. }) = seen.prop.thing else { return None };
                let gap_m = aim_gap_m(view.camera.eye, forward, seen.position, 0.0, &view.rules)?;
                Some((gap_m, Use::PickUp { prop: seen.prop.id, weapon }))
            });
            aimed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pick_up)| pick_up)
        })
    }
}
