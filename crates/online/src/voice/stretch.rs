//! Makes a frame longer or shorter by one period of its own pitch, which changes the delay and not the voice.

use super::{FRAME, loudness};

/// From 400 Hz down to 100 Hz. A lower voice is stretched in its pauses.
const PERIODS: std::ops::RangeInclusive<usize> = 120..=FRAME / 2;
/// Two periods this alike can be blended unheard.
const ALIKE: f32 = 0.8;
const PAUSE_LOUDNESS: f32 = 0.005;

/// By about `wanted` samples, or fewer. Unless it `must`, it leaves a frame that has no pitch and is no pause.
pub fn stretch(frame: &mut Vec<f32>, wanted: i64, must: bool) {
    let longest = (wanted.unsigned_abs() as usize).clamp(*PERIODS.start(), *PERIODS.end());
    let period = if loudness(frame) < PAUSE_LOUDNESS {
        longest
    } else {
        let scored = PERIODS.step_by(3).map(|period| (period, likeness(frame, period)));
        match scored.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((period, likeness)) if must || likeness > ALIKE => period,
            _ => return,
        }
    };
    let (first, second) = frame[..2 * period].split_at(period);
    let fade = |from: &[f32], to: &[f32]| -> Vec<f32> {
        (0..period).map(|at| from[at] + (to[at] - from[at]) * (at as f32 / period as f32)).collect()
    };
    let (replaced, blend) =
        if wanted > 0 { (period..period, fade(second, first)) } else { (0..2 * period, fade(first, second)) };
    frame.splice(replaced, blend);
}

/// The normalized correlation of the frame's first half with itself one period on.
fn likeness(frame: &[f32], period: usize) -> f32 {
    let (mut both, mut early, mut late) = (0.0, 0.0, 0.0);
    for at in (0..FRAME / 2).step_by(4) {
        let (a, b) = (frame[at], frame[at + period]);
        (both, early, late) = (both + a * b, early + a * a, late + b * b);
    }
    both / f32::sqrt(early * late).max(1e-9)
}
