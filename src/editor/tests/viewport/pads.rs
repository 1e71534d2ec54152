//! Remapping a pad, its gyro, and push to talk, worked by their controls.

use eframe::egui::{Event, Key, Modifiers};
use hitlab_aim::PadMotion;

use crate::editor::shell::Editor;
use crate::editor::tests::desk::Desk;
use crate::editor::viewport::Controller;
use crate::platform::gamepad::{
    Feed, Gamepads, MappedBy, PadButton, PadControl, PadDevice, PadGuid, PadState, RawControl, RawPad,
};

fn at_the_device_tab() -> (Desk<Editor>, Feed) {
    let (mut desk, (gamepads, feed)) = (Desk::editor(), Gamepads::fed(|| ()));
    desk.state.session.game.controller = Controller::with_gamepads(gamepads);
    desk.palette("Remap a gamepad");
    (desk, feed)
}

#[test]
fn an_unknown_pad_does_nothing_until_it_is_remapped_and_then_plays() {
    let (mut desk, mut feed) = at_the_device_tab();
    let rest: RawPad = (0..4).map(|axis| (RawControl::Axis(axis), 0.0)).collect();
    let guid = PadGuid::of([3, 0xfff1, 1, 1], "");
    let id = feed.plug(PadDevice {
        guid,
        at_rest: rest.clone(),
        by_system: MappedBy::Nothing,
        ..PadDevice::from("Odd pad")
    });
    let work = |desk: &mut Desk<Editor>, control: Option<RawControl>| {
        feed.report(id, rest.clone().into_iter().chain(control.map(|control| (control, 1.0))).collect::<RawPad>());
        desk.send([]);
    };
    work(&mut desk, Some(RawControl::Axis(1)));
    assert!(desk.shows("This pad is not known") && !desk.state.session.game.controller.is_playing());
    work(&mut desk, None);
    desk.click("Remap…");
    assert!(desk.shows("Push the left stick fully to the right") && desk.unnamed_controls().is_empty());
    desk.assert_tidy("Remapping a pad");
    for control in [3, 2, 1, 0].map(RawControl::Axis).into_iter().chain([8, 9].map(RawControl::Button)) {
        work(&mut desk, Some(control));
        work(&mut desk, None);
    }
    (6..PadControl::ALL.len()).for_each(|_| desk.click("Skip"));
    desk.click("Save mapping");
    assert!(desk.shows("Mapped by you"));
    work(&mut desk, Some(RawControl::Axis(1)));
    assert_eq!(desk.state.session.game.input().unwrap().stick, Some(glam::Vec2::X));
    work(&mut desk, Some(RawControl::Button(9)));
    assert!(desk.state.session.game.input().unwrap().fire);
    desk.click("Forget my mapping");
    assert!(desk.shows("This pad is not known"));
}

#[test]
fn a_pads_sensors_and_a_recording_both_reach_the_gyro_stage() {
    let (mut desk, mut feed) = at_the_device_tab();
    let id = feed.plug("Pad");
    feed.sense(id, Some(PadMotion { rate_dps: [0.0, -10.0, 0.0], ..PadMotion::default() }));
    desk.state.session.libraries.profiles.edit(|profile| profile.gyro.enabled = true);
    desk.state.session.game.controller.play_with_stick();
    desk.wait(0.1);
    assert!(desk.shows("25°/s"));

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("turn.csv");
    std::fs::write(&file, "time_s,gyro_x_dps,gyro_y_dps,gyro_z_dps\n0,0,-30,0\n600,0,0,0\n").unwrap();
    desk.state.session.game.controller.gyro.recorded = crate::editor::viewport::RecordedMotion::open(&file).ok();
    desk.wait(0.1);
    assert!(desk.shows("75°/s") && desk.shows("turn.csv"));
}

#[test]
fn push_to_talk_works_out_of_play_and_starts_none_and_a_shortcut_does_not_talk() {
    let (mut desk, mut feed) = at_the_device_tab();
    let mut talks = |pressed, modifiers| {
        desk.send([Event::Key { key: Key::Z, physical_key: Some(Key::Z), pressed, repeat: false, modifiers }]);
        desk.state.session.game.controller.wants_to_talk()
    };
    let keys = [(true, Modifiers::NONE), (false, Modifiers::NONE), (true, Modifiers::COMMAND)];
    assert_eq!(keys.map(|(pressed, modifiers)| talks(pressed, modifiers)), [true, false, false]);
    let (id, mut state) = (feed.plug("Pad"), PadState::default());
    state.buttons.set(PadButton::North, true);
    feed.report(id, state);
    desk.send([]);
    assert!(desk.state.session.game.controller.wants_to_talk() && !desk.state.session.game.controller.is_playing());
}
