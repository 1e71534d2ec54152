//! The file of a blind test: the two profiles, and what a person and the simulated thumb scored with each.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::{Asset, Problems, record};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Span;

use super::score::TrialScore;
use super::task::Task;

record! {
    /// One person's blind trials of two aim profiles.
    pub struct BlindTest {
        /// The task, as `bench aim` names it.
        task: String = Task::NAMES[0].to_owned() => ("Task"),
        /// The distance, the thumb and the weapon, in words.
        conditions: String = String::new() => ("Conditions"),
        /// The trials that were played with both profiles.
        pairs: Vec<BlindPair> = Vec::new() => ("Pairs"),
        /// The profile that was compared with.
        pinned: AimProfile = AimProfile::default() => ("Pinned profile"),
        /// The profile that was being edited.
        edited: AimProfile = AimProfile::default() => ("Edited profile"),
    }
    check = check_blind_test;
}

record! {
    /// One trial, played once with each profile.
    pub struct BlindPair {
        /// The person's scores, with the pinned profile and then the edited one.
        person: [BlindScore; 2] = Default::default() => ("Person"),
        /// The simulated thumb's, in the same order.
        thumb: [BlindScore; 2] = Default::default() => ("Thumb"),
    }
}

record! {
    /// What one trial came to.
    #[derive(Copy)]
    pub struct BlindScore {
        /// How long the trial lasted.
        length_ms: f64 = 0.0 => ("Length", "ms", 0.0..=600_000.0),
        /// When the crosshair first stayed on the target, if it did.
        acquire_ms: Option<f64> = None => ("Acquire", "ms", 0.0..=600_000.0),
        /// When the damage came to a kill, if it did.
        kill_ms: Option<f64> = None => ("Kill", "ms", 0.0..=600_000.0),
        /// The share of time that the crosshair was on the target.
        tracking: f64 = 0.0 => ("On target", "", 0.0..=1.0),
        /// How far the first turn went past the target.
        overshoot_deg: f64 = 0.0 => ("Overshoot", "°", 0.0..=360.0),
        /// Shots fired.
        shots: u32 = 0 => ("Shots"),
        /// Shots that hit.
        hits: u32 = 0 => ("Hits"),
    }
}

impl Asset for BlindTest {
    const KIND: &'static str = "BlindTest";
}

impl BlindTest {
    pub fn task(&self) -> Option<Task> {
        Task::named(&self.task).ok()
    }
}

/// Puts trials in an order that their player cannot foresee.
pub fn shuffle<T>(trials: &mut [T], seed: Seed) {
    let mut random = seed.stream();
    (1..trials.len()).rev().for_each(|last| trials.swap(last, random.below(last + 1)));
}

fn check_blind_test(test: &BlindTest, problems: &mut Problems) {
    if let Err(cause) = Task::named(&test.task) {
        problems.add("task", cause);
    }
    if test.pairs.is_empty() {
        problems.add("pairs", "a blind test needs at least one pair");
    }
}

impl From<TrialScore> for BlindScore {
    fn from(TrialScore { length, acquire, kill, tracking, overshoot_deg, shots, hits, .. }: TrialScore) -> Self {
        let (length_ms, acquire_ms, kill_ms) = (length.ms(), acquire.map(Span::ms), kill.map(Span::ms));
        Self { length_ms, acquire_ms, kill_ms, tracking, overshoot_deg, shots, hits }
    }
}

impl From<BlindScore> for TrialScore {
    fn from(BlindScore { length_ms, acquire_ms, kill_ms, tracking, overshoot_deg, shots, hits }: BlindScore) -> Self {
        let (length, acquire, kill) =
            (Span::from_ms(length_ms), acquire_ms.map(Span::from_ms), kill_ms.map(Span::from_ms));
        Self { length, acquire, kill, tracking, overshoot_deg, shots, hits, ..Self::default() }
    }
}
