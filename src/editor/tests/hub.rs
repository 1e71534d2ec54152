//! Editors that meet on a hub on loopback, worked by their controls.

use std::path::Path;

use hitlab_online::hub::{AccountRequest, HubServer, HubStore};

use super::desk::Desk;
use super::online::until;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};
use crate::platform::disk;

pub fn started(folder: &Path) -> (HubServer, String) {
    let hub =
        HubServer::start(HubStore::open(&folder.join("hub.sqlite")).unwrap(), ([127, 0, 0, 1], 0).into()).unwrap();
    let invite = hub.invite_at(hub.address().to_string()).unwrap().reveal();
    (hub, invite)
}

pub fn signed_in(mut desk: Desk<Editor>, name: &str, invite: &str) -> Desk<Editor> {
    desk.palette("Hub: friends");
    desk.retype("Your name", name);
    desk.retype("Hub invite", invite);
    until(&mut desk, |desk| desk.shows("Quick match"));
    desk
}

fn players(desk: &mut Desk<Editor>) -> usize {
    desk.state.session.game.online().and_then(|online| online.lobby()).map_or(0, |(roster, _)| roster.members.len())
}

/// Each editor acts on what the hub says only in a frame of its own.
fn until_both_play(first: &mut Desk<Editor>, second: &mut Desk<Editor>) {
    let second = std::cell::RefCell::new(second);
    until(first, |first| {
        second.borrow_mut().wait(0.01);
        players(first) == 2 && players(&mut second.borrow_mut()) == 2
    });
}

#[test]
fn two_become_friends_and_a_party_and_their_party_outlasts_a_quick_match() {
    let folder = tempfile::tempdir().unwrap();
    let (_hub, invite) = started(folder.path());
    let [mut blue, mut red] = ["Blue", "Red"].map(|name| signed_in(Desk::editor(), name, &invite));
    blue.click("Invite a friend");
    until(&mut blue, |desk| desk.shows("Red #2"));
    blue.click("Add friend: Red #2");
    until(&mut red, |desk| desk.shows("Friends (1)"));
    red.click("Friends (1)");
    red.click("Accept: Blue #1");
    red.click("Close");
    red.emit(Command::GoTo(Tab::Weapons));
    until(&mut blue, |desk| desk.shows("Invite: Red #2"));
    blue.click("Invite: Red #2");
    until(&mut red, |desk| desk.shows("Blue #1 invites you"));
    red.click("Join the party: Blue #1");
    until(&mut blue, |desk| desk.shows("In your party"));
    for page in ["Studies", "Cloud saves", "Account", "Friends", "Games"] {
        blue.click(page);
        blue.assert_tidy(page);
    }

    blue.click("Find a match");
    until_both_play(&mut blue, &mut red);
    until(&mut red, |desk| desk.state.tab == Tab::Range);
    for desk in [&mut blue, &mut red] {
        desk.state.session.game.set_online(None);
        desk.wait(0.1);
    }
    assert!(blue.shows("Hub: party of 2") && red.shows("Hub: party of 2"));
}

#[test]
fn a_custom_game_is_listed_with_its_rules_and_joined() {
    let folder = tempfile::tempdir().unwrap();
    let (_hub, invite) = started(folder.path());
    let [mut blue, mut red] = ["Blue", "Red"].map(|name| signed_in(Desk::editor(), name, &invite));
    blue.click("Host a game");
    until(&mut blue, |desk| players(desk) == 1);
    until(&mut red, |desk| desk.shows("Blue's game"));
    assert!(red.shows("64 Hz"));
    red.click("Join: Blue's game");
    until_both_play(&mut blue, &mut red);
    blue.assert_tidy("The host's lobby");
    red.assert_tidy("A guest's lobby");
}

