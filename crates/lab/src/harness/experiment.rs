//! What a benchmark is to the lab: a description, and a way to run one independent trial of one cell.

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::Span;

use super::axis::Axis;
use super::cell::Cell;
use super::common::Common;
use super::level::AxisLevel;
use super::measured::Measured;
use super::metric::{Metric, MetricRole};

pub trait Experiment: Sync {
    fn about(&self) -> &'static About;

    /// Says why a cell cannot be measured, before any trial runs.
    fn refusal(&self, _cell: &Cell) -> Option<String> {
        None
    }

    /// The cell once the experiment's own axes have changed its links. A row is labeled from this.
    fn as_played(&self, cell: Cell) -> Cell {
        cell
    }

    /// Own axes whose default depends on the cell. Unless they are given, every cell takes the sweep's least.
    fn shared_defaults(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether it is played at the scenario's `spot`, if that names one.
    fn plays_at_spots(&self) -> bool {
        false
    }

    /// Whether every trial gets the plan's seed, to make its own from with its index.
    fn seeds_its_own_trials(&self) -> bool {
        false
    }

    /// The same trial must give the same numbers, on any thread.
    fn run(&self, trial: &Trial<'_>) -> Measured;

    /// That same trial at its start, with its pilots inside, and how long it runs.
    fn watch(&self, _trial: &Trial<'_>) -> Option<(Sim, Span)> {
        None
    }

    /// As [`Self::watch`], for a trial that plays one screen with no server.
    fn screen(&self, _trial: &Trial<'_>) -> Option<Box<dyn TrialScreen>> {
        None
    }
}

pub trait TrialScreen: Send {
    fn view(&self) -> &View;

    /// Plays one frame, or returns false if the trial is over.
    fn step(&mut self) -> bool;
}

pub struct About {
    /// The `KIND` of `hitlab bench KIND`.
    pub name: &'static str,
    pub title: &'static str,
    /// One sentence on what it answers.
    pub question: &'static str,
    /// The keys of the common axes that it heeds.
    pub common: &'static [&'static str],
    pub axes: &'static [Axis],
    /// The sweep that runs when no axis is given: each axis's key and comma list.
    pub usual: &'static [(&'static str, &'static str)],
    pub amount: Amount,
    /// Roughly the simulated seconds that one shot, trial or second of the amount takes. It sizes a sweep.
    pub seconds_each: f64,
    pub metrics: &'static [Metric],
    /// The first is the one that `--plot` draws.
    pub plots: &'static [Headline],
    /// It times the machine, so its trials run one at a time and never repeat exactly.
    pub real_time: bool,
}

impl About {
    pub fn metric(&self, key: &str) -> Option<&'static Metric> {
        self.metrics.iter().find(|metric| metric.key == key)
    }

    /// One that does not is a benchmark of bodies alone, which only a character's fields reach.
    pub fn plays_a_scenario(&self) -> bool {
        self.common.iter().any(|key| *key != "character")
    }

    /// Whether the scenario's `spot` says where it is played.
    pub fn plays_at_a_spot(&self) -> bool {
        ["peek", "cover", "duel"].contains(&self.name)
    }

    /// Its own axis of this key, or else the common one.
    pub fn axis(&self, key: &str) -> Option<&'static Axis> {
        self.axes.iter().find(|axis| axis.key == key).or_else(|| Common::named(key).map(|common| &common.axis))
    }

    /// The metric of its first plot of lines.
    pub fn lead_metric(&self) -> Option<&'static Metric> {
        let lined = self.plots.iter().find_map(|plot| match plot {
            Headline::Lines { metric, .. } => self.metric(metric),
            _ => None,
        });
        lined.or(self.metrics.first())
    }

    /// Whether a run says nothing without this result: it is plotted, and needs no chance event to have a value.
    pub fn is_headline(&self, metric: &Metric) -> bool {
        let shows = |plot: &Headline| match *plot {
            Headline::Lines { metric: key, .. } => key == metric.key,
            Headline::Tradeoff { x, y, .. } => x == metric.key || y == metric.key,
            Headline::Stack { .. } => false,
        };
        !metric.needs_an_event && self.plots.iter().any(shows)
    }

    pub fn plays_links(&self) -> bool {
        self.common.contains(&"trace")
    }

    /// A metric's label, after that of the whole if it is a part.
    pub fn full_label(&self, metric: &Metric) -> String {
        match metric.role {
            MetricRole::PartOf(whole) if let Some(whole) = self.metric(whole) => {
                format!("{}: {}", whole.label, metric.label)
            }
            _ => metric.label.to_owned(),
        }
    }

    /// The metrics that add up to `whole`.
    pub fn parts(&self, whole: &Metric) -> impl Iterator<Item = &'static Metric> {
        self.metrics.iter().filter(move |metric| metric.role == MetricRole::PartOf(whole.key))
    }
}

