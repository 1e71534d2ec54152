//! Logs that Hitlab's engine wrote under a known fault, diagnosed with nothing but times and geometry.

use hitlab_lab::shots::PoseFault;
use serde_json::Value;

use super::review;
use crate::program::{hitlab, hitlab_json};

/// The benchmark's row, and its log without `dropped` keys or any that tell the answer.
fn logged(arguments: &str, dropped: &[&str]) -> (Value, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shots.jsonl");
    let fixed = ["bench", "hitreg", "--aim", "edge", "--shots", "150", "--shot-log", path.to_str().unwrap()];
    let run = hitlab_json(&fixed.into_iter().chain(arguments.split_whitespace()).collect::<Vec<_>>());
    let bare = |line: &str| {
        let mut shot: serde_json::Map<String, Value> = serde_json::from_str(line).unwrap();
        shot.retain(|key, _| !["seen", "verdict", "cause"].contains(&key.as_str()) && !dropped.contains(&key.as_str()));
        Value::from(shot).to_string() + "\n"
    };
    (run["rows"][0].clone(), std::fs::read_to_string(path).unwrap().lines().map(bare).collect())
}

fn shots(log: &str, flags: &[&str]) -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, log).unwrap();
    hitlab_json(&[&["shots", file.path().to_str().unwrap()], flags].concat())
}

#[test]
fn a_clock_bias_of_40_ms_is_found_within_5_ms_from_the_log_alone() {
    for conditions in ["", "--jitter 10 --loss 2 --target jump", "--tick 20 --rtt 40 --target spin"] {
        let (row, log) =
            logged(&format!("--set netcode.flaws.clock_bias_ms=40 {conditions}"), &["max_rewind_ms", "row", "trial"]);
        let found = shots(&log, &[]);
        assert_eq!(found["diagnosis"], "time_offset", "{conditions}");
        assert!((found["offset_ms"].as_f64().unwrap() - 40.0).abs() <= 5.0, "{conditions}: {found}");
        for key in ["shots", "seen_hits", "confirmed", "phantom", "error_mm_max"] {
            assert_eq!(found[key], row[key], "{conditions}: {key}");
        }
    }
}

#[test]
fn a_clock_that_is_behind_gives_a_negative_offset() {
    let offset = review(&logged("--set netcode.flaws.clock_bias_ms=-25", &[]).1).whole.offset.unwrap();
    assert!((offset.median_ms + 25.0).abs() < 2.0, "{offset:?}");
}

#[test]
fn a_correct_engine_is_clean_with_pellets_and_melee_too() {
    for weapon in ["carbine", "pump-shotgun", "knife"] {
        let (row, log) = logged(&format!("--weapon {weapon}"), &[]);
        let found = review(&log).whole;
        assert_eq!(
            (found.fault, found.confirmed, row["confirmed"].as_u64()),
            (None, found.seen_hits, Some(found.confirmed as u64))
        );
    }
}

#[test]
fn faults_of_animation_are_pose_mismatches() {
    for flaw in ["animation_offset_ms=100", "limbs_not_rewound=true --target crouch"] {
        let found = review(&logged(&format!("--set netcode.flaws.{flaw}"), &[]).1).whole;
        assert_eq!((found.fault, found.offset), (Some(PoseFault::PoseMismatch), None), "{flaw}");
        assert!(
            found.causes[&PoseFault::PoseMismatch] * 10 >= (found.seen_hits - found.confirmed) * 9,
            "{flaw}: {found:?}"
        );
    }
}

#[test]
fn a_cap_is_found_where_ages_vary_and_has_to_be_stated_where_they_do_not() {
    let varied = review(&logged("--max-rewind 90 --jitter 15", &["max_rewind_ms"]).1).whole;
    assert_eq!(
        (varied.fault, varied.observed_cap_ms.map(f64::round), varied.stated_cap_ms),
        (Some(PoseFault::Cap), Some(90.0), None)
    );

    let (_, steady) = logged("--max-rewind 50", &["max_rewind_ms"]);
    assert!(review(&steady).whole.explanation().contains("A cap of 50 ms would look the same"));
    assert_eq!(shots(&steady, &["--max-rewind", "50"])["diagnosis"], "cap");
}

#[test]
fn shots_too_far_apart_to_show_the_motion_give_no_offset() {
    for weapon in ["sniper-rifle", "knife"] {
        let found = review(&logged(&format!("--weapon {weapon} --set netcode.flaws.clock_bias_ms=40"), &[]).1).whole;
        assert_eq!((found.fault, found.offset), (Some(PoseFault::Unclear), None), "{weapon}");
    }
}

#[test]
fn the_gate_fails_a_low_rate_a_fault_and_a_log_that_proves_nothing() {
    let code = |log: &str, flags: &[&str]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, log).unwrap();
        hitlab(&[&["shots", file.path().to_str().unwrap()], flags].concat()).code
    };
    let (clean, biased) = (logged("", &[]).1, logged("--set netcode.flaws.clock_bias_ms=40", &[]).1);
    let half = r#"{"id": 1, "tested": []}"#;
    for flags in [["--min-rate", "0.95"], ["--fail-unless", "clean"]] {
        assert_eq!([&*clean, &*biased, half].map(|log| code(log, &flags)), [Some(0), Some(1), Some(1)], "{flags:?}");
    }
}

#[test]
fn two_logs_are_compared_and_a_shot_is_reported_from_the_command_line() {
    let folder = tempfile::tempdir().unwrap();
    let [clean, biased, report] =
        ["clean.jsonl", "biased.log", "bug"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&clean, logged("", &[]).1).unwrap();
    std::fs::write(&biased, logged("--set netcode.flaws.clock_bias_ms=40", &[]).1).unwrap();
    let code = |a: &str, b: &str| hitlab(&["compare", a, b, "--fail-on-regression"]).code;
    assert_eq!([code(&clean, &biased), code(&biased, &clean)], [Some(1), Some(0)]);
    assert_eq!(hitlab_json(&["compare", &clean, &biased])["comparisons"][0]["diagnosis"]["b"], "time_offset");

    hitlab_json(&["shots", &biased, "--report", &report]);
    let again = hitlab_json(&["shots", &report]);
    assert!(again["shots"] == 1 && again["causes"]["time_offset"] == 1, "{again}");
    assert_eq!(hitlab(&["shots", &biased, "--report", &report, "--shot", "9999", "--overwrite"]).code, Some(1));
}
