//! Plays a benchmark for each group, with the trials that `hitlab bench` would play, and keeps what it has played.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use hitlab_sim::game::random::Seed;
use hitlab_sim::quantile::percentile;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::request::{AdviceError, AdviceRequest, NetcodeChoice};
use crate::harness::{
    About, AxisLevel, Cell, Experiment, LoadedGroup, Measured, NoThreads, RunRow, Runner, Tally, Trial, pool,
};
use crate::netcode::{cover, hitreg, movement, peek, staging};

pub const LONGEST_CAP_MS: f32 = 2000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum AdviceBench {
    /// At the outline, since a shot at the center still hits when the cap is 20 ms short.
    Shots,
    Cover,
    Movement,
    Peek,
}

/// Which trials to play.
#[derive(Clone, Copy, PartialEq)]
pub struct TrialBatch {
    pub seed: u64,
    /// For each group. Another benchmark plays for a time in proportion.
    pub shots: u64,
}

/// What one group's trials gave.
pub struct GroupPlay {
    pub tally: Tally,
    /// For each hit on screen that the server judged: the rewind that it needed in ms, and whether it registered.
    pub needs: Vec<(f64, bool)>,
}

type PlayKey = (AdviceBench, NetcodeChoice, TrialBatch, usize);

pub struct GroupPlays<'a> {
    pub request: &'a AdviceRequest,
    pub runner: &'a Runner<'a>,
    pool: ThreadPool,
    played: Vec<(PlayKey, Arc<GroupPlay>)>,
    /// Called after each play.
    on_play: &'a dyn Fn(),
}

impl AdviceBench {
    pub const ALL: [Self; 4] = [Self::Shots, Self::Cover, Self::Movement, Self::Peek];

    fn experiment(self) -> &'static dyn Experiment {
        match self {
            Self::Shots => &hitreg::Hitreg,
            Self::Cover => &cover::Cover,
            Self::Movement => &movement::MovementExperiment,
            Self::Peek => &peek::Peek,
        }
    }

    pub fn about(self) -> &'static About {
        self.experiment().about()
    }

    /// In the benchmark's own shots, trials or seconds.
    pub fn amount(self, shots: u64) -> u64 {
        match self {
            Self::Shots => shots,
            // The deepest hit of a dozen runs falls about 15% short of that of a hundred.
            Self::Cover => (shots / 12).clamp(8, 48),
            Self::Movement => (shots / 20).clamp(20, 200),
            Self::Peek => (shots / 100).clamp(4, 40),
        }
    }
}

impl GroupPlay {
    /// `None` if the server judged no hit.
    pub fn need_ms(&self, percent: usize) -> Option<f64> {
        percentile(self.needs.iter().map(|(need, _)| *need), percent)
    }
}

impl<'a> GroupPlays<'a> {
    pub fn new(request: &'a AdviceRequest, runner: &'a Runner<'a>, on_play: &'a dyn Fn()) -> Result<Self, NoThreads> {
        Ok(Self { request, runner, pool: pool(runner.threads)?, played: Vec::new(), on_play })
    }

    /// Every group's trials, in the population's order.
    pub fn all(
        &mut self,
        bench: AdviceBench,
        choice: NetcodeChoice,
        batch: TrialBatch,
    ) -> Result<Vec<Arc<GroupPlay>>, AdviceError> {
        (0..self.request.population.groups.len()).map(|group| self.one((bench, choice, batch, group))).collect()
    }

    pub fn weighted(&self, bench: AdviceBench, plays: &[Arc<GroupPlay>]) -> RunRow {
        let groups = self.request.population.groups.iter().zip(plays);
        RunRow::weighted(bench.about(), groups.map(|(group, play)| (group.share, play.tally.clone())).collect())
    }

