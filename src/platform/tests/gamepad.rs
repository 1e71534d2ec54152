//! Event streams as the kernel delivers them, as `(type, code, value)`. They are written from the drivers' axis tables.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec2, Vec3, vec2};

use crate::platform::gamepad::{
    AxisRange, Decoder, DriftMeter, Gamepads, MotionDecoder, PadButton, PadDevice, PadGuid, PadState,
};

pub const REPORT: (u16, u16, i32) = (0, 0, 0);

/// Codes, with their least, greatest and resting value.
pub type Axes<'a> = &'a [(&'a [u16], i32, i32, i32)];

fn ranges(axes: Axes) -> Vec<AxisRange> {
    let range = |code, min, max, value| AxisRange { code, min, max, value, resolution: 0 };
    axes.iter()
        .flat_map(|&(codes, min, max, value)| codes.iter().map(move |&code| range(code, min, max, value)))
        .collect()
}

pub fn device(axes: Axes) -> Option<Decoder> {
    Decoder::new((0x130..0x13f).chain(0x220..0x224), ranges(axes))
}

fn wired_xbox() -> Decoder {
    device(&[(&[0, 1, 3, 4], -32768, 32767, 0), (&[2, 5], 0, 1023, 0), (&[16, 17], -1, 1, 0)]).unwrap()
}

/// A DualShock 4 with no driver of its own: the right stick is on Z and RZ, and the triggers on RX and RY.
pub fn raw_ps4() -> Decoder {
    device(&[(&[0, 1, 2, 5], 0, 255, 128), (&[3, 4], 0, 255, 0), (&[16, 17], -1, 1, 0)]).unwrap()
}

/// As a pad that no list has.
fn play(decoder: &mut Decoder, events: &[(u16, u16, i32)]) -> Vec<PadState> {
    let mapping = decoder.conventional().unwrap();
    events
        .iter()
        .filter_map(|&(kind, code, value)| decoder.event(kind, code, value))
        .map(|raw| mapping.apply(&raw))
        .collect()
}

#[test]
fn every_layout_reads_the_same_push_and_pull_the_same() {
    let dualshock = device(&[(&[0, 1, 3, 4], 0, 255, 128), (&[2, 5], 0, 255, 0)]).unwrap();
    let plain_hid = device(&[(&[0, 1, 2, 5], 0, 65535, 32768), (&[9, 10], 0, 1023, 0)]).unwrap();
    let digital_triggers = device(&[(&[0, 1, 3, 4], -32767, 32767, 0)]).unwrap();
    // The look stick right and up, the move stick down, and the right trigger pulled.
    let streams = [
        (wired_xbox(), [(3, 3, 32767), (3, 4, -16384), (3, 1, 32767), (3, 5, 1023), REPORT]),
        (dualshock, [(3, 3, 255), (3, 4, 64), (3, 1, 255), (3, 5, 255), REPORT]),
        (plain_hid, [(3, 2, 65535), (3, 5, 16384), (3, 1, 65535), (3, 9, 1023), REPORT]),
        (raw_ps4(), [(3, 2, 255), (3, 5, 64), (3, 1, 255), (3, 4, 255), REPORT]),
        (digital_triggers, [(3, 3, 32767), (3, 4, -16384), (3, 1, 32767), (1, 0x139, 1), REPORT]),
    ];
    for (mut decoder, events) in streams {
        let [state] = play(&mut decoder, &events)[..] else { panic!("one report gives one state") };
        assert!(state.right.abs_diff_eq(vec2(1.0, 0.5), 0.005), "{state:?}");
        assert!(state.left.abs_diff_eq(vec2(0.0, -1.0), 0.005), "{state:?}");
        assert_eq!((state.left_trigger, state.right_trigger), (0.0, 1.0));
    }
}

#[test]
fn a_tiny_tilt_is_not_swallowed_and_a_wild_value_is_held_in_range() {
    let states = play(&mut wired_xbox(), &[(3, 3, 100), REPORT, (3, 3, i32::MIN), (4, 4, 7), (1, 0x2c0, 1), REPORT]);
    assert!((states[0].right.x - 100.5 / 32767.5).abs() < 1e-6);
    assert_eq!(states[1].right.x, -1.0);
    assert_eq!(states[1].buttons, PadState::default().buttons);
}

#[test]
fn an_unknown_pad_without_two_resting_sticks_does_nothing_and_a_keyboard_is_no_pad() {
    let layouts: [Axes; 3] =
        [&[(&[0, 1], 0, 255, 0)], &[(&[0, 1], 0, 255, 0), (&[3, 4], 0, 0, 0)], &[(&[0, 1, 2, 3, 4, 5], 0, 255, 0)]];
    for decoder in layouts.map(|axes| device(axes).unwrap()) {
        let (gamepads, mut feed) = Gamepads::fed(|| ());
        let id = feed.plug(PadDevice::decoded("Odd", PadGuid::of([3, 1, 1, 1], "Odd"), &decoder));
        feed.report(id, decoder.raw());
        assert_eq!(gamepads.read()[0].state, PadState::default());
    }
    assert!(Decoder::new(1..0x112, ranges(layouts[0])).is_none());
}

#[test]
fn sensors_read_in_degrees_a_second_in_the_same_axes_whoever_made_the_pad() {
    let axes: Vec<_> = (0..6).map(|code| AxisRange { code, resolution: 1000, ..AxisRange::default() }).collect();
    // Flat on a table, turning to the left and tipping up.
    for (vendor, events) in [
        (0x054c, [(3, 1, 1000), (3, 4, 20_000), (3, 3, 5000), REPORT]),
        (0x057e, [(3, 2, 1000), (3, 5, 20_000), (3, 4, -5000), REPORT]),
    ] {
        let mut decoder = MotionDecoder::new(vendor, &axes).unwrap();
        let motion = events.into_iter().find_map(|(kind, code, value)| decoder.event(kind, code, value)).unwrap();
        assert_eq!((motion.rate_dps, motion.acceleration), ([5.0, 20.0, 0.0], [0.0, 1.0, 0.0]));
    }
    assert!(MotionDecoder::new(0x054c, &axes[..3]).is_none());
}

#[test]
fn a_frame_gets_the_mean_of_the_sensors_reports_since_the_last() {
    let (gamepads, mut feed) = Gamepads::fed(|| ());
    let (id, rate) = (feed.plug("Pad"), || gamepads.read()[0].motion.map(|motion| motion.rate_dps[0]));
    assert_eq!(rate(), None);
    for dps in [10.0, 30.0] {
        feed.sense(id, Some(hitlab_aim::PadMotion { rate_dps: [dps; 3], ..Default::default() }));
    }
    assert_eq!([rate(), rate()], [Some(20.0), Some(30.0)]);
    feed.sense(id, None);
    assert_eq!(rate(), None);
}

#[test]
fn a_gyros_bias_is_its_mean_at_rest_and_a_pad_that_was_moved_gets_none() {
    let mut meter = DriftMeter::default();
    let biases = [0.25, 0.75, 9.0].map(|dps| {
        meter.add(Vec2::ZERO);
        meter.add_turn(Vec3::Y * dps);
        meter.gyro_bias_dps().map(|bias| bias.y)
    });
    assert_eq!(biases, [Some(0.25), Some(0.5), None]);
}

#[test]
fn a_press_between_two_frames_is_seen_once() {
    let (gamepads, mut feed) = Gamepads::fed(|| ());
    let id = feed.plug("Pad");
    for state in play(&mut wired_xbox(), &[(1, 0x130, 1), REPORT, (1, 0x130, 0), REPORT]) {
        feed.report(id, state);
    }
    assert_eq!([(); 2].map(|()| gamepads.read()[0].state.buttons.has(PadButton::South)), [true, false]);
}

#[test]
fn plugging_and_pushing_wake_the_window_and_noise_does_not() {
    let wakes = Arc::new(AtomicU32::new(0));
    let counted = Arc::clone(&wakes);
    let (gamepads, mut feed) = Gamepads::fed(move || _ = counted.fetch_add(1, Ordering::Relaxed));
    let (first, second) = (feed.plug("First"), feed.plug("Second"));
    for x in [0.004, -0.008, 0.01, 0.6] {
        feed.report(second, PadState { right: Vec2::X * x, ..PadState::default() });
    }
    feed.unplug(first);
    assert_eq!(wakes.load(Ordering::Relaxed), 4);
    assert_eq!(gamepads.read().iter().map(|pad| pad.name.as_str()).collect::<Vec<_>>(), ["Second"]);
    drop(gamepads);
    assert!(!feed.is_heard());
}

#[test]
fn the_suggested_dead_zone_covers_the_drift_and_a_touched_stick_gets_none() {
    let mut meter = DriftMeter::default();
    assert_eq!(meter.resting(), None);
    [0.05, 0.07, 0.06].into_iter().for_each(|x| meter.add(Vec2::X * x));
    let resting = meter.resting().unwrap();
    assert!((resting.offset - 0.06).abs() < 1e-6);
    assert_eq!((resting.farthest, resting.dead_zone), (0.07, 0.11));
    meter.add(Vec2::Y * 0.8);
    assert_eq!(meter.resting(), None);
}

#[test]
fn the_directional_pad_reads_the_same_as_axes_and_as_buttons() {
    for (press, release) in [((3, 0x11, -1), (3, 0x11, 0)), ((1, 0x220, 1), (1, 0x220, 0))] {
        let states = play(&mut wired_xbox(), &[press, REPORT, release, REPORT]);
        assert!(states[0].buttons.has(PadButton::Up) && !states[0].buttons.has(PadButton::Down));
        assert_eq!(states[1].buttons, PadState::default().buttons);
    }
}
