use hitlab_aim::settings::AimProfile;
use hitlab_aim::{Chain, Frame, PadMotion, Profile, Readout, Target};
use hitlab_import::motion::MotionRecording;
use hitlab_schema::Asset;
use hitlab_sim::game::input::GyroInput;

use super::{assert_near, frame, profile};
use crate::program::hitlab_json;

const FLAT: [f32; 3] = [0.0, 1.0, 0.0];
const QUARTER_TURN: &str = "time_s,gyro_x_dps,gyro_y_dps,gyro_z_dps\n2,0,-90,0\n3,20.5,0,0\n3.5,0,0,0\n";

fn gyro(fields: &str) -> Profile {
    profile(&format!("gyro: (enabled: true, sensitivity: 2, {fields})"))
}

fn moving(fps: f32, rate_dps: [f32; 3], acceleration: [f32; 3]) -> Frame {
    let mut frame = frame(fps, 0.0, [0.0; 2]);
    frame.motion = Some(PadMotion { rate_dps, acceleration, button: false });
    frame
}

fn rate(profile: &Profile, frame: &Frame) -> [f32; 2] {
    Chain::default().step(profile, frame, &[]).gyro_dps
}

#[test]
fn a_profile_without_the_stage_ignores_motion_and_keeps_its_text() {
    for (name, _) in AimProfile::BUILT_IN {
        let profile = Profile::built_in(name).unwrap();
        let turn = |frame: &Frame| Chain::default().step(&profile, frame, &[]);
        assert_eq!(turn(&moving(60.0, [30.0, 40.0, 0.0], FLAT)), turn(&frame(60.0, 0.0, [0.0; 2])));
        assert!(!profile.settings().to_text().contains("gyro"));
    }
}

#[test]
fn the_view_turns_by_the_pads_turn_times_sensitivity_ads_and_zoom() {
    let mut frame = moving(100.0, [10.0, -30.0, 0.0], FLAT);
    assert_eq!(rate(&gyro(""), &frame), [60.0, 20.0]);
    assert_eq!(rate(&gyro("vertical: -0.5"), &frame), [60.0, -10.0]);
    (frame.sights, frame.zoom) = (1.0, 2.0);
    assert_eq!(rate(&gyro("in_ads: 0.5"), &frame), [15.0, 5.0]);
}

#[test]
fn player_space_follows_a_turn_in_the_room_at_any_tilt_and_local_space_does_not() {
    for tilt_deg in [0.0_f32, 30.0, 60.0, 90.0, 150.0] {
        let (sin, cos) = tilt_deg.to_radians().sin_cos();
        let up = [0.0, cos, -sin];
        let frame = moving(100.0, up.map(|part| -40.0 * part), up);
        assert_near(rate(&gyro("space: Player"), &frame)[0], 80.0, 0.01);
        assert_near(rate(&gyro("space: Local"), &frame)[0], 80.0 * cos, 0.01);
    }
    assert_eq!(rate(&gyro("space: LocalRoll"), &moving(100.0, [0.0, 0.0, -40.0], FLAT))[0], 80.0);
}

#[test]
fn tightening_shrinks_a_tremor_and_leaves_a_turn() {
    let tight = gyro("tightening_dps: 4, smoothing_dps: 0");
    assert_eq!([1.0, 4.0].map(|dps| rate(&tight, &moving(100.0, [dps, 0.0, 0.0], FLAT))[1]), [0.5, 8.0]);
}

#[test]
fn smoothing_delays_a_slow_turn_alike_at_any_frame_rate_and_loses_none_of_it() {
    let smooth = gyro("tightening_dps: 0, smoothing_dps: 10, smoothing_ms: 100");
    for fps in [30.0, 250.0, 1000.0] {
        let mut chain = Chain::default();
        let mut turn = |dps: f32, seconds: f32| -> f32 {
            let frame = moving(fps, [dps, 0.0, 0.0], FLAT);
            (0..(seconds * fps).round() as u32).map(|_| chain.step(&smooth, &frame, &[]).turn_deg[1]).sum()
        };
        let during = turn(5.0, 0.1);
        assert_near(during, (-1.0_f32).exp(), 1e-3);
        assert_near(during + turn(0.0, 2.0), 1.0, 1e-3);
    }
}

#[test]
fn activation_follows_ads_or_the_button() {
    let wanted = [
        ("Always", [true, true, true]),
        ("InAds", [false, true, false]),
        ("WhileHeld", [false, false, true]),
        ("UnlessHeld", [true, true, false]),
    ];
    for (activation, active) in wanted {
        let turns = [(0.0, false), (1.0, false), (0.0, true)].map(|(ads, button)| {
            let mut frame = frame(100.0, 0.0, [0.0; 2]);
            (frame.sights, frame.motion) = (ads, Some(PadMotion { rate_dps: [20.0; 3], acceleration: FLAT, button }));
            rate(&gyro(&format!("activation: {activation}")), &frame) != [0.0; 2]
        });
        assert_eq!(turns, active, "{activation}");
    }
}

