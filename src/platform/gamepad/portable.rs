//! Reads gamepads through gilrs, with its filters off because they add a dead zone.

use std::time::Duration;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Gamepad, GamepadId, GilrsBuilder, MappingSource};
use glam::Vec2;

use super::{Feed, MappedBy, PadButton, PadDevice, PadGuid, PadId, PadReading, PadState, RawControl};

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
    let builder = GilrsBuilder::new().with_default_filters(false).add_mappings(&feed.own_lines());
    let Ok(mut gilrs) = builder.build() else { return };
    let mut pads: Vec<(GamepadId, PadId)> = Vec::new();
    while feed.is_heard() {
        pads.extract_if(.., |(pad, _)| gilrs.connected_gamepad(*pad).is_none()).for_each(|(_, id)| feed.unplug(id));
        for (pad, gamepad) in gilrs.gamepads() {
            let known = pads.iter().find(|(other, _)| *other == pad).map(|(_, id)| *id);
            let id = known.unwrap_or_else(|| feed.plug(device(&gamepad)));
            pads.extend(known.is_none().then_some((pad, id)));
            feed.report(id, reading(&gamepad));
        }
        // The one filter that is wanted: it makes buttons of a directional pad that is reported as axes.
        if let Some(event) = gilrs.next_event_blocking(Some(PATIENCE)).filter_ev(&axis_dpad_to_button, &mut gilrs) {
            gilrs.update(&event);
        }
    }
}

fn device(gamepad: &Gamepad) -> PadDevice {
    let by_system = match gamepad.mapping_source() {
        MappingSource::SdlMappings => MappedBy::Database,
        MappingSource::Driver | MappingSource::None => MappedBy::Convention,
    };
    // Windows gives no id for the pads that it maps itself.
    let guid = Some(PadGuid(gamepad.uuid())).filter(|guid| *guid != PadGuid::default());
    let ids = [0, gamepad.vendor_id().unwrap_or(0), gamepad.product_id().unwrap_or(0), 0];
    let guid = guid.unwrap_or_else(|| PadGuid::of(ids, gamepad.name()));
    PadDevice { guid, by_system, ..gamepad.name().into() }
}

fn reading(gamepad: &Gamepad) -> PadReading {
    let buttons = gamepad.state().buttons().map(|(code, data)| (RawControl::Button(code.into_u32()), data.value()));
    let axes = gamepad.state().axes().map(|(code, data)| (RawControl::Axis(code.into_u32()), data.value()));
    PadReading { raw: buttons.chain(axes).collect(), by_system: state(gamepad) }
}

fn state(gamepad: &Gamepad) -> PadState {
    let pull = |trigger| gamepad.button_data(trigger).map_or(0.0, |data| data.value());
    let mut buttons = PadState::default().buttons;
    BUTTONS.into_iter().for_each(|(theirs, ours)| buttons.set(ours, gamepad.is_pressed(theirs)));
    PadState {
        left: Vec2::new(gamepad.value(Axis::LeftStickX), gamepad.value(Axis::LeftStickY)),
        right: Vec2::new(gamepad.value(Axis::RightStickX), gamepad.value(Axis::RightStickY)),
        left_trigger: pull(gilrs::Button::LeftTrigger2),
        right_trigger: pull(gilrs::Button::RightTrigger2),
        buttons,
    }
}
