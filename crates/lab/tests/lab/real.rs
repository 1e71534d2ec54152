//! Runs of the real benchmarks.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hitlab_lab::harness::{Plan, PlannedAxis, Run, Sweep, report};
use hitlab_lab::registry;
use hitlab_sim::assets::recording::{LatencySample, Recording};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::time::ms;
use serde_json::Value;

use super::coin::run_on;

pub type Axes<'a> = &'a [(&'a str, &'a str)];

pub fn sweep(setup: &Setup, bench: &str, seed: u64, amount: u64, axes: Axes) -> Sweep {
    let axes = axes.iter().map(|(key, list)| PlannedAxis::new(key, list)).collect();
    Sweep::new(Plan { seed, amount, axes, ..Plan::new(registry::find(bench).unwrap().about(), setup) }).unwrap()
}

pub fn run_in(setup: &Setup, bench: &str, seed: u64, amount: u64, axes: Axes) -> Run {
    let sweep = sweep(setup, bench, seed, amount, axes);
    sweep.vet().unwrap();
    run_on(1, sweep, &AtomicBool::new(false), |_| ())
}

pub fn run(bench: &str, seed: u64, amount: u64, axes: Axes) -> Run {
    run_in(&Setup::standard(), bench, seed, amount, axes)
}

pub fn rows(run: &Run) -> Vec<Value> {
    report::json(run)["rows"].as_array().unwrap().clone()
}

/// The shooter replays one probe a second: its round trip in ms, or `None` if it was lost.
pub fn recorded(probes: impl IntoIterator<Item = Option<i64>>) -> Setup {
    let sample = |(second, trip): (i64, Option<i64>)| LatencySample { at: ms(second * 1000), round_trip: trip.map(ms) };
    let mut setup = Setup::standard();
    setup.scenario.shooter.link.recording = Some("pings.txt".to_owned());
    setup.recordings[0] = Some(Arc::new(Recording::new((0..).zip(probes).map(sample).collect()).unwrap()));
    setup
}
