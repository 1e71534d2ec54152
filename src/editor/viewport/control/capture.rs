//! Takes the game's events out of the window's input before egui sees them, so no widget or shortcut reacts.

use eframe::egui::{Context, Event, Key, Plugin, RawInput};

use super::keys;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Takes {
    #[default]
    Nothing,
    GameKeys,
    /// The pointer too, and every key but function keys and chords.
    Everything,
}

#[derive(Default)]
pub struct Capture {
    takes: Takes,
    taken: Vec<Event>,
}

impl Capture {
    pub fn set(context: &Context, takes: Takes) {
        context.plugin_or_default::<Self>().lock().takes = takes;
    }

    pub fn drain(context: &Context) -> Vec<Event> {
        std::mem::take(&mut context.plugin_or_default::<Self>().lock().taken)
    }

    fn wants(&self, event: &Event) -> bool {
        let everything = self.takes == Takes::Everything;
        match event {
            _ if self.takes == Takes::Nothing => false,
            Event::Key { key, physical_key, modifiers, pressed, .. } => {
                let chord = *pressed && (modifiers.command || modifiers.alt);
                if keys::is_bound(physical_key.unwrap_or(*key)) {
                    // With the mouse held, Ctrl is a reflex to crouch and must not turn S into Save.
                    everything || !chord
                } else {
                    everything && !chord && !(Key::F1..=Key::F35).contains(key)
                }
            }
            Event::Text(_)
            | Event::MouseMoved(_)
            | Event::PointerMoved(_)
            | Event::PointerButton { .. }
            | Event::MouseWheel { .. } => everything,
            _ => false,
        }
    }
}

impl Plugin for Capture {
    fn debug_name(&self) -> &'static str {
        "game input"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        let (taken, left): (Vec<_>, _) =
            std::mem::take(&mut input.events).into_iter().partition(|event| self.wants(event));
        // egui hears releases too, or a key that was down when play began would stay down.
        let releases = taken.iter().filter(|event| matches!(event, Event::Key { pressed: false, .. }));
        input.events = releases.cloned().chain(left).collect();
        self.taken.extend(taken);
    }
}
