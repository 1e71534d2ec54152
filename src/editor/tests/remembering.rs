//! What a project and its user keep over a restart.

use std::fs;
use std::path::Path;

use eframe::egui::{Key, Modifiers};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::time::ms;

use super::desk::Desk;
use super::grid::imported;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};
use crate::platform::user_folders::project_key;

fn restart(mut desk: Desk<Editor>, project: &Path) -> Desk<Editor> {
    desk.finish_jobs();
    desk.emit(Command::Quit);
    drop(desk);
    let mut desk = Desk::editor_in(project);
    desk.emit(Command::TogglePause);
    desk.finish_jobs();
    desk
}

#[test]
fn a_balance_pass_is_found_as_it_was_left() {
    let (mut desk, project) = imported();
    desk.palette("New baseline…");
    desk.enter("Season 3");
    desk.click("Birch, Damage HP");
    desk.enter("*0.9");
    assert_eq!(desk.state.session.libraries.weapons.selected().name(), "birch");
    desk.click("Sort by Rate rpm");
    desk.click("Group by class");
    desk.click("Birch, Damage HP");
    desk.set("Target's health", "130");
    desk.key(Modifiers::COMMAND, Key::S);
    let mut desk = restart(desk, project.path());
    assert_eq!((desk.state.tab, desk.state.session.libraries.weapons.selected().name()), (Tab::Weapons, "birch"));
    assert!(desk.shows("Group SMG") && desk.shows("Birch, Shots: 10") && !desk.shows("Carbine, Weapon"));
    desk.click("Birch, Damage HP");
    assert!(desk.shows("Was 20 in Season 3 (-10%)"));
    desk.palette("New baseline…");
    desk.enter("season 3");
    assert!(desk.shows("season-3.ron is there already"));
    assert!(fs::read_to_string(project.path().join("baselines/season-3.ron")).unwrap().contains("base: 20,"));
}

#[test]
fn a_baseline_that_is_gone_is_named_and_another_project_has_its_own_memory() {
    let (mut desk, project) = imported();
    desk.palette("New baseline…");
    desk.enter("Launch");
    let other = tempfile::tempdir().unwrap();
    fs::create_dir(other.path().join(Weapon::FOLDER)).unwrap();
    desk.emit(Command::Open(other.path().to_owned()));
    assert!(desk.shows("Against files as opened"));
    desk.emit(Command::Open(project.path().to_owned()));
    assert!(desk.shows("Against Launch"));
    desk.emit(Command::Quit);
    drop(desk);
    fs::remove_file(project.path().join("baselines/launch.ron")).unwrap();
    assert!(Desk::editor_in(project.path()).shows("launch.ron"));
}

#[test]
fn kill_cams_are_there_after_a_restart_until_they_are_closed() {
    let project = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(project.path());
    desk.state.session.run_for(ms(8000));
    desk.emit(Command::GoTo(Tab::Replay));
    let kills = |desk: &Desk<Editor>| desk.texts().filter(|text| text.contains(" killed ")).count();
    let before = kills(&desk);
    let mut desk = restart(desk, project.path());
    assert!(before > 0 && kills(&desk) == before, "{before} and then {}", kills(&desk));
    desk.emit(Command::File(crate::editor::documents::LibraryAction::Close));
    assert!(kills(&restart(desk, project.path())) < before);
}

#[test]
fn a_pinned_profile_and_a_blind_test_are_there_after_a_restart() {
    let project = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(project.path());
    desk.emit(Command::GoTo(Tab::Aim));
    desk.palette("Pin this profile");
    desk.emit(Command::ShowPane("Blind"));
    desk.set("Pairs", "2");
    desk.click("Start blind trials");
    desk.wait(4.0 * 6.5);
    let figures = |desk: &Desk<Editor>| desk.texts().filter(|text| text.starts_with("On target, ")).collect::<Vec<_>>();
    let before = figures(&desk);
    let desk = restart(desk, project.path());
    assert!(before.len() == 2 && figures(&desk) == before && desk.shows("to compare with (default)"), "{before:?}");
}

#[test]
fn bench_keeps_its_axes_and_its_pins() {
    let project = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(project.path());
    desk.emit(Command::GoTo(Tab::Bench));
    desk.set("Shots", "4");
    desk.click("Remove Rewind policy");
    desk.retype("Ping (ms)", "77");
    desk.palette("Run the benchmark");
    desk.finish_jobs();
    desk.retype("Run name", "Before");
    desk.click("Pin to compare: Before");
    desk.retype("Ping (ms)", "77, 133");
    let desk = restart(desk, project.path());
    assert!(desk.shows("77, 133") && !desk.shows("Remove Rewind policy"));
    assert!(serde_json::from_str::<serde_json::Value>(&memory_of(project.path())).is_ok_and(|memory| {
        memory["workspaces"]["Bench"]["runs"]["pinned"].as_array().is_some_and(|pinned| pinned.len() == 1)
    }));
}

fn memory_file(project: &Path) -> std::path::PathBuf {
    project.join("settings/projects").join(project_key(project) + ".json")
}

fn memory_of(project: &Path) -> String {
    fs::read_to_string(memory_file(project)).unwrap()
}

#[test]
fn files_of_format_1_are_read_and_a_damaged_memory_is_set_aside() {
    let project = tempfile::tempdir().unwrap();
    let (file, blind) = (memory_file(project.path()), project.path().join("blind-tests/old.ron"));
    for (path, text) in [
        (&file, include_str!("../../../tests/it/editor/formats/project-memory-1.json")),
        (&blind, include_str!("../../../tests/it/aim/formats/blind-test-1.ron")),
    ] {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut desk = Desk::editor_in(project.path());
    assert!(desk.shows("Sort by TTK at 35 m") && !desk.shows("Sort by Mag") && desk.shows("SMG, Rate rpm"));
    assert_eq!(desk.state.session.libraries.weapons.selected().name(), "smg");
    desk.emit(Command::GoTo(Tab::Bench));
    assert!(desk.shows("33, 66"));
    desk.emit(Command::GoTo(Tab::Aim));
    desk.emit(Command::ShowPane("Blind"));
    assert!(desk.shows("On target, 50"));
    desk.emit(Command::Quit);
    assert!(memory_of(project.path()).contains("of_a_later_release"));
    drop(desk);
    fs::write(&file, "{\"editor\": ").unwrap();
    assert!(
        Desk::editor_in(project.path()).shows("as if for the first time") && file.with_extension("json.bad").exists()
    );
}
