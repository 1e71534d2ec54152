//! `hitlab listen`, with games on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::program::{hitlab, hitlab_json};

/// It is killed when it is dropped.
struct Listening {
    process: Child,
    address: String,
}

struct Game(BufReader<TcpStream>);

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

fn listen(folder: &Path, flags: &str) -> Listening {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitlab"));
    command.args(format!("listen --bind 127.0.0.1:0 --out live.jsonl {flags}").split_whitespace());
    let mut process = command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    Listening { process, address: line.strip_prefix("listening on ").unwrap().trim().to_owned() }
}

impl Listening {
    fn connect(&self, first: impl ToString) -> Game {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let mut game = Game(BufReader::new(stream));
        game.send(first);
        game
    }
}

impl Game {
    fn send(&mut self, line: impl ToString) {
        self.0.get_mut().write_all(format!("{}\r\n", line.to_string()).as_bytes()).unwrap();
    }

    /// The next reply that has this key.
    fn next(&mut self, key: &str) -> Value {
        let mut replies = self.0.by_ref().lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        replies.find(|reply| reply.get(key).is_some()).unwrap()
    }

    /// Hangs up, and returns what Hitlab sent until it did too.
    fn leave(mut self) -> String {
        let mut replies = String::new();
        // Hitlab may have reset the connection already.
        let _ = (self.0.get_ref().shutdown(Shutdown::Write), self.0.read_to_string(&mut replies));
        replies
    }
}

/// A head 20 m away, in units of which `scale` make a meter.
fn head(scale: f64) -> Value {
    json!([{"zone": "head", "sphere": {"center": [0.0, 1.6 * scale, -20.0 * scale], "radius": 0.12 * scale}}])
}

fn shot() -> Value {
    json!({"origin": [0, 1.6, 0], "direction": [0, 0, -1], "drawn": head(1.0), "tested": head(1.0)})
}

fn judged(folder: &Path) -> Value {
    hitlab_json(&["shots", folder.join("live.jsonl").to_str().unwrap()])
}

#[test]
fn halves_from_games_with_different_units_are_joined_while_the_link_runs() {
    let folder = tempfile::tempdir().unwrap();
    let link = listen(folder.path(), "");
    let mut client = link.connect("\u{feff}{\"format\": 1, \"replies\": true}");
    let mut server = link.connect(json!({"format": 1.0, "units": "cm", "replies": true}));
    for id in 1..=3 {
        server.send(json!({"id": f64::from(id), "tested": head(100.0)}));
        assert_eq!(server.next("received")["received"], id);
        client.send(json!({"id": id, "origin": [0, 1.6, 0], "direction": [0, 0, -1], "drawn": head(1.0)}));
        assert_eq!(client.next("received")["received"], id);
    }
    let found = judged(folder.path());
    assert_eq!(
        [&found["confirmed"], &found["unmatched"], &found["diagnosis"]],
        [&json!(3), &json!(0), &json!("clean")]
    );
}

#[test]
fn a_kill_of_either_end_loses_nothing_that_was_received() {
    let folder = tempfile::tempdir().unwrap();
    let (link, log) = (listen(folder.path(), ""), folder.path().join("live.jsonl"));
    let mut silent = link.connect(json!({"format": 1}));
    (0..500).for_each(|_| silent.send(shot()));
    silent.0.get_mut().write_all(br#"{"origin": [0, 1."#).unwrap();
    assert_eq!(silent.leave(), "");
    let mut game = link.connect(json!({"format": 1, "replies": true}));
    game.send(shot());
    game.next("received");
    drop(link);

    fs::write(&log, fs::read_to_string(&log).unwrap() + r#"{"origin": [0"#).unwrap();
    let link = listen(folder.path(), "--overwrite");
    let mut game = link.connect(json!({"format": 1}));
    game.send(shot());
    game.leave();
    assert_eq!(judged(folder.path())["confirmed"], 502);
    let second = hitlab(&["listen", "--bind", "127.0.0.1:0", "--out", log.to_str().unwrap()]);
    assert_eq!(second.code, Some(1), "{}", second.stderr);
}

#[test]
fn strangers_and_bad_lines_never_reach_the_log() {
    let folder = tempfile::tempdir().unwrap();
    let link = listen(folder.path(), "--token-file token.txt");
    let token = fs::read_to_string(folder.path().join("token.txt")).unwrap().trim().to_owned();
    let header = json!({"format": 1, "token": token, "replies": true});
    let answer = |first: String| link.connect(format!("{first}\n{}", shot())).leave();
    assert_eq!(answer(format!("POST / HTTP/1.1\r\nHost: localhost\r\n\r\n{header}")), "");
    assert!(answer(json!({"format": 1, "token": token[1..]}).to_string()).contains("token"));
    assert!(answer(json!({"format": 2, "token": token}).to_string()).contains("format"));
    assert!(answer(json!({"format": 1, "token": token, "units": "furlongs"}).to_string()).contains("furlongs"));
    assert!(answer(format!("{header}\n{}", "x".repeat((1 << 20) + 1))).contains("1 MiB"));

    let mut game = link.connect(&header);
    game.send(json!({"origin": [0, 0, 0]}));
    assert_eq!(game.next("error")["line"], 2);
    game.send(format!("nonsense\n{header}\n{}", shot()));
    assert!(game.leave().ends_with("{\"received\":4}\n"));
    assert_eq!(judged(folder.path())["shots"], 1);
    assert!(!fs::read_to_string(folder.path().join("live.jsonl")).unwrap().contains(&token));
}

#[test]
fn a_game_gets_each_asset_on_connecting_and_again_at_each_good_save() {
    let folder = tempfile::tempdir().unwrap();
    let save = |rpm: u32| fs::write(folder.path().join("gun.ron"), format!("Weapon(fire: Auto(rpm: {rpm}))")).unwrap();
    save(600);
    let link = listen(folder.path(), "--weapon gun.ron --profile default");
    let mut game = link.connect(json!({"format": 1, "replies": true}));
    let rpm = |edit: Value| edit["values"]["fire"]["Auto"]["rpm"].as_f64();
    assert_eq!(game.next("edit")["edit"], "profile");
    assert_eq!(rpm(game.next("edit")), Some(600.0));
    save(0);
    save(1200);
    let edit = game.next("edit");
    assert!(edit["file"] == "gun" && edit["ron"].as_str().unwrap().contains("rpm: 1200"), "{edit}");
    assert_eq!(rpm(edit), Some(1200.0));
}
