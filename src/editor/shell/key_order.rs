//! Gives each key press a frame of its own, so that keys act in the order they were pressed however slow a frame is.
//!
//! Shortcuts are matched against a frame's keys as a set, and whether one is enabled depends on those before it.

use eframe::egui::{Context, Event, Key, Plugin, RawInput, Ui};

#[derive(Default)]
pub struct KeyOrder {
    waiting: Vec<Event>,
}

impl Plugin for KeyOrder {
    fn debug_name(&self) -> &'static str {
        "key order"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        input.events.splice(..0, self.waiting.drain(..));
        let typing = context.text_edit_focused();
        // The frame's press, and whether that key is still down.
        let mut first = None;
        let next_press = input.events.iter().position(|event| {
            let Event::Key { key, modifiers, pressed, .. } = *event else { return false };
            let Some((first_key, first_modifiers, is_down)) = &mut first else {
                first = pressed.then_some((key, modifiers, true));
                return false;
            };
            *is_down &= pressed || key != *first_key;
            // Repeats would pile up, and go on after the key is let go. A text field keeps its own letters in order.
            let repeats = *is_down && (key, modifiers) == (*first_key, *first_modifiers);
            let is_text =
                typing && !modifiers.command && !first_modifiers.command && !leaves(key) && !leaves(*first_key);
            pressed && !repeats && !is_text
        });
        if let Some(next_press) = next_press {
            self.waiting = input.events.split_off(next_press);
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}

/// Whether a key may take the keyboard out of a text field, so that what follows it goes elsewhere.
fn leaves(key: Key) -> bool {
    matches!(
        key,
        Key::Enter | Key::Tab | Key::Escape | Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight
    )
}
