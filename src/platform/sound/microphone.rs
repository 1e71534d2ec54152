//! The microphone, which is open for exactly as long as a [`Microphone`] exists.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::JoinHandle;

use hitlab_online::voice::{Mouth, VoiceChat};

/// Why the microphone gives nothing, in words for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("The microphone is off: {0}.")]
pub struct MicrophoneFault(pub String);

pub type InputSoundDevice = fn(Intake) -> Result<(), MicrophoneFault>;

pub struct Microphone {
    /// Its only owner. Once it is gone no sample goes anywhere, however long the device takes to close.
    _mouth: Arc<Mutex<Mouth>>,
    thread: JoinHandle<Result<(), MicrophoneFault>>,
}

/// The end that a device gives samples to.
pub struct Intake(Weak<Mutex<Mouth>>);

impl Microphone {
    /// `device` runs on a thread of its own, until its intake refuses.
    pub fn open(device: InputSoundDevice, chat: VoiceChat) -> Result<Self, MicrophoneFault> {
        let mouth = Arc::new(Mutex::new(Mouth::new(chat)));
        let intake = Intake(Arc::downgrade(&mouth));
        let thread = std::thread::Builder::new().name("microphone".into()).spawn(move || device(intake));
        Ok(Self { _mouth: mouth, thread: thread.map_err(|error| MicrophoneFault(error.to_string()))? })
    }

    /// Itself, unless the device has failed. It is not opened again unasked.
    pub fn working(self) -> Result<Self, MicrophoneFault> {
        if !self.thread.is_finished() {
            return Ok(self);
        }
        Err(match self.thread.join() {
            Ok(Err(fault)) => fault,
            Ok(Ok(())) | Err(_) => MicrophoneFault("the device stopped".to_owned()),
        })
    }
}

impl Intake {
    /// One channel at the voice's rate. Returns false once the device should close.
    pub fn take(&self, samples: &[f32]) -> bool {
        self.0.upgrade().map(|mouth| mouth.lock().unwrap_or_else(PoisonError::into_inner).record(samples)).is_some()
    }
}
