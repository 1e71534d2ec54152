use hitlab_aim::settings::AimProfile;
use hitlab_aim::{Chain, Frame, Profile, Readout, Target};
use hitlab_schema::Asset;
use hitlab_sim::game::random::Seed;

use super::{assert_near, frame, profile};

const FPS: f32 = 100.0;
/// Equal rates and no curve, so that a deflection of 0.1 is 10°/s; zones 10° wide, at once and at full strength.
const PLAIN: &str = "dead_zone: (enabled: false), response: (curve: Linear), turn: (hip: (yaw_dps: 100)),
    targeting: (inner: (at_least_deg: 10), outer: (at_least_deg: 10), by_angle: [], ramp_in_ms: 0)";

/// A body 20 m away and this far to the right.
fn body(id: u64, bearing_deg: f32) -> Target {
    let (sin, cos) = bearing_deg.to_radians().sin_cos();
    Target::new(id, [20.0 * sin, -0.4, -20.0 * cos], [20.0 * sin, 0.4, -20.0 * cos], 0.25)
}

/// The third frame of a target that crosses the crosshair at `speed_dps`.
fn crossing(profile: &Profile, speed_dps: f32, frame: Frame) -> Readout {
    let mut chain = Chain::default();
    [0.0, 1.0, 2.0].map(|step| chain.step(profile, &frame, &[body(1, step * speed_dps / FPS)]))[2]
}

#[test]
fn with_no_input_the_aim_never_moves_whatever_the_target_does() {
    let mut random = Seed(4).stream();
    let eager = profile("pull: (min_input: 0, hip: (inner: 1, outer: 1)), snap: (enabled: true)");
    for profile in AimProfile::BUILT_IN.iter().map(|(name, _)| Profile::built_in(name).unwrap()).chain([eager]) {
        let mut chain = Chain::default();
        // The ramps are full from a moment of play, the stick then rests inside its dead zone, and ADS is held.
        let mut frame = frame(FPS, 0.0, [0.6, 0.0]);
        frame.sights = 1.0;
        for step in 0..300 {
            let targets = [body(1, random.between(-1.0, 1.0)), body(2, random.between(-9.0, 9.0))];
            let turn_deg = chain.step(&profile, &frame, &targets).turn_deg;
            if step > 20 {
                assert_eq!(turn_deg, [0.0; 2], "{}", profile.name());
            }
            if step == 20 {
                frame.stick = [0.06, -0.05];
            }
        }
    }
}

#[test]
fn rotational_aim_assist_is_a_capped_share_of_relative_motion_under_look_or_move_input() {
    let profile = profile(&format!("{PLAIN}, pull: (hip: (inner: 0.6), max_dps: 30)"));
    let (looking, mut walking) = (frame(FPS, 0.0, [0.0, 0.1]), frame(FPS, 0.0, [0.0; 2]));
    walking.movement = [1.0, 0.0];
    assert_near(crossing(&profile, -20.0, looking).pull_dps[0], -12.0, 0.01);
    assert_near(crossing(&profile, 20.0, walking).pull_dps[0], 12.0, 0.01);
    assert_near(crossing(&profile, 200.0, looking).pull_dps[0], 30.0, 0.01);
    // A still target off to one side draws nothing toward it.
    assert_eq!(crossing(&profile, 0.0, frame(FPS, 3.0, [0.0, 0.1])).pull_dps, [0.0; 2]);

    let mut chain = Chain::default();
    chain.step(&profile, &walking, &[body(1, 0.0)]);
    walking.eye[0] += 3.0 / FPS;
    assert_near(
        chain.step(&profile, &walking, &[body(1, 0.0)]).pull_dps[0],
        -0.6 * (3.0_f32 / 20.0).to_degrees(),
        0.01,
    );
}

#[test]
fn slowdown_never_stops_a_stick_that_would_catch_the_target() {
    let profile = profile(&format!("{PLAIN}, slowdown: (hip: (inner: 1.0)), pull: (enabled: false)"));
    let rate = |speed_dps, x| crossing(&profile, speed_dps, frame(FPS, 0.0, [x, 0.0])).turn_deg[0] * FPS;
    assert!(rate(0.0, 0.9) < 5.0 && rate(0.0, 0.9) > 0.0);
    for speed_dps in [5.0, 40.0, 85.0] {
        assert!(rate(speed_dps, 0.9) > speed_dps);
        assert_near(rate(speed_dps, 0.04), 4.0, 1e-3);
    }
}

