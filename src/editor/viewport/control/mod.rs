//! The user's hands: mouse, keys, gamepads and the on-screen stick, as the game's input.

mod capture;
mod keys;
mod pad;
mod widgets;

use capture::{Capture, Takes};
use eframe::egui::{Context, CursorGrab, CursorIcon, Key, Pos2, ViewportCommand};
use glam::Vec2;
pub use keys::KEYS;
use keys::Keys;
use widgets::Drift;
pub use widgets::{device_picker, drift_meter, on_screen_stick};

use crate::game::angles::Angles;
use crate::game::input::Input;
use crate::game::view::View;
use crate::platform::gamepad::{Button, Gamepads, Pad, PadId};

pub struct Controller {
    /// Degrees of turn for each count of the mouse.
    pub sensitivity: f32,
    /// Whether the window system sends each motion of a grabbed mouse twice, as an X server does.
    pub motion_is_echoed: bool,
    mode: Mode,
    keys: Keys,
    /// Started by the first poll, which has a window to wake.
    gamepads: Option<Gamepads>,
    pads: Vec<Pad>,
    source: Source,
    pad_was_used: bool,
    /// The on-screen stick, for as long as it is dragged.
    dragged: Option<Vec2>,
    stick: Vec2,
    /// Whether a stick was used since the mouse last was. Only then is there aim assist.
    on_stick: bool,
    drift: Drift,
    /// Where the pointer was when the window took it.
    grabbed_at: Option<Pos2>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Watching,
    Mouse,
    Stick,
}

/// Which gamepad is listened to.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    First,
    Pad(PadId),
    None,
}

impl Default for Controller {
    fn default() -> Self {
        Self {
            sensitivity: 0.06,
            motion_is_echoed: is_on_x11(),
            mode: Mode::Watching,
            keys: Keys::default(),
            gamepads: None,
            pads: Vec::new(),
            source: Source::First,
            pad_was_used: false,
            dragged: None,
            stick: Vec2::ZERO,
            on_stick: false,
            drift: Drift::default(),
            grabbed_at: None,
        }
    }
}

impl Controller {
    /// Listens to these and not to the machine's.
    pub fn with_gamepads(gamepads: Gamepads) -> Self {
        Self { gamepads: Some(gamepads), motion_is_echoed: false, ..Self::default() }
    }

    /// Call it once a frame, before shortcuts are read. Returns the user's input while they play.
    pub fn poll(&mut self, context: &Context) -> Option<Input> {
        self.keys.read(&Capture::drain(context), context.input(|input| input.stable_dt));
        let pad = self.read_pad(context);
        let (typing, asked) =
            (context.text_edit_focused(), context.memory(|memory| memory.top_modal_layer().is_some()));
        let unfocused = context.input(|input| input.viewport().focused == Some(false));
        if self.keys.pressed(Key::Escape) || asked || unfocused || (typing && self.is_grabbed()) {
            self.mode = Mode::Watching;
        }
        if !self.is_playing() || typing {
            self.keys = Keys::default();
        }
        self.sync_window(context, typing);

        let keyed = self.keys.input();
        let by_hand = self.dragged.take().or(keyed.stick);
        self.stick = by_hand.or(pad.stick).unwrap_or_default();
        let moved = self.keys.mouse_counts();
        self.on_stick = by_hand.is_some() || self.pad_was_used || (self.on_stick && moved == Vec2::ZERO);
        self.is_playing().then(|| {
            context.request_repaint();
            Input {
                walk: (keyed.walk + pad.walk).clamp_length_max(1.0),
                look: Angles::new(moved.x, -moved.y) * self.sensitivity,
                stick: self.on_stick.then_some(self.stick),
                sights: keyed.sights || pad.sights,
                crouch: keyed.crouch || pad.crouch,
                ..keyed.merged(pad)
            }
        })
    }

    /// Starts play with mouse and keyboard. The pointer is hidden until Esc.
    pub fn grab(&mut self, context: &Context) {
        (self.mode, self.on_stick) = (Mode::Mouse, false);
        context.memory_mut(|memory| memory.stop_text_input());
        self.sync_window(context, false);
    }

