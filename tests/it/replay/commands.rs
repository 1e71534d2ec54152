//! `hitlab replay`, as a script meets it.

use serde_json::Value;

use crate::program::{hitlab, hitlab_json};

const VERSION_1: &str = "tests/it/replay/formats/v1.hitreplay";

fn record(folder: &tempfile::TempDir, name: &str, more: &[&str]) -> String {
    let path = folder.path().join(name).display().to_string();
    hitlab_json(&[&["replay", "record", "--rtt", "150", "--out", &path], more].concat());
    path
}

#[test]
fn the_killers_view_is_exact_and_the_other_two_show_their_offset() {
    let folder = tempfile::tempdir().unwrap();
    for seed in ["1", "2", "3"] {
        let info = hitlab_json(&["replay", "info", &record(&folder, "kill.hitreplay", &["--seed", seed])]);
        assert_eq!((&info["format"], &info["players"]), (&Value::from(2), &Value::from(2)));
        let figure = |view: &str, key: &str| info["views"][view][key].as_f64().unwrap();
        assert!(figure("killer", "error_deg") <= 0.05, "{info}");
        for view in ["victim", "server"] {
            assert!(figure(view, "error_deg") > 0.05, "{info}");
        }
        for view in ["killer", "victim", "server"] {
            assert!(figure(view, "bytes") <= 335.0 * 2.0 * info["duration_s"].as_f64().unwrap(), "{info}");
        }
    }
}

#[test]
fn the_same_seed_records_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let [one, again, other] = [("a", "4"), ("b", "4"), ("c", "5")]
        .map(|(name, seed)| std::fs::read(record(&folder, name, &["--seed", seed])).unwrap());
    assert!(one == again && one != other);
}

#[test]
fn a_lone_clients_file_says_what_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = record(&folder, "alone", &["--only", "victim"]);
    assert!(hitlab(&["replay", "info", &path]).stdout.contains("The killer's own screen was not recorded"));
    assert!(hitlab_json(&["replay", "info", &path])["views"]["server"].is_null());
}

#[test]
fn the_export_holds_frames_shots_and_notes() {
    let document = hitlab_json(&["replay", "export", VERSION_1]);
    assert_eq!(document["notes"][0]["text"], "The killing shot");
    let kill = &document["kills"][0];
    let shots = document["shots"].as_array().unwrap();
    let shot = shots.iter().find(|shot| shot["player"] == kill["killer"] && shot["number"] == kill["shot"]).unwrap();
    assert_eq!((&shot["verdict"], &shot["drawn"]), (&kill["zone"], &shot["tested"]));
    assert!(shot["drawn"][0]["zone"].is_string());
    let frames = document["views"]["killer"]["frames"].as_array().unwrap();
    let fired = frames.iter().rfind(|frame| frame["time_ms"] == shot["fired_ms"]).unwrap();
    assert_eq!(fired["camera"]["eye"], shot["origin"]);
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_a_bad_flag_is_bad_usage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("half.hitreplay").display().to_string();
    std::fs::write(&path, &std::fs::read(VERSION_1).unwrap()[..5000]).unwrap();
    let ran = hitlab(&["replay", "info", &path, "--json"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""));
    assert!(ran.stderr.starts_with(&format!("{path}: this replay is cut short")), "{}", ran.stderr);
    for rtt in ["-5", "NaN", "1e9"] {
        assert_eq!(hitlab(&["replay", "record", "--rtt", rtt, "--out", &path]).code, Some(2));
    }
    std::fs::copy(VERSION_1, &path).unwrap();
    assert_eq!(hitlab(&["replay", "export", &path, "--out", &path]).code, Some(2));
}
