//! The start page, each of its jobs done by using only what is marked, files dropped anywhere, and designers' words.

use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, vec2};
use hitlab_sim::time::ms;
use tempfile::TempDir;

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};
use crate::platform::disk;

const NEXT: &str = "Next step";

fn begun(job: &str) -> (Desk<Editor>, TempDir) {
    let project = tempfile::tempdir().unwrap();
    let mut desk = Desk::just_started_in(project.path());
    desk.emit(Command::TogglePause);
    desk.click(job);
    (desk, project)
}

/// Waits for what is being measured, and for the step after it.
fn settle(desk: &mut Desk<Editor>) {
    desk.finish_jobs();
    desk.wait(0.5);
}

/// Answers a prompt for a file with this one.
fn save_to(desk: &mut Desk<Editor>, file: &Path) {
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter(file.to_str().unwrap());
    settle(desk);
    assert!(file.exists() && desk.shows("Pick another job"), "{:?}", desk.texts().collect::<Vec<_>>());
}

#[test]
fn a_first_start_shows_the_start_page_and_a_later_one_where_the_user_was() {
    let project = tempfile::tempdir().unwrap();
    let mut desk = Desk::just_started_in(project.path());
    assert!(desk.state.tab == Tab::Start && desk.state.session.game.is_running());
    desk.click("Weapons workspace");
    desk.wait(1.0);
    drop(desk);
    let mut desk = Desk::just_started_in(project.path());
    assert_eq!(desk.state.tab, Tab::Weapons);
    desk.click("Start workspace");
    assert!(desk.shows("Watch a kill"));
}

#[test]
fn aim_assist_is_tuned_and_saved() {
    let (mut desk, project) = begun("Tune aim assist");
    settle(&mut desk);
    assert!(desk.shows("300 trials"));
    let before = desk.state.session.libraries.profiles.value().rotational;
    desk.drag(NEXT, vec2(-30.0, 0.0));
    assert_ne!(desk.state.session.libraries.profiles.value().rotational, before);
    desk.click(NEXT);
    save_to(&mut desk, &project.path().join("softer.ron"));
}

#[test]
fn a_weapon_is_balanced_and_saved_and_a_hidden_step_is_shown_again() {
    let (mut desk, project) = begun("Balance weapons");
    assert!(desk.shows("Time to kill: 400 ms"));
    desk.click("Range workspace");
    desk.click("Show me");
    settle(&mut desk);
    desk.set(NEXT, "750");
    settle(&mut desk);
    assert!(desk.shows("Time to kill: 320 ms"));
    desk.click(NEXT);
    save_to(&mut desk, &project.path().join("fast.ron"));
    desk.click("Pick another job");
    assert!(desk.state.tab == Tab::Start && !desk.shows("Dismiss the steps"));
}

#[test]
fn a_kill_is_played_and_exported() {
    let (mut desk, project) = begun("Watch a kill");
    settle(&mut desk);
    assert!(desk.shows("The server rewound"));
    desk.click(NEXT);
    desk.wait(0.5);
    desk.click(NEXT);
    // There is no graphics adapter here.
    desk.click("JSON");
    desk.click("Choose file…");
    save_to(&mut desk, &project.path().join("kill.json"));
}

#[test]
fn an_export_is_suggested_in_the_project_that_was_opened_last() {
    let (mut desk, folder) = begun("Bring your game");
    desk.click("New project…");
    desk.enter("arena");
    desk.click("All jobs");
    desk.click("Watch a kill");
    settle(&mut desk);
    desk.click(NEXT);
    desk.wait(0.5);
    desk.click(NEXT);
    desk.click("JSON");
    desk.click("Choose file…");
    desk.enter("kill");
    settle(&mut desk);
    assert!(folder.path().join("arena/kill.json").exists());
}

