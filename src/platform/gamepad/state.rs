//! A pad's controls by what they are, whatever its model.

use glam::Vec2;

/// A change smaller than this is a resting stick's noise, and wakes nobody.
const NOTICEABLE: f32 = 0.02;

/// Sticks run from −1 to 1, right and up, and triggers from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PadState {
    pub left: Vec2,
    pub right: Vec2,
    pub left_trigger: f32,
    pub right_trigger: f32,
    pub buttons: Buttons,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    Start,
    Select,
    /// A stick, pressed in.
    LeftStick,
    RightStick,
    /// The directional pad.
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(u16);

impl Buttons {
    pub fn has(self, button: PadButton) -> bool {
        self.0 & 1 << button as u8 != 0
    }

    pub fn set(&mut self, button: PadButton, down: bool) {
        self.0 = self.0 & !(1 << button as u8) | u16::from(down) << button as u8;
    }
}

impl PadState {
    /// The sticks of `later`, with every press and pull of both.
    pub(super) fn then(self, later: Self) -> Self {
        Self {
            left_trigger: self.left_trigger.max(later.left_trigger),
            right_trigger: self.right_trigger.max(later.right_trigger),
            buttons: Buttons(self.buttons.0 | later.buttons.0),
            ..later
        }
    }

    pub(super) fn differs_from(&self, other: &Self) -> bool {
        let sticks = self.left.distance(other.left).max(self.right.distance(other.right));
        let triggers =
            (self.left_trigger - other.left_trigger).abs().max((self.right_trigger - other.right_trigger).abs());
        sticks.max(triggers) > NOTICEABLE || self.buttons != other.buttons
    }
}
