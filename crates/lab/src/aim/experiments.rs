//! `bench aim` and `bench fitts`, as the lab runs them: their axes, their figures, and one trial of each.

use std::sync::Arc;

use hitlab_aim::settings::AssistChoice;
use hitlab_sim::bots::hand::{AimDevice, Hand, HandModel, Skill};
use hitlab_sim::game::view::View;
use hitlab_sim::time::Span;

use super::fitts;
use super::score::TrialScore;
use super::shooter::{DISTANCE_M, INPUT_LAG_MS, Shooter};
use super::stage::{AimStage, Drill};
use super::task::Task;
use super::trial::AimTrial;
use crate::harness::{
    About, Amount, Axis, AxisValues, Cell, Experiment, Headline, Measured, Metric, SHARE, Tally, Trial, TrialScreen,
};

pub struct AimExperiment;
pub struct Fitts;

const ASSIST: Axis = Axis {
    key: "assist",
    flag: "assist",
    label: "Assist",
    unit: "",
    help: "Which of the profile's assists stay on",
    takes: AxisValues::Words(&AssistChoice::NAMES),
};
const HAND: Axis = Axis {
    key: "hand",
    flag: "hand",
    label: "Hand",
    unit: "",
    help: "A thumb on a stick, or a hand on a mouse, which gets no assist",
    takes: AxisValues::Words(&AimDevice::NAMES),
};
const SKILL: Axis = Axis {
    key: "skill",
    flag: "skill",
    label: "Skill",
    unit: "",
    help: "How quick and steady the hand is",
    takes: AxisValues::Words(&Skill::NAMES),
};
const INPUT_LAG: Axis = Axis {
    key: "input_lag_ms",
    flag: "input-lag",
    label: "Input lag",
    unit: "ms",
    help: "From the hand to the game",
    takes: AxisValues::Numbers { least: *INPUT_LAG_MS.start(), most: *INPUT_LAG_MS.end(), default: |_| 0.0 },
};
const TASK: Axis = Axis {
    key: "task",
    flag: "task",
    label: "Task",
    unit: "",
    help: "A strafing head, a flick, a close jumping target, strafing while spraying, or three targets in turn",
    takes: AxisValues::Words(&Task::NAMES),
};
const DISTANCE: Axis = Axis {
    key: "distance_m",
    flag: "distance",
    label: "Distance",
    unit: "m",
    help: "To where the targets start; each task has its usual one",
    takes: AxisValues::Numbers {
        least: *DISTANCE_M.start(),
        most: *DISTANCE_M.end(),
        default: |cell| task(cell).usual_distance_m().into(),
    },
};

pub const TRACKING: Metric = Metric::mean("tracking", "Time on target", SHARE).higher_is_better();
pub const ACQUIRE: Metric = Metric::median("acquire_ms_median", "Time to acquire", "ms").lower_is_better().decimals(0);
pub const ACQUIRED: Metric = Metric::rate("acquired", "Trials acquired").higher_is_better();
pub const HIT_RATE: Metric = Metric::rate("hit_rate", "Hit rate").higher_is_better();
pub const KILL: Metric = Metric::median("ttk_ms_median", "Time to kill", "ms").lower_is_better().decimals(0);
pub const OVERSHOOT: Metric = Metric::mean("overshoot_deg", "Overshoot", "°").lower_is_better().decimals(2);

pub static AIM: About = About {
    name: "aim",
    title: "Aim assist",
    question: "How much sooner and steadier does a simulated thumb aim with this profile's assists?",
    common: &["profile", "weapon", "character", "fps", "tick_hz", "snapshot_hz"],
    axes: &[ASSIST, TASK, DISTANCE, HAND, SKILL, INPUT_LAG],
    usual: &[("assist", "off,slowdown,pull,magnetism,full")],
    amount: Amount::Trials(200),
    seconds_each: 5.0,
    metrics: &[
        ACQUIRE,
        ACQUIRED,
        TRACKING,
        HIT_RATE,
        KILL,
        OVERSHOOT,
        Metric::mean("acquire_ms_mean", "Mean time to acquire", "ms").lower_is_better().decimals(0).detail(),
        Metric::rate("killed", "Trials with a kill").higher_is_better().detail(),
        Metric::mean("slowdown_share", "Stick's turn removed by slowdown", SHARE).detail(),
        Metric::mean("pull_share", "Turn made by rotational aim assist", SHARE).detail(),
        Metric::mean("snap_share", "Turn made by snap", SHARE).detail(),
        Metric::rate("magnetism_share", "Shots bent").detail(),
    ],
    plots: &[
        Headline::Lines { metric: TRACKING.key, along: DISTANCE.key },
        Headline::Lines { metric: ACQUIRE.key, along: DISTANCE.key },
        Headline::Lines { metric: HIT_RATE.key, along: DISTANCE.key },
    ],
    real_time: false,
};

