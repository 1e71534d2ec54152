//! What the netcode experiments share: their ground rules, their arenas, and waiting for things to happen.

use std::ops::Range;

use glam::Vec3;
use hitlab_sim::assets::map::{Block, Map, Spawn, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::{Delivery, Weapon};
use hitlab_sim::bots::Pilot;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::gun::{self, Flight};
use hitlab_sim::game::view::View;
use hitlab_sim::game::volley::STEP;
use hitlab_sim::judge::Ledger;
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, Span, ms};

use super::replayed::{self, LEAD_IN};
use crate::harness::{Axis, AxisValues, Cell, Trial};

/// A link that delivers nothing for this long ends a trial with what it has.
pub const PATIENCE: Span = ms(120_000);
/// A client's clocks have settled this long after its first frame.
pub const SETTLING: Span = ms(700);
pub const DISTANCE: &str = "distance_m";
pub const USUAL_CAUSES: &[&str] =
    &["rewind_capped", "no_rewind", "policy_error", "not_judged", "too_late", "cover_protected"];
/// How far behind the victim the backstop stands.
const BACKSTOP_M: f32 = 12.0;
const EYE_M: f32 = 1.6;
const MOST_IN_THE_AIR: f64 = 50.0;

/// The cell with nothing left to chance but the network: no spread, recoil, reload, death or slowing.
pub fn steady(mut cell: Cell) -> Cell {
    let setup = &mut cell.setup;
    for weapon in setup.primaries_mut() {
        *weapon = weapon.steadied();
        (weapon.handling.move_speed, weapon.handling.draw_ms) = (1.0, 0.0);
    }
    (setup.sidearm, setup.scenario.play.lethal) = (None, false);
    cell
}

/// 20 m, or less if the weapon does not reach that far within its compensation time.
pub fn range_m(setup: &Setup) -> f32 {
    match setup.weapon.fitted().delivery {
        Delivery::Hitscan => 20.0,
        Delivery::Melee { reach_m, .. } => (reach_m * 0.6).min(20.0),
        Delivery::Projectile { speed_mps, compensation_ms, .. } => {
            (speed_mps * compensation_ms / 1000.0 * 0.6).clamp(2.0, 20.0)
        }
    }
}

/// A floor, a backstop, and two players who face each other along Z.
pub fn arena(name: &str, shooter: Vec3, victim: Vec3, walls: &[Block]) -> Map {
    let backstop = Block { center: [0.0, 3.0, victim.z - BACKSTOP_M], size: [60.0, 6.0, 0.5], surface: Surface::Wall };
    Map {
        name: name.to_owned(),
        blocks: [&[Block::floor(), backstop], walls].concat(),
        spawns: vec![
            Spawn { position: shooter.into(), yaw_deg: 0.0 },
            Spawn { position: victim.into(), yaw_deg: 180.0 },
        ],
        ..Map::default()
    }
}

/// The axis of the distance between the players. Its default is shared by the cells of a sweep.
pub const fn distance_axis(least: f64, default: fn(&Cell) -> f64) -> Axis {
    Axis {
        key: DISTANCE,
        flag: "distance",
        label: "Distance",
        unit: "m",
        help: "Between the players; by default the furthest that suits every weapon of the sweep",
        takes: AxisValues::Numbers { least, most: 150.0, default },
    }
}

pub fn too_many_in_the_air(cell: &Cell) -> Option<String> {
    crowds_the_air(&cell.setup.weapon.fitted(), cell.number(DISTANCE) as f32)
}

/// Every projectile in the air is stepped on both sides, so a weapon that fills the air takes a thousand times as long.
pub fn crowds_the_air(weapon: &Weapon, distance_m: f32) -> Option<String> {
    let Delivery::Projectile { lifetime_ms, .. } = weapon.delivery else { return None };
    let mut flight = Flight::launch(weapon, Vec3::Y * EYE_M, Vec3::Z)?;
    let (backstop_m, mut airborne_s) = (distance_m + BACKSTOP_M, 0.0);
    while airborne_s < lifetime_ms / 1000.0 && flight.position.z < backstop_m && flight.position.y > 0.0 {
        flight.step(weapon, STEP.secs_f32());
        airborne_s += STEP.secs_f32();
    }
    let count = f64::from(airborne_s) * gun::rate_limit(weapon, false).shots_per_s;
    (count > MOST_IN_THE_AIR).then(|| {
        format!(
            "this weapon keeps {count:.0} shots in the air, each for {airborne_s:.1} s, and the limit is \
             {MOST_IN_THE_AIR}; raise `speed_mps`, or lower `lifetime_ms` or the rate of fire"
        )
    })
}

/// `cell` is the trial's, as it is played. A recording reaches the trial's place in it at [`ready_at`].
pub fn start(cell: &Cell, trial: &Trial, pilots: [Box<dyn Pilot>; 2]) -> Sim {
    let mut sim = Sim::with_pilots(&cell.setup, trial.seed, pilots);
    for player in [SHOOTER, VICTIM] {
        if let Some(recording) = cell.recording(player.index()) {
            sim.cue_recording(player, replayed::cue(recording, trial.phase(), ready_at(cell, trial)));
        }
    }
    sim
}

/// A server time by which both clients have joined and settled, on a link that behaves as it is set to.
pub fn ready_at(cell: &Cell, trial: &Trial) -> Instant {
    let scenario = &cell.setup.scenario;
    let round_trip = |seat: usize| match cell.recording(seat) {
        Some(recording) => replayed::joining_round_trip(recording, trial.phase()),
        None => Span::from_ms(scenario.seats()[seat].link.round_trip_ms()),
    };
    let lead_in = if is_recorded(cell) { LEAD_IN } else { Span::ZERO };
    Instant::ZERO
        + round_trip(0).max(round_trip(1)) * 3
        + scenario.netcode.interpolation()
        + scenario.netcode.snapshot_wait()
        + SETTLING
        + ms(200)
        + lead_in
}

/// How long a trial is worth watching, if this is when its action is due.
pub fn watched_for(action: &Range<Instant>) -> Span {
    action.end - Instant::ZERO + Span::from_secs(1)
}

pub fn is_recorded(cell: &Cell) -> bool {
    cell.recording(0).or(cell.recording(1)).is_some()
}

/// Runs until `is_done`, for at most `limit`, and returns whether it was.
pub fn run_until<O: Observer>(
    sim: &mut Sim,
    observer: &mut O,
    limit: Span,
    mut is_done: impl FnMut(&Sim, &O) -> bool,
) -> bool {
    let end = sim.now() + limit;
    while !is_done(sim, observer) {
        if sim.now() >= end {
            return false;
        }
        sim.run_for(ms(50), observer);
    }
    true
}

pub fn have_joined(sim: &Sim) -> bool {
    sim.view(SHOOTER).is_some() && sim.view(VICTIM).is_some()
}

pub fn is_settled(ledger: &Ledger) -> bool {
    ledger.records().iter().rev().all(|record| record.seen.is_some() && record.answer.is_some())
}

/// Tells a pilot when to begin: at a set time, but never before its own client has settled.
#[derive(Clone, Copy, Debug)]
pub struct StartCue {
    at: Instant,
    has_seen_a_frame: bool,
}

impl StartCue {
    pub fn at(at: Instant) -> Self {
        Self { at, has_seen_a_frame: false }
    }

    pub fn is_given(&mut self, view: &View) -> bool {
        if !std::mem::replace(&mut self.has_seen_a_frame, true) {
            self.at = self.at.max(view.time + SETTLING);
        }
        view.time >= self.at
    }
}
