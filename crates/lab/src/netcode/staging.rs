//! What the netcode experiments share: their ground rules, their arenas, and waiting for things to happen.

use glam::Vec3;
use hitlab_sim::assets::map::{Block, Map, Spawn, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Delivery;
use hitlab_sim::bots::{Pilot, walk_toward};
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::Ledger;
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, Span, ms};

use crate::harness::Trial;

/// A link that delivers nothing for this long ends a trial with what it has.
pub const PATIENCE: Span = ms(120_000);
/// A client's clocks have settled this long after its first frame.
pub const SETTLING: Span = ms(700);

/// The cell's setup with nothing left to chance but the network: no spread, recoil, reload, death or slowing.
pub fn steady(setup: &Setup) -> Setup {
    let mut setup = setup.clone();
    setup.weapon = setup.weapon.fitted().steadied();
    setup.weapon.attachments.clear();
    (setup.weapon.handling.move_speed, setup.weapon.handling.draw_ms) = (1.0, 0.0);
    (setup.sidearm, setup.scenario.play.lethal) = (None, false);
    setup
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
    let backstop = Block { center: [0.0, 3.0, victim.z - 12.0], size: [60.0, 6.0, 0.5], surface: Surface::Wall };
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

pub fn start(setup: &Setup, trial: &Trial, pilots: [Box<dyn Pilot>; 2]) -> Sim {
    let mut sim = Sim::with_pilots(setup, trial.seed, pilots);
    sim.set_recording_phase(trial.phase());
    sim
}

/// A server time by which both clients have joined and settled, on a link that behaves as it is set to.
pub fn ready_at(setup: &Setup) -> Instant {
    let seats = setup.scenario.seats();
    let round_trip = seats.iter().map(|seat| seat.link.round_trip_ms()).fold(0.0, f32::max);
    Instant::ZERO + Span::from_ms(round_trip) * 3 + setup.scenario.netcode.interpolation() + SETTLING + ms(200)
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

/// Runs along +X as far as `until_x`.
pub fn run_right(view: &View, until_x: f32) -> Input {
    let direction = if view.camera.eye.x < until_x { Vec3::X } else { Vec3::ZERO };
    Input { walk: walk_toward(direction, view.camera.aim.yaw), ..Input::default() }
}
