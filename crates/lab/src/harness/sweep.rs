//! A plan that has been read and checked: its cells, and the trials of each.

use hitlab_schema::document::suggestion;
use hitlab_sim::assets::bundle::BundleError;
use hitlab_sim::assets::cheat::Cheat;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Span;

use super::axis::Level;
use super::common::Common;
use super::experiment::{About, Amount, Cell, Experiment, Trial};
use super::plan::Plan;
use super::registry;
use super::swept::{SweptAxis, level_of};

const MOST_CELLS: f64 = 10_000.0;
/// About three hours of one core.
const MOST_SIMULATED_S: f64 = 5e6;
/// This keeps a run file under its limit.
const MOST_VALUES: f64 = 4e6;
/// Past this many trials of shots or seconds, several are pooled into one sample, so that memory stays level.
const MOST_SLOTS: u64 = 200;

pub struct Sweep {
    plan: Plan,
    experiment: &'static dyn Experiment,
    base: Setup,
    axes: Vec<SweptAxis>,
}

#[derive(Debug, thiserror::Error)]
pub enum SweepError {
    #[error("unknown benchmark `{name}`{hint}")]
    Unknown { name: String, hint: String },
    #[error(transparent)]
    Setup(#[from] BundleError),
    #[error("{key}: {cause}")]
    Axis { key: String, cause: String },
    #[error("{at}: {cause}")]
    Cell { at: String, cause: String },
    #[error("the number of {0} must be at least 1")]
    NoAmount(&'static str),
    #[error("this sweep is too large: {size}. The limit is {limit}; use fewer values or fewer {noun}")]
    TooLarge { size: String, limit: String, noun: &'static str },
}

impl Sweep {
    pub fn new(plan: Plan) -> Result<Self, SweepError> {
        let experiment = registry::find(&plan.bench).ok_or_else(|| SweepError::Unknown {
            name: plan.bench.clone(),
            hint: suggestion(&plan.bench, registry::all().map(|experiment| experiment.about().name)),
        })?;
        Self::of(experiment, plan)
    }

    pub fn of(experiment: &'static dyn Experiment, plan: Plan) -> Result<Self, SweepError> {
        let about = experiment.about();
        check_size(about, &plan)?;
        let base = Setup::from_bundle(&plan.setup)?;
        let mut axes: Vec<SweptAxis> = Vec::new();
        for planned in &plan.axes {
            let twice = axes.iter().any(|axis| axis.key == planned.key);
            let axis = if twice {
                Err("it is given twice".into())
            } else {
                SweptAxis::new(about, planned, &base, &plan.files)
            };
            axes.push(axis.map_err(|cause| SweepError::Axis { key: planned.key.clone(), cause })?);
        }
        Ok(Self { plan, experiment, base, axes })
    }

    /// Builds every cell once, so that a bad one is found before any trial runs.
    pub fn vet(&self) -> Result<(), SweepError> {
        (0..self.cells()).try_for_each(|index| match self.experiment.refusal(&self.cell(index)?) {
            Some(cause) => Err(SweepError::Cell { at: self.name_of(index), cause }),
            None => Ok(()),
        })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn experiment(&self) -> &'static dyn Experiment {
        self.experiment
    }

    pub fn about(&self) -> &'static About {
        self.experiment.about()
    }

    /// The setup before any axis is applied.
    pub fn base(&self) -> &Setup {
        &self.base
    }

    pub fn axes(&self) -> &[SweptAxis] {
        &self.axes
    }

    /// The axes that have several values.
    pub fn varied(&self) -> impl Iterator<Item = &SweptAxis> + Clone {
        self.axes.iter().filter(|axis| axis.levels.len() > 1)
    }

    pub fn cells(&self) -> usize {
        self.axes.iter().map(|axis| axis.levels.len()).product()
    }

    /// In each cell.
    pub fn trials(&self) -> u64 {
        self.about().amount.trials(self.plan.amount)
    }

    /// How many samples a cell's trials are pooled into.
    pub fn slots(&self) -> u64 {
        slots(self.about().amount, self.plan.amount)
    }

    /// Which of an axis's values a cell has. The last axis changes fastest.
    pub fn position(&self, cell: usize, axis: &SweptAxis) -> usize {
        let later = self.axes.iter().skip_while(|other| other.key != axis.key).skip(1);
        cell / later.map(|axis| axis.levels.len()).product::<usize>() % axis.levels.len()
    }

    pub fn cell(&self, index: usize) -> Result<Cell, SweepError> {
        let mut setup = self.base.clone();
        let mut axes: Vec<&SweptAxis> = self.axes.iter().collect();
        axes.sort_by_key(|axis| axis.order());
        for axis in axes {
            let applied = axis.apply(self.position(index, axis), &mut setup);
            applied.map_err(|cause| SweepError::Axis { key: axis.key.clone(), cause })?;
        }
        Ok(Cell::new(self.about(), setup, |key| self.given(index, key)))
    }

    pub fn trial<'a>(
        &self,
        cell: &'a Cell,
        index: u64,
        keeps_shots: bool,
        stopwatch: &'a (dyn Fn() -> Span + Sync),
    ) -> Trial<'a> {
        let (count, whole) = (self.trials(), self.plan.amount);
        let amount = whole / count + u64::from(index < whole % count);
        Trial { cell, index, count, seed: Seed(self.plan.seed).nth(index), amount, keeps_shots, stopwatch }
    }

