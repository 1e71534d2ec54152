//! What an aim profile does for a simulated hand: the tasks, the pointing test behind the hands, and auto-tune.

pub mod experiments;
pub mod fitts;
mod score;
mod stage;
mod task;
mod trial;
pub mod tune;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use score::{Outcome, Score};
pub use stage::{Drill, Stage};
pub use task::{Script, Task};
pub use trial::Trial;

use crate::assets::aim_profile::AimProfile;
use crate::bench::lab::Experiment;
use crate::bots::hand::{Device, Hand, Model};
use crate::game::random::Seed;
use crate::time::Span;

pub const EXPERIMENTS: &[&dyn Experiment] = &[&experiments::Aim, &experiments::Fitts];

pub const DISTANCE_M: RangeInclusive<f64> = 2.0..=100.0;
pub const INPUT_LAG_MS: RangeInclusive<f64> = 0.0..=500.0;

/// Who aims, and with what.
#[derive(Clone, Debug, PartialEq)]
pub struct Shooter {
    pub profile: Arc<AimProfile>,
    pub model: Model,
    /// From the hand to the game.
    pub input_lag: Span,
}

impl Shooter {
    /// The same player with a mouse, which gets no assist.
    pub fn on_mouse(&self) -> Self {
        Self { model: Model::new(Device::Mouse, self.model.skill), ..self.clone() }
    }

    pub fn hand(&self, drill: &Drill, seed: Seed) -> Hand {
        // A picture that comes late does the same to the loop as a push that does.
        let lag = self.input_lag + drill.display_latency;
        Hand::new(self.model, self.profile.clone(), drill.task.brief(), lag, seed)
    }

    pub fn play(&self, stage: &Arc<Stage>) -> Outcome {
        let mut hand = self.hand(&stage.drill, stage.seed);
        let mut trial = Trial::new(stage.clone(), self.profile.clone());
        while !trial.is_over() {
            trial.step(stage.drill.frame, &mut hand);
        }
        trial.outcome()
    }
}

/// Each shooter's outcomes over the same trials: the same paths, starts and streams of noise.
pub fn play_trials(drill: &Drill, shooters: &[Shooter], seeds: impl Iterator<Item = Seed>) -> Vec<Vec<Outcome>> {
    let mut outcomes = vec![Vec::new(); shooters.len()];
    for seed in seeds {
        let stage = Arc::new(Stage::new(drill, seed));
        for (shooter, outcomes) in shooters.iter().zip(&mut outcomes) {
            outcomes.push(shooter.play(&stage));
        }
    }
    outcomes
}

/// The half of a comparison that editing a profile leaves alone: the targets' paths, and the other shooter's outcomes.
pub struct Control {
    stages: Vec<Arc<Stage>>,
    pub outcomes: Vec<Outcome>,
}

impl Control {
    pub fn new(drill: &Drill, shooter: &Shooter, seeds: impl Iterator<Item = Seed>) -> Self {
        let stages: Vec<_> = seeds.map(|seed| Arc::new(Stage::new(drill, seed))).collect();
        Self { outcomes: stages.iter().map(|stage| shooter.play(stage)).collect(), stages }
    }

    /// Another shooter's outcomes on the same trials.
    pub fn play(&self, shooter: &Shooter) -> Vec<Outcome> {
        self.stages.iter().map(|stage| shooter.play(stage)).collect()
    }
}

pub fn trial_seed(seed: Seed, trial: usize) -> Seed {
    seed.nth(trial as u64)
}
