//! `waterfall` and `calibrate`, as a script would run them.

use std::fs;

use crate::program::{hitlab, hitlab_json};

#[test]
fn a_waterfall_is_the_first_trial_of_the_peek_benchmark() {
    let flags = ["--preset", "source", "--rtt", "80", "--sight", "head", "--seed", "5"];
    let waterfall = hitlab_json(&[&["waterfall"][..], &flags].concat());
    let bench = hitlab_json(&[&["bench", "peek", "--trials", "1"][..], &flags].concat());
    let [ours, theirs] = [&waterfall["peek"], &bench["rows"][0]].map(|row| row["advantage_ms"].as_f64().unwrap());
    assert!((ours - theirs).abs() < 0.01, "{ours} and {theirs}");
    let uplink = waterfall["shot"]["stages"].as_array().unwrap().iter().find(|stage| stage["stage"] == "uplink");
    assert_eq!(uplink.unwrap()["ms"], 40.0);
    assert_eq!(hitlab(&["waterfall", "--rtt", "20,40"]).code, Some(2));
    let plain = hitlab(&["waterfall"]).stdout;
    assert!(plain.contains("Own step") && plain.contains("<<"), "{plain}");
}

#[test]
fn a_calibrated_scenario_gives_what_was_measured_and_still_finds_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::create_dir(path("fitted")).unwrap();
    fs::write(path("gun.ron"), "Weapon()").unwrap();
    fs::write(path("ours.ron"), "Scenario(weapon: \"gun.ron\")").unwrap();
    fs::write(path("measured.csv"), "rtt_ms,rewind_ms\n20,90\n100,170\n").unwrap();
    let (table, start, out) = (path("measured.csv"), path("ours.ron"), path("fitted/engine.ron"));
    let command = ["calibrate", &table, "--bench", "hitreg", "--preset", &start, "--out", &out, "--shots", "4"];

    let refused = hitlab(&[&command[..], &["--sight", "head"]].concat());
    assert_eq!((refused.code, refused.stderr.trim()), (Some(2), "`hitreg` has no --sight"));
    let found = hitlab_json(&[&command[..], &["--tick", "50", "--keep", "replication_ticks"]].concat());
    let error = |key: &str| found[key].as_f64().unwrap();
    assert!(
        (error("error_before") - 30.0).abs() < 0.1 && error("error_after").max(error("error_held_out")) < 0.5,
        "{found}"
    );
    assert!(found["fitted"]["netcode.pipeline.interp_ms"].as_f64() > Some(0.0));
    assert!(found["fitted"].get("netcode.pipeline.replication_ticks").is_none());
    let between = hitlab_json(&["bench", "hitreg", "--preset", &out, "--rtt", "60", "--shots", "4"]);
    assert!((between["rows"][0]["rewind_ms"].as_f64().unwrap() - 130.0).abs() < 0.5, "{between}");
}
