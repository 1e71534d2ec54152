//! Of the shots that hit on the shooter's screen, how many does the server confirm?

use std::ops::Range;

use glam::Vec3;
use hitlab_sim::assets::weapon::Delivery;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::{AimPoint, Antic, Marksman, Mover, Pilot};
use hitlab_sim::game::body::{PlayerId, SHOOTER};
use hitlab_sim::game::gun;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::Ledger;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, Span};

use super::outage::{OUTAGE, Outages};
use super::staging::{self, DISTANCE, PATIENCE, StartCue};
use crate::harness::{
    About, Amount, Axis, AxisValues, Cell, Experiment, Headline, Measured, Metric, NETCODE_AXES, Trial, typed,
};

pub struct Hitreg;

static ABOUT: About = About {
    name: "hitreg",
    title: "Hit registration",
    question: "Of the shots that hit on the shooter's screen, how many does the server confirm?",
    common: NETCODE_AXES,
    axes: &[
        Axis {
            key: "aim",
            flag: "aim",
            label: "Aim",
            unit: "",
            help: "At the head's center, at random within 2 cm either side of the outline, or at the chest's center",
            takes: AxisValues::Words(&["center", "edge", "chest"]),
        },
        Axis {
            key: "target",
            flag: "target",
            label: "Target",
            unit: "",
            help: "What the target does as it runs left and right",
            takes: AxisValues::Words(&["strafe", "jump", "crouch", "spin", "slide"]),
        },
        staging::distance_axis(0.1, |cell| typed(staging::range_m(&cell.setup))),
    ],
    usual: &[("rtt_ms", "0,50,100,150,200,250"), ("rewind", "none,ping,exact")],
    amount: Amount::Shots { usual: 1000, each: 100 },
    seconds_each: 0.12,
    metrics: &[
        Metric::sum("shots", "Shots"),
        Metric::sum("seen_hits", "Seen hits"),
        Metric::sum("confirmed", "Confirmed"),
        Metric::rate("rate", "Hits that register").higher_is_better(),
        OUTAGE,
        Metric::sum("phantom", "Phantom hits").lower_is_better(),
        Metric::max("error_mm_max", "Worst pose error", "mm").lower_is_better(),
        Metric::counts("causes", "Lost hits").usually(staging::USUAL_CAUSES),
        Metric::sum("zone_changes", "Zone changes").lower_is_better().detail(),
        Metric::mean("confirm_ms", "Time to confirmation", "ms").lower_is_better().detail(),
        Metric::mean("rewind_ms", "Rewind needed", "ms").detail(),
        Metric::mean("clock_error_ms", "Clock error", "ms")
            .lower_is_better()
            .detail()
            .decimals(2)
            .depending_on_trial_length(),
        // Each confirmed hit adds bytes, so less is not always better.
        Metric::mean("down_kb_per_s", "Bandwidth down", "kB/s").detail().depending_on_trial_length(),
        Metric::mean("up_kb_per_s", "Bandwidth up", "kB/s").detail().depending_on_trial_length(),
    ],
    plots: &[Headline::Lines { metric: "rate", along: "rtt_ms" }, Headline::Stack { metric: "causes" }],
    real_time: false,
};

impl Experiment for Hitreg {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn refusal(&self, cell: &Cell) -> Option<String> {
        staging::too_many_in_the_air(cell)
    }

    fn shared_defaults(&self) -> &'static [&'static str] {
        &[DISTANCE]
    }

    fn run(&self, trial: &Trial) -> Measured {
        let (mut sim, firing) = stage(trial);
        let (wanted, is_recorded) = (trial.amount as usize, staging::is_recorded(trial.cell));
        // A burst may run past the last shot wanted.
        let mut ledger = Ledger::new(wanted + 1024);
        let (mut clock, mut outages) = (ClockError::default(), Outages::default());
        staging::run_until(&mut sim, &mut outages, PATIENCE, |sim, _| sim.view(SHOOTER).is_some());
        // On a recording only the trial's own stretch counts, or a long wait for verdicts would outweigh the others.
        if is_recorded {
            sim.run_until(firing.start, &mut (&mut ledger, &mut outages));
        }
        let (began, before) = (sim.now(), sim.net(SHOOTER));
        if is_recorded {
            sim.run_until(firing.end, &mut (&mut (&mut ledger, &mut outages), &mut clock));
        }
        let stretch = (sim.now(), sim.net(SHOOTER), clock);
        let limit = staging::watched_for(&firing) * 2 + PATIENCE;
        let mut watchers = (&mut ledger, &mut outages);
        staging::run_until(&mut sim, &mut (&mut watchers, &mut clock), limit, |sim, ((ledger, outages), _)| {
            let is_done = ledger.records().len() >= wanted && staging::is_settled(ledger);
            is_done || (is_recorded && outages.has_outlasted(firing.end, sim.now()))
        });

        let (ended, after, clock) = if is_recorded { stretch } else { (sim.now(), sim.net(SHOOTER), clock) };
        let mut measured = Measured::over(sim.now().secs());
        if sim.view(SHOOTER).is_some() {
            let seconds = (ended - began).secs();
            measured
                .ratio("clock_error_ms", clock.total.ms(), clock.frames)
                .ratio("down_kb_per_s", (after.down.bytes - before.down.bytes) as f64 / 1000.0, seconds)
                .ratio("up_kb_per_s", (after.up.bytes - before.up.bytes) as f64 / 1000.0, seconds);
        }
        outages.report(firing, sim.now(), &mut measured);
        let mut records = ledger.into_records();
        records.sort_by_key(|record| record.id);
        records.truncate(wanted);
        score(&records, &mut measured);
        if trial.keeps_shots {
            measured.shots = records;
        }
        measured
    }

    fn watch(&self, trial: &Trial) -> Option<(Sim, Span)> {
        let (sim, firing) = stage(trial);
        Some((sim, staging::watched_for(&firing)))
    }
}

