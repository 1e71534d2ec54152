//! The Shots workspace, driven as a user would.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Duration;

use eframe::egui::{Key, Modifiers};
use serde_json::{Value, json};

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};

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

fn head(x: f64) -> Value {
    json!([{"zone": "head", "sphere": {"center": [x, 1.5, -9], "radius": 0.1}}])
}

/// A lost hit on a target that runs at 5 m/s and was tested 40 ms late, with its poses.
fn late_shot() -> String {
    let shot = json!({
        "origin": [0, 1.5, 0], "direction": [0, 0, -1], "velocity": [5, 0, 0], "target": "Red",
        "view_ms": 1000, "server_ms": 1100, "drawn": head(0.0), "tested": head(0.2),
    });
    let pose = |step: i32| json!({"body": "Red", "time_ms": 1000 + 100 * step, "pose": head(0.5 * f64::from(step))});
    (-5..5).map(pose).chain([shot]).map(|line| format!("{line}\n")).collect()
}

/// The link's threads work on the wall clock, so frames are run until they have.
#[track_caller]
fn wait_for(desk: &mut Desk<Editor>, text: &str) {
    let is_shown = |_| {
        std::thread::sleep(Duration::from_millis(20));
        desk.finish_jobs();
        desk.shows(text)
    };
    assert!((0..1000).any(is_shown), "{text}");
}

#[test]
fn a_game_streams_its_shots_in_and_gets_each_edit_and_a_restart_keeps_both() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Shots));
    assert!(!folder.path().join("data/live-link").exists());
    desk.retype("Address to listen on", "127.0.0.1:0");
    desk.click("Listen");
    wait_for(&mut desk, "Waiting for the first shot");
    let shown = desk.texts().find_map(|text| Some(text.split_once("127.0.0.1:")?.1.to_owned())).unwrap();
    let port: u16 = shown.chars().take_while(char::is_ascii_digit).collect::<String>().parse().unwrap();

    let mut game = TcpStream::connect(("127.0.0.1", port)).unwrap();
    game.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    write!(game, "{}\n{}", json!({"format": 1, "replies": true}), late_shot()).unwrap();
    wait_for(&mut desk, "A time offset of +40 ms");
    let replies = BufReader::new(game).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let mut damages = replies.filter_map(|reply| reply["values"]["damage"]["base"].as_f64());
    assert_eq!(damages.next(), Some(30.0));
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 31.0);
    desk.send([]);
    assert_eq!(damages.next(), Some(31.0));

    drop(desk);
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Shots));
    wait_for(&mut desk, "A time offset of +40 ms");
    desk.click("New log");
    wait_for(&mut desk, "Waiting for the first shot");
    assert!(folder.path().join("data/live-link/live.2.jsonl").is_file());
}

#[test]
fn a_folder_of_logs_opens_from_any_workspace() {
    let (folder, mut desk) = (tempfile::tempdir().unwrap(), Desk::editor());
    std::fs::write(folder.path().join("late.jsonl"), late_shot()).unwrap();
    desk.emit(Command::Open(folder.path().to_owned()));
    desk.finish_jobs();
    assert!(desk.shows("A time offset of +40 ms"));
}

#[test]
fn a_logged_shot_plays_as_a_kill_cam_is_reported_and_its_report_is_compared() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("late.jsonl"), late_shot()).unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::Open(folder.path().join("late.jsonl")));
    desk.finish_jobs();
    desk.click("Play it");
    desk.click("Go to the shot");
    assert!(desk.shows("Server: Live poses +0.00 s"));
    desk.click("Bug report…");
    desk.assert_tidy("A bug report");
    desk.click("Save");
    desk.finish_jobs();
    desk.emit(Command::Open(folder.path().join("shot-11/shot.jsonl")));
    desk.finish_jobs();
    assert!(desk.shows("The server tested the target 40 ms later") && desk.shows("Server: Live poses"));
    desk.click("Compare");
    desk.finish_jobs();
    assert!(desk.shows("Gate fails") && desk.shows("too few trials"));
}
