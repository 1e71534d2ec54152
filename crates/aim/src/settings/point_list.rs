//! The rules for the points of any of a profile's curves.

use hitlab_schema::Problems;

/// More points than anyone can place, and few enough to search on every frame.
pub const MOST_POINTS: usize = 256;

/// Points closer than this would make a slope that no engine's file can hold.
const LEAST_STEP: f32 = 1e-4;

pub(super) fn check_rising(list: &str, field: &str, inputs: impl Iterator<Item = f32>, problems: &mut Problems) {
    let inputs: Vec<f32> = inputs.collect();
    if inputs.len() > MOST_POINTS {
        problems.add(list, format!("{list} has {} points; the most is {MOST_POINTS}", inputs.len()));
    }
    for (index, pair) in inputs.windows(2).enumerate() {
        if pair[1] - pair[0] < LEAST_STEP {
            let cause = format!("{field} is {}; it must be more than the {} before it", pair[1], pair[0]);
            problems.add(format!("{list}.{}.{field}", index + 1), cause);
        }
    }
}
