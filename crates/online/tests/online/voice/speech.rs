//! A stand-in for speech, and a measure of how late and how whole it comes out.

use std::f32::consts::TAU;

use hitlab_online::voice::VOICE_RATE;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

pub const RATE: usize = VOICE_RATE as usize;
/// Sounds are compared at 3 kHz, in windows of 200 ms, twice a second, and up to 500 ms apart.
const THINNING: usize = 16;
const THIN_RATE: usize = RATE / THINNING;
const WINDOW: usize = THIN_RATE / 5;
const LONGEST_LAG: usize = THIN_RATE / 2;

/// Syllables: a hiss, then a buzz of gliding pitch through two resonances, and now and then a pause.
pub fn syllables(seconds: usize, seed: u64) -> Vec<f32> {
    let (mut random, mut sound) = (Pcg64::seed_from_u64(seed), Vec::new());
    while sound.len() < seconds * RATE {
        sound.extend((0..random.random_range(0..RATE / 20)).map(|_| random.random_range(-0.03..0.03_f32)));
        let (length, pitch_hz) = (random.random_range(RATE / 8..RATE / 4), random.random_range(100.0..220.0_f32));
        let (glide, formants_hz) = (random.random_range(-0.3..0.3_f32), [300.0..800.0_f32, 900.0..2400.0]);
        let mut resonances =
            formants_hz.map(|hz| (1.98 * (TAU * random.random_range(hz) / RATE as f32).cos(), [0.0_f32; 2]));
        let mut phase = 0.0_f32;
        let mut sample = |at: usize| {
            let share = at as f32 / length as f32;
            phase += pitch_hz * (1.0 + glide * share) / RATE as f32;
            let pulse = f32::from(phase >= 1.0);
            phase -= pulse;
            let ring = |(gain, last): &mut (f32, [f32; 2])| {
                *last = [pulse + *gain * last[0] - 0.9801 * last[1], last[0]];
                last[0]
            };
            resonances.iter_mut().map(ring).sum::<f32>() * (share * TAU / 2.0).sin().sqrt()
        };
        let vowel: Vec<f32> = (0..length).map(&mut sample).collect();
        let peak = vowel.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        sound.extend(vowel.iter().map(|sample| 0.4 * sample / peak));
        let pause = if random.random_ratio(1, 6) { RATE / 4 } else { 0 };
        sound.extend((0..pause).map(|_| random.random_range(-0.0005..0.0005_f32)));
    }
    sound.truncate(seconds * RATE);
    sound
}

/// Over the windows that hold speech.
#[derive(Debug)]
pub struct Likeness {
    pub median_delay_ms: f32,
    /// Nine windows in ten are no later.
    pub long_delay_ms: f32,
    /// The median of each window's best normalized correlation.
    pub correlation: f32,
}

pub fn compare(said: &[f32], heard: &[f32]) -> Likeness {
    let thin =
        |sound: &[f32]| sound.chunks(THINNING).map(|run| run.iter().sum::<f32>() / THINNING as f32).collect::<Vec<_>>();
    let (said, heard) = (thin(said), thin(heard));
    let dot = |one: &[f32], other: &[f32]| {
        let (mut sum, mut at) = (0.0_f32, 0_usize);
        while at < WINDOW {
            (sum, at) = (sum + one[at] * other[at], at + 1);
        }
        sum
    };
    let (mut delays, mut correlations) = (Vec::new(), Vec::new());
    for start in (0..said.len().min(heard.len() - LONGEST_LAG) - WINDOW).step_by(THIN_RATE / 2) {
        let (window, energy) = (&said[start..], dot(&said[start..], &said[start..]));
        if energy > 1e-4 * WINDOW as f32 {
            let likeness = |later: &[f32]| dot(window, later) / (energy * dot(later, later)).sqrt().max(1e-6);
            let lags = (0..LONGEST_LAG).map(|lag| (lag, likeness(&heard[start + lag..])));
            let (lag, best) = lags.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            delays.push(1000.0 * lag as f32 / THIN_RATE as f32);
            correlations.push(best);
        }
    }
    let rank = |all: &mut Vec<f32>, tenths: usize| {
        all.sort_by(f32::total_cmp);
        all[(all.len() - 1) * tenths / 10]
    };
    Likeness {
        median_delay_ms: rank(&mut delays, 5),
        long_delay_ms: rank(&mut delays, 9),
        correlation: rank(&mut correlations, 5),
    }
}
