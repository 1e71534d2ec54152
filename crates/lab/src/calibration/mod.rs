//! Fits an engine's uncertain stages to a few measurements of a real build.
//!
//! Each stage is moved once to see what it does to each row. Least squares on those effects proposes values, and the
//! benchmark itself judges each proposal, so every figure that is reported was simulated.

mod effects;
mod least_squares;
mod measurements;
mod outcome;
mod stages;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use effects::{StageEffect, separate, size};
use hitlab_sim::time::Span;
use least_squares::LinearModel;
use measurements::MeasuredRow;
pub use measurements::Measurements;
pub use outcome::Calibration;
use outcome::RowPrediction;
use stages::StageFreedom;
pub use stages::UncertainStage;

use crate::harness::{NoThreads, Plan, PlannedAxis, Runner, Sweep, SweepError};

/// How many proposals are simulated at most.
const ROUNDS: usize = 5;

pub struct Calibrator<'a> {
    /// The benchmark and the scenario. Each of its axes has one value, which holds in every row.
    pub plan: &'a Plan,
    pub measurements: &'a Measurements,
    /// The stages to leave as they are, each by the last part of its path.
    pub kept: &'a [String],
    /// `None` takes one for each core.
    pub threads: Option<usize>,
    pub cancel: &'a AtomicBool,
    /// Is told roughly the share that is done.
    pub progress: &'a (dyn Fn(f32) + Sync),
}

#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error(transparent)]
    Plan(#[from] SweepError),
    #[error("line {line}: {cause}")]
    Row { line: usize, cause: SweepError },
    #[error("line {line}: the benchmark has no `{key}` with these settings")]
    NoResult { line: usize, key: &'static str },
    #[error(
        "no stage changes `{0}` in these rows by more than chance; run more trials, or measure a delay, as `advantage_ms` of \
         `peek` or `rewind_ms` of `hitreg`"
    )]
    NoEffect(&'static str),
    #[error("the calibration was cancelled")]
    Cancelled,
    #[error(transparent)]
    Threads(#[from] NoThreads),
}

/// A calibration under way.
struct StageFit<'a> {
    of: &'a Calibrator<'a>,
    stages: Vec<UncertainStage>,
    rows_played: AtomicU32,
}

/// The benchmark's results for some values of the stages.
struct SimulatedRows {
    values: Vec<f64>,
    results: Vec<f64>,
    /// The standard error of a row.
    noise: f64,
}

impl Calibrator<'_> {
    pub fn run(&self) -> Result<Calibration, CalibrationError> {
        let fit = StageFit::new(self)?;
        let start = fit.play_all(fit.stages.iter().map(|stage| stage.start).collect())?;
        let mut effects: Vec<StageEffect> =
            (0..fit.stages.len()).map(|stage| fit.effect(stage, &start)).collect::<Result<_, _>>()?;
        let separation = separate(&mut effects);
        let is_fitted =
            |stage: &usize| fit.stages[*stage].freedom != StageFreedom::Kept && !separation.unseen.contains(stage);
        let fitted: Vec<usize> = (0..fit.stages.len()).filter(is_fitted).collect();
        if fitted.is_empty() {
            return Err(CalibrationError::NoEffect(self.measurements.metric.key));
        }
        let model = LinearModel { stages: &fit.stages, effects: &effects, rank: separation.rank, noise: start.noise };
        let improved = fit.improve(&model, &start)?;
        let (best, rows) = (improved.as_ref().unwrap_or(&start), &self.measurements.rows);
        let predict = |(index, row): (usize, &MeasuredRow)| {
            let blind =
                (rows.len() > 1).then(|| fit.play(row, &model.solve(&best.values, &fit.gaps(best), Some(index))));
            let held_out = blind.transpose()?.map(|(result, _)| result);
            Ok(RowPrediction { before: start.results[index], after: best.results[index], held_out })
        };
        let named = |stages: &Vec<usize>| stages.iter().map(|stage| fit.stages[*stage]).collect();
        let sweep = Sweep::new(fit.plan_with(&best.values))?;
        Ok(Calibration {
            about: sweep.about(),
            measurements: self.measurements.clone(),
            predictions: rows.iter().enumerate().map(predict).collect::<Result<_, CalibrationError>>()?,
            fitted: fitted.iter().map(|stage| (fit.stages[*stage], best.values[*stage])).collect(),
            inseparable: separation.alike.iter().map(named).collect(),
            unseen: named(&separation.unseen),
            played: sweep.cell(0)?.setup.scenario,
        })
    }
}

impl<'a> StageFit<'a> {
    /// Checks every row before any is played.
    fn new(of: &'a Calibrator<'a>) -> Result<Self, CalibrationError> {
        let mut fit = Self { of, stages: Vec::new(), rows_played: AtomicU32::new(0) };
        let setup = Sweep::new(of.plan.clone())?.cell(0)?.setup;
        let mut shortest_tick_ms = f64::INFINITY;
        for row in &of.measurements.rows {
            shortest_tick_ms = fit.sweep(row, &[])?.cell(0)?.setup.scenario.netcode.tick().ms().min(shortest_tick_ms);
        }
        let given = of.plan.axes.iter().map(|axis| &axis.key).chain(&of.measurements.keys);
        fit.stages = UncertainStage::all(&setup, &given.map(String::as_str).collect::<Vec<_>>(), shortest_tick_ms);
        fit.stages.retain(|stage| !of.kept.iter().any(|name| name == UncertainStage::name_of(stage.path)));
        Ok(fit)
    }

