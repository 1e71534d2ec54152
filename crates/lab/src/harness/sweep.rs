//! A plan that has been read and checked: its cells, and the trials of each.

use std::sync::OnceLock;

use hitlab_sim::assets::bundle::BundleError;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Span;

use super::axis::NO_RECORDING;
use super::cell::Cell;
use super::common::Common;
use super::experiment::{About, Amount, Experiment, Trial};
use super::level::AxisLevel;
use super::phrasing::{counted, grouped};
use super::plan::Plan;
use super::population::{LoadedGroup, POPULATION};
use super::swept::{SweptAxis, level_of};

const MOST_CELLS: f64 = 10_000.0;
/// About three hours of one core.
const MOST_SIMULATED_S: f64 = 5e6;
/// This keeps a run file under its limit.
const MOST_VALUES: f64 = 4e6;
/// Past this many trials of shots or seconds, several are pooled into one sample, so that memory stays level.
const MOST_SLOTS: u64 = 200;
const LEAST_COARSE_AMOUNT: u64 = 10;
/// The axes that would replace every group's ping.
const WHOLE_CONNECTION: [&str; 3] = ["link", "trace", "peeker_rtt_ms"];

pub struct Sweep {
    plan: Plan,
    experiment: &'static dyn Experiment,
    base: Setup,
    axes: Vec<SweptAxis>,
    survey: OnceLock<Survey>,
}

/// What only a look at every cell can tell.
struct Survey {
    /// The value of each of the experiment's shared defaults that the plan does not give.
    shared: Vec<(&'static str, f64)>,
    /// By cell, and then by group.
    trials: Vec<Vec<u64>>,
}

/// Where one of a cell's trials belongs. A population's groups play one after the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrialPlace {
    /// 0 where there is no population.
    pub group: usize,
    /// Among the group's `count` trials.
    pub index: u64,
    pub count: u64,
    /// The sample that it is pooled into, of the group's `slots`.
    pub slot: usize,
    pub slots: usize,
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
    pub fn of(experiment: &'static dyn Experiment, plan: Plan) -> Result<Self, SweepError> {
        let about = experiment.about();
        check_size(about, &plan)?;
        let base = Setup::from_bundle(&plan.setup)?.focused_on_the_shot();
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
        let own_links =
            axes.iter().filter(|axis| matches!(axis.key.as_str(), "trace" | POPULATION) && about.plays_links());
        let own_links: Vec<(String, Vec<bool>)> = own_links
            .map(|axis| (axis.key.clone(), axis.levels.iter().map(|level| level.to_string() != NO_RECORDING).collect()))
            .collect();
        for (key, is_file) in own_links.iter().filter(|(_, is_file)| is_file.contains(&true)) {
            // The shooter keeps a recording or a group's connection whatever the round trip is.
            let unless = if key == POPULATION { "Ping outside the population" } else { "Ping unless recorded" };
            let label = if is_file.contains(&false) { unless } else { "Other player's ping" };
            axes.iter_mut().filter(|axis| axis.key == "rtt_ms").for_each(|axis| label.clone_into(&mut axis.label));
        }
        let sweep = Self { plan, experiment, base, axes, survey: OnceLock::new() };
        sweep.check_population().map(|()| sweep)
    }

    fn check_population(&self) -> Result<(), SweepError> {
        let Some(most) = (0..self.cells()).map(|cell| self.groups(cell).len()).max().filter(|most| *most > 0) else {
            return Ok(());
        };
        if let Some(rival) = self.axes.iter().find(|axis| WHOLE_CONNECTION.contains(&axis.key.as_str())) {
            let cause = "the population gives the shooter's connection; make this one of its groups".to_owned();
            return Err(SweepError::Axis { key: rival.key.clone(), cause });
        }
        check_size_in_groups(self.about(), &self.plan, most)
    }

    /// Builds every cell once, so that a bad one is found before any trial runs.
    pub fn vet(&self) -> Result<(), SweepError> {
        for index in 0..self.cells() {
            if let Some(cause) = self.played_cells(index)?.iter().find_map(|cell| self.experiment.refusal(cell)) {
                return Err(SweepError::Cell { at: self.name_of(index), cause });
            }
        }
        Ok(())
    }

