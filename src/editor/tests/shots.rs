//! The Shots workspace, driven as a user would.

use eframe::egui::{Key, Modifiers};

use super::desk::Desk;
use crate::editor::workspace::Command;

const LOG_1: &str = include_str!("../../../tests/it/studio/formats/shot-log-1.jsonl");

#[test]
fn a_log_opens_in_the_inspector_from_any_workspace_and_a_bad_one_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("playtest.log");
    std::fs::write(&path, LOG_1).unwrap();
    let mut desk = Desk::editor();
    desk.emit(Command::Open(path.clone()));
    desk.finish_jobs();
    desk.click("Row mobile");
    assert!(desk.shows("The rewind cap of 200 ms") && desk.shows("Rewind needed 260 ms and the cap is 200 ms"));
    desk.set("Rewind cap", "300");
    desk.finish_jobs();
    assert!(desk.shows("A time offset of +60 ms"));
    desk.click("Row cable");
    desk.key(Modifiers::NONE, Key::N);
    assert!(desk.shows("The log says a miss on the server"));

    std::fs::write(&path, LOG_1.replace("4000", "four")).unwrap();
    desk.click("Read the log again");
    desk.finish_jobs();
    assert!(desk.shows("playtest.log:3:"));
}
