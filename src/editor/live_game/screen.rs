//! What is on screen, whichever game it comes from.

use std::sync::Arc;

use hitlab_online::lobby::PlayerName;
use hitlab_rewind::geometry::Shape;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::Refusal;
use hitlab_sim::time::{Instant, Tick};

use super::{LiveGame, NetHistory, Online};

impl LiveGame {
    /// The online game, unless a trial is being watched in its place.
    pub(super) fn remote(&self) -> Option<&Online> {
        self.online.as_ref().filter(|_| self.watching.is_none())
    }

    /// Whether the game on screen runs in real time, and cannot be paused, slowed or restarted.
    pub fn is_online(&self) -> bool {
        self.remote().is_some()
    }

    /// Changes whenever another game comes on screen.
    pub fn game_id(&self) -> [u32; 2] {
        [self.replacements, self.remote().map_or(0, |online| online.game.number)]
    }

    /// Whose screen a pane that asks for this player's gets. Online, this machine has only its own.
    pub fn on_screen(&self, player: PlayerId) -> PlayerId {
        if self.is_online() { self.seat() } else { player }
    }

    /// A player's last frame, or `None` while they join.
    pub fn view(&self, player: PlayerId) -> Option<&View> {
        match self.remote() {
            Some(online) => online.game.view.as_ref().filter(|_| player == self.seat()),
            None => self.local.previews.get(&player).or(self.local.sim.view(player)),
        }
    }

    /// For a guest online, everyone as this machine draws them.
    pub fn server_view(&self) -> View {
        match self.remote() {
            Some(online) => online.world().unwrap_or_else(|| View::empty(Arc::clone(self.rules()))),
            None => self.local.sim.server_view(),
        }
    }

    pub fn history_bounds(&self) -> Vec<Shape> {
        self.remote().map_or_else(|| self.local.sim.history_bounds(), Online::history_bounds)
    }

    /// Those in play. Online they are the host's.
    pub fn rules(&self) -> &Arc<Rules> {
        self.remote().and_then(Online::rules).unwrap_or(self.local.sim.rules())
    }

    /// On the server's clock.
    pub fn now(&self) -> Instant {
        self.remote().map_or(self.local.sim.now(), Online::now)
    }

    /// The newest that this machine knows of.
    pub fn server_tick(&self) -> Tick {
        match self.remote() {
            Some(online) => online.game.view.as_ref().map(|view| view.blend.to).unwrap_or_default(),
            None => self.local.sim.world().tick,
        }
    }

    /// Whom the user plays, or last played.
    pub fn seat(&self) -> PlayerId {
        self.remote().map_or(self.seat, |online| online.game.player.unwrap_or(SHOOTER))
    }

    /// Those whose screens can be shown.
    pub fn players(&self) -> Vec<PlayerId> {
        if self.is_online() { vec![self.seat()] } else { self.local.sim.players() }
    }

    pub fn player_name(&self, player: PlayerId) -> String {
        let name = match self.remote() {
            Some(online) => online.lobby().and_then(|(roster, _)| roster.name_of(player)).map(PlayerName::to_string),
            None => self.local.sim.board().standing(player).map(|standing| standing.name.clone()),
        };
        name.unwrap_or_else(|| player.name())
    }

    /// Everyone in the game, in the order of their numbers.
    pub fn names(&self) -> Vec<(PlayerId, String)> {
        let lobby = self.remote().and_then(Online::lobby);
        let mut players = lobby.map_or_else(|| self.players(), |(roster, _)| roster.players().collect());
        players.sort();
        players.into_iter().map(|player| (player, self.player_name(player))).collect()
    }

    /// The connections that are recorded: the scenario's two seats, or online this machine's own.
    pub fn networks(&self) -> Vec<(PlayerId, &NetHistory)> {
        match self.remote() {
            Some(online) => vec![(self.seat(), &online.game.network)],
            None => [SHOOTER, VICTIM].into_iter().zip(&self.local.network).collect(),
        }
    }

    /// A player after the second has the second's link, and is given its history.
    pub fn network(&self, player: PlayerId) -> &NetHistory {
        self.remote().map_or(&self.local.network[player.index().min(1)], |online| &online.game.network)
    }

    /// What the server has refused of each player, in the order of [`Refusal::ALL`].
    pub fn refusals(&self) -> Vec<(PlayerId, [u32; Refusal::ALL.len()])> {
        let local = || self.players().into_iter().map(|player| (player, self.local.sim.net(player).refusals)).collect();
        self.remote().map_or_else(local, Online::refusals)
    }
}