    fn plan_with(&self, values: &[f64]) -> Plan {
        let moved = self.stages.iter().zip(values).filter(|(stage, value)| stage.start != **value);
        let mut plan = self.of.plan.clone();
        plan.axes.extend(moved.map(|(stage, value)| PlannedAxis::new(stage.path, &stage.text(*value))));
        plan
    }

    fn sweep(&self, row: &MeasuredRow, values: &[f64]) -> Result<Sweep, CalibrationError> {
        let (mut plan, settings) = (self.plan_with(values), self.of.measurements.keys.iter().zip(&row.levels));
        plan.axes.extend(settings.map(|(key, level)| PlannedAxis { key: key.clone(), values: vec![level.clone()] }));
        let vetted = Sweep::new(plan).and_then(|sweep| sweep.vet().map(|()| sweep));
        vetted.map_err(|cause| CalibrationError::Row { line: row.line, cause })
    }

    /// A row's result and its standard error.
    fn play(&self, row: &MeasuredRow, values: &[f64]) -> Result<(f64, f64), CalibrationError> {
        let Calibrator { measurements, threads, cancel, progress, .. } = *self.of;
        let runner = Runner { threads, keeps_shots: false, cancel, stopwatch: &|| Span::ZERO };
        let finished = runner.run(&self.sweep(row, values)?, |_| ())?;
        let (metric, all) = (measurements.metric, measurements.rows.len() * (self.stages.len() + ROUNDS + 2));
        progress((self.rows_played.fetch_add(1, Relaxed) + 1) as f32 / all as f32);
        let estimate = finished.first().ok_or(CalibrationError::Cancelled)?.estimate(metric);
        let estimate = estimate.ok_or(CalibrationError::NoResult { line: row.line, key: metric.key })?;
        let error = estimate.ci95.map_or(0.0, |[low, high]| (high - low) / 4.0);
        Ok((estimate.value, error.max(2.0 * metric.resolution())))
    }

    fn play_all(&self, values: Vec<f64>) -> Result<SimulatedRows, CalibrationError> {
        let played = self.of.measurements.rows.iter().map(|row| self.play(row, &values));
        let (results, errors): (Vec<f64>, Vec<f64>) = played.collect::<Result<_, _>>()?;
        Ok(SimulatedRows { values, results, noise: size(&errors) })
    }

    /// Moves one stage to the far end of its range.
    fn effect(&self, index: usize, start: &SimulatedRows) -> Result<StageEffect, CalibrationError> {
        let (stage, mut values) = (&self.stages[index], start.values.clone());
        values[index] = if stage.start < stage.most / 2.0 { stage.most } else { 0.0 };
        let (share, moved) = ((values[index] - stage.start) / stage.most, self.play_all(values)?);
        let changes = moved.results.iter().zip(&start.results).map(|(after, before)| (after - before) / share);
        Ok(StageEffect { changes: changes.collect(), noise: libm::hypot(start.noise, moved.noise) / share.abs() })
    }

    /// By how much each measurement exceeds its simulated row.
    fn gaps(&self, simulated: &SimulatedRows) -> Vec<f64> {
        self.of.measurements.rows.iter().zip(&simulated.results).map(|(row, result)| row.mean() - result).collect()
    }

    /// The best proposal, or `None` if none beats the start.
    fn improve(&self, model: &LinearModel, start: &SimulatedRows) -> Result<Option<SimulatedRows>, CalibrationError> {
        let error = |simulated: &SimulatedRows| self.gaps(simulated).iter().map(|gap| gap.abs()).sum::<f64>();
        let (mut best, mut stride) = (None, 1.0);
        for _ in 0..ROUNDS {
            let from = best.as_ref().unwrap_or(start);
            let goal = model.solve(&from.values, &self.gaps(from), None);
            let step = |((stage, from), goal): ((&UncertainStage, &f64), f64)| match stage.freedom {
                StageFreedom::Amount => stage.rounded(from + (goal - from) * stride),
                _ => goal,
            };
            let values: Vec<f64> = self.stages.iter().zip(&from.values).zip(goal).map(step).collect();
            if values == from.values {
                break;
            }
            let tried = self.play_all(values)?;
            let gain = (error(from) - error(&tried)) / tried.results.len() as f64;
            let is_settled = gain.abs() < tried.noise / 2.0;
            // A result that bends, as a rate does at the cap, can be overshot.
            if gain > 0.0 {
                best = Some(tried)
            } else {
                stride /= 2.0
            }
            if is_settled {
                break;
            }
        }
        Ok(best)
    }
}
