//! `bench matchup`: its axes, its figures, and one fight as a trial.

use hitlab_sim::assets::hand::{AimDevice, SeatHand};
use hitlab_sim::game::random::Seed;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::Span;

use super::contender::Contender;
use super::fight::{FightResult, Matchup};
use super::record::{TTK, WIN_RATE};
use super::tactic::Tactic;
use super::venue::{FightTerms, Opening, Venue};
use crate::aim::experiments::named;
use crate::harness::{
    About, Amount, Axis, AxisFileKind, AxisValues, Cell, Experiment, Headline, Measured, Metric, Trial, typed,
};
use crate::netcode::staging::DISTANCE;

pub struct MatchupExperiment;

/// One axis for each side.
macro_rules! for_each_side {
    ($key:literal, $label:literal, $help:literal, $takes:expr) => {
        [
            axis(
                [concat!("a_", $key), concat!("a-", $key), concat!("A's ", $label), "", concat!("A's ", $help)],
                $takes,
            ),
            axis(
                [concat!("b_", $key), concat!("b-", $key), concat!("B's ", $label), "", concat!("B's ", $help)],
                $takes,
            ),
        ]
    };
}

const fn axis([key, flag, label, unit, help]: [&'static str; 5], takes: AxisValues) -> Axis {
    Axis { key, flag, label, unit, help, takes }
}

const WEAPON: [Axis; 2] =
    for_each_side!("weapon", "weapon", "weapon: built-in, or a file", AxisValues::Files(AxisFileKind::Weapon));
const CHARACTER: [Axis; 2] = for_each_side!(
    "character",
    "character",
    "character: built-in, or a file",
    AxisValues::Files(AxisFileKind::Character)
);
const PROFILE: [Axis; 2] = for_each_side!(
    "profile",
    "aim profile",
    "aim profile: built-in, or a file. A mouse has none",
    AxisValues::Files(AxisFileKind::Profile)
);
const HAND: [Axis; 2] =
    for_each_side!("hand", "hand", "thumb on a stick, or hand on a mouse", AxisValues::Words(&AimDevice::NAMES));
const SKILL: [Axis; 2] = for_each_side!(
    "skill",
    "skill",
    "reaction, steadiness and recoil control, from 0 to 1. An average player has 0.5",
    AxisValues::Numbers { least: 0.0, most: 1.0, default: |_| typed(SeatHand::default().skill) }
);
const TACTIC: [Axis; 2] = for_each_side!(
    "tactic",
    "tactic",
    "use of ADS, and whether they stand still to fire. `auto` does what the gun rewards",
    AxisValues::Words(&Tactic::NAMES)
);
const RANGE: Axis = axis(
    [DISTANCE, "distance", "Distance", "m", "Between the players, who keep it as they strafe"],
    AxisValues::Numbers {
        least: *FightTerms::DISTANCE_M.start() as f64,
        most: *FightTerms::DISTANCE_M.end() as f64,
        default: |_| 15.0,
    },
);
const AIM: Axis = axis(["aim", "aim", "Aim point", "", "Where both aim"], AxisValues::Words(&FightTerms::AIM_NAMES));
const OPENING: Axis = axis(
    ["opening", "opening", "Opening", "", "How both start: strafing with the gun at the hip, in ADS, or sprinting"],
    AxisValues::Words(&Opening::NAMES),
);
const LIMIT: Axis = axis(
    ["time_limit_s", "time-limit", "Time limit", "s", "A fight with no kill by then is a draw"],
    AxisValues::Numbers {
        least: *FightTerms::LIMIT_S.start() as f64,
        most: *FightTerms::LIMIT_S.end() as f64,
        default: |_| typed(FightTerms::default().limit_s),
    },
);

const TRADES: Metric = Metric::rate("trade_rate", "Both die");
const DRAWS: Metric = Metric::rate("draw_rate", "Draws").detail();

/// One rate for each side, which the printed table leaves out.
macro_rules! rate_of_each_side {
    ($key:literal, $label:literal) => {
        [
            Metric::rate(concat!("a_", $key), concat!("A's ", $label)).detail().needing_an_event(),
            Metric::rate(concat!("b_", $key), concat!("B's ", $label)).detail().needing_an_event(),
        ]
    };
}

const ACCURACY: [Metric; 2] = rate_of_each_side!("accuracy", "accuracy");
const HEAD_HITS: [Metric; 2] = rate_of_each_side!("headshot_rate", "hits on the head");
const IN_ADS: [Metric; 2] = rate_of_each_side!("ads_rate", "fights in ADS");
const STOPPING: [Metric; 2] = rate_of_each_side!("stop_rate", "fights stopping to fire");
const FIRST_SHOT: [Metric; 2] = [
    Metric::median("a_first_shot_ms_median", "A's first shot", "ms").decimals(0).detail().needing_an_event(),
    Metric::median("b_first_shot_ms_median", "B's first shot", "ms").decimals(0).detail().needing_an_event(),
];

#[rustfmt::skip]
static ABOUT: About = About {
    name: "matchup",
    title: "Matchup",
    question: "How often does one gun beat another, at each distance and in whose hands?",
    common: &[
        "rtt_ms", "jitter_ms", "loss_percent", "link", "trace", "tick_hz", "snapshot_hz", "interp", "fps",
        "max_rewind_ms", "rewind", "weapon", "character", "profile",
    ],
    axes: &[
        WEAPON[0], WEAPON[1], RANGE, HAND[0], HAND[1], SKILL[0], SKILL[1], CHARACTER[0], CHARACTER[1],
        PROFILE[0], PROFILE[1], TACTIC[0], TACTIC[1], AIM, OPENING, LIMIT,
    ],
    usual: &[("a_weapon", "smg"), ("b_weapon", "carbine"), (DISTANCE, "4,8,15,25,40")],
    amount: Amount::Trials(200),
    seconds_each: 3.0,
    metrics: &[
        WIN_RATE, TRADES, TTK[0], TTK[1], DRAWS, ACCURACY[0], ACCURACY[1], HEAD_HITS[0], HEAD_HITS[1],
        FIRST_SHOT[0], FIRST_SHOT[1], IN_ADS[0], IN_ADS[1], STOPPING[0], STOPPING[1],
    ],
    plots: &[
        Headline::Lines { metric: WIN_RATE.key, along: DISTANCE },
        Headline::Lines { metric: TTK[0].key, along: DISTANCE },
        Headline::Lines { metric: TTK[1].key, along: DISTANCE },
    ],
    real_time: false,
};

impl Experiment for MatchupExperiment {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn refusal(&self, cell: &Cell) -> Option<String> {
        matchup(cell, Seed::default()).refusal()
    }

    fn seeds_its_own_trials(&self) -> bool {
        true
    }

    fn run(&self, trial: &Trial<'_>) -> Measured {
        matchup(trial.cell, trial.seed).fight(trial.index).as_ref().map_or_else(Measured::default, measured)
    }

    fn watch(&self, trial: &Trial<'_>) -> Option<(Sim, Span)> {
        matchup(trial.cell, trial.seed).watch(trial.index).map(|(sim, length, _)| (sim, length))
    }
}

fn matchup(cell: &Cell, seed: Seed) -> Matchup {
    let terms = FightTerms {
        aim: named(cell.word(AIM.key), FightTerms::AIM_NAMES, FightTerms::AIM_POINTS),
        opening: named(cell.word(OPENING.key), Opening::NAMES, Opening::ALL),
        limit_s: cell.number(LIMIT.key) as f32,
    };
    let sides = [0, 1].map(|side| {
        let mut contender = Contender::of_seat(&cell.setup, side);
        let device = named(cell.word(HAND[side].key), AimDevice::NAMES, AimDevice::ALL);
        contender.hand = SeatHand { device, skill: cell.number(SKILL[side].key) as f32 };
        contender.tactic = Tactic::named(cell.word(TACTIC[side].key));
        contender
    });
    let distance_m = cell.number(DISTANCE) as f32;
    Matchup { venue: Venue::new(&cell.setup, terms), sides, distance_m, seed }
}

fn measured(fight: &FightResult) -> Measured {
    let mut measured = Measured::over(fight.simulated_s.into());
    measured.set(WIN_RATE.key, fight.score()).set(TRADES.key, fight.is_trade()).set(DRAWS.key, fight.is_draw());
    for (index, side) in fight.sides.iter().enumerate() {
        measured
            .set(TTK[index].key, side.kill_ms.unwrap_or(f32::NAN))
            .set(FIRST_SHOT[index].key, side.first_shot_ms.unwrap_or(f32::NAN))
            .ratio(ACCURACY[index].key, side.hits, side.pellets)
            .ratio(HEAD_HITS[index].key, side.head_hits, side.hits)
            .set(IN_ADS[index].key, side.tactic.ads)
            .set(STOPPING[index].key, side.tactic.stops);
    }
    measured
}
