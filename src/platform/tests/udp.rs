//! A room and its guests on real loopback sockets and the wall clock, held against the simulation.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use glam::Vec3;
use hitlab_online::lobby::PlayerName;
use hitlab_online::{Hosting, Room, Visitor};
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::map::{Block, Map, Spawn, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{Pilot, walk_toward};
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::sight;
use hitlab_sim::game::view::View;
use hitlab_sim::node;
use hitlab_sim::time::{Instant, Span};

use crate::cli::in_process::measured;
use crate::platform::udp;

const PATIENCE: Duration = Duration::from_secs(60);
const PEEKS: usize = 5;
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

#[test]
fn a_peek_over_udp_agrees_with_the_benchmark_within_a_tick_and_a_frame() {
    let (simulated_ms, setup) = (measured(&["peek", "--rtt", "80", "--trials", "10"], "advantage_ms"), corner());
    let tolerance = setup.scenario.netcode.tick() + Span::from_hz(setup.scenario.shooter.fps);
    let mut link = Link::default();
    link.set_round_trip_ms(80.0);
    let room = udp::host("127.0.0.1:0".parse().unwrap(), Room::new(&setup, Hosting::open(Seed(1)))).unwrap();
    let (sender, sightings) = channel();
    let _guests = [sender.clone(), sender].map(|sender| {
        let visitor = Visitor {
            link: Some(link.clone()),
            pilot: Box::new(move || Box::new(peeker_or_holder(sender.clone()))),
            ..Visitor::new(PlayerName::default(), node::preferences(&setup, 0))
        };
        udp::join(room.address(), None, visitor).unwrap()
    });
    let (mut advantages_ms, mut peeked_at) = (Vec::new(), None);
    while advantages_ms.len() < PEEKS {
        match sightings.recv_timeout(PATIENCE).unwrap() {
            (true, at) => peeked_at = Some(at).filter(|at| at.secs() > PEEK_EVERY_S),
            (false, at) => advantages_ms.extend(peeked_at.take().map(|peeked_at| (at - peeked_at).ms())),
        }
    }
    advantages_ms.sort_by(f64::total_cmp);
    let figures = format!("{advantages_ms:.1?} ms over UDP, {simulated_ms:.1} ms simulated");
    assert!((advantages_ms[PEEKS / 2] - simulated_ms).abs() <= tolerance.ms(), "{figures}");
}
