//! Sounds placed around a listener, and summed into two channels.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;
use hitlab_sim::game::view::Camera;

use super::Sound;

/// Past this many at once, the quietest gives way.
const MOST_VOICES: usize = 32;
/// Nearer than this a sound is at full strength, and beyond it falls with distance.
const NEAR_M: f32 = 5.0;
/// The share of a sound that gets through a wall.
const THROUGH_WALL: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundCue {
    pub sound: Sound,
    pub gain: f32,
    /// From −1 on the left to 1 on the right.
    pub pan: f32,
}

impl SoundCue {
    /// In the listener's own head or hands.
    pub fn own(sound: Sound) -> Self {
        Self { sound, gain: 1.0, pan: 0.0 }
    }

    pub fn placed(sound: Sound, point: Vec3, camera: &Camera, behind_wall: bool) -> Self {
        let local = camera.aim.rotation().inverse() * (point - camera.eye);
        let gain = NEAR_M / local.length().max(NEAR_M) * if behind_wall { THROUGH_WALL } else { 1.0 };
        // The far ear still hears a little, and a sound at one's feet has no side.
        Self { sound, gain, pan: 0.85 * local.x / local.length().max(1.0) }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { gain: self.gain * factor, ..self }
    }
}

#[derive(Default)]
pub struct Mixer {
    /// Each sound is made when it is first played.
    made: Vec<(Sound, Vec<f32>)>,
    voices: Vec<Voice>,
}

struct Voice {
    made: usize,
    played: usize,
    gains: [f32; 2],
}

impl Mixer {
    pub fn play(&mut self, cue: SoundCue) {
        if !(cue.gain > 0.0 && cue.gain.is_finite() && cue.pan.is_finite()) {
            return;
        }
        let made = self.made.iter().position(|(sound, _)| *sound == cue.sound).unwrap_or_else(|| {
            self.made.push((cue.sound, cue.sound.samples()));
            self.made.len() - 1
        });
        // Equal power wherever it is panned.
        let (right, left) = ((cue.pan.clamp(-1.0, 1.0) + 1.0) * FRAC_PI_4).sin_cos();
        self.voices.push(Voice { made, played: 0, gains: [left * cue.gain, right * cue.gain] });
        if self.voices.len() > MOST_VOICES {
            let left = |voice: &Voice| 1.0 - voice.played as f32 / self.made[voice.made].1.len() as f32;
            let strength = |voice: &Voice| (voice.gains[0] + voice.gains[1]) * left(voice).powi(4);
            self.voices.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
            self.voices.pop();
        }
    }

    #[cfg(test)]
    pub fn voices(&self) -> usize {
        self.voices.len()
    }

    /// The next left and right samples. A loud sum is bent to stay within ±1, and never cut off.
    pub fn fill(&mut self, pairs: &mut [[f32; 2]]) {
        pairs.fill([0.0; 2]);
        if self.voices.is_empty() {
            return;
        }
        for voice in &mut self.voices {
            for (pair, sample) in pairs.iter_mut().zip(&self.made[voice.made].1[voice.played..]) {
                *pair = [pair[0] + sample * voice.gains[0], pair[1] + sample * voice.gains[1]];
            }
            voice.played += pairs.len();
        }
        self.voices.retain(|voice| voice.played < self.made[voice.made].1.len());
        pairs.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.tanh());
    }
}
