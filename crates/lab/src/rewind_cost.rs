//! `bench rewind`: the cost of lag compensation, as an experiment.

use hitlab_rewind::Strategy;

use crate::harness::{About, Amount, Axis, AxisValues, Experiment, Headline, Measured, Metric, Trial};
use crate::rewind::{Crowd, measure_crowd};

pub struct RewindCost;

static ABOUT: About = About {
    name: "rewind",
    title: "Lag compensation cost",
    question: "What does lag compensation cost in time and memory on this machine?",
    common: &["character"],
    axes: &[
        Axis {
            key: "bodies",
            flag: "bodies",
            label: "Bodies",
            unit: "",
            help: "How many running characters the history holds",
            takes: AxisValues::Whole { least: 1, most: 20_000, default: 64 },
        },
        Axis {
            key: "strategy",
            flag: "strategy",
            label: "Strategy",
            unit: "",
            help: "How the past is stored",
            takes: AxisValues::Words(&["poses", "state", "swept"]),
        },
    ],
    usual: &[("bodies", "2,10,64,128,1280"), ("strategy", "poses,state,swept")],
    amount: Amount::Trials(3),
    // A trial takes as long as simulating this much play does.
    seconds_each: 100.0,
    metrics: &[
        Metric::mean("ray_ns", "Time for a ray", "ns").lower_is_better().decimals(0),
        Metric::mean("record_us", "Time to record a tick", "µs").lower_is_better().decimals(2),
        Metric::max("bytes", "Memory", "bytes").lower_is_better().decimals(0),
    ],
    plots: &[
        Headline::Lines { metric: "ray_ns", along: "bodies" },
        Headline::Lines { metric: "record_us", along: "bodies" },
        Headline::Lines { metric: "bytes", along: "bodies" },
    ],
    real_time: true,
};

impl Experiment for RewindCost {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn run(&self, trial: &Trial<'_>) -> Measured {
        let named = Strategy::ALL.iter().find(|strategy| strategy.name() == trial.cell.word("strategy"));
        let bodies = trial.cell.number("bodies") as usize;
        let crowd = Crowd::wearing(&trial.cell.setup.character, bodies, trial.seed);
        let cost = measure_crowd(&crowd, named.copied().unwrap_or_default(), trial.stopwatch);
        let mut measured = Measured::default();
        measured.set("ray_ns", cost.ray_ns).set("record_us", cost.record_us).set("bytes", cost.bytes as f64);
        measured
    }
}