    /// The same cells with about a tenth of the amount, for a first look. `None` where that would come little sooner.
    pub fn coarse(&self) -> Option<Self> {
        // Paired trials come in twos.
        let amount = (self.plan.amount / 10).max(LEAST_COARSE_AMOUNT).next_multiple_of(2);
        if self.about().real_time || self.cells() == 1 || self.plan.amount < 4 * amount {
            return None;
        }
        Self::of(self.experiment, Plan { amount, ..self.plan.clone() }).ok()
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

    /// The groups of a cell's population. Empty if it has none.
    pub fn groups(&self, cell: usize) -> &[LoadedGroup] {
        let axis = self.axes.iter().find(|axis| axis.key == POPULATION && self.about().common.contains(&POPULATION));
        axis.map_or(&[], |axis| axis.groups(self.position(cell, axis)))
    }

    pub fn has_population(&self) -> bool {
        (0..self.cells()).any(|cell| !self.groups(cell).is_empty())
    }

    /// Over all of the cell's groups.
    pub fn trials(&self, cell: usize) -> u64 {
        self.survey().trials[cell].iter().sum()
    }

    /// Over all cells.
    pub fn all_trials(&self) -> u64 {
        self.survey().trials.iter().flatten().sum()
    }

    /// A number past the last trial's is the last.
    pub fn place(&self, cell: usize, trial: u64) -> TrialPlace {
        let (counts, mut group, mut index) = (&self.survey().trials[cell], 0, trial.min(self.trials(cell) - 1));
        while index >= counts[group] {
            (group, index) = (group + 1, index - counts[group]);
        }
        let slots = slots(self.about().amount, counts[group]);
        TrialPlace { group, index, count: counts[group], slot: (index % slots) as usize, slots: slots as usize }
    }

    /// Which of an axis's values a cell has. The last axis changes fastest.
    pub fn position(&self, cell: usize, axis: &SweptAxis) -> usize {
        let later = self.axes.iter().skip_while(|other| other.key != axis.key).skip(1);
        cell / later.map(|axis| axis.levels.len()).product::<usize>() % axis.levels.len()
    }

    /// With a population, as its first group plays it.
    pub fn cell(&self, index: usize) -> Result<Cell, SweepError> {
        self.cell_of_group(index, 0)
    }

    pub fn cell_of_group(&self, index: usize, group: usize) -> Result<Cell, SweepError> {
        self.cell_sharing(index, group, self.shared_defaults())
    }

    /// One for each group, or the cell alone.
    pub(super) fn played_cells(&self, index: usize) -> Result<Vec<Cell>, SweepError> {
        (0..self.groups(index).len().max(1)).map(|group| self.cell_of_group(index, group)).collect()
    }

    /// The own axes that were not given, and whose one value was chosen to suit every cell.
    pub fn shared_defaults(&self) -> &[(&'static str, f64)] {
        &self.survey().shared
    }

    fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let keys = self.experiment.shared_defaults().iter().filter(|key| self.given(0, key).is_none());
            let mut shared: Vec<(&str, f64)> = keys.map(|key| (*key, f64::NAN)).collect();
            let mut trials = vec![Vec::new(); self.cells()];
            for (index, trials) in trials.iter_mut().enumerate() {
                for group in 0..self.groups(index).len().max(1) {
                    // A cell that cannot be built is refused by `vet`.
                    let cell = self.cell_sharing(index, group, &[]).ok().map(|cell| self.experiment.as_played(cell));
                    for (key, least) in &mut shared {
                        *least = cell.as_ref().map_or(*least, |cell| cell.number(key).min(*least));
                    }
                    let is_recorded = cell.is_some_and(|cell| cell.recording(0).or(cell.recording(1)).is_some());
                    trials
                        .push(self.about().amount.trials(self.plan.amount, is_recorded && self.about().plays_links()));
                }
            }
            Survey { shared, trials }
        })
    }

    fn cell_sharing(&self, index: usize, group: usize, shared: &[(&str, f64)]) -> Result<Cell, SweepError> {
        let mut setup = self.base.clone();
        let mut axes: Vec<&SweptAxis> = self.axes.iter().collect();
        axes.sort_by_key(|axis| axis.order());
        for axis in axes {
            let applied = axis.apply(self.position(index, axis), group, &mut setup);
            applied.map_err(|cause| SweepError::Axis { key: axis.key.clone(), cause })?;
        }
        let shared =
            |key: &str| shared.iter().find(|(known, _)| *known == key).map(|(_, value)| AxisLevel::Number(*value));
        Ok(Cell::new(self.about(), setup, |key| self.given(index, key).or_else(|| shared(key))))
    }

    pub(super) fn trial<'a>(
        &self,
        cell: &'a Cell,
        TrialPlace { index, count, .. }: TrialPlace,
        keeps_shots: bool,
        stopwatch: &'a (dyn Fn() -> Span + Sync),
    ) -> Trial<'a> {
        let root = Seed(self.plan.seed);
        let usual = Trial::of(cell, root, self.plan.amount, index, count);
        let seed = if self.experiment.seeds_its_own_trials() { root } else { usual.seed };
        Trial { seed, keeps_shots, stopwatch, ..usual }
    }

    /// Sets up one trial as it was measured, with its shots kept, for a look at it. It has no clock.
    pub fn with_trial<R>(
        &self,
        cell: usize,
        index: u64,
        look: impl FnOnce(&dyn Experiment, &Trial<'_>) -> R,
    ) -> Option<R> {
        let place = self.place(cell, index);
        let built = self.cell_of_group(cell, place.group).ok()?;
        Some(look(self.experiment, &self.trial(&built, place, true, &|| Span::ZERO)))
    }

    /// A cell's value of an axis that the plan has.
    pub(super) fn given(&self, cell: usize, key: &str) -> Option<AxisLevel> {
        let axis = self.axes.iter().find(|axis| axis.key == key)?;
        Some(axis.levels[self.position(cell, axis)].clone())
    }

    /// A cell's value of any axis or field, swept or not.
    pub fn level(&self, index: usize, key: &str) -> Option<AxisLevel> {
        self.given(index, key).or_else(|| self.level_in(index, &self.cell(index).ok()?, key))
    }

    /// As [`Self::level`], with the cell at hand.
    pub fn level_in(&self, index: usize, cell: &Cell, key: &str) -> Option<AxisLevel> {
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

    /// As [`Self::name_of`], with the trial's group.
    pub fn name_of_trial(&self, cell: usize, trial: u64) -> String {
        let group = self.groups(cell).get(self.place(cell, trial).group);
        self.name_of(cell) + &group.map(|group| format!(", {}", group.name)).unwrap_or_default()
    }

    /// A name for a run of it.
    pub fn title(&self) -> String {
        let varied: Vec<String> = self.varied().map(|axis| axis.label.to_lowercase()).collect();
        let by = match &varied[..] {
            [] => String::new(),
            [only] => format!(" by {only}"),
            [others @ .., last] => format!(" by {} and {last}", others.join(", ")),
        };
        format!("{}{by}", self.about().title)
    }

    /// Roughly how much play it is.
    pub fn simulated_s(&self) -> f64 {
        let played: usize = (0..self.cells()).map(|cell| self.groups(cell).len().max(1)).sum();
        played as f64 * self.plan.amount as f64 * self.about().seconds_each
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

fn slots(kind: Amount, trials: u64) -> u64 {
    if let Amount::Trials(_) = kind { trials } else { trials.min(MOST_SLOTS) }
}

/// Looks at counts alone, so that it answers at once.
pub fn check_size(about: &About, plan: &Plan) -> Result<(), SweepError> {
    check_size_in_groups(about, plan, 1)
}

fn check_size_in_groups(about: &About, plan: &Plan, groups: usize) -> Result<(), SweepError> {
    let noun = about.amount.noun();
    let cells = count_cells(plan);
    let simulated_s = cells * groups as f64 * plan.amount as f64 * about.seconds_each;
    let trials = about.amount.trials(plan.amount, plan.axes.iter().any(|axis| axis.key == "trace"));
    let values = cells * groups as f64 * slots(about.amount, trials) as f64 * about.metrics.len() as f64;
    let size = size_text(about, plan) + &if groups > 1 { format!(" × {groups} groups") } else { String::new() };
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