/// Returns the time in which the shots are due.
fn stage(trial: &Trial) -> (Sim, Range<Instant>) {
    let mut cell = staging::steady(trial.cell.clone());
    let range_m = cell.number(DISTANCE) as f32;
    cell.setup.map = staging::arena("Hit registration", Vec3::ZERO, Vec3::NEG_Z * range_m, &[]);
    let antic = match trial.cell.word("target") {
        "jump" => Antic::Jump,
        "crouch" => Antic::Crouch,
        "spin" => Antic::Spin,
        "slide" => Antic::Slide,
        _ => Antic::None,
    };
    let half_lane_m = if matches!(cell.setup.weapon.delivery, Delivery::Melee { .. }) { range_m * 0.4 } else { 3.0 };
    let target = Mover::new(antic, trial.seed.named("target")).within(half_lane_m);

    let mark = match trial.cell.word("aim") {
        "edge" => AimPoint::Edge,
        "chest" => AimPoint::Zone(Zone::Chest),
        _ => AimPoint::Center,
    };
    let mut marksman = Marksman::new(mark, trial.seed.named("shooter")).limited_to(trial.amount);
    // The shots of each trial fall at another phase of the server's ticks.
    let begins =
        staging::ready_at(&cell, trial) + Span::from_ms(trial.seed.named("phase").stream().between(0.0, 200.0));
    let mut cue = StartCue::at(begins);
    let shooter = move |view: &View| if cue.is_given(view) { marksman.input(view) } else { Input::default() };

    let firing = Span::from_secs(trial.amount as f64 / gun::rate_limit(&cell.setup.weapon, false).shots_per_s);
    (staging::start(&cell, trial, [Box::new(shooter), Box::new(target)]), begins..begins + firing)
}

fn score(records: &[ShotRecord], measured: &mut Measured) {
    let count = |test: fn(&ShotRecord) -> bool| records.iter().filter(|record| test(record)).count() as u32;
    let seen_hits = count(|record| record.seen_zone().is_some());
    let confirmed = count(|record| record.seen_zone().is_some() && record.verdict().is_some());
    measured
        .set("shots", records.len() as u32)
        .set("seen_hits", seen_hits)
        .set("confirmed", confirmed)
        .ratio("rate", confirmed, seen_hits);
    if records.is_empty() {
        return;
    }
    measured.set("phantom", count(|record| record.seen_zone().is_none() && record.verdict().is_some())).set(
        "zone_changes",
        count(|record| record.seen_zone().zip(record.verdict()).is_some_and(|(seen, judged)| seen != judged)),
    );
    if let Some(worst) = records.iter().filter_map(ShotRecord::error_m).reduce(f32::max) {
        measured.set("error_mm_max", worst * 1000.0);
    }
    for cause in records.iter().filter_map(ShotRecord::cause) {
        measured.count("causes", cause.name(), 1);
    }
    let mut mean = |key, part: fn(&ShotRecord) -> Option<Span>| {
        let (total, count) =
            records.iter().filter_map(part).fold((0.0, 0), |(total, count), span| (total + span.ms(), count + 1));
        measured.ratio(key, total, count);
    };
    mean("confirm_ms", |record| Some(record.answer?.waited));
    mean("rewind_ms", |record| Some(record.judged.as_ref()?.needed));
}

/// How far the shooter's clock is from the server's, over its frames.
#[derive(Clone, Copy, Default)]
struct ClockError {
    total: Span,
    frames: u32,
}

impl Observer for ClockError {
    fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
        if player == SHOOTER {
            self.total += (view.time - now).abs();
            self.frames += 1;
        }
    }
}
