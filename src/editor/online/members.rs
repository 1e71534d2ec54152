//! The lobby's people and bots, by team.

use eframe::egui::{Color32, Popup, RichText, Ui};
use hitlab_online::HostOrder;
use hitlab_online::lobby::{LobbyPhase, LobbyRequest, Member, Roster};
use hitlab_online::transport::NetPath;
use hitlab_online::voice::VoiceChat;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::matches::Team;

use super::layout::{leading, line, named};
use crate::editor::live_game::Online;
use crate::editor::ui::{self, Button, Icon, color, font, space};
use crate::editor::viewport::player_color;
use crate::editor::voice;

/// A card has room for at least this many rows, so that the dialog holds still as people come and go.
const LEAST_ROWS: f32 = 5.0;

pub fn cards(ui: &mut Ui, online: &Online, chat: &VoiceChat, roster: &Roster, me: &Member) {
    if roster.plan.has_teams {
        ui.columns(2, |columns| {
            columns.iter_mut().zip(Team::ALL).for_each(|(ui, team)| card(ui, online, chat, roster, me, Some(team)));
        });
    } else {
        card(ui, online, chat, roster, me, None);
    }
}

fn team_color(team: Team) -> Color32 {
    player_color(PlayerId(team as u8))
}

fn card(ui: &mut Ui, online: &Online, chat: &VoiceChat, roster: &Roster, me: &Member, team: Option<Team>) {
    let is_on = |own: Team| team.is_none_or(|team| team == own);
    ui::card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_min_height((LEAST_ROWS + 1.0) * space::ROW + space::TIGHT);
        line(ui, |ui| {
            if let Some(team) = team.filter(|team| *team != me.team && roster.stage != LobbyPhase::Playing) {
                let label = format!("Join {}", team.name());
                if ui.add(Button::new(&label).quiet()).on_hover_text("Your party comes with you").clicked() {
                    online.request(LobbyRequest::Team(team));
                }
            }
            let title = ui::strong(team.map_or("Players", Team::name));
            leading(ui, |ui| ui.label(title.color(team.map_or(color::TEXT_STRONG, team_color))));
        });
        ui.add_space(space::TIGHT);
        for member in roster.members.iter().filter(|member| is_on(member.team)) {
            line(ui, |ui| {
                actions(ui, online, roster, me, member);
                person(ui, chat, roster, me, member);
            });
        }
        let wanted = Team::ALL.into_iter().zip(roster.bots_wanted()).filter(|(own, _)| is_on(*own));
        let mut seated = roster.bots.iter().filter(|bot| is_on(bot.team));
        for _ in 0..wanted.map(|(_, count)| count).sum::<usize>() {
            let name = seated.next().map_or("A bot fills this place", |bot| bot.name.as_str());
            line(ui, |ui| named(ui, Icon::Bot, color::TEXT_FAINT, RichText::new(name).color(color::TEXT_FAINT)));
        }
    });
}

/// Fills a [`line`].
pub fn person(ui: &mut Ui, chat: &VoiceChat, roster: &Roster, me: &Member, member: &Member) {
    if member.is_away {
        ui::chip(ui, "Timed out", color::WARN).on_hover_text("Their place is kept for a minute");
    } else {
        let round_trip = RichText::new(format!("{} ms", member.round_trip_ms)).font(font::small_figure());
        ui.label(round_trip.color(color::TEXT_WEAK)).on_hover_text("Ping (round-trip time)");
        let ink = if member.path == NetPath::Relayed { color::WARN } else { color::TEXT_FAINT };
        ui.label(RichText::new(member.path.name()).font(font::small()).color(ink)).on_hover_text(member.path.meaning());
        if member.is_ready && roster.stage != LobbyPhase::Playing {
            ui::chip(ui, "Ready", color::GOOD);
        }
    }
    voice::person(ui, chat, member.key, member.name.as_str());
    let party: Vec<&str> = roster.party_of(member).map(|other| other.name.as_str()).collect();
    if party.len() > 1 {
        let place = roster.members.iter().position(|other| other.party == member.party).unwrap_or(0);
        let link = ui::icon(Icon::Link2).color(ui::series(place).color);
        ui.add_space(space::TIGHT);
        ui.label(link).on_hover_text(format!("One party: {}", party.join(", ")));
    }
    let ink = match member.player {
        _ if roster.plan.has_teams => team_color(member.team),
        player => player.map_or(color::TEXT_WEAK, player_color),
    };
    let name =
        if member.id == me.id { ui::strong(format!("{} (you)", member.name)) } else { member.name.as_str().into() };
    named(ui, if member.is_host { Icon::Crown } else { Icon::User }, ink, name);
}

fn actions(ui: &mut Ui, online: &Online, roster: &Roster, me: &Member, member: &Member) {
    let (is_me, is_open) = (member.id == me.id, roster.stage != LobbyPhase::Playing);
    let can_join = is_open && member.party != me.party;
    let can_part = is_open && member.party == me.party && roster.party_of(me).count() > 1;
    let can_remove = online.is_host() && !is_me;
    let name = format!("More for {}", member.name);
    let more = ui.add_enabled(can_join || can_part || can_remove, Button::icon_only(Icon::Ellipsis, &name));
    Popup::menu(&more).accessible_name(&name).show(|ui| {
        ui.set_min_width(180.0);
        if can_join && ui::menu_item(ui, Some(Icon::Link2), "Join their party", "").clicked() {
            online.request(LobbyRequest::Party(Some(member.id)));
        }
        if can_part && ui::menu_item(ui, Some(Icon::Unlink), "Leave the party", "").clicked() {
            online.request(LobbyRequest::Party(None));
        }
        if can_remove && ui::menu_item(ui, Some(Icon::UserX), "Remove and ban", "").clicked() {
            online.order(HostOrder::Remove(member.id));
        }
    });
}
