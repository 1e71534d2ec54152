//! Quick match, and the custom games that the hub lists.

use eframe::egui::{Label, Ui};
use hitlab_lab::harness::counted;
use hitlab_online::hub::{GameRequest, HubCaption, ListedGame, QuickMode, QuickSearch};

use super::party;
use crate::editor::hub_login::HubLogin;
use crate::editor::live_game::LiveGame;
use crate::editor::online::layout::{leading, line};
use crate::editor::ui::{self, Button, Icon, color, space};

const LIST_EVERY_S: f64 = 2.0;
const LEAVE_FIRST: &str = "Leave the game first";
const LEADER_ONLY: &str = "Your party's leader picks the game";

#[derive(Default)]
pub struct PlayPage {
    mode: QuickMode,
    title: String,
    list_at_s: f64,
}

impl PlayPage {
    pub fn show(&mut self, ui: &mut Ui, hub: &HubLogin, game: &mut LiveGame) {
        ui::card(ui, |ui| self.quick_match(ui, hub, game.is_online()));
        ui.add_space(space::GAP);
        ui::heading(ui, "Custom games");
        self.hosting(ui, hub, game);
        let now_s = ui.input(|input| input.time);
        if now_s >= self.list_at_s && ui.is_enabled() {
            hub.send(GameRequest::List);
            self.list_at_s = now_s + LIST_EVERY_S;
        }
        ui.ctx().request_repaint_after_secs(LIST_EVERY_S as f32);
        ui.add_space(space::TIGHT);
        if hub.snapshot().games.is_empty() {
            ui::hint(ui, "Nobody is hosting. Host one to play your own scenario, level and weapons with others.");
        }
        hub.snapshot().games.iter().for_each(|listed| ui::card(ui, |ui| listed_game(ui, hub, listed)));
    }

    fn quick_match(&mut self, ui: &mut Ui, hub: &HubLogin, is_in_a_game: bool) {
        ui.label(ui::strong("Quick match"));
        if let Some(QuickSearch { mode, waiting, waited_s }) = hub.snapshot().view.search {
            let label = format!("{}: {} waiting, {waited_s} s", mode.label(), counted(waiting.into(), "players"));
            if ui::progress(ui, &label, None) {
                hub.send(GameRequest::CancelSearch);
            }
            ui::hint(ui, "You can close this and work on. The game opens when it is found.");
            return;
        }
        line(ui, |ui| {
            let find = Button::new("Find a match").icon(Icon::Play).primary();
            let why_not = if is_in_a_game { LEAVE_FIRST } else { LEADER_ONLY };
            if ui.add_enabled(party::leads(hub) && !is_in_a_game, find).on_disabled_hover_text(why_not).clicked() {
                hub.send(GameRequest::Search(self.mode));
            }
            leading(ui, |ui| ui::select(ui, "Mode", &mut self.mode, &QuickMode::ALL.map(|mode| (mode, mode.label()))));
        });
        ui::hint(ui, "The hub picks the best-connected host. After a wait, bots fill the empty places.");
    }

    fn hosting(&mut self, ui: &mut Ui, hub: &HubLogin, game: &mut LiveGame) {
        let usual = format!("{}'s game", hub.snapshot().view.me.name);
        line(ui, |ui| {
            let host = ui.add_enabled(!game.is_online(), Button::new("Host a game").icon(Icon::RadioTower));
            let host = host.on_hover_text("Lists your scenario, with its weapons and rules, for everyone on the hub");
            if host.on_disabled_hover_text(LEAVE_FIRST).clicked()
                && let Some(client) = hub.client()
            {
                game.host_on_hub(
                    client,
                    HubCaption::new(if self.title.trim().is_empty() { &usual } else { &self.title }),
                );
            }
            ui::text_field(ui, "Title of the game", &mut self.title, &usual);
        });
    }
}

fn listed_game(ui: &mut Ui, hub: &HubLogin, ListedGame { id, host, ping_ms, offer }: &ListedGame) {
    line(ui, |ui| {
        if hub.snapshot().view.game.as_ref().is_some_and(|own| own.id == *id) {
            ui::chip(ui, "You are in it", color::GOOD);
        } else {
            let join = ui.add_enabled(offer.players < offer.places, Button::new("Join").icon(Icon::LogIn));
            if join.accessible_name(format!("Join: {}", offer.title)).on_disabled_hover_text("It is full").clicked() {
                hub.send(GameRequest::Join(*id));
            }
        }
        ui.add_space(space::TIGHT);
        ui.label(ui::figure(format!("{} of {} · {ping_ms} ms", offer.players, offer.places)).color(color::TEXT_WEAK))
            .on_hover_text("Players, and the host's ping to the hub");
        leading(ui, |ui| ui.add(Label::new(ui::strong(offer.title.as_str())).truncate()));
    });
    ui::hint(ui, format!("{} · {} · {} · hosted by {host}", offer.mode, offer.map, offer.rules));
}
