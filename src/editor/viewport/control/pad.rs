//! A gamepad's sticks.

use glam::Vec2;

use super::bindings::{Bindings, Control, Switch};
use crate::platform::gamepad::PadState;

/// The move stick's dead zone. The look stick has none here: that is the aim profile's first stage.
const WALK_DEAD_ZONE: f32 = 0.18;
/// Further than a worn stick drifts.
const DELIBERATE_TILT: f32 = 0.4;

pub fn walk(pad: &PadState) -> Vec2 {
    pad.left.normalize_or_zero() * ((pad.left.length() - WALK_DEAD_ZONE) / (1.0 - WALK_DEAD_ZONE)).clamp(0.0, 1.0)
}

/// Whether a hand is playing on it. To talk is not to play.
pub fn is_in_use(pad: &PadState, bindings: &Bindings) -> bool {
    pad.left.length().max(pad.right.length()) > DELIBERATE_TILT
        || Switch::down_on(pad).any(|switch| bindings.control_of(switch) != Some(Control::Talk))
}
