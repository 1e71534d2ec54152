//! A peek between two guests of a room, held against the same peek in the simulation.

use std::sync::mpsc::{Receiver, Sender, channel};

use glam::Vec3;
use hitlab_online::Visitor;
use hitlab_sim::assets::map::{Block, Map, Spawn, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{Pilot, walk_toward};
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::sight;
use hitlab_sim::game::view::View;
use hitlab_sim::node;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span, ms};

use super::wires::{Wires, bystander, link};

const PLAYED: Span = ms(25_000);
const PEEK_EVERY_S: f64 = 1.9;
const START_X: f32 = -2.7;

/// The corner of `bench peek`, with each player 5 m from it.
fn corner() -> Setup {
    let mut setup = Setup::standard();
    setup.weapon.handling.move_speed = 1.0;
    setup.map = Map {
        blocks: vec![
            Block::floor(),
            Block { center: [-25.0, 3.0, 0.0], size: [50.0, 6.0, 0.02], surface: Surface::Wall },
        ],
        spawns: vec![
            Spawn { position: [START_X, 0.0, 5.0], yaw_deg: 0.0 },
            Spawn { position: [0.0, 0.0, -5.0], yaw_deg: 180.0 },
        ],
        ..Map::default()
    };
    setup
}

/// The first player swings out and back. Each reports when, by its own synced clock, the other comes into sight.
fn peeker_or_holder(sightings: Sender<(bool, Instant)>) -> impl Pilot {
    let mut saw = true;
    move |view: &View| {
        let peeks = view.me.as_ref().is_some_and(|me| me.body.key.player == SHOOTER);
        let sees =
            view.targets().any(|body| sight::reaches(&view.rules.world, &view.doors, view.camera.eye, &body.shapes));
        if sees && !saw {
            let _ = sightings.send((peeks, view.time));
        }
        saw = sees;
        let (goes_out, x) = ((view.time.secs() / PEEK_EVERY_S).fract() < 0.5, view.camera.eye.x);
        let heading = if goes_out { f32::from(x < 0.5) } else { -f32::from(x > START_X) };
        Input { walk: walk_toward(Vec3::X * heading * f32::from(peeks), view.camera.aim.yaw), ..Input::default() }
    }
}

/// How much earlier the peeker saw than the holder, on average, once both had settled.
fn advantage_ms(sightings: &Receiver<(bool, Instant)>) -> f64 {
    let (mut advantages_ms, mut peeked_at) = (Vec::new(), None);
    for sighting in sightings.try_iter().filter(|(_, at)| at.secs() > 2.0 * PEEK_EVERY_S) {
        match sighting {
            (true, at) => peeked_at = Some(at),
            (false, at) => advantages_ms.extend(peeked_at.take().map(|peeked_at| (at - peeked_at).ms())),
        }
    }
    assert!(advantages_ms.len() >= 10, "{advantages_ms:?}");
    advantages_ms.iter().sum::<f64>() / advantages_ms.len() as f64
}

#[test]
fn a_peek_between_guests_agrees_with_the_simulation_within_a_tick_and_a_frame() {
    let (mut setup, (sender, sightings)) = (corner(), channel());
    setup.each_link(|link| link.set_round_trip_ms(80.0));
    let pilot = move || Box::new(peeker_or_holder(sender.clone())) as Box<dyn Pilot>;
    Sim::with_pilots(&setup, Seed(1), [pilot(), pilot()]).run_for(PLAYED, &mut ());
    let simulated_ms = advantage_ms(&sightings);

    let mut wires = Wires::private(&setup);
    for name in ["Ann", "Bo"] {
        let (pilot, preferences) = (Box::new(pilot.clone()), node::preferences(&setup, 0));
        wires.join(Visitor { link: link(80.0, 0.0), pilot, preferences, ..bystander(name) });
    }
    wires.run_for(PLAYED);
    let online_ms = advantage_ms(&sightings);
    let tolerance = setup.scenario.netcode.tick() + Span::from_hz(setup.scenario.shooter.fps);
    assert!(simulated_ms > 80.0 && (online_ms - simulated_ms).abs() <= tolerance.ms(), "{online_ms} {simulated_ms}");
}
