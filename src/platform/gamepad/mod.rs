//! Gamepads, read on a thread of their own: evdev on Linux, gilrs elsewhere. Axes are raw, with no dead zone.

mod book;
#[cfg(any(target_os = "linux", test))]
mod decoder;
mod drift;
mod mapping;
mod raw;
mod remap;
mod state;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

#[cfg(test)]
pub use book::DATABASE;
use book::SaveText;
pub use book::{MappedBy, PadBook};
#[cfg(any(target_os = "linux", test))]
pub use decoder::{AxisRange, Decoder, MotionDecoder};
pub use drift::{DriftMeter, Resting};
use hitlab_aim::PadMotion;
use hitlab_sim::game::input::GyroInput;
pub use mapping::{PadControl, PadMapping};
#[cfg(any(not(target_os = "linux"), test))]
pub use raw::RawControl;
pub use raw::{PadGuid, RawPad};
pub use remap::Remapping;
pub use state::{PadButton, PadState};

use super::disk::DiskError;

/// Never used again, even by the same pad when it is plugged back in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PadId(u64);

#[derive(Clone, Debug, PartialEq)]
pub struct Pad {
    pub id: PadId,
    pub name: String,
    pub guid: PadGuid,
    pub mapped_by: MappedBy,
    pub state: PadState,
    pub raw: RawPad,
    /// The mean since the last read, if it has sensors.
    pub motion: Option<PadMotion>,
}

/// What a source of events knows of a pad as it is plugged in.
pub struct PadDevice {
    pub name: String,
    pub guid: PadGuid,
    pub at_rest: RawPad,
    /// For when no list has it.
    pub conventional: Option<PadMapping>,
    /// How the source maps it, if it does.
    pub by_system: MappedBy,
}

pub struct PadReading {
    pub raw: RawPad,
    /// For a pad that has no mapping here.
    pub by_system: PadState,
}

/// The pads that are plugged in. The thread that reads them ends when this is dropped.
pub struct Gamepads(Arc<Mutex<Plugged>>);

/// The end that a source of events writes to.
pub struct Feed {
    plugged: Weak<Mutex<Plugged>>,
    wake: Box<dyn Fn() + Send>,
    issued: u64,
}

struct Plugged {
    book: PadBook,
    pads: Vec<Tracked>,
}

struct Tracked {
    pad: Pad,
    device: PadDevice,
    mapping: Option<PadMapping>,
    /// All that happened since the last read, so that a press shorter than a frame is not lost.
    unread: Option<PadState>,
    /// Sensors report at a steady rate, so each report has a weight of 1.
    unread_motion: Option<GyroInput>,
    woke_at: PadState,
}

impl From<&str> for PadDevice {
    fn from(name: &str) -> Self {
        let (guid, at_rest) = Default::default();
        Self { name: name.to_owned(), guid, at_rest, conventional: None, by_system: MappedBy::Convention }
    }
}

#[cfg(any(target_os = "linux", test))]
impl PadDevice {
    pub fn decoded(name: &str, guid: PadGuid, decoder: &Decoder) -> Self {
        let (at_rest, conventional) = (decoder.raw(), decoder.conventional());
        Self { name: name.to_owned(), guid, at_rest, conventional, by_system: MappedBy::Nothing }
    }
}

impl From<RawPad> for PadReading {
    fn from(raw: RawPad) -> Self {
        Self { raw, by_system: PadState::default() }
    }
}

impl From<PadState> for PadReading {
    fn from(by_system: PadState) -> Self {
        Self { raw: RawPad::new(), by_system }
    }
}

impl Tracked {
    fn look_up(&mut self, book: &PadBook) {
        let conventional = self.device.conventional.clone().map(|mapping| (mapping, MappedBy::Convention));
        let (mapping, by) = book.find(self.device.guid, &self.device.at_rest).or(conventional).unzip();
        self.pad.state = mapping.as_ref().map_or(PadState::default(), |mapping| mapping.apply(&self.pad.raw));
        (self.mapping, self.pad.mapped_by, self.unread) = (mapping, by.unwrap_or(self.device.by_system), None);
    }
}

