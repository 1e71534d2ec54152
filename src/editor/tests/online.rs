//! Two editors on loopback, worked by their controls.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers};
use hitlab_sim::assets::cheat::Cheat;
use hitlab_sim::game::body::{PlayerId, SHOOTER};
use hitlab_sim::judge::record::Refusal;
use hitlab_sim::time::ms;

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::platform::sound::MicrophoneFault;

const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn until(desk: &mut Desk<Editor>, is_done: impl Fn(&mut Desk<Editor>) -> bool) {
    let began = Instant::now();
    while !is_done(desk) {
        assert!(began.elapsed() < PATIENCE, "{:?}", desk.texts().collect::<Vec<_>>());
        std::thread::sleep(Duration::from_millis(30));
        desk.wait(0.01);
    }
    desk.send([]);
}

fn damage(desk: &mut Desk<Editor>) -> Option<f64> {
    let session = &mut desk.state.session;
    session.game.view(session.game.seat()).map(|view| view.weapon().damage.base)
}

fn hosting() -> Desk<Editor> {
    let mut host = Desk::editor();
    host.click("Play online: host or join");
    host.retype("Listen on", "127.0.0.1:0");
    until(&mut host, |desk| desk.shows("Host (you)"));
    host
}

fn path_of(desk: &Desk<Editor>, place: usize) -> Option<&'static str> {
    Some(desk.state.session.game.online()?.lobby()?.0.members.get(place)?.path.name())
}

#[test]
fn one_editor_hosts_another_joins_and_only_the_hosts_edits_are_played() {
    let (mut host, mut guest) = (hosting(), Desk::editor());
    let invite = host.state.session.game.online().unwrap().invite().unwrap().reveal();
    assert!(!host.shows(invite.rsplit('/').next().unwrap()));

    guest.palette("Join a game");
    guest.retype("Invite or address", &invite[..invite.len() - 1]);
    assert!(guest.shows("The invite is cut short"));
    guest.retype("Invite or address", &invite);
    until(&mut guest, |desk| damage(desk).is_some());
    ["To the game", "Netcode", "Network"].into_iter().for_each(|control| guest.click(control));
    assert!(guest.shows("Only the host edits weapons and rules") && guest.shows("Path: direct"));
    until(&mut host, |desk| ["host", "direct"].map(Some) == [0, 1].map(|place| path_of(desk, place)));

    guest.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 99.0);
    guest.send([]);
    host.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 7.0);
    until(&mut host, |desk| damage(desk) == Some(7.0));
    until(&mut guest, |desk| damage(desk) == Some(7.0));

    host.state.session.libraries.scenarios.select_named("tdm");
    until(&mut host, |desk| desk.shows("0 of 2 ready"));
    until(&mut guest, |desk| desk.shows("0 of 2 ready"));
    host.click("Start now");
    until(&mut guest, |desk| desk.state.session.game.rules().match_rules.is_some());
    // The lobby's dialog takes the keys until the host too has heard that the match is on.
    until(&mut host, |desk| !desk.shows("Start now"));

    host.palette("Leave the online game");
    until(&mut guest, |desk| desk.shows("The host closed the server"));
    guest.click("Back to the local game");
    assert_eq!(damage(&mut guest), Some(99.0));
}

