//! One datagram of speech. It repeats the frame before its own, so a single loss costs nothing.

use serde::{Deserialize, Serialize};

use super::codec::{self, LONGEST_FRAME};

/// Its two frames, and the most that the other fields take.
pub const LONGEST_VOICE_PACKET: usize = 2 * LONGEST_FRAME + 16;

#[derive(Serialize, Deserialize)]
pub struct VoicePacket<'a> {
    /// Each press of the key is one spurt of talk, with its own encoder and its own count of frames.
    pub spurt: u16,
    pub number: u32,
    pub is_last: bool,
    pub frame: &'a [u8],
    /// Empty in a spurt's first packet.
    pub before: &'a [u8],
}

impl<'a> VoicePacket<'a> {
    pub fn write(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("plain data can be written to memory")
    }

    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok().filter(|_| bytes.len() <= LONGEST_VOICE_PACKET)
    }

    /// Those that are fit to decode, each with its number.
    pub fn frames(&self) -> impl Iterator<Item = (i64, &'a [u8])> {
        let number = i64::from(self.number);
        let both = [(number - 1, self.before), (number, self.frame)];
        both.into_iter().filter(|(number, frame)| *number >= 0 && codec::is_speech_frame(frame))
    }
}