fn lock(plugged: &Mutex<Plugged>) -> MutexGuard<'_, Plugged> {
    plugged.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gamepads {
    /// The machine's own. `wake` is called, from another thread, when one comes, goes or is moved.
    pub fn watch(book: PadBook, wake: impl Fn() + Send + 'static) -> Self {
        let (gamepads, feed) = Self::fed(wake);
        gamepads.consult(book);
        // Without the thread there are no pads, which is a state that the editor already shows.
        drop(std::thread::Builder::new().name("gamepads".into()).spawn(move || system::run(feed)));
        gamepads
    }

    /// Pads that exist only as what is written to the feed.
    pub fn fed(wake: impl Fn() + Send + 'static) -> (Self, Feed) {
        let plugged = Arc::new(Mutex::new(Plugged { book: PadBook::default(), pads: Vec::new() }));
        let feed = Feed { plugged: Arc::downgrade(&plugged), wake: Box::new(wake), issued: 0 };
        (Self(plugged), feed)
    }

    /// In the order in which they were plugged in.
    pub fn read(&self) -> Vec<Pad> {
        let read = |tracked: &mut Tracked| Pad {
            state: tracked.unread.take().unwrap_or(tracked.pad.state),
            motion: tracked.unread_motion.take().map(|mean| mean.motion).or(tracked.pad.motion),
            ..tracked.pad.clone()
        };
        lock(&self.0).pads.iter_mut().map(read).collect()
    }

    /// What is wrong in the user's own mappings.
    pub fn faults(&self) -> Vec<String> {
        lock(&self.0).book.faults.clone()
    }

    /// Saves the user's own mapping for a model of pad, or with `None` forgets it.
    pub fn remap(&self, guid: PadGuid, mapping: Option<PadMapping>, save: SaveText) -> Result<(), DiskError> {
        let mut book = lock(&self.0).book.clone();
        book.revise(guid, mapping, save).map(|()| self.consult(book))
    }

    fn consult(&self, book: PadBook) {
        let mut plugged = lock(&self.0);
        plugged.pads.iter_mut().for_each(|tracked| tracked.look_up(&book));
        plugged.book = book;
    }
}

impl Feed {
    pub fn is_heard(&self) -> bool {
        self.plugged.strong_count() > 0
    }

    /// The text of the user's own file of mappings.
    #[cfg(not(target_os = "linux"))]
    pub fn own_lines(&self) -> String {
        self.plugged.upgrade().map_or(String::new(), |plugged| lock(&plugged).book.own().to_owned())
    }

    pub fn plug(&mut self, device: impl Into<PadDevice>) -> PadId {
        self.issued += 1;
        let (id, device, state): (_, PadDevice, _) = (PadId(self.issued), device.into(), PadState::default());
        let (name, guid, raw) = (device.name.clone(), device.guid, device.at_rest.clone());
        let pad = Pad { id, name, guid, mapped_by: device.by_system, state, raw, motion: None };
        let mut tracked = Tracked { pad, device, mapping: None, unread: None, unread_motion: None, woke_at: state };
        self.change(|plugged| {
            tracked.look_up(&plugged.book);
            plugged.pads.push(tracked);
            true
        });
        id
    }

    pub fn unplug(&self, id: PadId) {
        self.change(|plugged| plugged.pads.extract_if(.., |tracked| tracked.pad.id == id).count() > 0);
    }

    pub fn report(&self, id: PadId, reading: impl Into<PadReading>) {
        let PadReading { raw, by_system } = reading.into();
        self.change_pad(id, |tracked| {
            let state = tracked.mapping.as_ref().map_or(by_system, |mapping| mapping.apply(&raw));
            (tracked.pad.state, tracked.pad.raw) = (state, raw);
            tracked.unread = Some(tracked.unread.unwrap_or_default().then(state));
            let noticeable = state.differs_from(&tracked.woke_at);
            if noticeable {
                tracked.woke_at = state;
            }
            noticeable
        });
    }

    /// `None` says that the sensors are gone. Motion wakes nobody: it matters only in play, when frames run anyway.
    #[cfg(any(target_os = "linux", test))]
    pub fn sense(&self, id: PadId, motion: Option<PadMotion>) {
        self.change_pad(id, |tracked| {
            let (earlier, report) =
                (tracked.unread_motion.unwrap_or_default(), |motion| GyroInput { motion, over_s: 1.0 });
            (tracked.pad.motion, tracked.unread_motion) = (motion, motion.map(|motion| earlier.merged(report(motion))));
            false
        });
    }

    fn change_pad(&self, id: PadId, edit: impl FnOnce(&mut Tracked) -> bool) {
        self.change(|plugged| plugged.pads.iter_mut().find(|tracked| tracked.pad.id == id).is_some_and(edit));
    }

    /// `edit` says whether to wake the reader.
    fn change(&self, edit: impl FnOnce(&mut Plugged) -> bool) {
        if self.plugged.upgrade().is_some_and(|plugged| edit(&mut lock(&plugged))) {
            (self.wake)();
        }
    }
}
