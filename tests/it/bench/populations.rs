//! Populations and advice, from the command line.

use std::fs;

use crate::program::{hitlab, hitlab_json};

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/bench/formats/population-1.ron");

struct Scratch(tempfile::TempDir);

impl Scratch {
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| fs::write(scratch.path(name), text).unwrap());
        scratch
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }
}

#[test]
fn a_population_of_format_1_plays_each_group() {
    let run = hitlab_json(&["bench", "hitreg", "--population", FORMAT_1, "--shots", "10"]);
    let pings: Vec<_> = run["rows"][0]["groups"].as_array().unwrap().iter().map(|it| it["rtt_ms"].as_f64()).collect();
    assert_eq!((pings, &run["population"]), (vec![Some(40.0), Some(180.0), Some(75.0)], &FORMAT_1.into()));
}

#[test]
fn a_run_of_recorded_groups_repeats_once_its_files_are_gone() {
    let scratch = Scratch::with(&[("home.txt", "20\n21\n22\n"), ("train.txt", "90\n300\n95\n")]);
    let [home, train, players, run] =
        ["home.txt", "train.txt", "new/players.ron", "run.ron"].map(|it| scratch.path(it));
    let made = hitlab_json(&["population", "from-recordings", &home, &train, "--weights", "9,1", "--out", &players]);
    assert!(made["groups"][1]["name"] == "train" && made["groups"][1]["share"] == 0.1);
    let first = hitlab_json(&["bench", "hitreg", "--population", &players, "--shots", "4", "--out", &run]);

    fs::remove_file(&train).unwrap();
    let checked = hitlab(&["check", &players]);
    assert!(checked.code == Some(1) && checked.stderr.contains("train.txt"), "{}", checked.stderr);
    fs::remove_file(&players).unwrap();
    assert_eq!(hitlab_json(&["bench", "rerun", &run]), first);
}

#[test]
fn advice_for_an_imported_table_is_written_into_a_copy_of_the_scenario() {
    let scenario = "// Ours\nScenario(weapon: \"gun.ron\", netcode: (max_rewind_ms: 100))\n";
    let scratch =
        Scratch::with(&[("may.csv", "ping\n40\n40\n40\n250\n"), ("ours.ron", scenario), ("gun.ron", "Weapon()")]);
    let [table, players, preset, out] = ["may.csv", "p.ron", "ours.ron", "next/ours.ron"].map(|it| scratch.path(it));
    assert_eq!(hitlab_json(&["population", "import", &table, "--out", &players])["groups"][0]["share"], 0.75);

    let advise =
        ["advise", "--population", &players, "--preset", &preset, "--tick", "64", "--shots", "40", "--out", &out];
    let refused = hitlab(&[&advise[..], &["--min-rate", "0.99", "--max-server-ms", "0", "--json"]].concat());
    assert!(refused.code == Some(1) && refused.stderr.contains("server time is") && !fs::exists(&out).unwrap());

    let advice = hitlab_json(&[&advise[..], &["--min-rate", "0.99"]].concat());
    let played =
        hitlab_json(&["bench", "hitreg", "--preset", &out, "--population", &players, "--aim", "edge", "--shots", "40"]);
    assert!(
        ["max_rewind_ms", "interp", "tick_hz"].iter().all(|key| played["rows"][0][key] == advice["recommended"][key])
    );
    assert!(played["rows"][0]["rate"] == 1.0 && fs::read_to_string(&out).unwrap().starts_with("// Ours"));
}
