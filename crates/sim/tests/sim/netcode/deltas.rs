//! Snapshots as differences: nothing is lost in the coding, and they stay small.

use glam::Vec3;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{BodyKey, BodyMotion, BodyState, PlayerId, SHOOTER, VICTIM, WorldState};
use hitlab_sim::game::random::Random;
use hitlab_sim::net::delta::{Baselines, DecodedSnapshots};
use hitlab_sim::net::message;
use hitlab_sim::net::message::MAX_DATAGRAM;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Tick, ms};

use super::story::{SEED, Story};

/// Bodies that have nothing in common with those of any other tick, which is the worst case.
fn scattered(tick: u32, players: u8, random: &mut Random) -> WorldState {
    let body = |player| {
        let mut within = |limit: f32| Vec3::from([(); 3].map(|()| random.between(-limit, limit)));
        let (position, velocity, look, shares) = (within(100.0), within(10.0), within(89.0), within(1.0).abs());
        let look = Angles::new(look.x * 2.0, look.y);
        let motion = BodyMotion {
            position,
            velocity,
            look,
            crouch: shares.x,
            ads: shares.y,
            tuck: shares.z,
            ..BodyMotion::default()
        };
        let key = BodyKey { player: PlayerId(player), life: random.below(100) as u32 };
        BodyState { key, motion: motion.quantized(), slot: random.below(2) as u8, alive: random.chance(0.8) }
    };
    WorldState {
        tick: Tick(tick),
        time: Instant::ZERO + ms(16) * tick.into(),
        sent: true,
        bodies: (0..players).map(body).collect(),
    }
}

#[test]
fn any_crowd_comes_back_exactly_from_any_baseline_and_fits_a_datagram() {
    let (mut random, mut shared) = (SEED.stream(), DecodedSnapshots::default());
    let (mut server, mut client, mut received) = (Baselines::default(), Baselines::default(), Vec::new());
    for tick in 1..300 {
        let state = scattered(tick, [0, 2, 31, 32][random.below(4)], &mut random);
        server.record(&state);
        let delta = server.encode(received.iter().rev().nth(random.below(20)).copied());
        assert!(message::encode(&delta).len() < MAX_DATAGRAM - 150, "no room is left for the rest of a snapshot");
        if random.chance(0.7) {
            received.push(state.tick);
            assert_eq!(**client.decode(state.tick, state.time, &delta, &mut shared).unwrap(), state);
        }
    }
}

#[test]
fn clients_that_decode_together_share_only_what_each_would_have_got_alone() {
    let (mut random, mut shared) = (SEED.stream(), DecodedSnapshots::default());
    let (mut servers, mut clients) = <([Baselines; 2], [Baselines; 3])>::default();
    let mut worlds = [(); 2].map(|()| scattered(0, 4, &mut random));
    worlds.iter_mut().flat_map(|world| &mut world.bodies).for_each(|body| body.motion.velocity = Vec3::ZERO);
    for tick in 1..40 {
        // Nobody moves, so both servers send the same bytes about different worlds.
        for (server, world) in servers.iter_mut().zip(&mut worlds) {
            (world.tick, world.time) = (Tick(tick), world.time + ms(16));
            server.record(world);
        }
        let [first, second, stranger] = [(0, 0, 1), (1, 0, 2), (2, 1, 1)].map(|(client, server, age)| {
            let (delta, world) = (servers[server].encode(tick.checked_sub(age).map(Tick)), &worlds[server]);
            clients[client].decode(world.tick, world.time, &delta, &mut shared).unwrap()
        });
        assert!(std::sync::Arc::ptr_eq(&first, &second) && **first == worlds[0] && **stranger == worlds[1]);
    }
}

#[test]
fn a_duel_at_64_hz_needs_under_8_kb_a_second_down() {
    let mut story = Story::of(Sim::new(&Setup::standard(), SEED));
    assert!(story.run(10_000).log.judgments > 20);
    for player in [SHOOTER, VICTIM] {
        let down = story.sim.net(player).down;
        assert!(down.bytes + 28 * down.packets < 80_000, "{down:?} in 10 s");
    }
}
