//! The user's hands: mouse, keys, gamepads and the on-screen stick, as the game's input.

mod bindings;
mod capture;
mod drift;
mod gyro;
mod pad;
mod pads;
mod rebinding;
mod remapping;
mod switches;
mod widgets;
mod words;

use std::collections::VecDeque;

pub use bindings::{Bindings, Control, InputDevice, Switch};
use capture::{Capture, CapturedInput};
use drift::Drift;
use eframe::egui::{Context, CursorGrab, CursorIcon, Event, Key, Pos2, ViewportCommand};
use glam::{IVec2, Vec2};
use gyro::GyroSource;
pub use gyro::RecordedMotion;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::{Grenade, InventoryRequest, MatchView};
use hitlab_sim::game::view::View;
use pads::PadShelf;
pub use rebinding::{Rebinding, bindings_table};
use switches::{Switches, Worked};
pub use widgets::{device_picker, drift_meter, on_screen_stick};
pub use words::keys;

use crate::platform::gamepad::{PadButton, PadState};

const WALK: [Control; 4] = [Control::Right, Control::Left, Control::Forward, Control::Back];
const LOOK: [Control; 4] = [Control::LookRight, Control::LookLeft, Control::LookUp, Control::LookDown];
const REQUESTS: [(Control, InventoryRequest); 4] = [
    (Control::Drop, InventoryRequest::Drop),
    (Control::Frag, InventoryRequest::Throw(Grenade::Frag)),
    (Control::Flash, InventoryRequest::Throw(Grenade::Flashbang)),
    (Control::Sensor, InventoryRequest::Throw(Grenade::Sensor)),
];
/// A key tilts the look stick this far at once and the rest of the way over `TILT_S`, so a tap is a small push.
const FIRST_TILT: f32 = 0.3;
const TILT_S: f32 = 0.6;

