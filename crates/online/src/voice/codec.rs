//! Opus, one 20 ms frame at a time. What comes from another machine may be anything.

use std::panic::{AssertUnwindSafe, catch_unwind};

use opus_rs::{Application, OpusDecoder, OpusEncoder};

use super::{FRAME, VOICE_RATE};

/// At less, Opus would narrow the sound to make room for its forward error correction.
const BITS_A_SECOND: i32 = 32_000;
/// The loss that the forward error correction is sized for.
const EXPECTED_LOSS_PERCENT: i32 = 10;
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
        (encoder.bitrate_bps, encoder.complexity, encoder.use_cbr) = (BITS_A_SECOND, 5, false);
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

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;
    use crate::voice::loudness;

    /// A vowel whose pitch and strength keep changing, so that no frame can be guessed from the last.
    fn frames() -> Vec<Vec<u8>> {
        let (mut encoder, mut phase) = (FrameEncoder::new(), 0.0_f32);
        let mut sample = |index: usize| {
            let time_s = index as f32 / VOICE_RATE as f32;
            phase = (phase + (170.0 + 60.0 * (time_s * 31.0).sin()) / VOICE_RATE as f32).fract();
            let harmonics = (1..12).map(|n| (std::f32::consts::TAU * phase * n as f32).sin() / n as f32);
            harmonics.sum::<f32>() * (0.15 + 0.1 * (time_s * 43.0).sin())
        };
        (0..40)
            .map(|frame| encoder.encode(&(0..FRAME).map(|at| sample(frame * FRAME + at)).collect::<Vec<_>>()))
            .collect()
    }

    #[test]
    fn a_lost_frame_is_rebuilt_from_the_next_better_than_it_is_concealed() {
        let frames = frames();
        assert!(frames.iter().all(|frame| is_speech_frame(frame)));
        let (mut rebuilt_error, mut concealed_error) = (0.0, 0.0);
        for lost in [9, 14, 19, 24, 29] {
            assert!(repeats_the_last(&frames[lost + 1]));
            let sources = [FrameSource::Own(&frames[lost]), FrameSource::Next(&frames[lost + 1]), FrameSource::Nothing];
            let [whole, rebuilt, concealed] = sources.map(|source| {
                let mut decoder = FrameDecoder::new();
                frames[..lost].iter().for_each(|frame| drop(decoder.decode(FrameSource::Own(frame))));
                decoder.decode(source).expect("it is Opus")
            });
            assert!(loudness(&concealed) > 0.2 * loudness(&whole), "concealment is not silence");
            let error = |other: &[f32]| loudness(&whole.iter().zip(other).map(|(a, b)| a - b).collect::<Vec<_>>());
            rebuilt_error += error(&rebuilt);
            concealed_error += error(&concealed);
        }
        assert!(rebuilt_error < 0.6 * concealed_error, "{rebuilt_error} against {concealed_error}");
    }

    /// Straight into the library, past the guard that would hide a panic.
    #[test]
    fn no_frame_that_is_let_through_panics_the_decoder() {
        let (frames, mut random, mut decoder) = (frames(), Pcg64::seed_from_u64(1), FrameDecoder::new());
        for _ in 0..6000 {
            let mut frame = frames[random.random_range(0..frames.len())].clone();
            frame.resize(random.random_range(2..=LONGEST_FRAME), random.random());
            for _ in 0..[1, 4, 400][random.random_range(0..3)] {
                let at = random.random_range(0..frame.len());
                frame[at] = random.random();
            }
            frame[0] = [1, 5, 9, 13, 15][random.random_range(0..5)] << 3;
            let mut samples = [0.0; FRAME];
            let decoded = match random.random_range(0..4) {
                0 => decoder.0.decode_fec(&frame, FRAME, &mut samples),
                1 => decoder.0.decode(&[], FRAME, &mut samples),
                _ => decoder.0.decode(&frame, FRAME, &mut samples),
            };
            assert!(matches!(decoded, Ok(FRAME) | Err(_)));
        }
    }
}
