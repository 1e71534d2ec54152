use hitlab_aim::settings::{AimProfile, AssistChoice};
use hitlab_lab::aim::experiments::{HIT_RATE, tally};
use hitlab_lab::aim::tune::{Goal, GoalFigure, KNOBS, Knob, TuneRequest, tune};
use hitlab_lab::aim::{Drill, Task, TrialScore};
use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::ms;

use super::hands::thumb;
use crate::program::{hitlab, hitlab_json};

/// At a low frame rate, to keep the test quick.
fn request(goal: Goal, free: &str) -> TuneRequest {
    let mut setup = Setup::standard();
    (setup.scenario.shooter.fps, setup.scenario.netcode.tick_hz) = (30.0, 16.0);
    let (drill, free) = (Drill::new(&setup, Task::Strafe, 20.0), Knob::under(&[free]).unwrap());
    TuneRequest { drill, shooter: thumb(AssistChoice::Off), goal, free, seed: Seed(1) }
}

fn tracking(outcomes: &[TrialScore]) -> f64 {
    outcomes.iter().map(|outcome| outcome.tracking).sum::<f64>() / outcomes.len() as f64
}

#[test]
fn tuning_reaches_the_goal_on_fresh_seeds_with_little_to_spare() {
    let tuned = tune(&request(Goal::Tracking(0.17), "pull.hip"), &|_| true).unwrap();
    assert!(tuned.reached && tracking(&tuned.before) < 0.14);
    assert!((0.17..0.2).contains(&tracking(&tuned.after)), "{}", tracking(&tuned.after));
    let mut expected = AimProfile::clone(&thumb(AssistChoice::Off).profile);
    (expected.rotational.enabled, expected.rotational.hip) = (true, tuned.profile.rotational.hip);
    assert_eq!(tuned.profile, expected, "only the free fields change");
}

#[test]
fn tuning_says_when_the_goal_is_out_of_reach_and_stops_when_cancelled() {
    let hopeless = request(Goal::Acquire(ms(150)), "slowdown.hip.inner");
    assert!(!tune(&hopeless, &|_| true).unwrap().reached);
    assert!(tune(&hopeless, &|_| false).is_none());
}

#[test]
fn tuning_for_parity_brings_the_pad_level_with_the_mouse_and_no_further() {
    // Rotational aim assist alone stops short of a mouse's hit rate.
    let bending = TuneRequest {
        shooter: thumb(AssistChoice::Magnetism),
        ..request(Goal::Parity(GoalFigure::HitRate), "pull.hip")
    };
    let tuned = tune(&bending, &|_| true).unwrap();
    let hit_rate = |outcomes: &Vec<TrialScore>| tally(outcomes).estimate(&HIT_RATE).unwrap().value;
    let [before, after, mouse] = [&tuned.before, &tuned.after, &tuned.mouse].map(hit_rate);
    assert!(tuned.reached && before < mouse - 0.05 && (after - mouse).abs() < 0.03, "{before} {after} {mouse}");
    assert!(!tune(&request(Goal::Parity(GoalFigure::HitRate), "pull.sights.outer"), &|_| true).unwrap().reached);
}

#[test]
fn no_field_rises_if_the_start_meets_the_goal() {
    let request = TuneRequest {
        shooter: thumb(AssistChoice::Full),
        free: Knob::usual(false),
        ..request(Goal::Tracking(0.19), "pull")
    };
    let tuned = tune(&request, &|_| true).unwrap();
    assert!(tuned.reached && tracking(&tuned.before) >= 0.19, "{}", tracking(&tuned.before));
    assert!(request.free.iter().all(|knob| knob.of(&tuned.profile) <= knob.of(&request.shooter.profile)));
}

#[test]
fn every_tunable_field_exists_and_may_take_its_highest_value() {
    let mut profile = AimProfile::default();
    for knob in KNOBS {
        profile.set(knob.path, &knob.most.to_string()).unwrap();
        assert_eq!(knob.of(&profile), knob.most);
    }
}

#[test]
fn aim_tune_writes_the_profile_with_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("tuned.ron");
    let arguments = ["aim", "tune", "default", "--tracking", "0.02", "--out", out.to_str().unwrap(), "--free"];
    let report = hitlab_json(&[&arguments[..], &["pull.hip.inner"]].concat());
    assert!(report["after"]["tracking"].as_f64().unwrap() < report["before"]["tracking_ci95"][0].as_f64().unwrap());
    let expected = AimProfile::built_in_text("default").unwrap().replace("inner: 0.55", "inner: 0.0");
    assert_eq!(std::fs::read_to_string(&out).unwrap().replace("inner: 0,", "inner: 0.0,"), expected);

    let refused = hitlab(&[&arguments[..], &["pull.hip.iner"]].concat());
    assert!(refused.code == Some(2) && refused.stderr.contains("did you mean `pull.hip.inner`"), "{}", refused.stderr);
}
