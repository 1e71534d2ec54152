//! A simulated player with an aim profile, and sets of trials that several such players share.

use std::ops::RangeInclusive;
use std::sync::Arc;

use hitlab_aim::settings::AimProfile;
use hitlab_sim::bots::hand::{AimDevice, Hand, HandModel};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Span;

use super::score::TrialScore;
use super::stage::{AimStage, Drill};
use super::trial::AimTrial;

pub const DISTANCE_M: RangeInclusive<f64> = 2.0..=100.0;
pub const INPUT_LAG_MS: RangeInclusive<f64> = 0.0..=500.0;

/// Who aims, and with what.
#[derive(Clone, Debug, PartialEq)]
pub struct Shooter {
    pub profile: Arc<AimProfile>,
    pub model: HandModel,
    /// From the hand to the game.
    pub input_lag: Span,
}

impl Shooter {
    /// The same player with a mouse, which gets no assist.
    pub fn on_mouse(&self) -> Self {
        Self { model: HandModel::new(AimDevice::Mouse, self.model.skill), ..self.clone() }
    }

    pub fn hand(&self, drill: &Drill, seed: Seed) -> Hand {
        // A picture that comes late does the same to the loop as a push that does.
        let lag = self.input_lag + drill.display_latency;
        Hand::new(self.model, self.profile.clone(), drill.task.brief(), lag, seed)
    }

    pub fn play(&self, stage: &Arc<AimStage>) -> TrialScore {
        let mut hand = self.hand(&stage.drill, stage.seed);
        let mut trial = AimTrial::new(stage.clone(), self.profile.clone());
        while !trial.is_over() {
            trial.step(stage.drill.frame, &mut hand);
        }
        trial.outcome()
    }
}

/// Each shooter's outcomes over the same trials: the same paths, starts and streams of noise.
pub fn play_trials(drill: &Drill, shooters: &[Shooter], seeds: impl Iterator<Item = Seed>) -> Vec<Vec<TrialScore>> {
    let mut outcomes = vec![Vec::new(); shooters.len()];
    for seed in seeds {
        let stage = Arc::new(AimStage::new(drill, seed));
        for (shooter, outcomes) in shooters.iter().zip(&mut outcomes) {
            outcomes.push(shooter.play(&stage));
        }
    }
    outcomes
}

/// The half of a comparison that editing a profile leaves alone: the targets' paths, and the other shooter's outcomes.
pub struct ControlTrials {
    stages: Vec<Arc<AimStage>>,
    pub outcomes: Vec<TrialScore>,
}

impl ControlTrials {
    pub fn new(drill: &Drill, shooter: &Shooter, seeds: impl Iterator<Item = Seed>) -> Self {
        let stages: Vec<_> = seeds.map(|seed| Arc::new(AimStage::new(drill, seed))).collect();
        Self { outcomes: stages.iter().map(|stage| shooter.play(stage)).collect(), stages }
    }

    /// Another shooter's outcomes on the same trials.
    pub fn play(&self, shooter: &Shooter) -> Vec<TrialScore> {
        self.stages.iter().map(|stage| shooter.play(stage)).collect()
    }
}

pub fn trial_seed(seed: Seed, trial: usize) -> Seed {
    seed.nth(trial as u64)
}
