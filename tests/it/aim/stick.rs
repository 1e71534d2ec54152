use hitlab_aim::settings::AimProfile;
use hitlab_aim::{Chain, Profile, Readout};
use hitlab_schema::Asset;

use super::{assert_near, frame, profile};
use crate::program::{hitlab, hitlab_json};

const SHAPES: [&str; 5] = ["ScaledRadial", "Radial", "Axial", "Sloped", "Hybrid"];

fn once(profile: &Profile, stick: [f32; 2]) -> Readout {
    Chain::default().step(profile, &frame(60.0, 0.0, stick), &[])
}

fn hold(profile: &Profile, stick: [f32; 2], fps: u32) -> [f32; 2] {
    let mut chain = Chain::default();
    let turns = (0..fps).map(|_| chain.step(profile, &frame(fps as f32, 0.0, stick), &[]).turn_deg);
    turns.fold([0.0; 2], |sum, turn| [sum[0] + turn[0], sum[1] + turn[1]])
}

#[test]
fn a_held_stick_turns_as_far_at_any_frame_rate_ramps_included() {
    let ramped = profile("turn: (acceleration_dps2: Some(700)), boost: (delay_ms: 115, ramp_ms: 10, pitch_dps: 80)");
    let built_in = AimProfile::BUILT_IN.iter().map(|(name, _)| Profile::built_in(name).unwrap());
    for profile in built_in.chain([ramped]) {
        for stick in [[1.0, 0.0], [-0.8, 0.6], [0.4, -0.3]] {
            let fine = hold(&profile, stick, 240);
            assert!(fine[0].abs() > 1.0);
            for fps in [4, 30, 61] {
                let coarse = hold(&profile, stick, fps);
                (0..2).for_each(|axis| assert_near(coarse[axis], fine[axis], fine[axis].abs() * 1e-4));
            }
        }
    }
}

#[test]
fn the_boost_adds_the_area_under_its_ramp() {
    let boosted = profile("turn: (hip: (yaw_dps: 100)), boost: (yaw_dps: 200, delay_ms: 100, ramp_ms: 300)");
    assert_near(hold(&boosted, [1.0, 0.0], 30)[0], 100.0 + 200.0 * (0.15 + 0.6), 0.01);
    assert_eq!(once(&boosted, [0.9, 0.0]).boost, 0.0);
}

#[test]
fn aim_turn_agrees_at_30_and_240_fps_even_over_a_broken_frame() {
    let turn = |fps| hitlab_json(&["aim", "turn", "default", "--stick=-1,0", "--seconds", "0.55", "--fps", fps]);
    for turned in [turn("30"), turn("240")] {
        assert_near(turned["yaw_deg"].as_f64().unwrap() as f32, -(180.0 * 0.55 + 120.0 * 0.3), 0.01);
        assert_eq!(turned["pitch_deg"], 0.0);
    }
    for bad in ["--stick=2,0", "--stick=NaN,0", "--stick=1", "--fps=0", "--seconds=inf"] {
        let stick = if bad.starts_with("--stick") { "--json" } else { "--stick=1,0" };
        assert_eq!(hitlab(&["aim", "turn", "default", stick, bad]).code, Some(2), "{bad}");
    }
}

#[test]
fn radial_dead_zones_keep_the_direction() {
    for shape in ["Radial", "ScaledRadial"] {
        let [x, y] = once(&profile(&format!("dead_zone: (shape: {shape}, inner: 0.2)")), [-0.1, 0.9]).shaped;
        assert_near(x / y, -0.1 / 0.9, 1e-6);
    }
    for shape in ["Axial", "Sloped", "Hybrid"] {
        let [x, y] = once(&profile(&format!("dead_zone: (shape: {shape}, inner: 0.2)")), [-0.1, 0.9]).shaped;
        assert!(x == 0.0 && y > 0.5, "{shape} snaps to the axis");
    }
}

#[test]
fn turning_stops_when_the_stick_is_let_go() {
    for shape in SHAPES {
        let profile =
            profile(&format!("dead_zone: (shape: {shape}, inner: 0.05), turn: (acceleration_dps2: Some(500))"));
        let mut chain = Chain::default();
        let turns = [0.5, 0.055, 0.0, 0.0].map(|x| chain.step(&profile, &frame(60.0, 0.0, [x, 0.0]), &[]).turn_deg[0]);
        assert!(turns[0] > turns[1] && turns[1] > 0.0, "{shape}: {turns:?}");
        assert_eq!(turns[2..], [0.0; 2]);
    }
}

#[test]
fn every_dead_zone_reaches_full_tilt_in_every_direction_and_no_further() {
    for shape in SHAPES {
        let profile = profile(&format!("dead_zone: (shape: {shape}, inner: 0.1, outer: 0.1)"));
        for degrees in (0..360).step_by(15) {
            let (y, x) = (degrees as f32).to_radians().sin_cos();
            let [x, y] = once(&profile, [x, y]).dead_zoned;
            assert_near(x.hypot(y), 1.0, 1e-5);
        }
    }
}

#[test]
fn every_response_rises_from_nothing_to_the_full_rate() {
    let jagged = "Points([(input: 0.1, output: 0.6), (input: 0.11, output: 0.6), (input: 0.9, output: 0.61)])";
    for curve in [
        "Linear",
        "Power(exponent: 0.5)",
        "Power(exponent: 6)",
        "S(amount: 1)",
        "ReverseS(amount: 1)",
        jagged,
        "Points([])",
    ] {
        let profile = profile(&format!("dead_zone: (enabled: false), response: (curve: {curve})"));
        let outputs: Vec<f32> = (0..=200).map(|step| once(&profile, [step as f32 / 200.0, 0.0]).shaped[0]).collect();
        assert_eq!((outputs[0], outputs[200]), (0.0, 1.0), "{curve}");
        assert!(outputs.windows(2).all(|pair| pair[1] >= pair[0] - 1e-6), "{curve}");
    }
}

#[test]
fn ads_zoom_and_sensitivity_scale_the_rate() {
    let mut aimed = frame(60.0, 0.0, [0.0, 1.0]);
    (aimed.sights, aimed.zoom, aimed.sensitivity) = (1.0, 4.0, 0.5);
    let rate = |scaling| {
        let profile = profile(&format!("turn: (sights: (pitch_dps: 80)), fov_scaling: ({scaling})"));
        Chain::default().step(&profile, &aimed, &[]).stick_dps[1]
    };
    assert_eq!([rate("amount: 1"), rate("amount: 0.5"), rate("enabled: false")], [10.0, 20.0, 40.0]);
}

#[test]
fn a_frame_that_makes_no_sense_turns_nothing_and_spoils_nothing() {
    let (profile, mut chain) = (Profile::default(), Chain::default());
    let good = frame(60.0, 0.0, [0.7, 0.0]);
    for bad in [
        frame(60.0, 0.0, [f32::NAN, 0.0]),
        frame(f32::INFINITY, 0.0, [1.0; 2]),
        frame(-60.0, 0.0, [1.0; 2]),
        frame(60.0, f32::NAN, [1.0; 2]),
    ] {
        assert_eq!(chain.step(&profile, &bad, &[]), Readout::default());
    }
    assert_eq!(chain.step(&profile, &good, &[]), once(&profile, good.stick));
}