#[test]
fn strength_follows_zone_distance_and_angle() {
    let profile = profile(
        "targeting: (inner: (size_m: 0, at_least_deg: 1), outer: (size_m: 0, at_least_deg: 4), ramp_in_ms: 0,
            by_distance: [(at_m: 0, strength: 1), (at_m: 40, strength: 0)], by_angle: [(at: 0, strength: 1), (at: 1, strength: 0)]),
        slowdown: (hip: (inner: 0.8, outer: 0.4))",
    );
    let outline_deg = (0.25_f32 / 20.0).atan().to_degrees();
    let slowdown = |gap_deg: f32| crossing(&profile, 0.0, frame(FPS, outline_deg + gap_deg, [0.5, 0.0])).slowdown;
    assert_near(slowdown(-0.2), 0.8 * 0.5, 1e-3);
    assert_near(slowdown(2.0), 0.4 * 0.5 * 0.5, 1e-3);
    assert_eq!(slowdown(4.1), 0.0);

    let mut short = frame(FPS, 0.0, [0.5, 0.0]);
    short.assist_range_m = Some(19.0);
    assert_eq!(crossing(&profile, 0.0, short).target, None);
}

#[test]
fn shares_ramp_in_and_out_and_rotational_aim_assist_ends_with_the_sight_of_the_target() {
    let profile = profile("targeting: (ramp_in_ms: 100, ramp_out_ms: 400), slowdown: (hip: (inner: 0.5))");
    let (mut chain, looking) = (Chain::default(), frame(FPS, 0.0, [0.5, 0.0]));
    let seen: Vec<Readout> =
        (0..10).map(|step| chain.step(&profile, &looking, &[body(1, 0.05 * step as f32)])).collect();
    let hidden: Vec<Readout> = (0..25).map(|_| chain.step(&profile, &looking, &[])).collect();
    assert_near(seen[2].slowdown, 0.25, 1e-4);
    assert_near(seen[9].slowdown, 0.5, 1e-4);
    assert_near(hidden[10].slowdown, 0.5 - 0.105 / 0.4, 1e-4);
    assert_eq!(hidden[24].slowdown, 0.0);
    assert!(seen[9].pull_dps[0] > 0.0 && hidden.iter().all(|readout| readout.pull_dps == [0.0; 2]));
}

#[test]
fn the_held_target_is_kept_until_another_is_clearly_nearer() {
    let profile = profile("targeting: (outer: (at_least_deg: 5), stickiness: 0.3)");
    let mut chain = Chain::default();
    let mut held = |yaw_deg| chain.step(&profile, &frame(FPS, yaw_deg, [0.5, 0.0]), &[body(1, 0.0), body(2, 6.0)]);
    assert_eq!([1.0, 3.5].map(|yaw_deg| held(yaw_deg).target), [Some(1); 2]);
    let switched = held(4.0);
    assert_eq!((switched.target, switched.pull_dps), (Some(2), [0.0; 2]), "a change of target is not motion");
    assert_eq!(held(2.5).target, Some(2));
}

#[test]
fn going_into_ads_snaps_once_by_the_same_angle_at_any_frame_rate() {
    let profile = profile("snap: (enabled: true, cone_deg: 5, strength: 0.5, duration_ms: 110, cooldown_ms: 2000)");
    let snapped = |fps: f32, bearing_deg: f32| {
        let mut chain = Chain::default();
        let turn = |step: usize| {
            let mut frame = frame(fps, 0.0, [0.0; 2]);
            // Down, up, down and up again within the cooldown.
            frame.sights = (step * 4 / fps as usize % 2) as f32;
            chain.step(&profile, &frame, &[body(1, bearing_deg)]).turn_deg[0]
        };
        (0..fps as usize).map(turn).sum::<f32>()
    };
    assert_near(snapped(30.0, 4.0), 2.0, 1e-3);
    assert_near(snapped(240.0, -4.0), -2.0, 1e-3);
    assert_eq!(snapped(60.0, 6.0), 0.0);
}

#[test]
fn magnetism_bends_toward_the_target_and_never_past_its_bound() {
    let profile = profile("magnetism: (cone_deg: 2, strength: 0.5)");
    let mut random = Seed(9).stream();
    let mut bent = 0;
    for _ in 0..500 {
        let (bearing_deg, cone_deg) = (random.between(-5.0, 5.0), random.chance(0.5).then(|| random.between(0.0, 4.0)));
        let mut frame = frame(FPS, 0.0, [random.between(-1.0, 1.0), 0.0]);
        frame.magnetism_cone_deg = cone_deg;
        let readout = Chain::default().step(&profile, &frame, &[body(1, bearing_deg)]);
        let ([yaw, pitch], left_deg) = (readout.bend_deg, bearing_deg - readout.turn_deg[0]);
        assert!(yaw.hypot(pitch) <= profile.max_bend_deg(cone_deg) + 1e-5 && yaw * left_deg >= 0.0);
        assert!(yaw == 0.0 || left_deg.abs() < 2.72 || bearing_deg.abs() < 0.72);
        bent += u32::from(yaw != 0.0);
    }
    assert!(bent > 100);
}

#[test]
fn a_step_allocates_nothing() {
    let (profile, mut chain) = (Profile::built_in("third-person").unwrap(), Chain::default());
    let (frame, targets) = (frame(FPS, 0.0, [0.5, 0.2]), [body(1, 0.0), body(2, 2.0)]);
    let steps = || (0..10).for_each(|_| assert!(chain.step(&profile, &frame, &targets).target.is_some()));
    assert_eq!(crate::rewind::allocations::allocations_in(steps), 0);
}
