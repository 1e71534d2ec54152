//! The controls in words: for prompts, the hint and the key list.

use eframe::egui::Context;

use super::capture::Capture;
use super::{Bindings, Control, ControlMode, Controller, InputDevice, LOOK, Switch, WALK};

impl Controller {
    /// The switch for a control, on the device that is in the user's hands.
    pub fn label(&self, control: Control) -> Option<&'static str> {
        let is_in_hand = |switch: &Switch| match self.mode {
            ControlMode::Stick if self.pads.chosen().is_some() => switch.device() == InputDevice::Gamepad,
            ControlMode::Stick => matches!(switch, Switch::Key(_)),
            ControlMode::Mouse | ControlMode::Watching => switch.device() == InputDevice::Desk,
        };
        self.bindings.switches(control).find(is_in_hand).map(Switch::label)
    }

    /// What the user can do now, for `SceneView::hint`.
    pub fn hint(&self) -> &'static str {
        let is_rebound = self.bindings != Bindings::default();
        match (self.mode, self.pads.chosen().is_some()) {
            (ControlMode::Watching, false) => "Click to take control",
            (ControlMode::Watching, true) => "Click or push a stick to take control",
            (ControlMode::Stick, true) => "Start or Esc to release",
            _ if is_rebound => "F1 lists the keys · Esc to release",
            (ControlMode::Mouse, _) => "WASD to move · Esc to release",
            (ControlMode::Stick, false) => "Arrows aim · F fires · Q for ADS · Esc to release",
        }
    }
}

/// For the key list, as `(keys, what they do)`, by the bindings in force in this window.
pub fn keys(context: &Context) -> Vec<(String, &'static str)> {
    let bindings = Capture::bindings(context);
    let places = |control| bindings.places(control, InputDevice::Desk).into_iter().flatten().map(Switch::label);
    let four = |[right, left, up, down]: [Control; 4]| {
        [up, left, down, right].map(|control| places(control).next().unwrap_or("–")).join(" ")
    };
    let others = Control::ALL.into_iter().filter(|control| !WALK.contains(control) && !LOOK.contains(control));
    let others = others.map(|control| (places(control).collect::<Vec<_>>().join(", "), control.label()));
    let first = [("Click".to_owned(), "Take control of a player's viewport"), (four(WALK), "Move")];
    let last = [(four(LOOK), "Look stick, with aim assist"), ("Esc".to_owned(), "Release control")];
    first.into_iter().chain(others.filter(|(keys, _)| !keys.is_empty())).chain(last).collect()
}
