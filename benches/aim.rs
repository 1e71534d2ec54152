//! What the aim chain and the result card cost on one core.
//!
//! The card follows a drag only if a comparison of two profiles over 50 trials takes under 50 ms.

mod stopwatch;

use std::hint::black_box;
use std::sync::Arc;

use hitlab_aim::settings::AssistChoice;
use hitlab_aim::{Chain, Frame, Profile, Target};
use hitlab_lab::aim::experiments::{AIM, tally};
use hitlab_lab::aim::{ControlTrials, Drill, Shooter, Task, trial_seed};
use hitlab_lab::harness::Difference;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::hand::{AimDevice, HandModel, Skill};
use hitlab_sim::game::random::Seed;
use hitlab_sim::quantile::median;
use hitlab_sim::time::Span;
use stopwatch::{baseline_seconds, seconds};

const ROUNDS: usize = 9;
const CHAIN_STEPS: u32 = 100_000;

fn median_seconds(mut timed: impl FnMut() -> f64) -> f64 {
    median((0..ROUNDS).map(|_| timed())).expect("there are rounds")
}

fn chain() {
    let profile = Profile::default();
    let mut frame = Frame::new(1.0 / 144.0, [0.0, 1.66, 0.0], [0.0, 0.0, -1.0]);
    frame.stick = [0.4, 0.1];
    for count in [0, 1, 16] {
        let target = |id: u64| Target::new(id, [id as f32, 0.95, -20.0], [id as f32, 1.66, -20.0], 0.25);
        let (targets, mut chain): (Vec<_>, _) = ((0..count).map(target).collect(), Chain::default());
        let mut step = || _ = black_box(chain.step(black_box(&profile), black_box(&frame), black_box(&targets)));
        let taken = median_seconds(|| seconds(|| (0..CHAIN_STEPS).for_each(|_| step())));
        println!("a step of the chain with {count} targets: {:.0} ns", taken * 1e9 / f64::from(CHAIN_STEPS));
    }
}

/// What the card does after an edit: play and statistics. After a change of task or pin it also stages the control.
fn comparison() {
    let setup = Setup::standard();
    let thumb = |assist| Shooter {
        profile: Arc::new(setup.profile.keeping(assist)),
        model: HandModel::new(AimDevice::Thumb, Skill::Average),
        input_lag: Span::ZERO,
    };
    let [off, full] = [thumb(AssistChoice::Off), thumb(AssistChoice::Full)];
    println!("\nA comparison over 50 trials, in milliseconds and times the baseline (medians of {ROUNDS} runs)");
    println!("task      after an edit     from nothing");
    for (task, name) in Task::ALL.into_iter().zip(Task::NAMES) {
        let drill = Drill::new(&setup, task, task.usual_distance_m());
        let stage = || ControlTrials::new(&drill, &off, (0..50).map(|trial| trial_seed(Seed(1), trial)));
        let compare = |control: &ControlTrials| {
            let [off, full] = [tally(&control.outcomes), tally(&control.play(&full))];
            let figures = AIM.metrics.iter().map(|metric| {
                let difference = Difference::between(metric, off.samples(metric.key), full.samples(metric.key), true);
                (off.estimate(metric), full.estimate(metric), difference)
            });
            figures.collect::<Vec<_>>()
        };
        let control = stage();
        let edited = median_seconds(|| seconds(|| _ = black_box(compare(&control))));
        let whole = median_seconds(|| seconds(|| _ = black_box(compare(&stage()))));
        let baseline = median_seconds(baseline_seconds);
        let [edited, whole] = [edited, whole].map(|taken| format!("{:9.1} {:6.2}", taken * 1e3, taken / baseline));
        println!("{name:6} {edited} {whole}");
    }
}

fn main() {
    chain();
    comparison();
}
