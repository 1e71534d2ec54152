//! Sound, made from arithmetic and played on a thread of its own: PulseAudio's protocol on Linux, rodio elsewhere.
//!
//! A [`Ears`] turns views into [`SoundCue`]s, and a [`Mixer`] turns cues into samples. Neither does any I/O. The
//! voices of the user's mates are added to those samples, and a [`Microphone`] gives them the user's own.

mod listener;
mod microphone;
mod mixer;
mod synth;
#[cfg_attr(target_os = "linux", path = "pulse.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use hitlab_online::voice::{VOICE_RATE, VoiceChat};
pub use listener::Ears;
pub use microphone::{InputSoundDevice, Intake, Microphone, MicrophoneFault};
pub use mixer::{Mixer, SoundCue};
pub use synth::{SAMPLE_RATE, Sound};

/// Frames of cues that may wait for the device. Later ones are dropped, so a stalled device never stalls a frame.
const MOST_WAITING: usize = 64;
/// The device is let go after this many sample pairs with no call to [`Speaker::play`].
const IDLE_PAIRS: usize = 5 * SAMPLE_RATE as usize;
/// A device that failed or went away is opened again this often, for as long as there is something to play.
const RETRY_EVERY: Duration = Duration::from_secs(2);

/// With voices in it, the sum is left as it is up to here, and bent above.
const KNEE: f32 = 0.7;
const _: () = assert!(VOICE_RATE == SAMPLE_RATE);

/// The machine's default input.
pub const SYSTEM_MICROPHONE: InputSoundDevice = system::record;

/// Why there is no sound, in words for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("There is no sound: {0}.")]
pub struct Silence(pub String);

type SoundDevice = fn(Tap) -> Result<(), Silence>;

pub struct Speaker {
    device: SoundDevice,
    retry_every: Duration,
    last_opened: Instant,
    state: DeviceState,
    voices: VoiceChat,
}

enum DeviceState {
    Closed,
    Open(SyncSender<Vec<SoundCue>>, JoinHandle<Result<(), Silence>>),
    Failed(Silence),
}

/// The end that a device draws samples from.
pub struct Tap {
    cues: Receiver<Vec<SoundCue>>,
    mixer: Mixer,
    voices: VoiceChat,
    speech: Vec<f32>,
    idle_pairs: usize,
}

impl Default for Speaker {
    /// The machine's own. Nothing is opened until something is played.
    fn default() -> Self {
        Self::on(system::run, RETRY_EVERY)
    }
}

impl Speaker {
    /// `device` runs on a thread of its own, until the tap runs dry.
    pub fn on(device: SoundDevice, retry_every: Duration) -> Self {
        Self {
            device,
            retry_every,
            last_opened: Instant::now(),
            state: DeviceState::Closed,
            voices: VoiceChat::default(),
        }
    }

    /// Once it is open, it stays so for as long as there is someone to hear.
    pub fn with_voices(self, voices: VoiceChat) -> Self {
        Self { voices, ..self }
    }

    /// Call it in every frame that could make a sound, which keeps the device open. It never blocks.
    pub fn play(&mut self, cues: Vec<SoundCue>) {
        self.collect();
        if self.last_opened.elapsed() >= self.retry_every {
            self.try_again();
        }
        if matches!(self.state, DeviceState::Closed) {
            self.last_opened = Instant::now();
            let (sender, cues) = sync_channel(MOST_WAITING);
            let (device, voices) = (self.device, self.voices.clone());
            let tap = Tap { cues, mixer: Mixer::default(), voices, speech: Vec::new(), idle_pairs: 0 };
            self.state = match std::thread::Builder::new().name("sound".into()).spawn(move || device(tap)) {
                Ok(thread) => DeviceState::Open(sender, thread),
                Err(error) => DeviceState::Failed(Silence(error.to_string())),
            };
        }
        if let DeviceState::Open(sender, _) = &self.state {
            drop(sender.try_send(cues));
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, DeviceState::Open(..))
    }

    /// Why the last try failed, if it did.
    pub fn silence(&mut self) -> Option<&Silence> {
        self.collect();
        if let DeviceState::Failed(silence) = &self.state { Some(silence) } else { None }
    }

    /// Has the next [`Self::play`] open a failed device at once.
    pub fn try_again(&mut self) {
        if self.silence().is_some() {
            self.state = DeviceState::Closed;
        }
    }

    fn collect(&mut self) {
        self.state = match std::mem::replace(&mut self.state, DeviceState::Closed) {
            DeviceState::Open(_, thread) if thread.is_finished() => match thread.join() {
                Ok(Ok(())) => DeviceState::Closed,
                Ok(Err(silence)) => DeviceState::Failed(silence),
                Err(_) => DeviceState::Failed(Silence("its thread stopped on an internal error".to_owned())),
            },
            state => state,
        };
    }
}

impl Tap {
    /// Left and right samples. Returns false once the device should close.
    pub fn fill(&mut self, pairs: &mut [[f32; 2]]) -> bool {
        self.idle_pairs += pairs.len();
        loop {
            match self.cues.try_recv() {
                Ok(cues) => {
                    self.idle_pairs = 0;
                    cues.into_iter().for_each(|cue| self.mixer.play(cue));
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return false,
            }
        }
        self.mixer.fill(pairs);
        if self.voices.has_mates() {
            self.idle_pairs = 0;
            self.add_voices(pairs);
        }
        self.idle_pairs < IDLE_PAIRS
    }

    fn add_voices(&mut self, pairs: &mut [[f32; 2]]) {
        self.speech.clear();
        self.speech.resize(pairs.len(), 0.0);
        self.voices.add_to(&mut self.speech);
        let bent = |sum: f32| match sum.abs() - KNEE {
            over if over > 0.0 => (KNEE + (1.0 - KNEE) * (over / (1.0 - KNEE)).tanh()).copysign(sum),
            _ => sum,
        };
        pairs.iter_mut().zip(&self.speech).for_each(|(pair, speech)| *pair = pair.map(|game| bent(game + speech)));
    }
}