    /// One weighted result, if every group has it.
    pub fn value(
        &mut self,
        (bench, key): (AdviceBench, &str),
        choice: NetcodeChoice,
        batch: TrialBatch,
    ) -> Result<Option<f64>, AdviceError> {
        let plays = self.all(bench, choice, batch)?;
        let metric = bench.about().metric(key).expect("the benchmark has that result");
        Ok(self.weighted(bench, &plays).estimate(metric).map(|estimate| estimate.value))
    }

    pub fn one(&mut self, key: PlayKey) -> Result<Arc<GroupPlay>, AdviceError> {
        if let Some((_, play)) = self.played.iter().find(|(known, _)| *known == key) {
            return Ok(Arc::clone(play));
        }
        let group = match key {
            (AdviceBench::Cover, choice, batch, group) => self.within_the_cap(group, choice, batch.seed)?,
            (.., group) => self.request.population.groups[group].clone(),
        };
        let play = Arc::new(self.play(key, &group)?);
        self.played.push((key, Arc::clone(&play)));
        (self.on_play)();
        Ok(play)
    }

    /// The group, at the highest ping that the cap serves if its own is higher. A bot whose rewind is cut short misses a
    /// runner and so looks harmless, but a player who leads the target hits as deep as the cap reaches.
    fn within_the_cap(&mut self, index: usize, choice: NetcodeChoice, seed: u64) -> Result<LoadedGroup, AdviceError> {
        let sample = TrialBatch { seed, shots: 40 };
        let need_ms = self.one((AdviceBench::Shots, choice.with_cap(LONGEST_CAP_MS), sample, index))?.need_ms(50);
        let mut group = self.request.population.groups[index].clone();
        let excess_ms = need_ms.map_or(0.0, |need_ms| need_ms as f32 - choice.max_rewind_ms);
        if excess_ms > 0.0 {
            let recorded = group.recording.take().map(|recording| recording.summary().median_ms as f32);
            let ping_ms = recorded.unwrap_or(group.link.round_trip_ms());
            group.link.recording = None;
            group.link.set_round_trip_ms((ping_ms - excess_ms - 1.0).max(0.0));
        }
        Ok(group)
    }

    fn play(&self, (bench, choice, batch, _): PlayKey, group: &LoadedGroup) -> Result<GroupPlay, AdviceError> {
        let (experiment, about) = (bench.experiment(), bench.about());
        let mut setup = self.request.setup.clone();
        choice.apply(&mut setup.scenario.netcode);
        group.seat(&mut setup);
        let cell = Cell::new(about, setup, |key| (key == "aim").then(|| AxisLevel::Word("edge".to_owned())));
        if let Some(cause) = experiment.refusal(&cell) {
            return Err(AdviceError::Unplayable(cause));
        }
        let (amount, cancel, keeps_shots) =
            (bench.amount(batch.shots), self.runner.cancel, bench == AdviceBench::Shots);
        let count = about.amount.trials(amount, staging::is_recorded(&cell));
        let trial = |index: u64| {
            let trial = Trial { keeps_shots, ..Trial::of(&cell, Seed(batch.seed), amount, index, count) };
            (!cancel.load(Relaxed)).then(|| with_needs(experiment.run(&trial)))
        };
        let trials: Option<Vec<_>> = self.pool.install(|| (0..count).into_par_iter().map(trial).collect());
        let (trials, needs): (Vec<Measured>, Vec<_>) = trials.ok_or(AdviceError::Cancelled)?.into_iter().unzip();
        let tally = Tally::of(about, trials);
        if keeps_shots && tally.samples("rate").is_empty() {
            return Err(AdviceError::NoHits(group.name.clone()));
        }
        Ok(GroupPlay { tally, needs: needs.concat() })
    }
}

/// Keeps only what is wanted of the shots' records, which are large.
fn with_needs(mut measured: Measured) -> (Measured, Vec<(f64, bool)>) {
    let hits = std::mem::take(&mut measured.shots).into_iter().filter(|shot| shot.seen_zone().is_some());
    let needs = hits.filter_map(|shot| Some((shot.judged.as_ref()?.needed.ms(), shot.verdict().is_some()))).collect();
    (measured, needs)
}
