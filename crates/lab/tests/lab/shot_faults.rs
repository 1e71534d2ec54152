//! Logs of a small made-up engine, each with a planted fault, and what the diagnosis says of them.

use glam::{DQuat, DVec3};
use hitlab_import::shot_log::ShotLog;
use hitlab_lab::shots::PoseFault::{Cap, Facing, PoseMismatch, PositionOffset, TimeOffset};
use hitlab_lab::shots::{Diagnosis, PoseFault, Review};
use hitlab_sim::game::random::Seed;
use serde_json::{Value, json};

/// A target that strafes, turns and crouches. Each part of it may be taken from a moment of its own.
#[derive(Clone, Copy)]
pub struct Sampled {
    place_ms: f64,
    facing_ms: f64,
    stance_ms: f64,
    pub shift: DVec3,
}

/// Moves the server's sample, given the shot's number and age.
pub type Planted<'a> = &'a dyn Fn(&mut Sampled, usize, f64);

impl Sampled {
    pub fn at(ms: f64) -> Self {
        Self { place_ms: ms, facing_ms: ms, stance_ms: ms, shift: DVec3::ZERO }
    }

    pub fn delay(&mut self, ms: f64) {
        (self.place_ms, self.facing_ms, self.stance_ms) =
            (self.place_ms + ms, self.facing_ms + ms, self.stance_ms + ms);
    }

    pub fn shapes(self) -> Value {
        let root = DVec3::new(4.0 * ((self.place_ms / 1000.0) % 4.0 - 2.0).abs(), 0.0, 15.0) + self.shift;
        let turn = DQuat::from_rotation_y(2.0 * (self.facing_ms / 900.0).sin());
        let height = if self.stance_ms % 5000.0 > 4000.0 { 0.7 } else { 1.0 };
        let at = |y: f64, z: f64| root + turn * DVec3::new(0.0, y * height, z);
        json!([
            {"zone": "head", "sphere": {"center": at(1.7, 0.06), "radius": 0.11}},
            {"zone": "chest", "box": {"center": at(1.25, 0.0), "half": [0.22, 0.28, 0.12], "rotation": turn}},
            {"zone": "legs", "capsule": {"a": root + DVec3::Y * 0.14, "b": at(0.8, 0.0), "radius": 0.14}},
        ])
    }
}

fn judged(text: &str) -> Diagnosis {
    Review::of(ShotLog::read(&[("log", text)]).unwrap()).whole
}

fn diagnosed(planted: Planted, logs_velocity: bool) -> Diagnosis {
    judged(&logged(planted, logs_velocity, 3))
}

