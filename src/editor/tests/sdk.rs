//! Writing an engine's logger from the Shots workspace.

use std::fs;

use super::desk::Desk;
use crate::editor::workspace::{Command, Tab};

#[test]
fn the_editor_writes_a_logger_and_never_replaces_one_that_was_edited() {
    let (game, mut desk) = (tempfile::tempdir().unwrap(), Desk::editor());
    let script = game.path().join("addons/hitlab/engine.gd");
    desk.emit(Command::GoTo(Tab::Shots));
    desk.palette("Write the logger for Godot 4");
    desk.retype("Path", game.path().to_str().unwrap());
    assert!(fs::read_to_string(&script).unwrap().contains("Area3D"));

    fs::write(&script, "# Ours").unwrap();
    desk.click("Write the logger for your engine…");
    desk.click("Godot 3");
    desk.retype("Path", game.path().to_str().unwrap());
    assert!(desk.texts().any(|text| text.contains("was edited")));
    assert_eq!(fs::read_to_string(&script).unwrap(), "# Ours");
}