/// How much of an experiment each cell gets, unless the user says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Trials(u64),
    /// Split into trials of at most `each`.
    Shots {
        usual: u64,
        each: u64,
    },
    Seconds {
        usual: u64,
        each: u64,
    },
}

/// An interval from fewer trials than this is too wide to use, so a small amount is split into short trials.
const FEWEST_TRIALS: u64 = 10;
/// Each trial plays one place of a recording, so there is one for every hundredth of it.
const FEWEST_ON_A_RECORDING: u64 = 100;

impl Amount {
    /// The name of its flag.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Trials(_) => "trials",
            Self::Shots { .. } => "shots",
            Self::Seconds { .. } => "seconds",
        }
    }

    pub fn usual(self) -> u64 {
        match self {
            Self::Trials(usual) | Self::Shots { usual, .. } | Self::Seconds { usual, .. } => usual,
        }
    }

    /// How many trials `amount` is split into.
    pub fn trials(self, amount: u64, on_a_recording: bool) -> u64 {
        let fewest = if on_a_recording { FEWEST_ON_A_RECORDING } else { FEWEST_TRIALS };
        match self {
            Self::Trials(_) => amount,
            Self::Shots { each, .. } | Self::Seconds { each, .. } => amount.div_ceil(each).max(fewest).min(amount),
        }
    }
}

/// A plot that an experiment leads with. `along` is the axis to put across, if it is swept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Headline {
    /// One metric with its intervals and reference lines.
    Lines { metric: &'static str, along: &'static str },
    /// The named counts or the parts of a metric, as stacked bars.
    Stack { metric: &'static str },
    /// Two metrics against each other, joined as `along` varies.
    Tradeoff { x: &'static str, y: &'static str, along: &'static str },
}

impl Cell {
    /// `given` has the value of each own axis that does not take its default.
    pub fn new(about: &About, mut setup: Setup, given: impl Fn(&str) -> Option<AxisLevel>) -> Self {
        // Every experiment stages its own fight, so a match lends only its netcode, links, character and weapon.
        (setup.scenario.match_rules, setup.armory) = Default::default();
        let setup = setup.focused_on_the_shot();
        let mut cell = Self { setup, own: Vec::new() };
        for axis in about.axes {
            let level = given(axis.key).unwrap_or_else(|| axis.default_in(&cell));
            cell.own.push((axis.key, level));
        }
        cell
    }
}

/// One independent repetition.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub cell: &'a Cell,
    /// From 0 up to `count`.
    pub index: u64,
    pub count: u64,
    /// The same in every cell, so that differences between cells are paired.
    pub seed: Seed,
    /// This trial's share of the shots or seconds; 1 when the amount is trials.
    pub amount: u64,
    /// Whether anyone will read the shot records.
    pub keeps_shots: bool,
    pub stopwatch: &'a (dyn Fn() -> Span + Sync),
}

impl<'a> Trial<'a> {
    /// Number `index` of the `count` that share the amount `whole`. It keeps no shots, and has no clock.
    pub fn of(cell: &'a Cell, root: Seed, whole: u64, index: u64, count: u64) -> Self {
        let amount = whole / count + u64::from(index < whole % count);
        Self { cell, index, count, seed: root.nth(index), amount, keeps_shots: false, stopwatch: &|| Span::ZERO }
    }

    /// How far into a latency recording to start, from 0 to 1: a random place within this trial's own part of it.
    pub fn phase(&self) -> f64 {
        (self.index as f64 + f64::from(self.seed.named("recording").stream().unit())) / self.count as f64
    }
}
