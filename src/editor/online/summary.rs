//! The online game in brief: for a pane, the status bar, and the places where a guest would look for the rules.

use eframe::egui::{Color32, Ui};
use hitlab_online::Presence;
use hitlab_online::lobby::{LobbyPhase, LobbyRequest, Member, Roster};

use super::layout::{leading, line};
use super::members;
use crate::editor::live_game::LiveGame;
use crate::editor::live_game::Online;
use crate::editor::ui::{self, Button, Icon, Tone, color, space};

pub fn status(online: &Online) -> (Color32, String) {
    match online.presence() {
        Presence::Connecting => (color::WARN, "Connecting".to_owned()),
        Presence::Ended(_) => (color::BAD, "Not connected".to_owned()),
        Presence::Present { roster, .. } => {
            let role = if online.is_host() { "Hosting" } else { "Online" };
            let recorded = if roster.is_recorded { ", recorded" } else { "" };
            (color::GOOD, format!("{role}, {} in the lobby{recorded}", roster.present().count()))
        }
    }
}

/// A color, a word or two, and what happens next.
pub fn stage(roster: &Roster) -> (Color32, String, String) {
    let ready =
        format!("{} of {} ready", roster.present().filter(|member| member.is_ready).count(), roster.present().count());
    let game = format!("{} on {}", roster.plan.mode.as_ref().unwrap_or(&roster.plan.scenario), roster.plan.map);
    match roster.stage {
        LobbyPhase::FreePlay => (color::GOOD, "Free play".to_owned(), game),
        LobbyPhase::Gathering => (color::ACCENT_LIGHT, ready, "The match starts when everyone is ready".to_owned()),
        LobbyPhase::ReadyCheck { left_s } => (color::WARN, format!("Ready check: {left_s} s"), ready),
        LobbyPhase::Countdown { left_s } => (color::GOOD, format!("Starting in {left_s} s"), game),
        LobbyPhase::Playing => (color::GOOD, "Match on".to_owned(), game),
    }
}

pub fn ready_button(ui: &mut Ui, online: &Online, me: &Member) {
    let button =
        if me.is_ready { Button::new("Not ready") } else { Button::new("I am ready").icon(Icon::Check).primary() };
    if ui.add(button).clicked() {
        online.request(LobbyRequest::Ready(!me.is_ready));
    }
}

/// Returns whether the user asks for the whole lobby.
pub fn pane(ui: &mut Ui, game: &LiveGame) -> bool {
    let Some((online, (roster, me))) = game.online().and_then(|online| Some((online, online.lobby()?))) else {
        return ui::empty_state(ui, Icon::Users, "No lobby", "Whoever is in the game is listed here.", None);
    };
    let mut opens = false;
    ui::scrolled(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        line(ui, |ui| {
            opens = ui.add(Button::new("Open the lobby").icon(Icon::Users)).clicked();
            let (ink, state, detail) = stage(roster);
            leading(ui, |ui| ui::chip(ui, &state, ink).on_hover_text(detail));
        });
        ui.add_space(space::TIGHT);
        roster
            .members
            .iter()
            .for_each(|member| line(ui, |ui| members::person(ui, game.voice.chat(), roster, me, member)));
        if !matches!(roster.stage, LobbyPhase::FreePlay | LobbyPhase::Playing) {
            line(ui, |ui| ready_button(ui, online, me));
        } else if !roster.bots.is_empty() {
            ui.add_space(space::TIGHT);
            ui::hint(
                ui,
                if roster.bots.len() == 1 { "and a bot".to_owned() } else { format!("and {} bots", roster.bots.len()) },
            );
        }
    });
    opens
}

/// Whether the user is a guest, whose own documents are not in play.
pub fn edits_are_the_hosts(game: &LiveGame) -> bool {
    game.is_online() && game.online().is_some_and(|online| !online.is_host())
}

/// What a guest is shown in place of the scenario's fields.
pub fn host_rules(ui: &mut Ui, game: &LiveGame) {
    ui::scrolled(ui, |ui| {
        ui::banner(ui, Tone::Info, "Only the host edits weapons and rules. These are in play.", &[]);
        let Some((roster, _)) = game.online().and_then(Online::lobby) else { return };
        ui.add_space(space::TIGHT);
        plan(ui, game, roster);
    });
}

pub fn plan(ui: &mut Ui, game: &LiveGame, roster: &Roster) {
    ui::fact(ui, "Mode", roster.plan.mode.as_deref().unwrap_or("Free play"));
    ui::fact(ui, "Map", &roster.plan.map);
    let Some(view) = game.view(game.seat()) else { return };
    let (netcode, weapon) = (&view.rules.netcode, view.weapon());
    ui::fact(ui, "Tick rate", &ui::quantity(netcode.tick_hz.into(), "Hz"));
    ui::fact(ui, "Interpolation", &ui::quantity(netcode.interpolation().ms(), "ms"));
    ui::fact(ui, "Rewind cap", &ui::quantity(netcode.cap().ms(), "ms"));
    ui::fact(ui, "Weapon", &weapon.name);
    ui::fact(ui, "Damage", &ui::quantity(weapon.damage.base, "HP"));
}