#[test]
fn the_microphone_is_open_only_while_it_is_on_and_a_mate_can_be_muted() {
    static OPEN: AtomicBool = AtomicBool::new(false);
    let (mut host, mut guest) = (hosting(), Desk::editor());
    host.state.session.game.voice.device = |intake| {
        OPEN.store(true, Ordering::SeqCst);
        while intake.take(&[0.1; 480]) {
            std::thread::sleep(Duration::from_millis(10));
        }
        OPEN.store(false, Ordering::SeqCst);
        Ok(())
    };
    guest.state.session.game.voice.device = |_| Err(MicrophoneFault("none was found".to_owned()));
    assert!(host.shows("Mic off") && !guest.shows("Mic off"));
    guest.palette("Join a game");
    guest.retype("Invite or address", &host.state.session.game.online().unwrap().invite().unwrap().reveal());
    until(&mut guest, |desk| desk.shows("Voice of Host"));
    assert!(!OPEN.load(Ordering::SeqCst) && guest.unnamed_controls().is_empty());

    guest.click("Microphone");
    until(&mut guest, |desk| desk.shows("The microphone is off: none was found."));
    guest.click("Voice of Host");
    guest.click("Mute Host");
    let key = host.state.session.game.online().unwrap().lobby().unwrap().1.key;
    assert!(guest.state.session.game.voice.chat().choices().level(key).muted);

    for wanted in [true, false, true] {
        host.click("Microphone");
        until(&mut host, |_| OPEN.load(Ordering::SeqCst) == wanted);
    }
    host.send([Event::Key {
        key: Key::Z,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    }]);
    until(&mut host, |desk| desk.shows("Talking"));
    host.click("Close the server");
    until(&mut host, |_| !OPEN.load(Ordering::SeqCst));
}

#[test]
fn removing_a_guest_tells_them_why_and_renews_the_invite_that_is_copied() {
    let (mut host, mut guest) = (hosting(), Desk::editor());
    let invite = |desk: &Desk<Editor>| desk.state.session.game.online().unwrap().invite().unwrap().reveal();
    let first = invite(&host);
    guest.palette("Join a game");
    guest.retype("Invite or address", &first);
    until(&mut guest, |desk| damage(desk).is_some());
    until(&mut host, |desk| path_of(desk, 1).is_some());

    host.click("More for Guest");
    host.click("Remove and ban");
    until(&mut guest, |desk| desk.shows("The host removed you"));
    until(&mut host, |desk| invite(desk) != first);
}

#[test]
fn the_network_panel_counts_a_dishonest_clients_shots_by_reason() {
    let mut desk = Desk::editor();
    desk.click("Network");
    desk.click("Dishonest client");
    desk.click("Forged origin");
    assert_eq!(desk.state.session.game.setup().scenario.shooter.cheat, Cheat::ForgedOrigin);
    desk.state.session.run_for(ms(3000));
    desk.send([]);
    let refused = desk.state.session.game.sim().net(SHOOTER).refusals[Refusal::Origin as usize];
    assert!(refused > 0 && desk.shows(&format!("origin: {refused}")));
}

#[test]
fn a_match_plays_on_the_range_and_edits_to_any_of_its_weapons_last() {
    let mut desk = Desk::editor();
    desk.state.session.libraries.scenarios.select_named("tdm");
    desk.send([]);
    for (name, base) in [("smg", 3.0), ("revolver", 4.0)] {
        desk.state.session.libraries.weapons.select_named(name);
        desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = base);
        desk.state.session.run_for(ms(500));
    }
    let rules = &desk.state.session.game.view(PlayerId(9)).unwrap().rules;
    let bases = ["smg", "revolver"].map(|name| rules.offered(rules.armory.shop.find(name).unwrap()).damage.base);
    assert_eq!(bases, [3.0, 4.0]);
}

#[test]
fn a_host_records_a_playtest_with_one_click_and_whoever_joins_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let (mut host, mut guest) = (Desk::editor_in(folder.path()), Desk::editor());
    host.palette("Host a game");
    host.retype("Listen on", "127.0.0.1:0");
    until(&mut host, |desk| desk.shows("Host (you)"));
    host.click("Record this playtest");

    guest.palette("Join a game");
    guest.retype("Invite or address", &host.state.session.game.online().unwrap().invite().unwrap().reveal());
    until(&mut guest, |desk| desk.shows("The host records this playtest"));
    let pings = folder.path().join("playtests/session-1/pings");
    until(&mut host, |_| pings.join("2-guest.csv").is_file());
    host.click("Stop recording");
    assert_eq!(pings.read_dir().unwrap().count(), 1, "the host has no connection to record");
    host.click("Open the population");
    assert_eq!(host.state.session.libraries.populations.value().name, "Playtest");
}
