//! Takes the game's events out of the window's input before egui sees them, so no widget or shortcut reacts.

use eframe::egui::{Context, Event, Key, Plugin, RawInput, Vec2};

use super::bindings::{Bindings, Switch};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CapturedInput {
    #[default]
    Nothing,
    GameKeys,
    Keys,
    /// Keys and the pointer.
    Everything,
    /// Whatever could be bound, and whatever could not.
    NextPress,
}

#[derive(Default)]
pub struct Capture {
    takes: CapturedInput,
    bindings: Bindings,
    taken: Vec<Event>,
    echo: MotionEcho,
}

/// An X server sends each raw mouse motion twice to a window that has grabbed the pointer.
#[derive(Default)]
struct MotionEcho {
    expected: bool,
    of: Option<Vec2>,
}

impl MotionEcho {
    fn is(&mut self, event: &Event) -> bool {
        let Event::MouseMoved(counts) = *event else { return false };
        let is_echo = self.expected && self.of == Some(counts);
        self.of = (!is_echo).then_some(counts);
        is_echo
    }
}

impl Capture {
    pub fn set(context: &Context, takes: CapturedInput, bindings: Bindings, echoes: bool) {
        let plugin = context.plugin_or_default::<Self>();
        let mut capture = plugin.lock();
        (capture.takes, capture.bindings, capture.echo.expected) = (takes, bindings, echoes);
    }

    pub fn bindings(context: &Context) -> Bindings {
        context.plugin_or_default::<Self>().lock().bindings
    }

    pub fn drain(context: &Context) -> Vec<Event> {
        std::mem::take(&mut context.plugin_or_default::<Self>().lock().taken)
    }

    fn wants(&self, event: &Event) -> bool {
        let everything = self.takes == CapturedInput::Everything;
        match event {
            _ if self.takes == CapturedInput::Nothing => false,
            _ if self.takes == CapturedInput::NextPress => {
                matches!(event, Event::Text(_)) || Switch::of(event).is_some()
            }
            Event::Key { key, physical_key, modifiers, pressed, .. } if self.takes == CapturedInput::GameKeys => {
                let is_bound = self.bindings.control_of(Switch::Key(physical_key.unwrap_or(*key))).is_some();
                (is_bound || *key == Key::Escape) && !(*pressed && (modifiers.command || modifiers.alt))
            }
            // Ctrl slides, and must not turn S into Save or Q into Quit.
            Event::Key { .. } => true,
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
        self.taken.extend(taken.into_iter().filter(|event| !self.echo.is(event)));
    }
}
