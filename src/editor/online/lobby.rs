//! The lobby in full: the invite, the teams, what the host has picked, and the way into a match.

use std::sync::Arc;

use eframe::egui::{Align, Label, Layout, RichText, ScrollArea, Ui, vec2};
use hitlab_online::HostOrder;
use hitlab_online::lobby::{LobbyPhase, LobbyRequest, Member, PlayerName, Roster};
use hitlab_online::transport::Invite;
use hitlab_schema::Asset;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::scenario::Scenario;

use super::layout::{leading, line};
use super::members;
use super::{playtest, summary};
use crate::editor::documents::Library;
use crate::editor::documents::Properties;
use crate::editor::live_game::LiveGame;
use crate::editor::live_game::Online;
use crate::editor::ui::{self, Button, Icon, Property, Tone, color, font, space};
use crate::editor::voice;
use crate::editor::workspace::{Command, Context, Tab};

const SETTINGS_WIDTH: f32 = 260.0;
const NEWS_SHOWN: usize = 3;
/// What the dialog's title and its first and last rows take.
const CHROME: f32 = 230.0;
/// The other rules are in the Scenario pane.
const MATCH_RULES: &[&str] =
    &["contest.players", "contest.score_limit", "contest.rounds_to_win", "contest.friendly_fire"];
const ELIMINATION_RULES: &[&str] = &["contest.players", "contest.rounds_to_win", "contest.friendly_fire"];
const RANGE_RULES: &[&str] = &["play.lethal", "play.respawn_s"];

#[derive(Default)]
pub struct LobbyView {
    /// While it is being typed.
    name: Option<String>,
}

impl LobbyView {
    /// Returns whether the user is done with it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        game: &mut LiveGame,
        scenarios: &mut Library<Scenario>,
        cx: &mut Context,
    ) -> bool {
        let Some((roster, me)) = game.online().and_then(Online::lobby) else { return false };
        let (roster, me) = (Arc::clone(roster), me.clone());
        invite_row(ui, game, cx, &roster);
        ui.add_space(space::GAP);
        let height = cx.egui.content_rect().height() - CHROME;
        let shown = ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                let left = ui.available_width() - SETTINGS_WIDTH - space::PAD - ui.spacing().item_spacing.x;
                column(ui, left, |ui| {
                    game.online()
                        .into_iter()
                        .for_each(|online| members::cards(ui, online, game.voice.chat(), &roster, &me));
                    voice::controls(ui, &mut game.voice);
                    news(ui, &roster);
                });
                ui.add_space(space::PAD);
                column(ui, SETTINGS_WIDTH, |ui| self.settings(ui, game, scenarios, cx, &roster, &me));
            });
            game.online_mut().is_some_and(|online| playtest::show(ui, online, &roster, scenarios.project(), cx))
        });
        ui.add_space(space::GAP);
        buttons(ui, game, &roster, &me) || shown.inner
    }

    fn settings(
        &mut self,
        ui: &mut Ui,
        game: &LiveGame,
        scenarios: &mut Library<Scenario>,
        cx: &mut Context,
        roster: &Roster,
        me: &Member,
    ) {
        let Some(online) = game.online() else { return };
        ui.add_enabled_ui(roster.stage != LobbyPhase::Playing, |ui| {
            let mut name = self.name.take().unwrap_or_else(|| me.name.to_string());
            let field = Property::new("Your name").show(ui, |ui| ui::text_field(ui, "Your name", &mut name, "")).inner;
            if field.lost_focus() {
                online.request(LobbyRequest::Rename(PlayerName::new(&name)));
            }
            self.name = field.has_focus().then_some(name);
        });
        ui.add_space(space::TIGHT);
        if me.is_host {
            ui::heading(ui, "Game");
            host_settings(ui, game, scenarios, cx, roster);
        } else {
            ui::heading(ui, "The host's game");
            summary::plan(ui, game, roster);
        }
    }
}

fn column(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), |ui| {
        ui.set_width(width);
        contents(ui);
    });
}

fn invite_row(ui: &mut Ui, game: &LiveGame, cx: &mut Context, roster: &Roster) {
    line(ui, |ui| {
        if let Some(invite) = game.online().and_then(Online::invite) {
            invite_controls(ui, invite, cx);
        }
        leading(ui, |ui| {
            let (ink, state, detail) = summary::stage(roster);
            ui::chip(ui, &state, ink);
            ui.add(Label::new(RichText::new(detail).color(color::TEXT_WEAK)).truncate());
        });
    });
}

/// The key is never drawn, so that a screenshot or a shared screen gives nothing away.
fn invite_controls(ui: &mut Ui, invite: &Invite, cx: &mut Context) {
    if ui.add(Button::new("Copy invite").icon(Icon::Copy)).clicked() {
        ui.ctx().copy_text(invite.reveal());
        cx.notify(Tone::Success, "The invite is on the clipboard. Whoever has it can join.");
    }
    ui.add_space(space::TIGHT);
    let (icon, help) = match invite.key {
        Some(_) => (Icon::Lock, "Only those with the invite can join"),
        None => (Icon::LockOpen, "Anyone who can reach this address can join"),
    };
    ui.label(ui::figure(&invite.address)).union(ui.label(ui::icon(icon).color(color::TEXT_WEAK))).on_hover_text(help);
}