#[test]
fn the_status_bar_opens_the_hub_over_any_workspace_and_then_the_lobby() {
    let folder = tempfile::tempdir().unwrap();
    let (_hub, invite) = started(folder.path());
    let mut desk = signed_in(Desk::editor(), "Blue", &invite);
    desk.click("Close");
    desk.emit(Command::GoTo(Tab::Shots));
    desk.click("Show the hub");
    until(&mut desk, |desk| desk.shows("Quick match"));
    assert_eq!(desk.state.tab, Tab::Shots);
    desk.click("Host a game");
    until(&mut desk, |desk| desk.shows("Record this playtest"));
    assert_eq!(desk.state.tab, Tab::Range);
    desk.click("To the game");
    desk.click("Show the lobby");
    until(&mut desk, |desk| desk.shows("Record this playtest"));
    desk.click("Close the server");

    desk.click("Show the hub");
    until(&mut desk, |desk| desk.shows("Quick match"));
    desk.click("Studies");
    desk.click("Compare two weapons…");
    until(&mut desk, |desk| desk.shows("New study of two weapons"));
}

#[test]
fn a_restart_signs_in_again_and_the_invites_secret_is_neither_shown_nor_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (_hub, invite) = started(folder.path());
    let secret = &invite[invite.len() - 20..];
    let mut desk = Desk::editor_in(folder.path());
    desk.palette("Hub: friends");
    desk.retype("Hub invite", &invite[..invite.len() - 2]);
    assert!(desk.shows("cut short") && !desk.shows(&secret[..16]));
    desk.click("Cancel");
    drop(signed_in(desk, "Blue", &invite));
    let kept = disk::read_text(folder.path().join("data/hub.json")).unwrap();
    assert!(!kept.contains(secret));

    let mut desk = Desk::editor_in(folder.path());
    until(&mut desk, |desk| desk.state.session.hub.is_signed_in());
    desk.palette("Hub: friends");
    assert!(desk.shows("Blue #1"));
    desk.click("Sign out");
    assert!(Desk::editor_in(folder.path()).state.session.hub.client().is_none());
}

#[test]
fn cloud_saves_bring_a_loadout_and_preferences_to_a_second_machine_and_a_conflict_keeps_both() {
    let [site, first, second] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let (_hub, invite) = started(site.path());
    let [mut desk, mut laptop] = [&first, &second].map(|home| signed_in(Desk::editor_in(home.path()), "Blue", &invite));
    desk.click("Account");
    desk.click("Get a code");
    until(&mut desk, |desk| desk.state.session.hub.snapshot().code.is_some());
    laptop.state.session.hub.send(AccountRequest::Link(desk.state.session.hub.snapshot().code.clone().unwrap()));
    until(&mut laptop, |desk| desk.shows("Blue #1"));
    let transfer = |desk: &mut Desk<Editor>, button: &str, outcome: &str| {
        desk.click("Cloud saves");
        desk.click(button);
        desk.wait(0.05);
        until(desk, |desk| desk.shows(outcome));
    };

    let project = desk.state.session.libraries.loadouts.project().unwrap().to_owned();
    disk::save_own(project.join("presets/loadouts/mine.ron"), "Loadout(name: \"Mine\")").unwrap();
    desk.state.session.preferences.volume_percent = 11.0;
    transfer(&mut desk, "Save to the hub", "Saved 2 files");
    transfer(&mut laptop, "Load from the hub", "Loaded 2 files");
    assert_eq!(laptop.state.session.preferences.volume_percent, 11.0);
    assert!(laptop.state.session.libraries.loadouts.documents().iter().any(|document| document.name() == "mine"));

    (desk.state.session.preferences.volume_percent, laptop.state.session.preferences.volume_percent) = (22.0, 33.0);
    transfer(&mut desk, "Save to the hub", "Saved 1 file");
    transfer(&mut laptop, "Load from the hub", "The hub's version is beside yours");
    assert_eq!(laptop.state.session.preferences.volume_percent, 33.0);
    laptop.click("Use the hub's preferences");
    until(&mut laptop, |desk| desk.state.session.preferences.volume_percent == 22.0);
}
