use std::path::{Path, PathBuf};

use eframe::egui::{Key, Modifiers};
use hitlab_lab::study::{Preferred, StudyFile, StudyResult};
use hitlab_schema::Asset;

use super::desk::Desk;
use super::hub::{signed_in, started};
use super::online::until;
use crate::cli::in_process::succeed;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};
use crate::platform::disk;

fn short_study(folder: &Path) -> PathBuf {
    let path = folder.join("test.ron");
    succeed(&["study", "new", "carbine", "smg", "--rounds", "2", "--task", "flick", "--out", path.to_str().unwrap()]);
    path
}

/// Stands still through both halves of a round.
fn play_a_round(desk: &mut Desk<Editor>) {
    for version in ["First version", "Second version"] {
        assert!(desk.shows(version) && !desk.shows("Carbine") && !desk.shows("SMG"));
        desk.wait(5.7);
    }
    assert!(desk.shows("Which did you prefer?"));
}

#[test]
fn a_tester_agrees_stops_halfway_goes_on_after_a_restart_and_saves_a_result_that_the_report_reads() {
    let folder = tempfile::tempdir().unwrap();
    let (study, out) = (short_study(folder.path()), folder.path().join("mine.ron"));
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::Open(study.clone()));
    desk.wait(1.0);
    assert!(desk.shows("What is collected") && !desk.shows("Round 1") && !desk.shows("Carbine"));
    desk.click("Agree and start");
    play_a_round(&mut desk);
    desk.click("The second");
    desk.key(Modifiers::NONE, Key::Escape);
    desk.wait(8.0);
    assert!(desk.shows("Paused") && desk.shows("First version"));
    desk.click("Stop for now");
    assert!(!desk.shows("Round 2") && !desk.state.session.game.controller.is_playing());

    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::Open(study));
    desk.click("Agree and go on with round 2");
    play_a_round(&mut desk);
    desk.click("No preference");
    desk.click("Anything to add?");
    desk.enter("Snappy");
    desk.click("Save my result…");
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter(out.to_str().unwrap());
    desk.finish_jobs();
    let result: StudyResult = disk::load_file(&out).unwrap();
    let choices: Vec<Preferred> = result.rounds.iter().map(|round| round.preferred).collect();
    assert_eq!((choices, result.comment.as_str()), (vec![Preferred::Second, Preferred::Neither], "Snappy"));

    desk.click("I am another tester");
    assert!(desk.shows("Agree and start") && folder.path().join("data/studies").join(result.file_name()).is_file());
    desk.click("Not now");
    desk.emit(Command::Open(out));
    assert!(desk.shows("Not enough testers: 1 of the 6") && desk.shows("Snappy"));
}

#[test]
fn a_new_study_sets_an_edit_against_its_saved_file() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("made.ron");
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Aim));
    desk.state.session.libraries.profiles.edit(|profile| profile.rotational.enabled = false);
    desk.palette("New study of two aim");
    desk.click("Kill three targets");
    desk.click("Save the study…");
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter(out.to_str().unwrap());
    desk.finish_jobs();
    let study: StudyFile = disk::load_file(&out).unwrap();
    assert_eq!(study.tasks, ["strafe", "flick"]);
    let text = study.to_text();
    assert!(text.find("default, as saved").unwrap() < text.find("default, edited").unwrap());
}

#[test]
fn a_study_goes_to_a_tester_by_the_hub_and_the_result_comes_back_to_its_makers_project() {
    let folder = tempfile::tempdir().unwrap();
    let (_hub, invite) = started(folder.path());
    let mut maker = signed_in(Desk::editor_in(folder.path()), "Blue", &invite);
    maker.click("Close");
    maker.palette("New study of two aim");
    maker.set("Rounds in each order", "1");
    ["Track a strafing head", "Kill three targets"].into_iter().for_each(|task| maker.click(task));
    maker.click("Post on the hub");
    until(&mut maker, |desk| desk.shows("The study is on the hub"));

    let mut tester = signed_in(Desk::editor(), "Red", &invite);
    tester.click("Studies");
    until(&mut tester, |desk| desk.shows("Posted by Blue"));
    tester.click("Take part");
    until(&mut tester, |desk| desk.shows("What is collected"));
    tester.click("Agree and start");
    for _ in 0..2 {
        play_a_round(&mut tester);
        tester.click("The first");
    }
    tester.click("Send by the hub");
    until(&mut tester, |desk| desk.shows("Sent to Blue"));

    maker.palette("Hub: friends");
    maker.click("Studies");
    until(&mut maker, |desk| desk.shows("1 result"));
    maker.click("Report");
    until(&mut maker, |desk| desk.shows("Not enough testers: 1 of"));
    assert_eq!(folder.path().join("studies").read_dir().unwrap().count(), 1);
}