fn news(ui: &mut Ui, roster: &Roster) {
    ui.add_space(space::GAP);
    let newest = roster.news.iter().rev().map(|(_, line)| line.as_str()).chain(std::iter::repeat(" "));
    for (age, line) in newest.take(NEWS_SHOWN).enumerate() {
        let ink = if age == 0 { color::TEXT } else { color::TEXT_WEAK };
        ui.add(Label::new(RichText::new(line).font(font::small()).color(ink)).truncate());
    }
}

fn host_settings(ui: &mut Ui, game: &LiveGame, scenarios: &mut Library<Scenario>, cx: &mut Context, roster: &Roster) {
    let help = "A match, or free play under any scenario's netcode. Another mode or map ends a match that is on.";
    Property::new("Mode").help(help).show(ui, |ui| mode_picker(ui, scenarios, cx));
    Property::new("Map").help("For a map of your own, open its file.").show(ui, |ui| {
        ui::dropdown(ui, "Map", &roster.plan.map, |ui| {
            for (name, _) in Map::BUILT_IN {
                let tick = (scenarios.value().map == *name).then_some(Icon::Check);
                if ui::menu_item(ui, tick, name, "").clicked() {
                    scenarios.edit(|scenario| scenario.map = (*name).to_owned());
                }
            }
        });
    });
    let mut fills = roster.plan.places > 0;
    let row = Property::new("Bots").help("Bots fill the empty places, and make way for whoever joins.");
    if row.show(ui, |ui| ui::toggle(ui, "Bots fill empty places", &mut fills)).inner.changed() {
        game.online().into_iter().for_each(|online| online.order(HostOrder::Places((!fills).then_some(0))));
    }
    let mut shares = game.online().is_some_and(|online| online.shares_models());
    let row = Property::new("Share models").help("Guests get your models, and can keep them. Off, they see hitboxes.");
    if row.show(ui, |ui| ui::toggle(ui, "Share models with guests", &mut shares)).inner.changed() {
        game.online().into_iter().for_each(|online| online.order(HostOrder::ShareModels(shares)));
    }
    let rules = match &scenarios.value().match_rules {
        Some(match_rules) if match_rules.mode.respawns() => MATCH_RULES,
        Some(_) => ELIMINATION_RULES,
        None => RANGE_RULES,
    };
    Properties::only(rules).show(ui, scenarios);
    for problem in game.problems() {
        ui::inline_error(ui, problem);
    }
}

fn mode_picker(ui: &mut Ui, scenarios: &Library<Scenario>, cx: &mut Context) {
    let mut picked = None;
    ui::dropdown(ui, "Mode", &scenarios.value().name, |ui| {
        for is_match in [true, false] {
            for (document, scenario) in
                scenarios.documents().iter().filter_map(|document| Some((document, document.value()?)))
            {
                let tick = (document.id() == scenarios.selected().id()).then_some(Icon::Check);
                let kind = if is_match { "match" } else { "free play" };
                if scenario.match_rules.is_some() == is_match && ui::menu_item(ui, tick, &scenario.name, kind).clicked()
                {
                    picked = Some(document.id());
                }
            }
        }
    });
    if let Some(id) = picked {
        cx.emit(Command::Select(Tab::Range, id));
    }
}

fn buttons(ui: &mut Ui, game: &mut LiveGame, roster: &Roster, me: &Member) -> bool {
    let Some(online) = game.online() else { return false };
    let (mut is_done, mut leaves) = (false, false);
    let is_gathering = !matches!(roster.stage, LobbyPhase::FreePlay | LobbyPhase::Playing);
    line(ui, |ui| {
        ui.spacing_mut().item_spacing.x = space::GAP;
        if is_gathering {
            summary::ready_button(ui, online, me);
        }
        let back =
            if is_gathering { Button::new("Warm up") } else { Button::new("To the game").icon(Icon::Play).primary() };
        is_done = ui.add(back).clicked();
        leading(ui, |ui| {
            leaves =
                ui.add(Button::new(if me.is_host { "Close the server" } else { "Leave" }).icon(Icon::LogOut)).clicked();
            let orders = [
                (is_gathering && roster.plan.has_teams, true, "Balance teams", HostOrder::Balance),
                (is_gathering, roster.stage == LobbyPhase::Gathering, "Ready check", HostOrder::ReadyCheck),
                (is_gathering, true, "Start now", HostOrder::Start),
                (roster.stage == LobbyPhase::Playing, true, "End the match", HostOrder::EndMatch),
            ];
            for (_, enabled, label, order) in orders.into_iter().filter(|(shown, ..)| *shown && me.is_host) {
                if ui.add_enabled(enabled, Button::new(label).quiet()).clicked() {
                    online.order(order);
                }
            }
        });
    });
    if leaves {
        game.set_online(None);
    }
    is_done || leaves
}
