//! The Opus library itself, on the frames that a mouth makes, with no guard around it that would hide a panic.

use hitlab_online::voice::{Mouth, VoiceChat, VoiceRoute};
use opus_rs::OpusDecoder;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::call::{BEN, BLOCK, tap};
use super::speech::RATE;

const FRAME: usize = 2 * BLOCK;

/// Of a vowel whose pitch and strength keep changing, so that no frame can be guessed from the last.
fn frames() -> Vec<Vec<u8>> {
    let (chat, mut phase) = (VoiceChat::default(), 0.0_f32);
    let sample = |index: usize| {
        let time_s = index as f32 / RATE as f32;
        phase = (phase + (170.0 + 60.0 * (time_s * 31.0).sin()) / RATE as f32).fract();
        let harmonics = (1..12).map(|n| (std::f32::consts::TAU * phase * n as f32).sin() / n as f32);
        harmonics.sum::<f32>() * (0.15 + 0.1 * (time_s * 43.0).sin())
    };
    let (sound, sent): (Vec<f32>, _) = ((0..40 * FRAME).map(sample).collect(), tap(&chat, VoiceRoute::Team, &[BEN]));
    chat.hold(true);
    Mouth::new(chat).record(&sound);
    sent.try_iter().map(|(_, packet)| postcard::from_bytes::<(u16, u32, bool, Vec<u8>)>(&packet).unwrap().3).collect()
}

fn decoder() -> OpusDecoder {
    OpusDecoder::new(RATE as i32, 1).unwrap()
}

fn distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}

#[test]
fn a_lost_frame_is_rebuilt_from_the_next_better_than_it_is_concealed() {
    let (frames, silence) = (frames(), [0.0_f32; FRAME]);
    let (mut rebuilt_error, mut concealed_error) = (0.0_f32, 0.0_f32);
    let (mut whole_strength, mut concealed_strength) = (0.0_f32, 0.0_f32);
    // The second bit after a frame's first byte says that it carries a copy of the frame before.
    let copied: Vec<usize> = (5..frames.len() - 1).filter(|lost| frames[lost + 1][1] & 0x40 != 0).collect();
    assert!(copied.len() > frames.len() / 2, "{copied:?}");
    for lost in copied {
        let up_to_the_loss = || {
            let mut decoder = decoder();
            frames[..lost]
                .iter()
                .for_each(|frame| assert_eq!(decoder.decode(frame, FRAME, &mut [0.0; FRAME]), Ok(FRAME)));
            decoder
        };
        let (mut whole, mut rebuilt, mut concealed) = (silence, silence, silence);
        up_to_the_loss().decode(&frames[lost], FRAME, &mut whole).unwrap();
        up_to_the_loss().decode_fec(&frames[lost + 1], FRAME, &mut rebuilt).unwrap();
        up_to_the_loss().decode(&[], FRAME, &mut concealed).unwrap();
        whole_strength += distance(&whole, &silence);
        concealed_strength += distance(&concealed, &silence);
        rebuilt_error += distance(&rebuilt, &whole);
        concealed_error += distance(&concealed, &whole);
    }
    println!("errors: rebuilt {rebuilt_error}, concealed {concealed_error}");
    println!("strengths: concealed {concealed_strength}, whole {whole_strength}");
    assert!(concealed_strength > 0.2 * whole_strength, "concealment is not silence");
    assert!(rebuilt_error < 0.6 * concealed_error);
}

#[test]
fn no_frame_that_a_listener_lets_through_panics_the_decoder() {
    let (frames, mut random, mut decoder) = (frames(), Pcg64::seed_from_u64(1), decoder());
    for _ in 0..6000 {
        let mut frame = frames[random.random_range(0..frames.len())].clone();
        frame.resize(random.random_range(2..=160_usize), random.random());
        for _ in 0..[1, 4, 400][random.random_range(0..3_usize)] {
            let at = random.random_range(0..frame.len());
            frame[at] = random.random();
        }
        frame[0] = [1_u8, 5, 9, 13, 15][random.random_range(0..5_usize)] << 3;
        let mut samples = [0.0; FRAME];
        let decoded = match random.random_range(0..4) {
            0 => decoder.decode_fec(&frame, FRAME, &mut samples),
            1 => decoder.decode(&[], FRAME, &mut samples),
            _ => decoder.decode(&frame, FRAME, &mut samples),
        };
        assert!(matches!(decoded, Ok(FRAME) | Err(_)));
    }
}
