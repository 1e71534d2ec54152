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

#[test]
fn a_client_s_and_a_server_s_log_are_joined_once_both_are_open() {
    let head = |x: f32| format!(r#"[{{"zone": "head", "sphere": {{"center": [{x}, 1.5, -9], "radius": 0.1}}}}]"#);
    let client = format!(
        r#"{{"id": 7, "origin": [0, 1.5, 0], "direction": [0, 0, -1], "velocity": [5, 0, 0], "drawn": {}}}"#,
        head(0.0)
    );
    let server = format!(r#"{{"id": 7, "tested": {}}}"#, head(0.2));
    let (folder, mut desk) = (tempfile::tempdir().unwrap(), Desk::editor());
    for (name, text, shown) in
        [("server.jsonl", server, "No half has its partner"), ("blue.jsonl", client, "A time offset of +40 ms")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
        desk.emit(Command::Open(folder.path().join(name)));
        desk.finish_jobs();
        assert!(desk.shows(shown), "{name}");
    }
}
