//! Two players run and jump. How often does the connection make either side guess?

use glam::Vec3;
use hitlab_sim::bots::{Antic, Mover, Pilot};
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span};

use super::outage::{OUTAGE, Outages};
use super::staging::{self, PATIENCE, SETTLING};
use crate::harness::{About, Amount, Experiment, Headline, Measured, Metric, NETCODE_AXES, Trial};

pub struct MovementExperiment;

static ABOUT: About = About {
    name: "movement",
    title: "Movement",
    question: "How often is a player corrected, the server starved of input, or a frame drawn past its last snapshot?",
    common: NETCODE_AXES,
    axes: &[],
    usual: &[("jitter_ms", "0,5,10,20,40"), ("netcode.buffers", "fixed,adaptive")],
    amount: Amount::Seconds { usual: 200, each: 20 },
    seconds_each: 1.1,
    metrics: &[
        Metric::mean("corrections_per_s", "Corrections", "/s").lower_is_better().decimals(2),
        Metric::rate("starved", "Starved ticks").lower_is_better().decimals(2),
        Metric::rate("extrapolated", "Extrapolated frames").lower_is_better().decimals(2),
        Metric::mean("interpolation_ms", "Interpolation delay", "ms").lower_is_better(),
        Metric::mean("input_buffer_ms", "Input waiting", "ms").lower_is_better(),
        OUTAGE,
    ],
    plots: &[
        Headline::Lines { metric: "starved", along: "jitter_ms" },
        Headline::Lines { metric: "corrections_per_s", along: "jitter_ms" },
        Headline::Lines { metric: "extrapolated", along: "jitter_ms" },
        Headline::Lines { metric: "interpolation_ms", along: "jitter_ms" },
    ],
    real_time: false,
};

impl Experiment for MovementExperiment {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    /// Measures the shooter's seat, which is the one that a recording is given to.
    fn run(&self, trial: &Trial) -> Measured {
        const SAMPLES_A_SECOND: u32 = 23;
        let mut sim = stage(trial);
        let mut outages = Outages::default();
        if !staging::run_until(&mut sim, &mut outages, PATIENCE, |sim, _| staging::have_joined(sim)) {
            let mut measured = Measured::over(sim.now().secs());
            outages.report(staging::ready_at(trial.cell, trial)..sim.now(), sim.now(), &mut measured);
            return measured;
        }
        sim.run_for(SETTLING, &mut outages);
        if staging::is_recorded(trial.cell) {
            sim.run_until(staging::ready_at(trial.cell, trial), &mut outages);
        }
        let began = sim.now();
        let (before, samples) = (sim.net(SHOOTER), trial.amount as u32 * SAMPLES_A_SECOND);
        let (mut interpolation, mut waiting) = (Span::ZERO, Span::ZERO);
        for _ in 0..samples {
            sim.run_for(Span::from_hz(SAMPLES_A_SECOND), &mut outages);
            let net = sim.net(SHOOTER);
            interpolation += net.interpolation;
            waiting += net.input_margin;
        }
        let after = sim.net(SHOOTER);
        let mut measured = Measured::over(sim.now().secs());
        measured
            .ratio("corrections_per_s", (after.corrections - before.corrections) as f64, trial.amount as f64)
            .ratio("starved", (after.starved - before.starved) as f64, (after.ticks - before.ticks) as f64)
            .ratio(
                "extrapolated",
                (after.extrapolated - before.extrapolated) as f64,
                (after.frames - before.frames) as f64,
            )
            .ratio("interpolation_ms", interpolation.ms(), samples)
            .ratio("input_buffer_ms", waiting.ms(), samples);
        outages.report(began..sim.now(), sim.now(), &mut measured);
        measured
    }

    fn watch(&self, trial: &Trial) -> Option<(Sim, Span)> {
        Some((
            stage(trial),
            staging::ready_at(trial.cell, trial) - Instant::ZERO + Span::from_secs(trial.amount as f64),
        ))
    }
}

fn stage(trial: &Trial) -> Sim {
    let mut cell = staging::steady(trial.cell.clone());
    cell.setup.map = staging::arena("Movement", Vec3::ZERO, Vec3::NEG_Z * 10.0, &[]);
    let mover = |index| -> Box<dyn Pilot> { Box::new(Mover::new(Antic::Jump, trial.seed.named("mover").nth(index))) };
    staging::start(&cell, trial, [mover(0), mover(1)])
}
