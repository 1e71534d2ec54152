//! A cheap experiment whose true answers are known.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hitlab_lab::harness::{
    About, Amount, Axis, AxisValues, Experiment, Headline, Measured, Metric, NETCODE_AXES, Plan, PlannedAxis, Run,
    RunEvent, Runner, Sweep, SweepError, Trial,
};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::time::Span;

/// Tosses a coin whose chance of heads wanders from trial to trial, as shots share a trial's luck. Loss lowers it.
pub struct Coin;

pub const HEADS: Metric = Metric::rate("heads", "Heads").higher_is_better();
pub const DELAY: Metric = Metric::mean("delay_ms", "Delay", "ms").lower_is_better();

static ABOUT: About = About {
    name: "coin",
    title: "Coin",
    question: "How often does it land heads?",
    common: NETCODE_AXES,
    axes: &[Axis {
        key: "chance",
        flag: "chance",
        label: "Chance",
        unit: "",
        help: "The mean chance of heads",
        takes: AxisValues::Numbers { least: 0.0, most: 1.0, default: |_| 0.5 },
    }],
    usual: &[],
    amount: Amount::Shots { usual: 1000, each: 25 },
    seconds_each: 0.1,
    metrics: &[
        Metric::sum("tosses", "Tosses"),
        HEADS,
        DELAY,
        Metric::sum("tails", "Tails").lower_is_better(),
        Metric::counts("causes", "Causes"),
    ],
    plots: &[Headline::Lines { metric: "heads", along: "chance" }, Headline::Stack { metric: "causes" }],
    real_time: false,
};

impl Experiment for Coin {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn run(&self, trial: &Trial<'_>) -> Measured {
        let mut random = trial.seed.stream();
        let kept = 1.0 - trial.cell.setup.scenario.shooter.link.up.loss_percent / 100.0;
        let chance = (trial.cell.number("chance") as f32 + random.between(-0.3, 0.3)) * kept;
        let tosses = trial.amount as u32;
        let heads = (0..tosses).filter(|_| random.chance(chance)).count() as u32;
        let mut measured = Measured::over(f64::from(tosses) * 0.1);
        measured.set("tosses", tosses).ratio("heads", heads, tosses).set("tails", tosses - heads);
        measured.set("delay_ms", trial.cell.setup.scenario.shooter.link.round_trip_ms() + 20.0 * random.normal());
        measured.count("causes", "bad_luck", tosses - heads);
        measured
    }
}

pub fn sweep(seed: u64, amount: u64, axes: &[(&str, &str)]) -> Result<Sweep, SweepError> {
    let axes = axes.iter().map(|(key, list)| PlannedAxis::new(key, list)).collect();
    let sweep = Sweep::of(&Coin, Plan { seed, amount, axes, ..Plan::new(&ABOUT, &Setup::standard()) })?;
    sweep.vet().map(|()| sweep)
}

pub fn run_on(threads: usize, sweep: Sweep, cancel: &AtomicBool, report: impl FnMut(RunEvent<'_>) + Send) -> Run {
    let runner = Runner { threads: Some(threads), keeps_shots: false, cancel, stopwatch: &|| Span::ZERO };
    Run { rows: runner.run(&sweep, report).unwrap(), ..Run::new(Arc::new(sweep)) }
}

pub fn run(seed: u64, amount: u64, axes: &[(&str, &str)]) -> Run {
    run_on(1, sweep(seed, amount, axes).unwrap(), &AtomicBool::new(false), |_| ())
}