    /// Sets up one trial as it was measured, with its shots kept, for a look at it. It has no clock.
    pub fn with_trial<R>(
        &self,
        cell: usize,
        index: u64,
        look: impl FnOnce(&dyn Experiment, &Trial<'_>) -> R,
    ) -> Option<R> {
        let cell = self.cell(cell).ok()?;
        Some(look(self.experiment, &self.trial(&cell, index, true, &|| Span::ZERO)))
    }

    fn given(&self, cell: usize, key: &str) -> Option<Level> {
        let axis = self.axes.iter().find(|axis| axis.key == key)?;
        Some(axis.levels[self.position(cell, axis)].clone())
    }

    /// A cell's value of any axis or field, swept or not.
    pub fn level(&self, index: usize, key: &str) -> Option<Level> {
        self.given(index, key).or_else(|| self.level_in(index, &self.cell(index).ok()?, key))
    }

    /// As [`Self::level`], with the cell at hand.
    pub fn level_in(&self, index: usize, cell: &Cell, key: &str) -> Option<Level> {
        let own = || cell.own.iter().find(|(known, _)| *known == key).map(|(_, level)| level.clone());
        let common = || Common::named(key).map(|common| common.read(cell));
        self.given(index, key).or_else(own).or_else(common).or_else(|| cell.setup.get(key).as_ref().map(level_of))
    }

    /// A cell's values as the plan spells them.
    pub fn typed(&self, cell: usize) -> Vec<String> {
        let spelled = self.plan.axes.iter().zip(&self.axes);
        spelled.map(|(planned, axis)| planned.values[self.position(cell, axis)].clone()).collect()
    }

    /// What tells a cell from the others, or the benchmark's title if it is the only one.
    pub fn name_of(&self, cell: usize) -> String {
        let phrases: Vec<String> = self.varied().map(|axis| axis.phrase(self.position(cell, axis))).collect();
        if phrases.is_empty() { self.about().title.to_owned() } else { phrases.join(", ") }
    }

    /// A name for a run of it.
    pub fn title(&self) -> String {
        let varied: Vec<String> = self.varied().map(|axis| axis.label.to_lowercase()).collect();
        let by = if varied.is_empty() { String::new() } else { format!(" by {}", varied.join(" and ")) };
        format!("{}{by}", self.about().title)
    }

    /// The axes that have one value, in words.
    pub fn fixed(&self) -> impl Iterator<Item = String> {
        self.axes.iter().filter(|axis| axis.levels.len() == 1).map(|axis| axis.phrase(0))
    }

    /// What holds in every cell, as a line under a title.
    pub fn conditions(&self) -> String {
        let scenario = self.about().plays_a_scenario().then(|| {
            // Either would pass for a result of the settings that are swept.
            let scenario = &self.base.scenario;
            let flaws = if scenario.netcode.flaws.any() { ", with engine flaws" } else { "" };
            let cheats = scenario.seats().iter().any(|seat| seat.cheat != Cheat::None);
            format!("Scenario “{}”{flaws}{}", scenario.name, if cheats { ", with a dishonest client" } else { "" })
        });
        let amount = format!("{} each", counted(self.plan.amount as f64, self.about().amount.noun()));
        let parts = scenario.into_iter().chain(self.fixed()).chain([amount, format!("seed {}", self.plan.seed)]);
        parts.collect::<Vec<_>>().join(" · ")
    }

    pub fn size(&self) -> String {
        size_text(self.about(), &self.plan)
    }

    /// The axes that were given but that this benchmark does not heed.
    pub fn idle_axes(&self) -> impl Iterator<Item = &SweptAxis> {
        let About { common, axes, .. } = self.about();
        let heeded = |key: &str| common.contains(&key) || axes.iter().any(|axis| axis.key == key);
        let is_unplayed = move |key: &str| !self.about().plays_a_scenario() && !key.starts_with("character.");
        self.axes
            .iter()
            .filter(move |axis| !heeded(&axis.key) && (is_unplayed(&axis.key) || Common::named(&axis.key).is_some()))
    }
}

fn slots(kind: Amount, amount: u64) -> u64 {
    if let Amount::Trials(_) = kind { amount } else { kind.trials(amount).min(MOST_SLOTS) }
}

/// Looks at counts alone, so that it answers at once.
pub fn check_size(about: &About, plan: &Plan) -> Result<(), SweepError> {
    let noun = about.amount.noun();
    let cells = count_cells(plan);
    let simulated_s = cells * plan.amount as f64 * about.seconds_each;
    let values = cells * slots(about.amount, plan.amount) as f64 * about.metrics.len() as f64;
    let size = size_text(about, plan);
    let hours = |seconds: f64| format!("{} hours", grouped(seconds / 3600.0));
    let (size, limit) = match () {
        () if plan.amount == 0 => return Err(SweepError::NoAmount(noun)),
        () if cells > MOST_CELLS => (size, format!("{} cells", grouped(MOST_CELLS))),
        () if simulated_s > MOST_SIMULATED_S => {
            (format!("{size}, about {} of play", hours(simulated_s)), hours(MOST_SIMULATED_S))
        }
        () if values > MOST_VALUES => (format!("{size}, or {} values to keep", grouped(values)), grouped(MOST_VALUES)),
        () => return Ok(()),
    };
    Err(SweepError::TooLarge { size, limit, noun })
}

fn count_cells(plan: &Plan) -> f64 {
    plan.axes.iter().map(|axis| axis.values.len() as f64).product()
}

/// Such as `12 cells × 2,000 shots`.
pub fn size_text(about: &About, plan: &Plan) -> String {
    format!("{} × {}", counted(count_cells(plan), "cells"), counted(plan.amount as f64, about.amount.noun()))
}

fn counted(count: f64, plural: &str) -> String {
    format!("{} {}", grouped(count), if count == 1.0 { plural.trim_end_matches('s') } else { plural })
}

/// A whole number with commas between the thousands.
pub fn grouped(number: f64) -> String {
    let mut digits = format!("{number:.0}");
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}
