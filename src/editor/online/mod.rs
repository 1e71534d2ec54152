//! Hosting and joining: the dialog that connects and then becomes the lobby, and the lobby in brief for a pane.

mod connect;
mod hub;
mod layout;
mod lobby;
mod members;
mod playtest;
mod summary;

use std::mem::discriminant;

pub use connect::ConnectAs;
use eframe::egui::Ui;
use hitlab_online::Presence;
use hitlab_online::lobby::LobbyPhase;
use hitlab_sim::assets::scenario::Scenario;
pub use hub::status as hub_status;
pub use summary::{edits_are_the_hosts, host_rules, status};

use self::connect::ConnectForm;
use self::hub::HubPages;
use self::lobby::LobbyView;
use crate::editor::documents::{Libraries, Library};
use crate::editor::hub_login::HubLogin;
use crate::editor::live_game::LiveGame;
use crate::editor::live_game::Online;
use crate::editor::preferences::Preferences;
use crate::editor::ui::{self, Icon, Tone};
use crate::editor::workspace::{Command, Context, Tab};

#[derive(Default)]
pub struct OnlineDialog {
    is_open: bool,
    /// Whether it shows the hub's pages, in place of the form or the lobby.
    shows_hub: bool,
    hub: HubPages,
    form: ConnectForm,
    lobby: LobbyView,
    /// As of the last frame.
    stage: Option<LobbyPhase>,
}

impl OnlineDialog {
    /// Online, it opens on the lobby.
    pub fn open(&mut self, connect_as: Option<ConnectAs>) {
        (self.is_open, self.shows_hub) = (true, false);
        self.form.connect_as = connect_as.unwrap_or(self.form.connect_as);
    }

    pub fn open_hub(&mut self) {
        (self.is_open, self.shows_hub) = (true, true);
    }

    /// The lobby of a game that is on, or else the hub for someone who is signed in to one.
    pub fn open_usual(&mut self, game: &LiveGame, hub: &HubLogin) {
        (self.is_open, self.shows_hub) = (true, !game.is_online() && hub.client().is_some());
    }

    /// Call it in every frame.
    pub fn show(
        &mut self,
        game: &mut LiveGame,
        hub: &mut HubLogin,
        scenarios: &mut Library<Scenario>,
        cx: &mut Context,
    ) {
        self.follow_stage(game, cx);
        if !self.is_open {
            return hub::invitations(cx.egui, hub);
        }
        let (title, width) = match game.online().and_then(Online::lobby) {
            _ if self.shows_hub && hub.is_signed_in() => ("Hub", 820.0),
            Some(_) if !self.shows_hub => ("Lobby", 820.0),
            _ => ("Play online", 440.0),
        };
        let (is_done, dismissed) = ui::dialog(cx.egui, title, width, |ui| {
            if game.online().is_none() && !(self.shows_hub && hub.is_signed_in()) {
                self.form.ways(ui, &mut self.shows_hub);
            }
            match game.online().map(Online::presence) {
                _ if self.shows_hub => self.hub.show(ui, hub, game, cx),
                None => self.form.show(ui, game, cx),
                Some(Presence::Present { .. }) => self.lobby.show(ui, game, scenarios, cx),
                Some(Presence::Connecting | Presence::Ended(_)) => {
                    waiting(ui, game, cx);
                    ui::close_button(ui)
                }
            }
        });
        self.is_open = !(is_done || dismissed);
    }

    /// Call it in every frame too.
    pub fn update_saves(&mut self, hub: &HubLogin, libraries: &mut Libraries, own: &mut Preferences, cx: &mut Context) {
        self.hub.saves.update(hub, libraries, own, cx);
    }

    /// The lobby in brief.
    pub fn pane(&mut self, ui: &mut Ui, game: &LiveGame) {
        if summary::pane(ui, game) {
            self.open(None);
        }
    }

    /// The lobby steps aside for a match, and comes forward when it needs an answer.
    fn follow_stage(&mut self, game: &mut LiveGame, cx: &mut Context) {
        let stage = game.online().and_then(Online::lobby).map(|(roster, _)| roster.stage);
        let before = std::mem::replace(&mut self.stage, stage);
        if before.map(|stage| discriminant(&stage)) == stage.map(|stage| discriminant(&stage)) {
            return;
        }
        if before.is_none() {
            // A hub may bring the game while the user works elsewhere.
            self.shows_hub = false;
            cx.emit(Command::GoTo(Tab::Range));
        }
        match (before, stage) {
            (_, Some(LobbyPhase::Playing)) => self.is_open = false,
            (None | Some(LobbyPhase::Playing | LobbyPhase::FreePlay), Some(LobbyPhase::Gathering))
            | (_, Some(LobbyPhase::ReadyCheck { .. })) => {
                self.open(None);
                game.controller.release(cx.egui);
            }
            (Some(_), None) => game.controller.release(cx.egui),
            _ => {}
        }
    }
}

/// Fills a pane with why there is no game to show, if there is none.
pub fn show_absence(ui: &mut Ui, game: &mut LiveGame, cx: &mut Context) -> bool {
    let is_absent = game.is_online() && game.online().and_then(Online::lobby).is_none();
    if is_absent {
        ui::padded(ui, |ui| waiting(ui, game, cx));
    }
    is_absent
}

fn waiting(ui: &mut Ui, game: &mut LiveGame, cx: &mut Context) {
    let Some(online) = game.online() else { return };
    let address = online.invite().map_or("the host", |invite| &invite.address);
    let Presence::Ended(ending) = online.presence() else {
        if ui::progress(ui, &format!("Connecting to {address}"), None) {
            game.set_online(None);
        }
        return;
    };
    ui.horizontal(|ui| {
        ui.label(ui::icon(Icon::Unplug));
        ui.label(ui::strong(format!("Not connected to {address}")));
    });
    let leave = if online.is_host() { "Close the server" } else { "Back to the local game" };
    match ui::banner(ui, Tone::Warning, &ending.to_string(), &["Join again", leave]) {
        Some(0) => {
            if let Err(error) = game.rejoin() {
                cx.notify(Tone::Error, error);
            }
        }
        Some(_) => game.set_online(None),
        None => {}
    }
}
