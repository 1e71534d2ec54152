//! Opus, one 20 ms frame at a time. What comes from another machine may be anything.

use std::panic::{AssertUnwindSafe, catch_unwind};

use opus_rs::{Application, OpusDecoder, OpusEncoder};

use super::{FRAME, VOICE_RATE};

/// At less, Opus would narrow the sound to make room for its forward error correction.
const BITS_A_SECOND: i32 = 32_000;
/// The loss that the forward error correction is sized for.
const EXPECTED_LOSS_PERCENT: i32 = 10;
/// From 2 on, opus-rs 0.1.40 writes the wrong dither seed into the forward error correction, which then often decodes
/// to noise.
const COMPLEXITY: i32 = 1;
/// Twice the mean.
pub const LONGEST_FRAME: usize = 160;

pub struct FrameEncoder(OpusEncoder);

pub struct FrameDecoder(OpusDecoder);

/// Where a frame's sound comes from.
#[derive(Clone, Copy)]
pub enum FrameSource<'a> {
    Own(&'a [u8]),
    /// The coarser copy of it that the next frame carries.
    Next(&'a [u8]),
    /// It is made up from the sound before it.
    Nothing,
}

impl FrameEncoder {
    pub fn new() -> Self {
        let mut encoder = OpusEncoder::new(VOICE_RATE as i32, 1, Application::Voip).expect("Opus has this rate");
        (encoder.bitrate_bps, encoder.complexity, encoder.use_cbr) = (BITS_A_SECOND, COMPLEXITY, false);
        (encoder.use_inband_fec, encoder.packet_loss_perc) = (true, EXPECTED_LOSS_PERCENT);
        Self(encoder)
    }

    /// Empty if the encoder refuses, which the other end takes for a lost frame.
    pub fn encode(&mut self, samples: &[f32]) -> Vec<u8> {
        let mut bytes = [0; LONGEST_FRAME];
        let written =
            self.0.encode(samples, FRAME, &mut bytes).inspect_err(|error| tracing::warn!(error, "Opus failed"));
        written.map_or(Vec::new(), |length| bytes[..length].to_vec())
    }
}

impl FrameDecoder {
    pub fn new() -> Self {
        Self(OpusDecoder::new(VOICE_RATE as i32, 1).expect("Opus has this rate"))
    }

    /// Within ±1. `None` if the bytes are no Opus.
    pub fn decode(&mut self, source: FrameSource) -> Option<Vec<f32>> {
        let mut samples = vec![0.0; FRAME];
        let decoded = catch_unwind(AssertUnwindSafe(|| match source {
            FrameSource::Own(frame) => self.0.decode(frame, FRAME, &mut samples),
            FrameSource::Next(frame) => self.0.decode_fec(frame, FRAME, &mut samples),
            FrameSource::Nothing => self.0.decode(&[], FRAME, &mut samples),
        }));
        if !matches!(decoded, Ok(Ok(FRAME))) || !samples.iter().all(|sample| sample.is_finite()) {
            // Its state may be spoiled too.
            *self = Self::new();
            return None;
        }
        samples.iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
        Some(samples)
    }
}

/// Whether this is what the encoder makes: one mono frame of 20 ms in a speech mode. Nothing else reaches the decoder.
/// The first byte is laid out in RFC 6716, section 3.1.
pub fn is_speech_frame(frame: &[u8]) -> bool {
    matches!(frame, [first, _, ..] if first & 0b111 == 0 && matches!(first >> 3, 1 | 5 | 9 | 13 | 15))
        && frame.len() <= LONGEST_FRAME
}

/// Whether a speech frame carries a copy of the one before it. Opus leaves that out in pauses.
pub fn repeats_the_last(frame: &[u8]) -> bool {
    frame.get(1).is_some_and(|flags| flags & 0x40 != 0)
}
