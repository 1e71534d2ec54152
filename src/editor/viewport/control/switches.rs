//! Which keys and buttons are down.

use glam::Vec2;

use super::bindings::{Bindings, Control, Switch};

#[derive(Debug, Default)]
pub struct Switches {
    held: Vec<Switch>,
    /// Those that went down in this frame. They count as held for it, even if they are up again.
    pressed: Vec<Switch>,
}

/// Switches, as the controls that they are bound to.
#[derive(Clone, Copy)]
pub struct Worked<'a> {
    pub switches: [&'a Switches; 2],
    pub bindings: &'a Bindings,
}

impl Switches {
    /// Begins a frame with what went down or up since the last.
    pub fn change(&mut self, changes: impl Iterator<Item = (Switch, bool)>) {
        self.pressed.clear();
        for (switch, down) in changes {
            if !down {
                self.held.retain(|held| *held != switch);
            } else if !self.held.contains(&switch) {
                self.held.extend(Some(switch).filter(|it| !matches!(it, Switch::WheelUp | Switch::WheelDown)));
                self.pressed.push(switch);
            }
        }
    }

    /// Begins a frame with all that is down now.
    pub fn replace(&mut self, down: Vec<Switch>) {
        self.pressed = down.iter().copied().filter(|switch| !self.held.contains(switch)).collect();
        self.held = down;
    }

    pub fn pressed(&self) -> &[Switch] {
        &self.pressed
    }
}

impl Worked<'_> {
    pub fn pressed(self, control: Control) -> bool {
        self.bindings.switches(control).any(|switch| self.switches.iter().any(|it| it.pressed.contains(&switch)))
    }

    pub fn is_down(self, control: Control) -> bool {
        self.pressed(control)
            || self.bindings.switches(control).any(|switch| self.switches.iter().any(|it| it.held.contains(&switch)))
    }

    /// From the controls for right, left, up and down.
    pub fn axes(self, controls: [Control; 4]) -> Vec2 {
        let [right, left, up, down] = controls.map(|control| f32::from(self.is_down(control)));
        Vec2::new(right - left, up - down).normalize_or_zero()
    }
}
