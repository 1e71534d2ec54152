//! Of the shots that hit on the shooter's screen, how many does the server confirm?

use glam::Vec3;
use hitlab_sim::assets::weapon::Delivery;
use hitlab_sim::bots::{AimPoint, Antic, Marksman, Mover, Pilot};
use hitlab_sim::game::body::{PlayerId, SHOOTER};
use hitlab_sim::game::gun;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::Ledger;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, Span};

use super::staging;
use super::staging::{PATIENCE, StartCue};
use crate::harness::{About, Amount, Axis, AxisValues, Experiment, Headline, Measured, Metric, NETCODE_AXES, Trial};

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
            help: "At the head's center, or at random within 2 cm either side of the outline",
            takes: AxisValues::Words(&["center", "edge"]),
        },
        Axis {
            key: "target",
            flag: "target",
            label: "Target",
            unit: "",
            help: "What the target does as it runs left and right",
            takes: AxisValues::Words(&["strafe", "jump", "crouch", "spin", "slide"]),
        },
    ],
    usual: &[("rtt_ms", "0,50,100,150,200,250"), ("rewind", "none,ping,exact")],
    amount: Amount::Shots { usual: 1000, each: 100 },
    seconds_each: 0.12,
    metrics: &[
        Metric::sum("shots", "Shots"),
        Metric::sum("seen_hits", "Seen hits"),
        Metric::sum("confirmed", "Confirmed"),
        Metric::rate("rate", "Hits that register").higher_is_better(),
        Metric::sum("phantom", "Phantom hits").lower_is_better(),
        Metric::max("error_mm_max", "Worst pose error", "mm").lower_is_better(),
        Metric::counts("causes", "Lost hits"),
        Metric::sum("zone_changes", "Zone changes").lower_is_better().detail(),
        Metric::mean("confirm_ms", "Time to confirmation", "ms").lower_is_better().detail(),
        Metric::mean("rewind_ms", "Rewind needed", "ms").detail(),
        Metric::mean("clock_error_ms", "Clock error", "ms").lower_is_better().detail().decimals(2),
        // Each confirmed hit adds bytes, so less is not always better.
        Metric::mean("down_kb_per_s", "Bandwidth down", "kB/s").detail(),
        Metric::mean("up_kb_per_s", "Bandwidth up", "kB/s").detail(),
    ],
    plots: &[Headline::Lines { metric: "rate", along: "rtt_ms" }, Headline::Stack { metric: "causes" }],
    real_time: false,
};

impl Experiment for Hitreg {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn run(&self, trial: &Trial) -> Measured {
        let (mut sim, length) = stage(trial);
        let wanted = trial.amount as usize;
        // A burst may run past the last shot wanted.
        let mut ledger = Ledger::new(wanted + 1024);
        let mut clock = ClockError::default();
        staging::run_until(&mut sim, &mut (), PATIENCE, |sim, ()| sim.view(SHOOTER).is_some());
        let (began, before) = (sim.now(), sim.net(SHOOTER));
        staging::run_until(&mut sim, &mut (&mut ledger, &mut clock), length * 2 + PATIENCE, |_, (ledger, _)| {
            ledger.records().len() >= wanted && staging::is_settled(ledger)
        });

        let (after, seconds) = (sim.net(SHOOTER), (sim.now() - began).secs());
        let mut measured = Measured::over(sim.now().secs());
        measured
            .ratio("clock_error_ms", clock.total.ms(), clock.frames)
            .ratio("down_kb_per_s", (after.down.bytes - before.down.bytes) as f64 / 1000.0, seconds)
            .ratio("up_kb_per_s", (after.up.bytes - before.up.bytes) as f64 / 1000.0, seconds);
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
        Some(stage(trial))
    }
}

fn stage(trial: &Trial) -> (Sim, Span) {
    let mut setup = staging::steady(&trial.cell.setup);
    let range_m = staging::range_m(&setup);
    setup.map = staging::arena("Hit registration", Vec3::ZERO, Vec3::NEG_Z * range_m, &[]);
    let antic = match trial.cell.word("target") {
        "jump" => Antic::Jump,
        "crouch" => Antic::Crouch,
        "spin" => Antic::Spin,
        "slide" => Antic::Slide,
        _ => Antic::None,
    };
    let half_lane_m = if matches!(setup.weapon.delivery, Delivery::Melee { .. }) { range_m * 0.4 } else { 3.0 };
    let target = Mover::new(antic, trial.seed.named("target")).within(half_lane_m);

    let mark = if trial.cell.word("aim") == "edge" { AimPoint::Edge } else { AimPoint::Center };
    let mut marksman = Marksman::new(mark, trial.seed.named("shooter")).limited_to(trial.amount);
    // The shots of each trial fall at another phase of the server's ticks.
    let begins = staging::ready_at(&setup) + Span::from_ms(trial.seed.named("phase").stream().between(0.0, 200.0));
    let mut cue = StartCue::at(begins);
    let shooter = move |view: &View| if cue.is_given(view) { marksman.input(view) } else { Input::default() };

    let firing = Span::from_secs(trial.amount as f64 / gun::rate_limit(&setup.weapon, false).shots_per_s);
    (
        staging::start(&setup, trial, [Box::new(shooter), Box::new(target)]),
        begins - Instant::ZERO + firing + Span::from_secs(1),
    )
}

fn score(records: &[ShotRecord], measured: &mut Measured) {
    let count = |test: fn(&ShotRecord) -> bool| records.iter().filter(|record| test(record)).count() as u32;
    let seen_hits = count(|record| record.seen_zone().is_some());
    let confirmed = count(|record| record.seen_zone().is_some() && record.verdict().is_some());
    measured
        .set("shots", records.len() as u32)
        .set("seen_hits", seen_hits)
        .set("confirmed", confirmed)
        .ratio("rate", confirmed, seen_hits)
        .set("phantom", count(|record| record.seen_zone().is_none() && record.verdict().is_some()))
        .set(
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
#[derive(Default)]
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
