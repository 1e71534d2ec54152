//! Reads gamepads through gilrs, with its filters off because they add a dead zone.

use std::time::Duration;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Gamepad, GamepadId, GilrsBuilder};
use glam::Vec2;

use super::{Buttons, Feed, PadButton, PadId, PadState};

/// How soon the thread notices that nobody listens.
const PATIENCE: Duration = Duration::from_millis(500);
const BUTTONS: [(gilrs::Button, PadButton); 14] = [
    (gilrs::Button::South, PadButton::South),
    (gilrs::Button::East, PadButton::East),
    (gilrs::Button::West, PadButton::West),
    (gilrs::Button::North, PadButton::North),
    (gilrs::Button::LeftTrigger, PadButton::LeftShoulder),
    (gilrs::Button::RightTrigger, PadButton::RightShoulder),
    (gilrs::Button::Start, PadButton::Start),
    (gilrs::Button::Select, PadButton::Select),
    (gilrs::Button::LeftThumb, PadButton::LeftStick),
    (gilrs::Button::RightThumb, PadButton::RightStick),
    (gilrs::Button::DPadUp, PadButton::Up),
    (gilrs::Button::DPadDown, PadButton::Down),
    (gilrs::Button::DPadLeft, PadButton::Left),
    (gilrs::Button::DPadRight, PadButton::Right),
];

pub fn run(mut feed: Feed) {
    let Ok(mut gilrs) = GilrsBuilder::new().with_default_filters(false).build() else { return };
    let mut pads: Vec<(GamepadId, PadId)> = Vec::new();
    while feed.is_heard() {
        pads.extract_if(.., |(pad, _)| gilrs.connected_gamepad(*pad).is_none()).for_each(|(_, id)| feed.unplug(id));
        for (pad, gamepad) in gilrs.gamepads() {
            let known = pads.iter().find(|(other, _)| *other == pad).map(|(_, id)| *id);
            let id = known.unwrap_or_else(|| feed.plug(gamepad.name()));
            pads.extend(known.is_none().then_some((pad, id)));
            feed.report(id, state(&gamepad));
        }
        // The one filter that is wanted: it makes buttons of a directional pad that is reported as axes.
        if let Some(event) = gilrs.next_event_blocking(Some(PATIENCE)).filter_ev(&axis_dpad_to_button, &mut gilrs) {
            gilrs.update(&event);
        }
    }
}

fn state(gamepad: &Gamepad) -> PadState {
    let pull = |trigger| gamepad.button_data(trigger).map_or(0.0, |data| data.value());
    let mut buttons = Buttons::default();
    BUTTONS.into_iter().for_each(|(theirs, ours)| buttons.set(ours, gamepad.is_pressed(theirs)));
    PadState {
        left: Vec2::new(gamepad.value(Axis::LeftStickX), gamepad.value(Axis::LeftStickY)),
        right: Vec2::new(gamepad.value(Axis::RightStickX), gamepad.value(Axis::RightStickY)),
        left_trigger: pull(gilrs::Button::LeftTrigger2),
        right_trigger: pull(gilrs::Button::RightTrigger2),
        buttons,
    }
}