#[test]
fn two_runs_are_compared_and_then_the_users_own() {
    let (mut desk, project) = begun("Compare runs");
    settle(&mut desk);
    assert!(desk.shows("200 → 300 ms") && desk.shows("better"));
    desk.retype(NEXT, "120");
    settle(&mut desk);
    desk.click(NEXT);
    settle(&mut desk);
    assert!(desk.shows("200 → 120 ms") && desk.shows("Gate fails"));
    desk.click(NEXT);
    desk.click("Export an HTML report…");
    save_to(&mut desk, &project.path().join("report.html"));
}

#[test]
fn rough_advice_comes_first_and_can_be_applied_and_saved() {
    let (mut desk, project) = begun("Choose netcode settings");
    while !desk.shows("A rough answer") {
        assert!(!desk.state.is_idle());
        std::thread::sleep(std::time::Duration::from_millis(100));
        desk.send([]);
    }
    desk.click("Cancel: Searching");
    settle(&mut desk);
    assert!(desk.shows("Search in full"));
    desk.click(NEXT);
    assert!(desk.shows("In the scenario"));
    desk.click(NEXT);
    save_to(&mut desk, &project.path().join("shipped.ron"));
}

#[test]
fn a_new_project_has_nothing_ticked_until_the_users_own_is_saved_in_it() {
    let (mut desk, folder) = begun("Bring your game");
    desk.click("New project…");
    desk.enter("arena");
    let project = folder.path().join("arena");
    assert!(project.join("weapons/carbine.ron").exists() && !desk.shows("Yours:"));
    disk::save_own(folder.path().join("may.csv"), "Region,Players,Ping (ms)\nEU,900,35\nAsia,300,140\n").unwrap();
    desk.emit(Command::Open(folder.path().join("may.csv")));
    settle(&mut desk);
    desk.click("Use these groups");
    desk.click("Save it");
    desk.key(Modifiers::NONE, Key::Enter);
    desk.click("Back to the checklist");
    assert_eq!(desk.texts().filter(|text| text.contains("Yours:")).collect::<Vec<_>>(), ["Players. Yours: may"]);
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 41.0);
    desk.state.session.libraries.profiles.edit(|profile| profile.dead_zone.inner = 0.2);
    desk.click("Connect…");
    desk.click("Write the logger for Unity…");
    desk.enter(&folder.path().to_string_lossy());
    assert_eq!(desk.texts().filter(|text| text.contains("Yours:")).count(), 2);
    assert!(desk.shows("Yours: the logger for Unity") && !desk.shows("Not saved yet"));
    desk.click("That is all I have");
    assert!(desk.shows("Pick another job"));
    desk.assert_tidy("The checklist");
    desk.state.session.libraries.weapons.save_all();
    desk.state.session.libraries.profiles.save_all();
    drop(desk);
    let mut desk = Desk::just_started_in(folder.path());
    desk.click("Start workspace");
    desk.click("arena");
    assert_eq!(desk.state.session.libraries.weapons.project(), Some(project.as_path()));
}

#[test]
fn a_sheet_from_elsewhere_is_imported_into_the_project() {
    let (mut desk, folder) = begun("Bring your game");
    desk.click("New project…");
    desk.enter("arena");
    disk::save_own(folder.path().join("guns.csv"), "Weapon,Damage,RPM\nRifle,30,600\n").unwrap();
    desk.emit(Command::Open(folder.path().join("guns.csv")));
    settle(&mut desk);
    desk.click("Import 1 weapon");
    assert!(folder.path().join("arena/guns/rifle.ron").exists() && !folder.path().join("guns").exists());

    disk::save_own(folder.path().join("guns.csv"), "Weapon,Damage,RPM\nZither,20,900\nRifle,30,600\n").unwrap();
    desk.emit(Command::Open(folder.path().join("guns.csv")));
    settle(&mut desk);
    desk.click("Import 2 weapons");
    assert_eq!(desk.state.session.libraries.weapons.value().name, "Zither");
}

