//! Keyboard and mouse. Keys go by their place, so WASD is the same four keys on any layout.

use eframe::egui::{Event, Key, PointerButton};
use glam::Vec2;

use crate::game::input::Input;

/// For the key list, as `(keys, what they do)`.
pub const KEYS: &[(&str, &str)] = &[
    ("Click", "Take control of a player's viewport"),
    ("W A S D", "Move"),
    ("Space", "Jump"),
    ("C", "Crouch"),
    ("Left button, F", "Fire"),
    ("Right button, E", "Aim down sights"),
    ("R", "Reload"),
    ("1, 2", "First weapon, sidearm"),
    ("Arrows", "Push the look stick, with aim assist"),
    ("Esc", "Release control"),
    ("Drag", "Turn the orbiting camera"),
    ("Right drag, Shift+drag", "Pan it"),
    ("Wheel", "Zoom it"),
    ("Double click", "Frame a player, or everyone"),
];

const WALK: [Key; 4] = [Key::D, Key::A, Key::W, Key::S];
const LOOK: [Key; 4] = [Key::ArrowRight, Key::ArrowLeft, Key::ArrowUp, Key::ArrowDown];
const ACTIONS: [Key; 8] = [Key::F, Key::E, Key::Space, Key::C, Key::R, Key::Num1, Key::Num2, Key::Escape];
/// An arrow key tilts the stick this far at once and the rest of the way over `TILT_S`, so a tap is a small push.
const FIRST_TILT: f32 = 0.3;
const TILT_S: f32 = 0.6;

pub fn is_bound(key: Key) -> bool {
    WALK.contains(&key) || LOOK.contains(&key) || ACTIONS.contains(&key)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Switch {
    Key(Key),
    Mouse(PointerButton),
}

#[derive(Debug, Default)]
pub struct Keys {
    held: Vec<Switch>,
    /// Those that went down in this frame. They count as held for it, even if they are up again.
    pressed: Vec<Switch>,
    moved: Vec2,
    tilted_s: f32,
}

impl Keys {
    pub fn read(&mut self, events: &[Event], dt_s: f32) {
        self.tilted_s = if self.axes(LOOK) == Vec2::ZERO { 0.0 } else { self.tilted_s + dt_s };
        self.pressed.clear();
        self.moved = Vec2::ZERO;
        for event in events {
            match *event {
                Event::Key { key, physical_key, pressed, .. } => {
                    self.set(Switch::Key(physical_key.unwrap_or(key)), pressed)
                }
                Event::PointerButton { button, pressed, .. } => self.set(Switch::Mouse(button), pressed),
                Event::MouseMoved(counts) => self.moved += Vec2::new(counts.x, counts.y),
                _ => {}
            }
        }
    }

    pub fn pressed(&self, key: Key) -> bool {
        self.pressed.contains(&Switch::Key(key))
    }

    /// Right and down.
    pub fn mouse_counts(&self) -> Vec2 {
        self.moved
    }

    /// All but the mouse's turn. It has a stick only while an arrow key is down.
    pub fn input(&self) -> Input {
        let key = |key| self.is_down(Switch::Key(key));
        let tilt = (FIRST_TILT + (1.0 - FIRST_TILT) * self.tilted_s / TILT_S).min(1.0);
        Input {
            walk: self.axes(WALK),
            stick: Some(self.axes(LOOK) * tilt).filter(|stick| *stick != Vec2::ZERO),
            fire: key(Key::F) || self.is_down(Switch::Mouse(PointerButton::Primary)),
            sights: key(Key::E) || self.is_down(Switch::Mouse(PointerButton::Secondary)),
            jump: key(Key::Space),
            crouch: key(Key::C),
            reload: key(Key::R),
            slot: (0..).zip([Key::Num1, Key::Num2]).find_map(|(slot, key)| self.pressed(key).then_some(slot)),
            ..Input::default()
        }
    }

    fn set(&mut self, switch: Switch, down: bool) {
        if !down {
            self.held.retain(|held| *held != switch);
        } else if !self.held.contains(&switch) {
            self.held.push(switch);
            self.pressed.push(switch);
        }
    }

    fn is_down(&self, switch: Switch) -> bool {
        self.held.contains(&switch) || self.pressed.contains(&switch)
    }

    fn axes(&self, keys: [Key; 4]) -> Vec2 {
        let [right, left, up, down] = keys.map(|key| f32::from(self.is_down(Switch::Key(key))));
        Vec2::new(right - left, up - down).normalize_or_zero()
    }
}