#[test]
fn aim_assist_meets_the_gyro_as_the_profile_says() {
    let crossing = |assist: &str, frame: Frame| -> Readout {
        let (profile, mut chain) = (gyro(&format!("assist: {assist}")), Chain::default());
        let body =
            |step: i32| Target::new(1, [step as f32 * 0.01, -0.4, -20.0], [step as f32 * 0.01, 0.4, -20.0], 0.25);
        (0..10).fold(Readout::default(), |_, step| chain.step(&profile, &frame, &[body(step)]))
    };
    let turning = moving(100.0, [0.0, -20.0, 0.0], FLAT);
    let [off, stick_only, full] = ["Off", "StickOnly", "Full"].map(|assist| crossing(assist, turning));
    assert_eq!((off.target, off.bend_deg), (None, [0.0; 2]));
    assert_eq!((stick_only.target, stick_only.turn_deg), (Some(1), off.turn_deg));
    assert!(full.slowdown_dps[0] < -5.0 && full.pull_dps[0] > 1.0, "{full:?}");
    assert_eq!(crossing("Full", moving(100.0, [0.0; 3], FLAT)).turn_deg, [0.0; 2]);
    // A pad with no sensors keeps its assist.
    assert_eq!(crossing("Off", frame(100.0, 0.0, [0.3, 0.0])).target, Some(1));
}

#[test]
fn a_reading_that_is_no_number_turns_nothing_and_spoils_nothing() {
    let (profile, mut chain) = (gyro(""), Chain::default());
    assert_eq!(chain.step(&profile, &moving(100.0, [f32::NAN; 3], FLAT), &[]).turn_deg, [0.0; 2]);
    chain.step(&profile, &moving(100.0, [f32::MAX; 3], [f32::MAX; 3]), &[]);
    assert_eq!(chain.step(&profile, &moving(100.0, [10.0, 0.0, 0.0], FLAT), &[]).gyro_dps[1], 20.0);
}

#[test]
fn two_frames_of_motion_merge_into_one_that_turns_as_far() {
    let input = |dps, over_s| GyroInput { motion: PadMotion { rate_dps: [dps; 3], ..Default::default() }, over_s };
    assert_eq!(input(40.0, 0.25).merged(input(0.0, 0.75)), input(10.0, 1.0));
}

#[test]
fn a_recording_reads_the_same_however_it_was_saved() {
    let clean = MotionRecording::read(QUARTER_TURN).unwrap();
    assert_eq!((clean.duration_s(), clean.between(0.5, 1.5).rate_dps), (1.5, [10.25, -45.0, 0.0]));
    for text in [
        "# By hand\r\nTime (ms);Gyro X (°/s);Gyro Y (°/s);Gyro Z (°/s);Note\r\n0;0;-90;0;go\r\n1000;20,5;0;0\r\n1500;0;0;0\r\n;;;;\r\n",
        "A flick\ngyro_z_dps\tgyro_y_dps\tgyro_x_dps\ttime_us\n0\t-90\t0\t0\n0\t0\t20.5\t1000000\n0\t0\t0\t1500000",
    ] {
        assert_eq!(MotionRecording::read(text).as_ref(), Ok(&clean), "{text}");
    }
    let radians = MotionRecording::read(&QUARTER_TURN.replace("x_dps", "x (rad/s)")).unwrap();
    assert_near(radians.between(1.0, 1.5).rate_dps[0], 20.5_f32.to_degrees(), 0.01);
}

#[test]
fn a_bad_recording_is_refused_with_its_line_and_cause() {
    for (from, to, cause) in [
        ("gyro_y_dps", "gyro_y", "line 1: no column is headed `gyro_y_dps` or `gyro_y_rad_s`"),
        ("z_dps", "z_dps,accel_x", "line 1: it needs all of"),
        ("z_dps", "z_dps,time_ms", "line 1: columns 1 and 5"),
        ("3.5", "#REF!", "line 4: `#REF!` under `time_s` is not a number"),
        ("3.5", "2.5", "line 4: the time goes back"),
        ("3.5", "9999", "line 4: a recording holds at most"),
        ("-90", "-9000", "line 2: no pad turns faster"),
        ("-90", "fast", "line 2: `fast` under `gyro_y_dps` is not a number"),
        ("20.5", "20,5,1", "line 3: it has more cells"),
    ] {
        let error = MotionRecording::read(&QUARTER_TURN.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn the_command_turns_as_far_at_any_frame_rate() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("motion.csv");
    std::fs::write(&file, QUARTER_TURN).unwrap();
    for fps in ["31", "1000"] {
        let result = hitlab_json(&["aim", "gyro", "default", "--motion", file.to_str().unwrap(), "--fps", fps]);
        let figure = |of: &str, key: &str| result[of][key].as_f64().unwrap() as f32;
        assert_near(figure("pad", "yaw_deg"), 90.0, 0.01);
        assert_near(figure("view", "yaw_deg"), 225.0, 0.01);
        assert_near(figure("view", "pitch_deg"), 25.625, 0.01);
    }
}
