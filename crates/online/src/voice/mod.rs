//! Voice chat in a party and a team: samples in at one machine, and out at its mates'.
//!
//! A [`Mouth`] turns a microphone's samples into packets, and a [`VoiceChat`] decides who gets them and who is heard.
//! Neither reads a clock: time is the count of samples that have been recorded or played.

mod chat;
mod choices;
mod codec;
mod delay;
mod mouth;
mod packet;
mod playout;
mod stretch;

pub use chat::{VoiceChat, VoiceOutlet, VoiceRoute};
pub use choices::{VoiceChoices, VoiceLevel};
pub use mouth::Mouth;
pub(crate) use packet::LONGEST_VOICE_PACKET;
pub use playout::VoiceTally;

/// Samples a second, in one channel.
pub const VOICE_RATE: u32 = 48_000;
/// The samples in one packet's 20 ms.
const FRAME: usize = 960;

const fn samples_in(ms: i64) -> i64 {
    ms * VOICE_RATE as i64 / 1000
}

/// The root mean square.
fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len().max(1) as f32).sqrt()
}