#[test]
fn each_kind_of_table_reaches_its_importer_from_every_workspace() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("guns.csv", "Weapon,Damage,RPM\nRifle,30,600\n", Tab::Weapons),
        ("curve.csv", "Input,Output\n0,0\n0.5,0.2\n1,1\n", Tab::Aim),
        ("players.csv", "Region,Players,Ping (ms)\nEU,900,35\nAsia,300,140\n", Tab::Bench),
        ("pings.csv", "time (s),rtt (ms)\n0,35\n1,37\n2,36\n", Tab::Range),
    ];
    let mut desk = Desk::editor();
    desk.emit(Command::TogglePause);
    for (name, text, home) in files {
        disk::save_own(folder.path().join(name), text).unwrap();
        // Bench has a use of its own for a recording.
        for tab in Tab::ALL.into_iter().filter(|tab| (*tab, home) != (Tab::Bench, Tab::Range)) {
            desk.state.tab = tab;
            desk.emit(Command::Open(folder.path().join(name)));
            assert!(desk.state.tab == home && desk.shows("Cancel"), "{name} in {tab:?}");
            desk.key(Modifiers::NONE, Key::Escape);
        }
    }
}

#[test]
fn a_file_that_could_be_two_things_is_asked_about() {
    let folder = tempfile::tempdir().unwrap();
    let gun = "v 0 0 0\nv 0.05 0 0\nv 0 0.2 0\nv 0 0 0.8\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n";
    let mut desk = Desk::just_started_in(folder.path());
    for (name, text, answer, home) in [
        ("pings.txt", "ping\n35\n37\n140\n", "A table of players' pings", Tab::Bench),
        ("thing.obj", gun, "A gun", Tab::Weapons),
    ] {
        disk::save_own(folder.path().join(name), text).unwrap();
        desk.state.tab = Tab::Start;
        desk.emit(Command::Open(folder.path().join(name)));
        desk.finish_jobs();
        desk.click(answer);
        assert_eq!(desk.state.tab, home);
        desk.key(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn the_palette_and_the_property_filter_know_designers_words() {
    let mut desk = Desk::editor();
    desk.emit(Command::TogglePause);
    desk.resize(vec2(1920.0, 2400.0));
    for (typed, found) in [
        ("TTK", "Time to kill pane"),
        ("ping", "Set the ping"),
        ("aim assist", "Aim profile field: Slowdown"),
        ("deadzone", "Dead zone › Inner"),
        ("FOV", "Field of view"),
        ("hipfire", "Weapon field: Spread"),
        ("lag comp", "Rewind cap"),
        ("sens", "Turn rates"),
    ] {
        desk.key(Modifiers::COMMAND, Key::P);
        desk.send([Event::Text(typed.into())]);
        assert!(desk.shows(found), "{typed}: {:?}", desk.texts().collect::<Vec<_>>());
        desk.key(Modifiers::NONE, Key::Escape);
    }
    desk.palette("fire rate");
    assert_eq!(desk.state.tab, Tab::Weapons);
    for (typed, found) in [("TTK", "Base damage"), ("fire rate", "Rate"), ("wallbang", "Thickness")] {
        desk.retype("Search", typed);
        assert!(desk.texts().any(|text| text == found) && !desk.shows("Ammunition"), "{typed}");
    }
}

#[test]
fn replay_opens_on_the_newest_kill_unless_the_user_has_chosen_one() {
    let mut desk = Desk::editor();
    desk.emit(Command::TogglePause);
    let play_on = |desk: &mut Desk<Editor>| {
        desk.emit(Command::GoTo(Tab::Range));
        desk.state.session.run_for(ms(9000));
        desk.send([]);
        desk.click("Replay workspace");
        desk.texts().find(|text| text.contains("'s shot ")).unwrap()
    };
    let (first, second) = (play_on(&mut desk), play_on(&mut desk));
    assert_ne!(first, second);
    desk.click("Play or pause the clip");
    desk.click("Play or pause the clip");
    assert_eq!(play_on(&mut desk), second);
}
