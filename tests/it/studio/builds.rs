//! The three builds, and how often each is hit.

use std::f32::consts::PI;

use hitlab_lab::harness::Tally;
use hitlab_lab::registry;
use hitlab_lab::size::{ABOUT, Exposure, HIT_RATE, ViewSide};
use hitlab_sim::assets::character::{Character, Hitbox, Solid};
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::random::Seed;

use crate::program::hitlab_json;

#[test]
fn a_ball_has_the_area_and_the_hit_rate_that_geometry_gives() {
    let ball = Hitbox { shape: Solid::Sphere { center: [0.0; 3], radius: 0.3 }, ..Hitbox::default() };
    let character = Character { shapes: vec![ball], ..Character::default() };
    let expose = |trial| Exposure::new(&character, HeldPose::Run, ViewSide::Any, Seed(trial));
    assert!((expose(0).area_m2() / (PI * 0.09) - 1.0).abs() < 0.01);

    let rate = Tally::of(&ABOUT, (0..80).map(|trial| expose(trial).shoot(20.0, 1.0))).estimate(&HIT_RATE).unwrap();
    let radius_deg = (0.3_f64 / 20.0).asin().to_degrees();
    let rayleigh = 1.0 - (-radius_deg * radius_deg / 2.0).exp();
    assert!((rate.value - rayleigh).abs() < 0.012, "{} against {rayleigh}", rate.value);
}

#[test]
fn a_larger_build_is_hit_more_often_and_a_lower_stance_shows_less() {
    let run = hitlab_json(&[
        "bench",
        "size",
        "--character",
        "scout,soldier,heavy",
        "--stance",
        "stand,slide",
        "--trials",
        "20",
    ]);
    let rows = run["rows"].as_array().unwrap();
    let end = |row: usize, end: usize| rows[row]["hit_rate_ci95"][end].as_f64().unwrap();
    assert!(end(0, 1) < end(2, 0) && end(2, 1) < end(4, 0), "{rows:?}");
    assert!(rows.chunks(2).all(|build| build[1]["area_m2"].as_f64() < build[0]["area_m2"].as_f64()));
}

#[test]
fn the_character_is_an_axis_of_every_benchmark_that_has_a_body() {
    let without: Vec<_> =
        registry::all().map(|bench| bench.about()).filter(|about| !about.common.contains(&"character")).collect();
    // The pointing test's targets are discs.
    assert_eq!(without.iter().map(|about| about.name).collect::<Vec<_>>(), ["fitts"]);
    let run = hitlab_json(&["bench", "rewind", "--character", "soldier,heavy", "--bodies", "10", "--trials", "1"]);
    assert!(run["rows"][0]["bytes"].as_f64() < run["rows"][1]["bytes"].as_f64(), "the heavy has a hitbox more");
}

#[test]
fn a_benchmark_that_starts_from_a_match_stages_its_own_duel() {
    let run = hitlab_json(&["bench", "hitreg", "--preset", "tdm", "--rtt", "60", "--shots", "20"]);
    assert_eq!((run["rows"][0]["shots"].as_u64(), run["rows"][0]["confirmed"].as_u64()), (Some(20), Some(20)));
}
