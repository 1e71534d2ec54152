//! The party, and invitations into another.

use eframe::egui::{self, Align2, Area, Frame, Id, Order, Ui, vec2};
use hitlab_online::hub::{HubPerson, PartyMate, PartyRequest};

use super::rows::{action, more, person};
use crate::editor::hub_login::HubLogin;
use crate::editor::online::layout::{leading, line};
use crate::editor::ui::{self, Button, Icon, color, space};
use crate::editor::voice::{self, VoiceControls};

/// Whether this machine starts the party's searches.
pub fn leads(hub: &HubLogin) -> bool {
    let leader = hub.snapshot().view.party.as_ref().and_then(|party| party.members.first());
    leader.zip(hub.client()).is_none_or(|(leader, client)| leader.key == client.key())
}

/// Returns whether the user wants to invite someone.
pub fn show(ui: &mut Ui, hub: &HubLogin, talk: &mut VoiceControls) -> bool {
    let view = &hub.snapshot().view;
    for who in &view.invitations {
        ui::card(ui, |ui| invitation(ui, hub, who));
    }
    ui::card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        line(ui, |ui| {
            if view.party.is_some() && ui.add(Button::new("Leave the party").quiet()).clicked() {
                hub.send(PartyRequest::Leave);
            }
            leading(ui, |ui| ui.label(ui::strong("Party")));
        });
        match &view.party {
            None => person(ui, &view.me, (Icon::Crown, color::GOOD), |_| ()),
            Some(party) => {
                party.members.iter().enumerate().for_each(|(place, mate)| mate_row(ui, hub, talk, mate, place == 0));
                for who in &party.invited {
                    person(ui, who, (Icon::User, color::TEXT_FAINT), |ui| {
                        _ = ui::chip(ui, "Invited", color::ACCENT_LIGHT)
                    });
                }
            }
        }
        ui.add_space(space::TIGHT);
        if view.party.is_some() {
            voice::controls(ui, talk);
            ui.add_space(space::TIGHT);
        }
        ui::hint(ui, "A party plays on one team, and stays together between matches.");
        ui.add_space(space::TIGHT);
        ui.add(Button::new("Invite a friend").icon(Icon::UserPlus).wide()).clicked()
    })
}

/// Over any workspace, so that one click joins.
pub fn invitations(context: &egui::Context, hub: &HubLogin) {
    let Some(who) = hub.snapshot().view.invitations.first() else { return };
    let area =
        Area::new(Id::unique("invitation")).order(Order::Foreground).anchor(Align2::RIGHT_TOP, vec2(-12.0, 50.0));
    area.show(context, |ui| {
        Frame::popup(ui.style()).inner_margin(space::PAD).show(ui, |ui| {
            ui.set_width(260.0);
            invitation(ui, hub, who);
        });
    });
}

fn invitation(ui: &mut Ui, hub: &HubLogin, who: &HubPerson) {
    ui.label(ui::strong(format!("{who} invites you to their party")));
    line(ui, |ui| {
        action(ui, hub, Button::new("Join the party").primary(), "Join the party", who, PartyRequest::Accept(who.id));
        action(ui, hub, Button::new("Not now").quiet(), "Not now", who, PartyRequest::Decline(who.id));
    });
}

fn mate_row(ui: &mut Ui, hub: &HubLogin, talk: &VoiceControls, mate: &PartyMate, is_leader: bool) {
    let look = (if is_leader { Icon::Crown } else { Icon::User }, if mate.is_away { color::WARN } else { color::GOOD });
    person(ui, &mate.person, look, |ui| {
        if leads(hub) && !is_leader {
            let promote = (Icon::Crown, "Make leader", PartyRequest::Promote(mate.key).into());
            more(
                ui,
                hub,
                &mate.person,
                vec![promote, (Icon::UserX, "Remove from the party", PartyRequest::Kick(mate.key).into())],
            );
        }
        voice::person(ui, talk.chat(), mate.key, mate.person.name.as_str());
        if mate.is_away {
            ui::chip(ui, "Away", color::WARN).on_hover_text("Cut off from the hub. A search waits for them.");
        } else if mate.person.id == hub.snapshot().view.me.id {
            ui::chip(ui, "You", color::TEXT_WEAK);
        }
    });
}
