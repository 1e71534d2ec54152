//! Each engine flaw, switched on alone.

use hitlab_sim::assets::flaws::Flaw;
use hitlab_sim::bots::{AimPoint, Antic};
use hitlab_sim::judge::Cause;

use super::story::{Story, marksman, mover, with_round_trip};

const JITTER: &[(&str, &str)] = &[("link.up.jitter_ms", "12"), ("link.down.jitter_ms", "12")];

fn edge_shots(round_trip_ms: f32, antic: Antic, settings: &[(&str, &str)]) -> Story {
    let mut story = Story::new(&with_round_trip(round_trip_ms, settings), marksman(AimPoint::Edge, 100), mover(antic));
    story.run(12_500);
    story
}

/// The scenario loses nothing without the flaw, and with it loses shots to that cause alone.
#[track_caller]
fn assert_loses(flaw: Flaw, switch: (&str, &str), round_trip_ms: f32, antic: Antic, scenario: &[(&str, &str)]) {
    assert_eq!(edge_shots(round_trip_ms, antic, scenario).causes(), []);
    let story = edge_shots(round_trip_ms, antic, &[scenario, &[switch]].concat());
    assert_eq!(story.causes(), [Cause::Flaw(flaw)]);
    let lost = story.shots().into_iter().find(|shot| shot.cause().is_some()).unwrap();
    assert!(lost.sentence().starts_with(flaw.reason()), "{}", lost.sentence());
}

#[test]
fn animation_out_of_phase_loses_a_runner_s_limbs() {
    assert_loses(Flaw::AnimationOffset, ("flaws.animation_offset_ms", "100"), 60.0, Antic::None, &[]);
}

#[test]
fn limbs_that_are_not_rewound_lose_a_crouching_target() {
    assert_loses(Flaw::LimbsNotRewound, ("flaws.limbs_not_rewound", "true"), 120.0, Antic::Crouch, &[]);
}

#[test]
fn a_biased_clock_loses_a_runner() {
    assert_loses(Flaw::ClockBias, ("flaws.clock_bias_ms", "40"), 60.0, Antic::None, &[]);
}

#[test]
fn a_naive_clock_loses_a_runner_under_jitter() {
    assert_loses(Flaw::NaiveClock, ("flaws.naive_clock", "true"), 60.0, Antic::None, JITTER);
}

#[test]
fn coarse_positions_lose_a_runner() {
    assert_loses(Flaw::CoarsePositions, ("flaws.position_step_cm", "10"), 60.0, Antic::None, &[]);
}

#[test]
fn shots_snapped_to_ticks_lose_a_runner() {
    assert_loses(Flaw::SnappedToTick, ("flaws.shots_snap_to_ticks", "true"), 60.0, Antic::None, &[]);
}

#[test]
fn shots_held_in_the_input_buffer_overrun_the_cap_at_165_ms() {
    assert_loses(Flaw::HeldInBuffer, ("flaws.shots_wait_for_input", "true"), 165.0, Antic::None, &[]);
}

#[test]
fn predicting_others_loses_a_runner_who_turns() {
    assert_loses(Flaw::PredictedOthers, ("flaws.predict_others", "true"), 100.0, Antic::None, &[]);
}

#[test]
fn the_latest_ping_loses_shots_under_jitter_that_the_average_keeps() {
    let ping = [JITTER, &[("rewind", "Ping")]].concat();
    assert_eq!(edge_shots(60.0, Antic::None, &ping).causes(), [Cause::PolicyError]);
    let flawed = edge_shots(60.0, Antic::None, &[&ping[..], &[("flaws.latest_ping", "true")]].concat());
    assert_eq!(flawed.causes(), [Cause::PolicyError, Cause::Flaw(Flaw::LatestPing)]);
}

#[test]
fn a_flaw_is_not_blamed_for_what_the_cap_lost() {
    let mut story = Story::new(
        &with_round_trip(400.0, &[("flaws.position_step_cm", "0.1")]),
        marksman(AimPoint::Center, 30),
        mover(Antic::None),
    );
    assert_eq!(story.run(6000).causes(), [Cause::RewindCapped]);
}