    /// Starts play with a gamepad, the on-screen stick or the arrow keys, and leaves the pointer free.
    pub fn play_with_stick(&mut self) {
        if !self.is_playing() {
            (self.mode, self.on_stick) = (Mode::Stick, true);
        }
    }

    pub fn release(&mut self, context: &Context) {
        (self.mode, self.keys) = (Mode::Watching, Keys::default());
        self.sync_window(context, false);
    }

    pub fn is_playing(&self) -> bool {
        self.mode != Mode::Watching
    }

    pub fn is_grabbed(&self) -> bool {
        self.mode == Mode::Mouse
    }

    /// The raw look stick, also while the user only watches.
    pub fn stick(&self) -> Vec2 {
        self.stick
    }

    /// Whether a key went down in this frame of play, when the editor's shortcuts do not hear it.
    pub fn pressed(&self, key: Key) -> bool {
        self.keys.pressed(key)
    }

    /// What the user can do now, for [`Scene::hint`](super::Scene::hint).
    pub fn hint(&self) -> &'static str {
        match (self.mode, self.pad().is_some()) {
            (Mode::Watching, false) => "Click to take control",
            (Mode::Watching, true) => "Click or push a stick to take control",
            (Mode::Mouse, _) => "WASD to move · Esc to release",
            (Mode::Stick, false) => "Arrows aim · F fires · E for sights · Esc to release",
            (Mode::Stick, true) => "Start or Esc to release",
        }
    }

    /// A chosen pad that was unplugged gives way to the first.
    fn pad(&self) -> Option<&Pad> {
        let chosen = self.pads.iter().find(|pad| self.source == Source::Pad(pad.id));
        chosen.or(self.pads.first()).filter(|_| self.source != Source::None)
    }

    /// A push or a press starts play, and Start ends it.
    fn read_pad(&mut self, context: &Context) -> Input {
        let gamepads = self.gamepads.get_or_insert_with(|| {
            let context = context.clone();
            Gamepads::watch(move || context.request_repaint())
        });
        self.pads = gamepads.read();
        let state = self.pad().map(|pad| pad.state);
        let used = state.as_ref().is_some_and(pad::is_in_use);
        if used && !self.pad_was_used && !self.drift.is_measuring() {
            self.play_with_stick();
        }
        if state.is_some_and(|state| state.buttons.has(Button::Start)) {
            self.mode = Mode::Watching;
        }
        self.pad_was_used = used;
        state.as_ref().map_or_else(Input::default, pad::input)
    }

    fn sync_window(&mut self, context: &Context, typing: bool) {
        let takes = match self.mode {
            Mode::Mouse => Takes::Everything,
            Mode::Stick if !typing => Takes::GameKeys,
            Mode::Stick | Mode::Watching => Takes::Nothing,
        };
        Capture::set(context, takes, self.motion_is_echoed);
        if self.is_grabbed() {
            context.set_cursor_icon(CursorIcon::None);
            if self.grabbed_at.is_none() {
                self.grabbed_at = Some(context.pointer_latest_pos().unwrap_or(context.content_rect().center()));
                // X11 cannot lock the pointer, and macOS cannot confine it.
                let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
                context.send_viewport_cmd(ViewportCommand::CursorGrab(grab));
            }
        } else if let Some(place) = self.grabbed_at.take() {
            context.send_viewport_cmd(ViewportCommand::CursorPosition(place));
            context.send_viewport_cmd(ViewportCommand::CursorGrab(CursorGrab::None));
        }
    }
}

/// The window library prefers Wayland where there is one.
fn is_on_x11() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(target_os = "linux") && is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET")
}

/// Slows a mouse's turn in sights, so that it moves the picture as far as it does from the hip.
pub fn zoomed(input: Input, view: &View) -> Input {
    let (sights, share) = (&view.weapon().sights, view.me.as_ref().map_or(0.0, |me| me.body.motion.sights));
    let partly = |full: f32| 1.0 + (full - 1.0) * share;
    Input { look: input.look * (partly(sights.sensitivity) / partly(sights.zoom)), ..input }
}
