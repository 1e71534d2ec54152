//! Hosting and joining: the dialog that connects and then becomes the lobby, and the lobby in brief for a pane.

mod connect;
mod lobby;
mod members;
mod summary;

use std::mem::discriminant;

pub use connect::ConnectAs;
use eframe::egui::Ui;
use hitlab_online::Presence;
use hitlab_online::lobby::LobbyPhase;
pub use summary::{edits_are_the_hosts, host_rules, status};

use self::connect::ConnectForm;
use self::lobby::LobbyView;
use crate::editor::shell::{Context, Online};
use crate::editor::ui::{self, Icon, Tone};

#[derive(Default)]
pub struct OnlineDialog {
    is_open: bool,
    form: ConnectForm,
    lobby: LobbyView,
    /// As of the last frame.
    stage: Option<LobbyPhase>,
}

impl OnlineDialog {
    /// Online, it opens on the lobby.
    pub fn open(&mut self, way: Option<ConnectAs>) {
        self.is_open = true;
        self.form.way = way.unwrap_or(self.form.way);
    }

    /// Call it in every frame.
    pub fn show(&mut self, cx: &mut Context) {
        self.follow_stage(cx);
        if !self.is_open {
            return;
        }
        let (title, width) = match cx.session.online().and_then(Online::lobby) {
            Some(_) => ("Lobby", 820.0),
            None => ("Play online", 440.0),
        };
        let (is_done, dismissed) =
            ui::dialog(cx.egui, title, width, |ui| match cx.session.online().map(Online::presence) {
                None => self.form.show(ui, cx),
                Some(Presence::Present { .. }) => self.lobby.show(ui, cx),
                Some(Presence::Connecting | Presence::Ended(_)) => {
                    waiting(ui, cx);
                    ui::close_button(ui)
                }
            });
        self.is_open = !(is_done || dismissed);
    }

    /// The lobby in brief.
    pub fn pane(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.is_open |= summary::pane(ui, cx);
    }

    /// The lobby steps aside for a match, and comes forward when it needs an answer.
    fn follow_stage(&mut self, cx: &mut Context) {
        let stage = cx.session.online().and_then(Online::lobby).map(|(roster, _)| roster.stage);
        let before = std::mem::replace(&mut self.stage, stage);
        if before.map(|stage| discriminant(&stage)) == stage.map(|stage| discriminant(&stage)) {
            return;
        }
        match (before, stage) {
            (_, Some(LobbyPhase::Playing)) => self.is_open = false,
            (None | Some(LobbyPhase::Playing | LobbyPhase::FreePlay), Some(LobbyPhase::Gathering))
            | (_, Some(LobbyPhase::ReadyCheck { .. })) => {
                self.is_open = true;
                cx.session.controller.release(cx.egui);
            }
            (Some(_), None) => cx.session.controller.release(cx.egui),
            _ => {}
        }
    }
}

/// Fills a pane with why there is no game to show, if there is none.
pub fn show_absence(ui: &mut Ui, cx: &mut Context) -> bool {
    let is_absent = cx.session.is_online() && cx.session.online().and_then(Online::lobby).is_none();
    if is_absent {
        ui::padded(ui, |ui| waiting(ui, cx));
    }
    is_absent
}

fn waiting(ui: &mut Ui, cx: &mut Context) {
    let Some(online) = cx.session.online() else { return };
    let address = &online.invite().address;
    let Presence::Ended(ending) = online.presence() else {
        if ui::progress(ui, &format!("Connecting to {address}"), None) {
            cx.session.set_online(None);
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
            if let Err(error) = cx.session.rejoin() {
                cx.notify(Tone::Error, error);
            }
        }
        Some(_) => cx.session.set_online(None),
        None => {}
    }
}
