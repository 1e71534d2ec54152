//! A microphone's samples to packets, for as long as the user means to be heard.

use super::chat::{TalkLeave, VoiceChat};
use super::codec::FrameEncoder;
use super::packet::VoicePacket;
use super::{FRAME, loudness};

/// With an open microphone, speech is what is louder than this: −40 dB.
const SPEECH_LOUDNESS: f32 = 0.01;
/// A pause of this many frames does not end it.
const LONGEST_PAUSE: u32 = 25;
/// The meter falls by this share in each frame, so that it can be read.
const METER_FALL: f32 = 0.8;
/// No later packet repeats a spurt's last frame, so its own is sent this many times.
const ENDINGS: usize = 2;

/// It belongs to an open microphone.
pub struct Mouth {
    chat: VoiceChat,
    unframed: Vec<f32>,
    level: f32,
    pause_left: u32,
    utterance: Option<Utterance>,
}

struct Utterance {
    spurt: u16,
    encoder: FrameEncoder,
    number: u32,
    before: Vec<u8>,
}

impl Mouth {
    pub fn new(chat: VoiceChat) -> Self {
        Self { chat, unframed: Vec::new(), level: 0.0, pause_left: 0, utterance: None }
    }

    /// Takes any number of samples at [`super::VOICE_RATE`].
    pub fn record(&mut self, samples: &[f32]) {
        self.unframed
            .extend(samples.iter().map(|sample| if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 }));
        while self.unframed.len() >= FRAME {
            let frame: Vec<f32> = self.unframed.drain(..FRAME).collect();
            self.take(frame);
        }
    }

    fn take(&mut self, mut frame: Vec<f32>) {
        let loudness = loudness(&frame);
        self.level = loudness.max(self.level * METER_FALL);
        self.pause_left = if loudness > SPEECH_LOUDNESS { LONGEST_PAUSE } else { self.pause_left.saturating_sub(1) };
        let talks = match self.chat.leave_for(FRAME) {
            TalkLeave::Talk => true,
            TalkLeave::TalkIfLoud => self.pause_left > 0,
            TalkLeave::Silent => false,
        };
        self.chat.show_input(self.level, talks);
        if talks && self.utterance.is_none() {
            let (spurt, encoder) = (self.chat.next_spurt(), FrameEncoder::new());
            self.utterance = Some(Utterance { spurt, encoder, number: 0, before: Vec::new() });
        }
        let Some(Utterance { spurt, mut encoder, number, before }) = self.utterance.take() else { return };
        if !talks {
            // The key went up within this frame. It fades out, since a cut would click.
            frame
                .iter_mut()
                .enumerate()
                .for_each(|(at, sample)| *sample *= (1.0 - 2.0 * at as f32 / FRAME as f32).max(0.0));
        }
        let encoded = encoder.encode(&frame);
        let packet = VoicePacket { spurt, number, is_last: !talks, frame: &encoded, before: &before }.write();
        (0..if talks { 1 } else { ENDINGS }).for_each(|_| self.chat.send(&packet));
        self.utterance = talks.then(|| Utterance { spurt, encoder, number: number.wrapping_add(1), before: encoded });
    }
}

impl Drop for Mouth {
    fn drop(&mut self) {
        self.chat.show_input(0.0, false);
    }
}
