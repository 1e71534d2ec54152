//! Dead links and recordings in the netcode benchmarks, and the labels of their rows.

use hitlab_sim::assets::setup::Setup;
use serde_json::{Value, json};

use super::real::{Axes, recorded, rows, run, run_in, sweep};

fn half_dead() -> Setup {
    recorded((0..120).map(|second| (second < 60).then_some(40)))
}

#[track_caller]
fn assert_near(row: &Value, key: &str, expected: f64, within: f64) {
    assert!((row[key].as_f64().unwrap() - expected).abs() <= within, "{key} in {row}");
}

#[test]
fn hits_on_a_frozen_screen_are_lost() {
    let row = &rows(&run_in(&half_dead(), "hitreg", 1, 40, &[]))[0];
    assert_eq!((&row["shots"], &row["seen_hits"]), (&json!(40), &json!(40)));
    assert_near(row, "rate", 0.5, 0.06);
    assert_near(row, "outage", 0.5, 0.06);
}

#[test]
fn a_short_run_finds_one_outage_in_a_long_recording() {
    let setup = recorded((0..3000).map(|second| (!(1010..1160).contains(&second)).then_some(40)));
    let row = &rows(&run_in(&setup, "hitreg", 1, 100, &[]))[0];
    assert_near(row, "rate", 0.95, 0.011);
    assert_near(row, "outage", 0.05, 0.011);
}

#[test]
fn a_steady_recording_measures_as_the_same_round_trip_does() {
    let set = &rows(&run("hitreg", 1, 30, &[("rtt_ms", "600")]))[0];
    let replayed = &rows(&run_in(&recorded([Some(600); 60]), "hitreg", 1, 10, &[]))[0];
    assert_near(replayed, "rewind_ms", set["rewind_ms"].as_f64().unwrap(), 2.0);
    assert_eq!((&set["outage"], &replayed["outage"]), (&json!(0.0), &json!(0.0)));
}

#[test]
fn every_netcode_benchmark_plays_an_outage() {
    let cases = [("peek", "unfinished", 5.0), ("cover", "lost_rate", 0.5), ("movement", "starved", 0.5)];
    for (bench, key, expected) in cases {
        let row = &rows(&run_in(&half_dead(), bench, 1, 10, &[]))[0];
        assert_near(row, "outage", 0.5, 0.11);
        assert_near(row, key, expected, expected * 0.3);
    }
    let duels = &rows(&run_in(&recorded((0..1000).map(|second| (second == 0).then_some(40))), "duel", 1, 6, &[]))[0];
    assert_eq!((&duels["win_rate"], &duels["outage"]), (&json!(0.0), &json!(1.0)));
}

#[test]
fn a_link_that_never_works_gives_nulls_and_not_zeros() {
    let cases = [
        ("hitreg", &["rate", "phantom", "down_kb_per_s"][..]),
        ("cover", &["behind_cover", "late_ms_max", "depth_m_max"]),
        ("movement", &["corrections_per_s", "interpolation_ms", "input_buffer_ms"]),
    ];
    for (bench, keys) in cases {
        let row = &rows(&run(bench, 1, 1, &[("loss_percent", "100")]))[0];
        assert!(keys.iter().all(|key| row.get(key) == Some(&Value::Null)) && row["outage"] == 1.0, "{row}");
    }
}

#[test]
fn a_label_is_what_played() {
    let labels = |setup: &Setup, bench, axes, keys: &[&str]| {
        Value::Object(sweep(setup, bench, 1, 1, axes).labels(0, keys.iter().copied()))
    };
    let (plain, replaying, keys) = (Setup::standard(), half_dead(), ["rtt_ms", "trace"]);
    assert_eq!(
        labels(&replaying, "peek", &[], &["rtt_ms", "peeker_rtt_ms"]),
        json!({ "rtt_ms": null, "victim_rtt_ms": 60, "peeker_rtt_ms": null })
    );
    assert_eq!(
        labels(&replaying, "peek", &[("peeker_rtt_ms", "60")], &keys),
        json!({ "rtt_ms": 60, "victim_rtt_ms": 60, "trace": null })
    );
    assert_eq!(
        labels(&replaying, "duel", &[("first_player", "host"), ("gap_ms", "50")], &keys),
        json!({ "rtt_ms": 60, "victim_rtt_ms": 110, "trace": null })
    );
    assert_eq!(
        labels(&plain, "hitreg", &[("rtt_ms", "100"), ("shooter.link.up.latency_ms", "5")], &keys),
        json!({ "rtt_ms": 55, "victim_rtt_ms": 100, "trace": null })
    );
    assert_eq!(labels(&plain, "hitreg", &[("snapshot_hz", "500")], &["snapshot_hz"]), json!({ "snapshot_hz": 64 }));
}

#[test]
fn a_sweep_is_played_at_one_distance() {
    let deliveries = ("weapon.delivery", "Hitscan,Projectile(speed_mps: 40, compensation_ms: 250)");
    for bench in ["hitreg", "cover", "duel"] {
        let distances = |axes: Axes| {
            let sweep = sweep(&Setup::standard(), bench, 1, 1, axes);
            [0, 1].map(|cell| sweep.cell(cell).unwrap().number("distance_m"))
        };
        assert_eq!(distances(&[deliveries]), [6.0; 2]);
        assert_eq!(distances(&[deliveries, ("distance_m", "30")]), [30.0; 2]);
    }
}

#[test]
fn a_weapon_that_fills_the_air_is_refused_by_its_limit() {
    let slow = [("weapon.delivery", "Projectile(speed_mps: 1, lifetime_ms: 30000)")];
    for bench in ["hitreg", "cover", "duel"] {
        let refusal = sweep(&Setup::standard(), bench, 1, 1, &slow).vet().unwrap_err().to_string();
        assert!(refusal.contains("the limit is 50"), "{refusal}");
    }
}
