//! What one screen shows of a match.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::toss::{Prop, Tumble};
use super::{Board, Denial, Flag, Standing, Team, Use};
use crate::game::body::PlayerId;
use crate::time::{Instant, Span, ms};

pub const PING_LASTS: Span = ms(2500);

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
    pub(super) tumble: Tumble,
    /// Whether it is shown where it will stay.
    pub(super) is_still: bool,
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

impl MatchView {
    /// The viewer's own.
    pub fn standing(&self) -> Option<&Standing> {
        self.board.standing(self.viewer?)
    }

    pub fn ping(&mut self, ping: MinimapBlip) {
        match self.pings.iter_mut().find(|known| known.player == ping.player) {
            Some(known) if known.at < ping.at => *known = ping,
            Some(_) => {}
            None => self.pings.push(ping),
        }
    }
}
