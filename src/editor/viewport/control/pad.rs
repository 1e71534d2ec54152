//! A gamepad's state as the game's input.

use crate::game::input::Input;
use crate::platform::gamepad::{Button, PadState};

/// The move stick's dead zone. The look stick has none here: that is the aim profile's first stage.
const WALK_DEAD_ZONE: f32 = 0.18;
const TRIGGER_PULL: f32 = 0.3;
/// Further than a worn stick drifts.
const DELIBERATE_TILT: f32 = 0.4;

pub fn input(pad: &PadState) -> Input {
    let tilt = ((pad.left.length() - WALK_DEAD_ZONE) / (1.0 - WALK_DEAD_ZONE)).clamp(0.0, 1.0);
    let slots = [Button::LeftShoulder, Button::RightShoulder];
    Input {
        walk: pad.left.normalize_or_zero() * tilt,
        stick: Some(pad.right),
        fire: pad.right_trigger > TRIGGER_PULL,
        sights: pad.left_trigger > TRIGGER_PULL,
        jump: pad.buttons.has(Button::South),
        crouch: pad.buttons.has(Button::East),
        // Drivers disagree on which of these is X, so both reload.
        reload: pad.buttons.has(Button::West) || pad.buttons.has(Button::North),
        slot: (0..).zip(slots).find_map(|(slot, button)| pad.buttons.has(button).then_some(slot)),
        ..Input::default()
    }
}

/// Whether a hand is on it.
pub fn is_in_use(pad: &PadState) -> bool {
    pad.left.length().max(pad.right.length()) > DELIBERATE_TILT
        || pad.left_trigger.max(pad.right_trigger) > TRIGGER_PULL
        || !pad.buttons.is_empty()
}
