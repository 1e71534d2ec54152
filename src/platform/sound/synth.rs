//! Each sound as a few layers of decaying noise and tone.

use std::f32::consts::TAU;

use hitlab_sim::assets::weapon::Silhouette;
use hitlab_sim::game::random::Seed;

pub const SAMPLE_RATE: u32 = 48_000;
/// A layer ends after this many decay times, 61 dB down.
const DECAYS: f32 = 7.0;
/// A layer that began at full strength would click.
const ATTACK_MS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    Shot {
        silhouette: Silhouette,
        suppressed: bool,
    },
    MagazineOut,
    MagazineIn,
    Draw,
    Step,
    Impact,
    Hit,
    HeadHit,
    Kill,
    Retracted,
    Hurt,
    Blast,
    /// The ringing after a flashbang.
    Ringing,
    /// A round begins or ends.
    Chime,
    /// A planted bomb.
    Beep,
}

#[derive(Clone, Copy)]
struct Layer {
    wave: Wave,
    gain: f32,
    decay_ms: f32,
    delay_ms: f32,
}

#[derive(Clone, Copy)]
enum Wave {
    Noise {
        cutoff_hz: f32,
    },
    /// Its pitch slides from the first to the second as it decays.
    Tone([f32; 2]),
}

fn noise(cutoff_hz: f32, gain: f32, decay_ms: f32) -> Layer {
    Layer { wave: Wave::Noise { cutoff_hz }, gain, decay_ms, delay_ms: 0.0 }
}

fn slide(from_hz: f32, to_hz: f32, gain: f32, decay_ms: f32) -> Layer {
    Layer { wave: Wave::Tone([from_hz, to_hz]), gain, decay_ms, delay_ms: 0.0 }
}

fn tone(hz: f32, gain: f32, decay_ms: f32) -> Layer {
    slide(hz, hz, gain, decay_ms)
}

impl Sound {
    /// One channel, within ±1, and the same on every call.
    pub fn samples(self) -> Vec<f32> {
        let mut samples = Vec::new();
        for (index, layer) in (0..).zip(self.layers()) {
            layer.add_to(&mut samples, Seed(index));
        }
        samples.into_iter().map(f32::tanh).collect()
    }

    fn layers(self) -> Vec<Layer> {
        let click =
            |hz: f32, delay_ms: f32| [noise(6000.0, 0.2, 4.0), tone(hz, 0.15, 9.0)].map(|it| it.after(delay_ms));
        match self {
            Self::Shot { silhouette, suppressed } => shot(silhouette, suppressed),
            Self::MagazineOut => [click(900.0, 0.0), click(620.0, 60.0)].concat(),
            Self::MagazineIn => [click(480.0, 0.0), click(1300.0, 45.0)].concat(),
            Self::Draw => vec![noise(1500.0, 0.08, 35.0), tone(1100.0, 0.08, 8.0).after(70.0)],
            Self::Step => vec![noise(500.0, 0.14, 16.0), slide(120.0, 60.0, 0.2, 20.0)],
            Self::Impact => vec![noise(3500.0, 0.22, 10.0), slide(2600.0, 1500.0, 0.05, 25.0)],
            Self::Hit => vec![tone(1500.0, 0.3, 14.0), noise(7000.0, 0.15, 3.0)],
            Self::HeadHit => vec![tone(2350.0, 0.28, 55.0), tone(3520.0, 0.14, 40.0)],
            Self::Kill => vec![tone(880.0, 0.25, 50.0), tone(1320.0, 0.28, 90.0).after(70.0)],
            Self::Retracted => vec![slide(420.0, 180.0, 0.3, 45.0)],
            Self::Hurt => vec![slide(170.0, 60.0, 0.6, 55.0), noise(700.0, 0.25, 25.0)],
            Self::Blast => vec![noise(4000.0, 0.7, 35.0), noise(280.0, 0.9, 260.0), slide(90.0, 28.0, 1.0, 220.0)],
            Self::Ringing => vec![noise(8000.0, 0.6, 20.0), tone(3400.0, 0.1, 450.0)],
            Self::Chime => vec![tone(523.0, 0.2, 130.0), tone(784.0, 0.2, 190.0).after(140.0)],
            Self::Beep => vec![tone(1950.0, 0.3, 35.0)],
        }
    }
}

/// A crack, a thump and a tail. A larger gun is lower and longer.
fn shot(silhouette: Silhouette, suppressed: bool) -> Vec<Layer> {
    let size = match silhouette {
        Silhouette::Knife => return vec![noise(1800.0, 0.15, 40.0), noise(4000.0, 0.08, 25.0).after(40.0)],
        Silhouette::Smg => 0.7,
        Silhouette::Pistol => 0.8,
        Silhouette::Rifle => 1.0,
        Silhouette::Heavy => 1.25,
        Silhouette::Shotgun => 1.7,
        Silhouette::Sniper => 2.0,
        Silhouette::Launcher => 2.6,
    };
    let thump = |gain: f32| slide(210.0 / size, 55.0, gain, 28.0 * size);
    if suppressed {
        return vec![noise(1600.0, 0.22, 12.0 * size), thump(0.15)];
    }
    vec![noise(7000.0 / size, 0.6, 11.0 * size), thump(0.65), noise(800.0, 0.16, 75.0 * size)]
}

impl Layer {
    fn after(self, delay_ms: f32) -> Self {
        Self { delay_ms, ..self }
    }

    fn add_to(self, samples: &mut Vec<f32>, seed: Seed) {
        let rate = SAMPLE_RATE as f32;
        let count = |ms: f32| ms * rate / 1000.0;
        let (start, length) = (count(self.delay_ms) as usize, count(self.decay_ms * DECAYS) as usize);
        samples.resize(samples.len().max(start + length), 0.0);
        let (mut random, keeps) = (seed.named("noise").stream(), (-1.0 / count(self.decay_ms)).exp());
        let (mut level, mut state) = (1.0, 0.0);
        for (index, sample) in samples[start..start + length].iter_mut().enumerate() {
            let value = match self.wave {
                Wave::Noise { cutoff_hz } => {
                    let share = TAU * cutoff_hz / (TAU * cutoff_hz + rate);
                    state += (random.between(-1.0, 1.0) - state) * share;
                    // Makes up what the filter takes, so that a gain means the same at any cutoff.
                    state * ((2.0 - share) / share).sqrt()
                }
                Wave::Tone([from_hz, to_hz]) => {
                    state = (state + TAU * (to_hz + (from_hz - to_hz) * level) / rate) % TAU;
                    state.sin()
                }
            };
            *sample += value * self.gain * level * (index as f32 / count(ATTACK_MS)).min(1.0);
            level *= keeps;
        }
    }
}
