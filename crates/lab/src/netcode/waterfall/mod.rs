//! One shot's and one peek's whole delay, stage by stage. Each is played, and its stages are read off what happened.

mod chart;
mod stages;
mod timeline;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use chart::StageChain;
pub use chart::{Waterfall, WaterfallStep};
use glam::Vec3;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::{AimPoint, Antic, Marksman, Mover, Pilot};
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::Span;
pub use stages::StagePlace;
use timeline::TrialTimeline;

use super::peek::{self, HOLDER, PEEKER, Peek, PeekWatcher};
use super::staging::{self, PATIENCE, SETTLING};
use crate::harness::{Experiment, Plan, Sweep, SweepError, Trial};

const TARGET_M: f32 = 10.0;

#[derive(Debug, thiserror::Error)]
pub enum WaterfallError {
    #[error(transparent)]
    Sweep(#[from] SweepError),
    #[error("the connection never let the {0} finish")]
    Unfinished(&'static str),
    #[error("a waterfall follows one connection, not a population; give that connection's ping or link")]
    Population,
}

/// The benchmark whose axes set up a waterfall.
pub const BENCHMARK: &dyn Experiment = &Peek;

/// A shot and a peek, in the first cell of `plan`. The peek is the benchmark's own, when that plays one trial.
pub fn measure(plan: Plan) -> Result<[Waterfall; 2], WaterfallError> {
    let sweep = Sweep::of(BENCHMARK, Plan { amount: 1, ..plan })?;
    sweep.vet()?;
    if sweep.has_population() {
        return Err(WaterfallError::Population);
    }
    let played = sweep.with_trial(0, 0, |_, trial| (shot(trial), peek(trial)));
    let (shot, peek) = played.expect("the cell has been vetted");
    Ok([shot.ok_or(WaterfallError::Unfinished("shot"))?, peek.ok_or(WaterfallError::Unfinished("peek"))?])
}

fn shot(trial: &Trial) -> Option<Waterfall> {
    let mut cell = Peek.as_played(trial.cell.clone());
    // A charge or a flight would pass for a stage of the engine.
    cell.setup.primaries_mut().for_each(|weapon| *weapon = Setup::standard().weapon);
    cell.setup.map = staging::arena("Waterfall", Vec3::ZERO, Vec3::NEG_Z * TARGET_M, &[]);
    let (cell, is_pressed) = (staging::steady(cell), Arc::new(AtomicBool::new(false)));
    let mut marksman = Marksman::new(AimPoint::Zone(Zone::Chest), trial.seed).limited_to(1);
    let trigger = is_pressed.clone();
    let shooter = move |view: &View| if trigger.load(Relaxed) { marksman.input(view) } else { Input::default() };
    let mut sim = staging::start(&cell, trial, [Box::new(shooter), Box::new(Mover::new(Antic::None, trial.seed))]);

    let mut timeline = TrialTimeline::new(&cell.setup.scenario);
    staging::run_until(&mut sim, &mut timeline, PATIENCE, |sim, _| staging::have_joined(sim)).then_some(())?;
    let settled = sim.now() + SETTLING + cell.setup.scenario.light_delay(SHOOTER.index());
    let pressed = peek::begins(&cell, trial).max(settled);
    sim.run_until(pressed, &mut timeline);
    is_pressed.store(true, Relaxed);
    staging::run_until(&mut sim, &mut timeline, PATIENCE, |_, timeline| timeline.answered_at.is_some());
    show_the_last_frames(&mut sim, &mut timeline);

    let is_lit = |at| timeline.shown(SHOOTER, at).is_some_and(|[_, lit]| lit <= pressed);
    let picture = timeline.frames[SHOOTER.index()].iter().rfind(|frame| is_lit(frame.at))?;
    let mut chain = StageChain::from(picture.drawn_time);
    chain.section("From the target to the shooter's eye");
    timeline.snapshot_to(&mut chain, SHOOTER, picture.snapshot)?;
    chain.until(stages::INTERPOLATION, picture.at - cell.setup.scenario.netcode.pipeline.smoothing_reach());
    chain.until(stages::SMOOTHING, picture.at);
    timeline.to_the_eye(&mut chain, SHOOTER)?;
    chain.until(stages::ON_SCREEN, pressed);

    let (judged_at, rewind) = timeline.judged?;
    chain.section("From the trigger to the verdict");
    chain.until(stages::INPUT, timeline.fired_at?);
    timeline.to_the_server(&mut chain, SHOOTER, |packet| packet.has_shot)?;
    chain.until(stages::INPUT_BUFFER, judged_at);

    chain.section("From the verdict to the hit marker");
    timeline.verdict_to(&mut chain, SHOOTER)?;
    let answered_at = timeline.answered_at?;
    chain.until(stages::NEXT_FRAME, timeline.first_frame(SHOOTER, |frame| frame.at >= answered_at)?.at);
    timeline.to_the_eye(&mut chain, SHOOTER)?;
    let totals = vec![
        chain.total("total_ms", "Whole delay", [picture.drawn_time, chain.at]),
        chain.total("trigger_to_marker_ms", "Trigger to marker", [pressed, chain.at]),
        chain.total("rewind_ms", "Rewind needed", [judged_at - rewind, judged_at]),
    ];
    Some(Waterfall { title: "One shot", sections: chain.sections, totals })
}

/// Follows the one step that brings the holder into the peeker's sight, to both screens.
fn peek(trial: &Trial) -> Option<Waterfall> {
    let (mut sim, swing) = peek::stage(trial);
    let mut watchers = (&mut TrialTimeline::new(&sim.setup().scenario), &mut PeekWatcher::new(trial.cell));
    let limit = staging::watched_for(&swing) + PATIENCE;
    staging::run_until(&mut sim, &mut watchers, limit, |_, (_, watcher)| watcher.sightings().is_some());
    let (timeline, watcher) = watchers;
    let ([peeked, held], passed) = watcher.sightings()?;
    show_the_last_frames(&mut sim, timeline);
    let (step, stepped_at) = *timeline.ticks.iter().find(|(_, time)| *time >= passed)?;
    let made = timeline.first_frame(PEEKER, |frame| frame.predicted >= step)?.at;

    let mut chain = StageChain::from(made);
    chain.section("From the step to the peeker's eye");
    chain.until(stages::OWN_STEP, peeked);
    timeline.to_the_eye(&mut chain, PEEKER)?;
    let peeker_sees = std::mem::replace(&mut chain.at, made);

    chain.section("From the same step to the holder's eye");
    timeline.to_the_server(&mut chain, PEEKER, |packet| packet.tick >= Some(step))?;
    chain.until(stages::INPUT_BUFFER, stepped_at);
    timeline.snapshot_to(&mut chain, HOLDER, step)?;
    let smoothing = sim.setup().scenario.netcode.pipeline.smoothing_reach();
    for (stage, ahead) in [(stages::INTERPOLATION, smoothing), (stages::SMOOTHING, Span::ZERO)] {
        chain.until(stage, timeline.first_frame(HOLDER, |frame| frame.drawn_time + ahead >= passed)?.at);
    }
    chain.until(stages::GEOMETRY, held);
    timeline.to_the_eye(&mut chain, HOLDER)?;
    let totals = vec![chain.total("advantage_ms", "Peeker's advantage", [peeker_sees, chain.at])];
    Some(Waterfall { title: "One peek", sections: chain.sections, totals })
}

/// Plays on until what has happened so far is on both screens.
fn show_the_last_frames(sim: &mut Sim, timeline: &mut TrialTimeline) {
    let scenario = &sim.setup().scenario;
    let longest = scenario.light_delay(0).max(scenario.light_delay(1)) + scenario.netcode.interpolation();
    let ping = sim.net(SHOOTER).round_trip.max(sim.net(VICTIM).round_trip);
    sim.run_for(longest + ping + SETTLING, timeline);
}