pub struct Controller {
    /// Degrees of turn for each count of the mouse.
    pub sensitivity: f32,
    pub invert_mouse: bool,
    pub invert_stick: bool,
    pub bindings: Bindings,
    /// Whether the window system sends each motion of a grabbed mouse twice, as an X server does.
    pub motion_is_echoed: bool,
    mode: ControlMode,
    has_just_begun: bool,
    /// A menu of the game has the pointer and the buttons.
    in_menu: bool,
    keys: Switches,
    buttons: Switches,
    /// The keys again, whether or not the user plays: a party talks with no game running.
    talk_keys: Switches,
    tilted_s: f32,
    /// A thumb cannot hold a stick in, so a pad's sprint lasts until the stick is let go.
    sprint_latched: bool,
    next_slot: u8,
    requests: VecDeque<InventoryRequest>,
    pub rebinding: Rebinding,
    pub pads: PadShelf,
    pub gyro: GyroSource,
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

/// Moves through a menu without a pointer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// Right and down.
    pub step: IVec2,
    pub accept: bool,
    pub back: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ControlMode {
    Watching,
    Mouse,
    Stick,
}

impl Default for Controller {
    fn default() -> Self {
        Self {
            sensitivity: 0.06,
            motion_is_echoed: is_on_x11(),
            mode: ControlMode::Watching,
            has_just_begun: false,
            invert_mouse: false,
            invert_stick: false,
            bindings: Bindings::default(),
            in_menu: false,
            keys: Switches::default(),
            buttons: Switches::default(),
            talk_keys: Switches::default(),
            tilted_s: 0.0,
            sprint_latched: false,
            next_slot: 0,
            requests: VecDeque::new(),
            rebinding: Rebinding::default(),
            pads: PadShelf::default(),
            gyro: GyroSource::default(),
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
    #[cfg(test)]
    pub fn with_gamepads(gamepads: crate::platform::gamepad::Gamepads) -> Self {
        let mut controller = Self { motion_is_echoed: false, ..Self::default() };
        controller.pads.gamepads = Some(gamepads);
        controller
    }

    /// Call it once a frame, before shortcuts are read. Returns the user's input while they play.
    pub fn poll(&mut self, context: &Context) -> Option<Input> {
        let events = Capture::drain(context);
        self.keys.change(events.iter().filter_map(Switch::of));
        let pad = self.read_pad(context);
        self.rebinding.hear(self.keys.pressed().first().or(self.buttons.pressed().first()).copied());
        let (typing, asked) =
            (context.text_edit_focused(), context.memory(|memory| memory.top_modal_layer().is_some()));
        let unfocused = context.input(|input| input.viewport().focused == Some(false));
        self.follow_talk_keys(context, &events, typing || unfocused || self.rebinding.is_listening());
        let escaped = self.pressed(Key::Escape) && !std::mem::take(&mut self.in_menu);
        // The palette that began play still counts as open in the frame after it closed.
        let has_just_begun = std::mem::take(&mut self.has_just_begun);
        let is_interrupted = asked || (typing && self.mode == ControlMode::Mouse);
        if escaped || unfocused || (is_interrupted && !has_just_begun) {
            self.mode = ControlMode::Watching;
        }
        if !self.is_playing() || typing {
            (self.keys, self.in_menu) = (Switches::default(), false);
            self.requests.clear();
        }
        self.sync_window(context, typing);

        let counts = |event: &Event| if let Event::MouseMoved(by) = event { Vec2::new(by.x, by.y) } else { Vec2::ZERO };
        let moved: Vec2 = events.iter().map(counts).sum();
        let by_hand = self.dragged.take().or(self.keyed_stick(context.input(|input| input.stable_dt)));
        self.stick = by_hand.unwrap_or(pad.right * Vec2::new(1.0, if self.invert_stick { -1.0 } else { 1.0 }));
        self.on_stick = by_hand.is_some() || self.pad_was_used || (self.on_stick && moved == Vec2::ZERO);
        self.on_stick |= self.mode == ControlMode::Stick && self.gyro.recorded.is_some();
        self.is_playing().then(|| {
            context.request_repaint();
            let input = self.input(&pad, moved);
            let (sensed, button) = (self.pads.chosen().and_then(|pad| pad.motion), self.holds(Control::Gyro));
            let gyro = self.gyro.advance(sensed, button, context.input(|input| input.stable_dt));
            Input { gyro: gyro.filter(|_| input.stick.is_some()), ..input }
        })
    }

    /// `captured` are the events that the game took. A key that is part of a shortcut does not talk.
    fn follow_talk_keys(&mut self, context: &Context, captured: &[Event], is_deaf: bool) {
        let is_shortcut =
            |event: &Event| matches!(event, Event::Key { pressed: true, modifiers, .. } if modifiers.command);
        let left: Vec<_> =
            context.input(|input| input.events.iter().filter(|it| !is_shortcut(it)).filter_map(Switch::of).collect());
        // egui is also given the releases among those taken. The taken events have them in their true order.
        self.talk_keys.change(left.into_iter().chain(captured.iter().filter_map(Switch::of)));
        if is_deaf {
            self.talk_keys = Switches::default();
        }
    }

    /// Whether push to talk is held, in play or out of it.
    pub fn wants_to_talk(&self) -> bool {
        Worked { switches: [&self.talk_keys, &self.buttons], bindings: &self.bindings }.is_down(Control::Talk)
    }

    fn keyed_stick(&mut self, dt_s: f32) -> Option<Vec2> {
        let toward = Some(self.worked().axes(LOOK)).filter(|toward| *toward != Vec2::ZERO);
        let tilt = (FIRST_TILT + (1.0 - FIRST_TILT) * self.tilted_s / TILT_S).min(1.0);
        self.tilted_s = if toward.is_some() { self.tilted_s + dt_s } else { 0.0 };
        toward.map(|toward| toward * tilt)
    }

    /// `moved` is the mouse's counts, right and down.
    fn input(&mut self, pad: &PadState, moved: Vec2) -> Input {
        self.sprint_latched = pad::walk(pad).y > 0.0 && (self.sprint_latched || self.worked().pressed(Control::Sprint));
        let pressed = REQUESTS.map(|(control, request)| (!self.in_menu && self.worked_now(control)).then_some(request));
        self.requests.extend(pressed.into_iter().flatten());
        let (request, worked) = (self.requests.pop_front(), self.worked());
        let walk = (worked.axes(WALK) + pad::walk(pad)).clamp_length_max(1.0);
        if self.in_menu {
            return Input { walk, request, ..Input::default() };
        }
        let mut slots = (0..).zip(Control::SLOTS).chain([(self.next_slot, Control::Swap)]);
        Input {
            walk,
            look: Angles::new(moved.x, if self.invert_mouse { moved.y } else { -moved.y }) * self.sensitivity,
            stick: self.on_stick.then_some(self.stick),
            gyro: None,
            fire: worked.is_down(Control::Fire),
            ads: worked.is_down(Control::Ads),
            jump: worked.is_down(Control::Jump),
            // A slide is a crouch out of a sprint.
            crouch: worked.is_down(Control::Crouch) || worked.is_down(Control::Slide),
            sprint: worked.is_down(Control::Sprint) || self.sprint_latched,
            reload: worked.is_down(Control::Reload),
            slot: slots.find_map(|(slot, control)| worked.pressed(control).then_some(slot)),
            interact: worked.is_down(Control::Use),
            request,
        }
    }

    fn worked(&self) -> Worked<'_> {
        Worked { switches: [&self.keys, &self.buttons], bindings: &self.bindings }
    }

    /// Starts play with mouse and keyboard. The pointer is hidden until Esc.
    pub fn grab(&mut self, context: &Context) {
        (self.mode, self.on_stick, self.has_just_begun) = (ControlMode::Mouse, false, true);
        context.memory_mut(|memory| memory.stop_text_input());
        self.sync_window(context, false);
    }

    /// Starts play with a gamepad, the on-screen stick or the arrow keys, and leaves the pointer free.
    pub fn play_with_stick(&mut self) {
        if !self.is_playing() {
            (self.mode, self.on_stick) = (ControlMode::Stick, true);
        }
    }

    pub fn release(&mut self, context: &Context) {
        (self.mode, self.keys, self.in_menu) = (ControlMode::Watching, Switches::default(), false);
        self.sync_window(context, false);
    }

    pub fn is_playing(&self) -> bool {
        self.mode != ControlMode::Watching
    }

    pub fn has_gamepad(&self) -> bool {
        self.pads.chosen().is_some()
    }

    pub fn is_grabbed(&self) -> bool {
        self.mode == ControlMode::Mouse && !self.in_menu
    }

    /// The raw look stick, also while the user only watches.
    #[cfg(test)]
    pub fn stick(&self) -> Vec2 {
        self.stick
    }

    /// Whether a key went down in this frame of play, when the editor's shortcuts do not hear it.
    pub fn pressed(&self, key: Key) -> bool {
        self.keys.pressed().contains(&Switch::Key(key))
    }

    /// Whether a control was pressed in this frame of play.
    pub fn worked_now(&self, control: Control) -> bool {
        self.is_playing() && self.worked().pressed(control)
    }

    pub fn holds(&self, control: Control) -> bool {
        self.is_playing() && self.worked().is_down(control)
    }

    pub fn is_in_menu(&self) -> bool {
        self.in_menu
    }

    /// While a menu is open the pointer is free, and the player can only walk. Esc closes it.
    pub fn set_in_menu(&mut self, in_menu: bool) {
        self.in_menu = in_menu && self.is_playing();
    }

    /// What the arrows and Enter, or the pad's like of them, did in this frame.
    pub fn steering(&self) -> Steering {
        let either = |key, button| self.pressed(key) || self.buttons.pressed().contains(&Switch::Pad(button));
        let axis = |more: bool, less: bool| i32::from(more) - i32::from(less);
        Steering {
            step: IVec2::new(
                axis(either(Key::ArrowRight, PadButton::Right), either(Key::ArrowLeft, PadButton::Left)),
                axis(either(Key::ArrowDown, PadButton::Down), either(Key::ArrowUp, PadButton::Up)),
            ),
            accept: either(Key::Enter, PadButton::South),
            back: either(Key::Backspace, PadButton::East),
        }
    }

    /// Goes to the server with one of the next inputs.
    pub fn ask(&mut self, request: InventoryRequest) {
        self.requests.push_back(request);
    }

    /// Call it in every frame of play, with the player's view: it tells which weapon is the next.
    pub fn follow(&mut self, view: &View) {
        let in_hand = view.me.as_ref().map_or(0, |me| me.body.slot);
        self.next_slot = match view.match_view.as_ref().and_then(MatchView::standing) {
            Some(own) => {
                let (slots, now) = (&own.inventory.weapons, own.inventory.slot_of(in_hand).unwrap_or(0));
                (1..=slots.len())
                    .map(|step| (now + step) % slots.len())
                    .find(|slot| slots[*slot].is_some())
                    .unwrap_or(0) as u8
            }
            None => u8::from(in_hand == 0),
        };
    }

    /// A push or a press starts play, and Start ends it.
    fn read_pad(&mut self, context: &Context) -> PadState {
        self.pads.read(context);
        let state = self.pads.chosen().filter(|_| !self.pads.is_remapping()).map(|pad| pad.state);
        let used = state.is_some_and(|state| pad::is_in_use(&state, &self.bindings));
        if used && !self.pad_was_used && !self.drift.is_measuring() && !self.rebinding.is_listening() {
            self.play_with_stick();
        }
        if state.is_some_and(|state| state.buttons.has(PadButton::Start)) {
            self.mode = ControlMode::Watching;
        }
        self.pad_was_used = used;
        self.buttons.replace(state.iter().flat_map(Switch::down_on).collect());
        state.unwrap_or_default()
    }

    fn sync_window(&mut self, context: &Context, typing: bool) {
        let takes = match self.mode {
            _ if self.rebinding.is_listening() => CapturedInput::NextPress,
            _ if self.in_menu => CapturedInput::Keys,
            ControlMode::Mouse => CapturedInput::Everything,
            ControlMode::Stick if !typing => CapturedInput::GameKeys,
            ControlMode::Stick | ControlMode::Watching => CapturedInput::Nothing,
        };
        Capture::set(context, takes, self.bindings, self.motion_is_echoed);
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

/// Slows a mouse's turn in ADS, so that it moves the picture as far as it does from the hip.
pub fn zoomed(input: Input, view: &View) -> Input {
    let (ads, share) = (&view.weapon().ads, view.me.as_ref().map_or(0.0, |me| me.body.motion.ads));
    let partly = |full: f32| 1.0 + (full - 1.0) * share;
    Input { look: input.look * (partly(ads.sensitivity) / partly(ads.zoom)), ..input }
}
