//! Gamepads, read on a thread of their own: evdev on Linux, gilrs elsewhere. Axes are raw, with no dead zone.

mod decoder;
mod drift;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

pub use decoder::{AxisRange, Decoder};
pub use drift::{DriftMeter, Resting};
use glam::Vec2;

/// A change smaller than this is a resting stick's noise, and wakes nobody.
const NOTICEABLE: f32 = 0.02;

/// Never used again, even by the same pad when it is plugged back in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PadId(u64);

#[derive(Clone, Debug, PartialEq)]
pub struct Pad {
    pub id: PadId,
    pub name: String,
    pub state: PadState,
}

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

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn set(&mut self, button: PadButton, down: bool) {
        self.0 = self.0 & !(1 << button as u8) | u16::from(down) << button as u8;
    }
}

impl PadState {
    /// The sticks of `later`, with every press and pull of both.
    fn then(self, later: Self) -> Self {
        Self {
            left_trigger: self.left_trigger.max(later.left_trigger),
            right_trigger: self.right_trigger.max(later.right_trigger),
            buttons: Buttons(self.buttons.0 | later.buttons.0),
            ..later
        }
    }

    fn differs_from(&self, other: &Self) -> bool {
        let sticks = self.left.distance(other.left).max(self.right.distance(other.right));
        let triggers =
            (self.left_trigger - other.left_trigger).abs().max((self.right_trigger - other.right_trigger).abs());
        sticks.max(triggers) > NOTICEABLE || self.buttons != other.buttons
    }
}

/// The pads that are plugged in. The thread that reads them ends when this is dropped.
pub struct Gamepads(Arc<Mutex<Plugged>>);

/// The end that a source of events writes to.
pub struct Feed {
    plugged: Weak<Mutex<Plugged>>,
    wake: Box<dyn Fn() + Send>,
    issued: u64,
}

type Plugged = Vec<Tracked>;

struct Tracked {
    pad: Pad,
    /// All that happened since the last read, so that a press shorter than a frame is not lost.
    unread: Option<PadState>,
    woke_at: PadState,
}

fn lock(plugged: &Mutex<Plugged>) -> MutexGuard<'_, Plugged> {
    plugged.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gamepads {
    /// The machine's own. `wake` is called, from another thread, when one comes, goes or is moved.
    pub fn watch(wake: impl Fn() + Send + 'static) -> Self {
        let (gamepads, feed) = Self::fed(wake);
        // Without the thread there are no pads, which is a state that the editor already shows.
        drop(std::thread::Builder::new().name("gamepads".into()).spawn(move || system::run(feed)));
        gamepads
    }

    /// Pads that exist only as what is written to the feed.
    pub fn fed(wake: impl Fn() + Send + 'static) -> (Self, Feed) {
        let plugged = Arc::default();
        let feed = Feed { plugged: Arc::downgrade(&plugged), wake: Box::new(wake), issued: 0 };
        (Self(plugged), feed)
    }

    /// In the order in which they were plugged in.
    pub fn read(&self) -> Vec<Pad> {
        let read = |tracked: &mut Tracked| Pad {
            state: tracked.unread.take().unwrap_or(tracked.pad.state),
            ..tracked.pad.clone()
        };
        lock(&self.0).iter_mut().map(read).collect()
    }
}

impl Feed {
    pub fn is_heard(&self) -> bool {
        self.plugged.strong_count() > 0
    }

    pub fn plug(&mut self, name: &str) -> PadId {
        self.issued += 1;
        let pad = Pad { id: PadId(self.issued), name: name.to_owned(), state: PadState::default() };
        self.change(|plugged| {
            plugged.push(Tracked { pad, unread: None, woke_at: PadState::default() });
            true
        });
        PadId(self.issued)
    }

    pub fn unplug(&self, id: PadId) {
        self.change(|plugged| plugged.extract_if(.., |tracked| tracked.pad.id == id).count() > 0);
    }

    pub fn report(&self, id: PadId, state: PadState) {
        self.change(|plugged| {
            let Some(tracked) = plugged.iter_mut().find(|tracked| tracked.pad.id == id) else { return false };
            (tracked.pad.state, tracked.unread) = (state, Some(tracked.unread.unwrap_or_default().then(state)));
            let noticeable = state.differs_from(&tracked.woke_at);
            if noticeable {
                tracked.woke_at = state;
            }
            noticeable
        });
    }

    /// `edit` says whether to wake the reader.
    fn change(&self, edit: impl FnOnce(&mut Plugged) -> bool) {
        if self.plugged.upgrade().is_some_and(|plugged| edit(&mut lock(&plugged))) {
            (self.wake)();
        }
    }
}
