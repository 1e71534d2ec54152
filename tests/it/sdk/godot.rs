//! The Godot game in `examples`, headless, streaming to `hitlab listen`.

use std::fs;
use std::net::UdpSocket;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::command::guide_blocks;
use super::workshop::{Running, Workshop, source, succeed};

fn game() -> Workshop {
    let shop = Workshop::with_kit("godot3");
    for file in fs::read_dir(source("examples/godot-game")).unwrap().map(Result::unwrap) {
        if file.path().is_file() {
            fs::copy(file.path(), shop.path("").join(file.file_name())).unwrap();
        }
    }
    shop
}

fn free_udp_port() -> u16 {
    UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn godot(shop: &Workshop, flags: &str) -> Command {
    let mut command = shop.command(&format!("godot3-server {flags}"));
    command.env("LANG", "en_US.UTF-8");
    command
}

/// Godot goes on after a script's error, and ends well.
fn play(shop: &Workshop, flags: &str) {
    let said = String::from_utf8(succeed(&mut godot(shop, flags)).stderr).unwrap();
    assert!(!said.contains("ERROR") && !said.contains("WARNING"), "{said}");
}

#[test]
#[ignore = "needs Godot 3"]
fn the_game_is_clean_and_each_planted_fault_is_named() {
    let shop = game();
    let judged = |fault: &str, diagnosis: &str| {
        let log = format!("{fault}.jsonl");
        let (_link, port) = shop.listen(0, &format!("--out {log}"));
        play(
            &shop,
            &format!("--fixed-fps 60 --seconds=20 --fault={fault} --port={} --hitlab-port={port}", free_udp_port()),
        );
        let found = shop.judge(&[log]);
        assert_eq!([&found["diagnosis"], &found["disputed"]], [&json!(diagnosis), &json!(0)], "{fault}: {found}");
        assert!(found["shots"].as_u64() > Some(190) && found["faults"].as_array().unwrap().len() <= 1, "{found}");
        found
    };
    let near = |number: &Value, planted: f64| (number.as_f64().unwrap() / planted - 1.0).abs() < 0.05;
    assert_eq!(judged("none", "clean")["rate"], 1.0);
    assert!(near(&judged("late", "time_offset")["offset_ms"], 40.0));
    assert!(near(&judged("shifted", "position_offset")["offset_m"][1], 0.1));
    assert!(near(&judged("cap", "cap")["observed_cap_ms"], 200.0));
    judged("facing", "facing");
}

/// With `--nocapture` it prints how long an edit takes, from the save to the game's signal.
#[test]
#[ignore = "needs Godot 3"]
fn a_changed_fire_rate_reaches_a_client_whose_server_is_another_process() {
    let shop = game();
    let save = |rpm: u32| shop.write("gun.ron", format!("Weapon(name: \"Gun\", fire: Auto(rpm: {rpm}))"));
    save(300);
    let (_link, port) = shop.listen(0, "--out live.jsonl --weapon gun.ron");
    let flags = format!("--seconds=600 --port={} --hitlab-port={port}", free_udp_port());
    let [_server, client] =
        ["server", "client"].map(|role| Running::start(&mut godot(&shop, &format!("{flags} --role={role}"))));
    assert_eq!(client.line_after("Gun now fires at "), "300 rpm");

    // Ten shots are nine waits apart, give or take the ticks on which they fall.
    let fires_every = |wait_ms: f64| {
        shop.wait_for("live.jsonl", |lines| {
            let times: Vec<f64> = lines.iter().filter_map(|line| line["view_ms"].as_f64()).collect();
            times.windows(10).any(|ten| (ten[9] - ten[0] - 9.0 * wait_ms).abs() < 40.0)
        });
    };
    fires_every(200.0);
    let delay = |rpm: u32| {
        // So that saves fall anywhere in the game's frame.
        std::thread::sleep(Duration::from_millis(20 + u64::from(rpm) % 17));
        let saved = Instant::now();
        save(rpm);
        client.line_after(&format!("Gun now fires at {rpm} rpm"));
        saved.elapsed()
    };
    let mut delays: Vec<Duration> = (1161..=1200).map(delay).collect();
    fires_every(50.0);
    delays.sort();
    println!("From a save to the game: median {:.0?}, longest {:.0?}, of {}", delays[20], delays[39], delays.len());
    assert!(shop.judge(&["live.jsonl"])["confirmed"].as_u64() > Some(0));
}

#[test]
#[ignore = "needs Godot 3"]
fn the_guide_s_own_lines_put_a_first_shot_in_hitlab() {
    let shop = game();
    let (_link, port) = shop.listen(0, "--out live.jsonl");
    let added: String = guide_blocks("gdscript")[0].iter().map(|line| format!("\t{line}\n")).collect();
    let added = added.replace("Hitlab.start({", &format!("Hitlab.start({{\"port\": {port}, "));
    let before = "extends Spatial\nvar origin = Vector3(0, 1.65, 9)\nvar direction = Vector3.FORWARD\nvar view_ms = 900\n\
        var server_ms = 1000\nvar enemies = [preload(\"red.tscn\").instance()]\nfunc _ready():\n\tadd_child(enemies[0])\n";
    shop.write("main.gd", format!("{before}{added}\tget_tree().quit()\n"));
    shop.write("main.tscn", fs::read_to_string(shop.path("main.tscn")).unwrap().replace("\"Node\"", "\"Spatial\""));
    let project = fs::read_to_string(shop.path("project.godot")).unwrap();
    shop.write("project.godot", project + "\n[autoload]\nHitlab=\"*res://addons/hitlab/hitlab.gd\"\n");
    play(&shop, "");
    assert_eq!(shop.judge(&["live.jsonl"])["confirmed"], 1);
}
