//! Friends with their presence, open requests, finding people, and who is blocked.

use std::cmp::Reverse;

use eframe::egui::{Color32, RichText, Ui};
use hitlab_online::hub::{
    FriendPresence, FriendRequest, HubCaption, HubFriend, HubPerson, HubRequest, HubView, PartyRequest,
};

use super::rows::{action, more, person};
use crate::editor::hub_login::HubLogin;
use crate::editor::ui::{self, Button, Icon, color, font, space};

const STRANGER: (Icon, Color32) = (Icon::User, color::TEXT_WEAK);
/// People sign up while the list is open.
const SEARCH_EVERY_S: f64 = 3.0;
/// Typing does not ask the hub more often than this.
const SEARCH_APART_S: f64 = 0.3;

#[derive(Default)]
pub struct FriendsPage {
    search: String,
    /// What the hub was last asked for, and when.
    searched: Option<(String, f64)>,
}

impl FriendsPage {
    pub fn show(&mut self, ui: &mut Ui, hub: &HubLogin) {
        let view = &hub.snapshot().view;
        ui.spacing_mut().item_spacing.y = 2.0;
        if !view.asking.is_empty() {
            ui::heading(ui, "Friend requests");
        }
        for who in &view.asking {
            person(ui, who, (Icon::UserPlus, color::ACCENT_LIGHT), |ui| {
                more(ui, hub, who, vec![block(who)]);
                action(ui, hub, Button::new("Decline").quiet(), "Decline", who, FriendRequest::Remove(who.id));
                action(ui, hub, Button::new("Accept").primary(), "Accept", who, FriendRequest::Add(who.id));
            });
        }
        if !view.asking.is_empty() {
            ui.add_space(space::GAP);
        }
        ui::heading(ui, "Your friends");
        if view.friends.is_empty() {
            ui::hint(ui, "Add someone below. Once they accept, you see when they are online and can invite them.");
        }
        let mut friends: Vec<&HubFriend> = view.friends.iter().collect();
        friends
            .sort_by_key(|friend| (Reverse(friend.presence != FriendPresence::Offline), friend.person.name.as_str()));
        friends.into_iter().for_each(|friend| friend_row(ui, hub, view, friend));
        ui.add_space(space::GAP);
        self.strangers(ui, hub, view);
        if !view.blocked.is_empty() {
            ui.add_space(space::GAP);
            ui::heading(ui, "Blocked");
        }
        for who in &view.blocked {
            person(ui, who, (Icon::Ban, color::TEXT_WEAK), |ui| {
                action(ui, hub, Button::new("Unblock").quiet(), "Unblock", who, FriendRequest::Unblock(who.id));
            });
        }
    }

    fn strangers(&mut self, ui: &mut Ui, hub: &HubLogin, view: &HubView) {
        ui::heading(ui, "Others on this hub");
        ui::search_field(ui, &mut self.search, "Find by name or number");
        ui.add_space(space::TIGHT);
        let now_s = ui.input(|input| input.time);
        let due_s = self
            .searched
            .as_ref()
            .map_or(now_s, |(text, at_s)| at_s + if *text == self.search { SEARCH_EVERY_S } else { SEARCH_APART_S });
        if now_s >= due_s && ui.is_enabled() {
            hub.send(FriendRequest::Find(HubCaption::new(&self.search)));
            self.searched = Some((self.search.clone(), now_s));
        }
        ui.ctx().request_repaint_after_secs((due_s - now_s).max(SEARCH_APART_S) as f32);
        let friends = view.friends.iter().map(|friend| &friend.person);
        let listed: Vec<&HubPerson> =
            friends.chain(&view.asking).chain(&view.asked).chain(&view.blocked).chain([&view.me]).collect();
        for who in &view.asked {
            person(ui, who, STRANGER, |ui| {
                more(ui, hub, who, vec![(Icon::X, "Take the request back", FriendRequest::Remove(who.id).into())]);
                quiet(ui, "Asked");
            });
        }
        let found = hub.snapshot().people.iter().filter(|who| listed.iter().all(|known| known.id != who.id));
        let found: Vec<&HubPerson> = found.collect();
        if found.is_empty() && view.asked.is_empty() {
            ui::hint(ui, if self.search.is_empty() { "Nobody else has joined." } else { "Nobody else by that name." });
        }
        for who in found {
            person(ui, who, STRANGER, |ui| {
                more(ui, hub, who, vec![block(who)]);
                action(ui, hub, Button::new("Add friend"), "Add friend", who, FriendRequest::Add(who.id));
            });
        }
    }
}

fn friend_row(ui: &mut Ui, hub: &HubLogin, view: &HubView, HubFriend { person: who, presence }: &HubFriend) {
    let (doing, ink) = match presence {
        FriendPresence::Offline => ("Offline", color::TEXT_FAINT),
        FriendPresence::Online => ("Online", color::GOOD),
        FriendPresence::Searching => ("Finding a match", color::ACCENT_LIGHT),
        FriendPresence::Playing => ("In a game", color::ACCENT_LIGHT),
    };
    let party = view.party.as_ref();
    person(ui, who, (Icon::User, ink), |ui| {
        more(
            ui,
            hub,
            who,
            vec![(Icon::UserMinus, "Remove from friends", FriendRequest::Remove(who.id).into()), block(who)],
        );
        if party.is_some_and(|party| party.members.iter().any(|mate| mate.person.id == who.id)) {
            ui::chip(ui, "In your party", color::GOOD);
        } else if party.is_some_and(|party| party.invited.iter().any(|invited| invited.id == who.id)) {
            ui::chip(ui, "Invited", color::ACCENT_LIGHT);
        } else if *presence != FriendPresence::Offline {
            action(ui, hub, Button::new("Invite"), "Invite", who, PartyRequest::Invite(who.id));
        }
        quiet(ui, doing);
    });
}

fn block(who: &HubPerson) -> (Icon, &'static str, HubRequest) {
    (Icon::Ban, "Block", FriendRequest::Block(who.id).into())
}

fn quiet(ui: &mut Ui, text: &str) {
    ui.add_space(space::TIGHT);
    ui.label(RichText::new(text).font(font::small()).color(color::TEXT_WEAK));
}