/// 200 shots.
pub fn logged(planted: Planted, logs_velocity: bool, seed: u64) -> String {
    let mut random = Seed(seed).stream();
    let shot = |index: usize| {
        let (view_ms, age_ms) = (1037.0 + 130.0 * index as f64, f64::from(random.between(90.0, 240.0)));
        let drawn = Sampled::at(view_ms);
        let mut tested = drawn;
        planted(&mut tested, index, age_ms);
        let velocity = logs_velocity.then(|| [4.0 * ((view_ms / 1000.0) % 4.0 - 2.0).signum(), 0.0, 0.0]);
        let shot = json!({
            "origin": [0, 1.6, 0], "direction": [0, 0, 1], "view_ms": view_ms, "server_ms": view_ms + age_ms,
            "velocity": velocity, "drawn": drawn.shapes(), "tested": tested.shapes(),
        });
        shot.to_string()
    };
    let header = json!({"units": "m", "handedness": "left", "max_rewind_ms": 300}).to_string();
    [header].into_iter().chain((0..200).map(shot)).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_found(planted: Planted, expected: &[PoseFault], check: impl Fn(&Diagnosis) -> bool) {
    for logs_velocity in [true, false] {
        let found = diagnosed(planted, logs_velocity);
        let mut faults: Vec<PoseFault> = found.fault.into_iter().chain(found.lesser()).collect();
        faults.sort();
        assert!(faults == expected && check(&found), "velocity logged: {logs_velocity}; {found:?}");
    }
}

fn is_near(found: Option<f64>, expected: f64, tolerance: f64) -> bool {
    found.is_some_and(|found| (found - expected).abs() <= tolerance)
}

fn is_shifted(found: &Diagnosis, by: DVec3) -> bool {
    found.position_m.is_some_and(|offset| DVec3::from(offset).distance(by) < 0.005)
}

#[test]
fn an_offset_in_space_is_told_from_one_in_time_and_given_along_the_log_s_axes() {
    assert_found(&|_, _, _| (), &[], Diagnosis::is_clean);
    assert_found(&|it, _, _| it.delay(25.0), &[TimeOffset], |found| found.position_m.is_none());
    for shift in [DVec3::X * 0.1, DVec3::Y * -0.05, DVec3::new(0.2, 0.0, 0.08)] {
        assert_found(&|it, _, _| it.shift = shift, &[PositionOffset], |found| is_shifted(found, shift));
    }
}

#[test]
fn a_facing_or_a_stance_that_is_not_rewound_is_named() {
    assert_found(&|it, _, age| it.facing_ms += age, &[Facing], |found| found.facing_deg > Some(5.0));
    assert_found(&|it, _, age| it.stance_ms += age, &[PoseMismatch], |found| found.title().contains("stance"));
}

#[test]
fn an_offset_that_grows_with_ping_is_no_cap() {
    assert_found(&|it, _, age| it.delay((age - 80.0) / 2.0), &[TimeOffset], |found| {
        is_near(found.offset.and_then(|offset| offset.per_age), 0.5, 0.03) && found.title().contains("grows")
    });
}

#[test]
fn the_cap_that_acts_is_found_whatever_the_header_states() {
    for cap_ms in [120.0, 225.0] {
        assert_found(&|it, _, age| it.delay((age - cap_ms).max(0.0)), &[Cap], |found| {
            is_near(found.observed_cap_ms, cap_ms, 2.0) && found.stated_cap_ms == Some(300.0)
        });
    }
}

#[test]
fn a_fault_in_one_shot_of_25_is_found() {
    let rare = |index: usize| f64::from(u8::from(index % 25 == 7));
    assert_found(&|it, index, _| it.delay(50.0 * rare(index)), &[TimeOffset], |found| found.faults[&TimeOffset] == 8);
    assert_found(&|it, index, _| it.shift.x = 0.3 * rare(index), &[PositionOffset], |found| {
        found.faults[&PositionOffset] == 8
    });
}

#[test]
fn two_faults_at_once_are_both_named_and_measured() {
    let shift = DVec3::X * 0.08;
    let late_and_shifted = |it: &mut Sampled, _, _| {
        it.delay(40.0);
        it.shift = shift;
    };
    assert_found(&late_and_shifted, &[TimeOffset, PositionOffset], |found| {
        is_shifted(found, shift) && is_near(found.offset.map(|offset| offset.median_ms), 40.0, 2.0)
    });
    let capped_and_shifted = |it: &mut Sampled, _, age: f64| {
        it.delay((age - 170.0).max(0.0));
        it.shift = shift;
    };
    assert_found(&capped_and_shifted, &[Cap, PositionOffset], |found| is_near(found.observed_cap_ms, 170.0, 3.0));
    let late_and_turned = |it: &mut Sampled, _, age: f64| {
        it.delay(30.0);
        it.facing_ms += age;
    };
    assert_found(&late_and_turned, &[TimeOffset, Facing], |_| true);
    assert_found(&|it, _, age| it.delay((age - 160.0).max(20.0)), &[TimeOffset, Cap], |found| {
        is_near(found.observed_cap_ms, 160.0, 3.0)
    });
}

#[test]
fn a_second_fault_is_not_lost_in_an_error_of_time() {
    let rarely_shifted = |it: &mut Sampled, index: usize| it.shift.y = if index % 25 == 7 { 0.08 } else { 0.0 };
    let is_rare =
        |found: &Diagnosis| is_shifted(found, DVec3::Y * 0.08) && (6..=8).contains(&found.faults[&PositionOffset]);
    let late = |it: &mut Sampled, index, _| {
        it.delay(30.0);
        rarely_shifted(it, index);
    };
    assert_found(&late, &[TimeOffset, PositionOffset], is_rare);
    let late_and_standing = |it: &mut Sampled, _, age: f64| {
        it.delay(10.0);
        it.stance_ms += age + 100.0;
    };
    assert_found(&late_and_standing, &[TimeOffset, PoseMismatch], |found| found.is_stance && found.offset.is_some());
    let capped_and_turned = |it: &mut Sampled, _, age: f64| {
        it.place_ms += (age - 170.0).max(0.0);
        it.facing_ms += age;
    };
    assert_found(&capped_and_turned, &[Cap, Facing], |found| is_near(found.observed_cap_ms, 170.0, 3.0));
}

#[test]
fn a_cap_is_found_beside_an_offset_that_grows_with_ping() {
    assert_found(&|it, _, age| it.delay((0.25 * (age - 50.0)).max(age - 160.0)), &[TimeOffset, Cap], |found| {
        is_near(found.observed_cap_ms, 160.0, 3.0) && is_near(found.offset.and_then(|it| it.per_age), 0.25, 0.05)
    });
    assert_found(&|it, _, age| it.delay((0.3 * (50.0 - age)).max(age - 200.0)), &[TimeOffset, Cap], |found| {
        is_near(found.observed_cap_ms, 200.0, 3.0)
    });
}

#[test]
fn a_rare_large_error_of_time_is_named_beside_a_steady_small_one() {
    let strays = |found: &Diagnosis| found.offset.and_then(|offset| offset.strays);
    assert_found(&|it, index, _| it.delay(if index % 25 == 7 { 90.0 } else { 10.0 }), &[TimeOffset], |found| {
        is_near(strays(found).map(|(_, usual_ms)| usual_ms), 90.0, 3.0) && found.explanation().contains("second fault")
    });
    for steady_ms in [10.0, 60.0] {
        assert_found(&|it, _, _| it.delay(steady_ms), &[TimeOffset], |found| strays(found).is_none());
    }
}

#[test]
fn a_ping_that_is_counted_twice_is_named() {
    assert_found(&|it, _, age| it.delay(80.0 - age), &[TimeOffset], |found| {
        found.explanation().contains("counted twice")
    });
}

#[test]
#[ignore = "reads ../shared/cases"]
fn every_case_gives_its_right_result() {
    let text = |name: &str| {
        std::fs::read_to_string(format!("{}/../../../shared/cases/shots/{name}.jsonl", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let [shifted, yaw, half, cap] =
        ["shifted", "yaw", "half-ping", "cap"].map(|name| judged(&text(&format!("godot-{name}"))));
    for (found, fault) in [(&shifted, PositionOffset), (&yaw, Facing), (&half, TimeOffset), (&cap, Cap)] {
        assert!(found.fault == Some(fault) && found.lesser().count() == 0, "{found:?}");
    }
    assert!(is_shifted(&shifted, DVec3::X * 0.1) && is_near(half.offset.unwrap().per_age, 0.5, 0.05));
    assert!(is_near(cap.observed_cap_ms, 150.0, 1.0) && half.observed_cap_ms.is_none());
    for name in ["godot-to_json", "unity-jsonutility", "pellets-only", "range-zero"] {
        let found = judged(&text(name));
        assert_eq!((found.seen_hits, found.confirmed), (1, 1), "{name}");
    }
    let retrials = |name| Review::of(ShotLog::read(&[(name, &text(name))]).unwrap()).retrials;
    assert_eq!(retrials("arm-before-head").iter().map(|shot| shot.disputed).collect::<Vec<_>>(), [true, false]);
    let zones: Vec<_> = retrials("bone-names").iter().map(|shot| shot.seen.unwrap().name()).collect();
    assert_eq!(zones.join(" "), "arms legs chest stomach legs chest legs arms arms chest stomach");
}