static FITTS: About = About {
    name: "fitts",
    title: "Pointing",
    question: "How many bits a second does a simulated hand point at, beside the published figures for people?",
    common: &["profile", "fps"],
    axes: &[ASSIST, HAND, SKILL, INPUT_LAG],
    usual: &[("assist", "off"), ("hand", "thumb,mouse"), ("skill", "novice,average,expert")],
    amount: Amount::Trials(20),
    seconds_each: 120.0,
    metrics: &[
        Metric::mean("throughput_bps", "Throughput", "bit/s").higher_is_better().decimals(2),
        Metric::mean("movement_ms", "Movement time", "ms").lower_is_better().decimals(0),
        Metric::mean("error_rate", "Clicks that miss", SHARE).lower_is_better(),
    ],
    plots: &[Headline::Lines { metric: "throughput_bps", along: INPUT_LAG.key }],
    real_time: false,
};

impl Experiment for AimExperiment {
    fn about(&self) -> &'static About {
        &AIM
    }

    fn run(&self, trial: &Trial<'_>) -> Measured {
        shooter(trial.cell).play(&stage(trial)).measured()
    }

    fn screen(&self, trial: &Trial<'_>) -> Option<Box<dyn TrialScreen>> {
        let (shooter, stage) = (shooter(trial.cell), stage(trial));
        let (hand, frame) = (shooter.hand(&stage.drill, stage.seed), stage.drill.frame);
        Some(Box::new(Watched { trial: AimTrial::new(stage, shooter.profile).drawn(), hand, frame }))
    }
}

struct Watched {
    trial: AimTrial,
    hand: Hand,
    frame: Span,
}

impl TrialScreen for Watched {
    fn view(&self) -> &View {
        self.trial.view()
    }

    fn step(&mut self) -> bool {
        self.trial.step(self.frame, &mut self.hand);
        !self.trial.is_over()
    }
}

impl Experiment for Fitts {
    fn about(&self) -> &'static About {
        &FITTS
    }

    fn run(&self, trial: &Trial<'_>) -> Measured {
        let frame = Span::from_hz(trial.cell.setup.scenario.shooter.fps);
        let pointing = fitts::point(&shooter(trial.cell), frame, trial.seed);
        let mut measured = Measured::over(pointing.simulated_s);
        measured.set("throughput_bps", pointing.throughput_bps);
        measured.set("movement_ms", pointing.movement_ms).set("error_rate", pointing.error_rate);
        measured
    }
}

/// The value that stands at `word`'s place in `names`, or else the first.
pub fn named<T: Copy, const N: usize>(word: &str, names: [&str; N], values: [T; N]) -> T {
    values[names.iter().position(|name| *name == word).unwrap_or(0)]
}

fn task(cell: &Cell) -> Task {
    named(cell.word(TASK.key), Task::NAMES, Task::ALL)
}

fn stage(trial: &Trial<'_>) -> Arc<AimStage> {
    let drill = Drill::new(&trial.cell.setup, task(trial.cell), trial.cell.number(DISTANCE.key) as f32);
    Arc::new(AimStage::new(&drill, trial.seed))
}

fn shooter(cell: &Cell) -> Shooter {
    let device = named(cell.word(HAND.key), AimDevice::NAMES, AimDevice::ALL);
    Shooter {
        profile: cell
            .setup
            .profile
            .keeping(named(cell.word(ASSIST.key), AssistChoice::NAMES, AssistChoice::ALL))
            .into(),
        model: HandModel::new(device, named(cell.word(SKILL.key), Skill::NAMES, Skill::ALL)),
        input_lag: Span::from_ms(cell.number(INPUT_LAG.key)),
    }
}

impl TrialScore {
    /// A trial that never acquires, or never kills, counts as taking its whole length.
    fn measured(&self) -> Measured {
        let (acquire_ms, kill_ms) = (self.acquire.unwrap_or(self.length).ms(), self.kill.unwrap_or(self.length).ms());
        let turned_deg = self.stick_deg - self.slowdown_deg + self.pull_deg + self.snap_deg;
        let mut measured = Measured::over(self.length.secs());
        measured
            .set(ACQUIRE.key, acquire_ms)
            .set("acquire_ms_mean", acquire_ms)
            .set(ACQUIRED.key, self.acquire.is_some());
        measured.set(TRACKING.key, self.tracking).set(OVERSHOOT.key, self.overshoot_deg);
        measured.ratio(HIT_RATE.key, self.hits, self.shots).set(KILL.key, kill_ms).set("killed", self.kill.is_some());
        measured.ratio("slowdown_share", self.slowdown_deg, self.stick_deg).ratio(
            "magnetism_share",
            self.bent,
            self.shots,
        );
        measured.ratio("pull_share", self.pull_deg, turned_deg).ratio("snap_share", self.snap_deg, turned_deg);
        measured
    }
}

/// The figures of `bench aim` for these trials.
pub fn tally(outcomes: &[TrialScore]) -> Tally {
    Tally::of(&AIM, outcomes.iter().map(TrialScore::measured))
}
