//! `hitlab check`, as a script runs it.

use std::fs;

use crate::program::{Ran, hitlab, hitlab_json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Checks `files` in a folder of their own, whose name is left out of what is printed.
fn check(files: &[(&str, &str)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let ran = hitlab(&["check", folder.path().join(files[0].0).to_str().unwrap()]);
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    Ran { stderr: ran.stderr.replace(&prefix, ""), ..ran }
}

#[test]
fn every_shipped_file_passes_with_what_it_names() {
    let report = hitlab_json(&["check", &format!("{ROOT}/weapons"), &format!("{ROOT}/presets")]);
    assert!(report["ok"] == true && report["files"].as_array().unwrap().len() > 20);
}

#[test]
fn a_file_with_no_kind_is_known_by_its_fields() {
    for (name, text, kind) in [
        ("a.ron", "(fire: Semi(rpm: 300))", "Weapon"),
        ("a.ron", "(name: \"x\", dead_zone: (inner: 0.2))", "AimProfile"),
        ("a.ron", "(health: 150)", "Character"),
        ("a.txt", "Map()", "Map"),
        ("a.csv", "name,rpm,damage\nRifle,600,30\n", "Weapon table"),
        ("a.jsonl", include_str!("../studio/formats/shot-log-1.jsonl"), "Shot log"),
        ("a.csv", "rtt_ms\n20\n30\n", "Recording"),
        ("a.csv", "player,region,ping\na,EU,38\nb,US,90\n", "Table of players"),
        ("a.csv", "tick_hz,rtt_ms,advantage_ms\n20,0,279.1\n60,80,204.1\n", "Measurements"),
        ("a.csv", "time_s,gyro_x_dps,gyro_y_dps,gyro_z_dps\n0,0,-30,0\n1,0,0,0\n", "Recorded motion"),
        ("a.csv", "input,output\n0,0\n0.5,0.2\n1,1\n", "Curve"),
        ("a.csv", "Name,0,0.5,1\nResponse,0,0.2,1\n", "Curve"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "Model"),
        ("a.txt", include_str!("../online/formats/invite-2.txt"), "Invite"),
        ("a.txt", include_str!("../online/formats/hub-invite-1.txt"), "Hub invite"),
    ] {
        let ran = check(&[(name, text)]);
        assert!(ran.code == Some(0) && ran.stdout.contains(kind), "{text}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_bad_file_fails_with_its_place_and_cause() {
    let scenario = "// weapon: \"mine\"\nScenario(\n  weapon: \"mine\")";
    for (files, expected) in [
        (&[("a.ron", "Weapon(\n  damge: ())")][..], "a.ron:2:3: unknown field `damge`; did you mean `damage`?"),
        (&[("a.ron", "// Wepon\nWepon()")], "a.ron:2:1: unknown kind of file; did you mean `Weapon`?"),
        (&[("a.ron", "")], "a.ron:1:1: the file is empty"),
        (&[("a.ron", scenario)], "a.ron:3:11: mine: no such file, and no built-in Weapon of that name"),
        (
            &[("a.ron", scenario), ("mine.ron", "(fire: Auto(rpm: 0))")],
            "mine.ron:1:18: fire.rpm is 0; it must be between",
        ),
        (&[("a.png", "PNG\0\0\0\rIHDR\0\0\u{2}\u{8}\0\0 time=1 ms")], "a.png: cannot read: it is not a text file"),
        (&[("a.hitreplay", "hello")], "a.hitreplay: "),
        (&[("a.ron", "Run(format: 9)")], "a.ron:1:13: this Run has format 9, from a newer Hitlab"),
        (&[("a.txt", "hello")], "a.txt:"),
    ] {
        let ran = check(files);
        assert!(ran.code == Some(1) && ran.stderr.starts_with(expected), "{}", ran.stderr);
    }
}

#[test]
fn a_missing_file_hides_no_other_and_no_file_at_all_is_bad_usage() {
    let ran = hitlab(&["check", "nowhere.ron", &format!("{ROOT}/weapons/carbine.ron"), "--json"]);
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        (ran.code, &report["files"][0]["ok"], &report["files"][1]["ok"]),
        (Some(1), &false.into(), &true.into())
    );
    assert_eq!(hitlab(&["check"]).code, Some(2));
}
