//! Clocks and buffers: smooth when the link is rough, and right again after a stall.

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::{Antic, Duelist, Pilot};
use hitlab_sim::client::{Client, ClientPreferences};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::View;
use hitlab_sim::net::message;
use hitlab_sim::net::message::Downstream;
use hitlab_sim::server::Server;
use hitlab_sim::sim::{Direction, Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};

use super::story::{SEED, Story, mover, setup, still, with_round_trip};

#[test]
fn a_steady_runner_is_drawn_at_its_true_speed_in_every_frame() {
    let mut setup = with_round_trip(100.0, &[("link.up.jitter_ms", "10"), ("link.down.jitter_ms", "10")]);
    setup.map.blocks.truncate(1);
    let run = |_: &View| Input { walk: glam::Vec2::NEG_Y, ..Input::default() };
    let mut story = Story::new(&setup, still(), Box::new(run));
    let (mut last, mut frames) = (None, 0);
    story.run(1500).watch(ms(12_000), SHOOTER, |now, view| {
        let position = view.body(VICTIM).unwrap().state.motion.position;
        if let Some((then, before)) = last.replace((now, position)) {
            let speed = position.distance(before) / (now - then).secs_f32();
            assert!((speed / 5.4 - 1.0).abs() < 0.1, "drawn at {speed} m/s at {now:?}");
            frames += 1;
        }
    });
    assert!(frames > 1700);
}

#[test]
fn the_interpolation_delay_recovers_from_a_stalled_server_or_a_hidden_client() {
    let hide: fn(&mut Sim, Span) = |sim, span| sim.stall_client(SHOOTER, span);
    for (stall, length) in [(hide, 5000), (Sim::stall_host, 2000), (Sim::stall_host, 15_000)] {
        let mut story = Story::new(&setup(&[]), mover(Antic::None), mover(Antic::None));
        stall(&mut story.run(2000).sim, ms(length));
        let mut drawn = Instant::ZERO;
        story.watch(ms(length + 3000), SHOOTER, |_, view| {
            assert!(std::mem::replace(&mut drawn, view.drawn_time) <= view.drawn_time)
        });
        let behind = story.sim.now() - drawn;
        assert!((behind - Span::from_ms(30.0 + 31.25)).abs() < ms(8), "{behind:?} behind after {length} ms");
        let before = story.sim.net(SHOOTER);
        assert!((before.drawn_behind - before.interpolation).abs() < ms(1), "{before:?}");
        let after = story.run(1000).sim.net(SHOOTER);
        assert_eq!((after.starved, after.extrapolated), (before.starved, before.extrapolated));
    }
}

#[test]
fn a_client_only_draws_snapshots_that_have_arrived_and_never_goes_back() {
    #[derive(Default)]
    struct Arrivals(std::collections::BTreeMap<u32, Instant>, Instant, u32);
    impl Observer for Arrivals {
        fn event(&mut self, now: Instant, event: SimEvent) {
            if let SimEvent::Sent(sent) = event
                && (sent.player, sent.direction) == (SHOOTER, Direction::Down)
                && let (Ok(Downstream::Snapshot(snapshot)), Some(delay)) = (message::decode(sent.bytes), sent.delay)
            {
                self.0.insert(snapshot.tick.0, now + delay);
            }
        }

        fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
            if player == SHOOTER {
                assert!(self.0[&view.blend.from.0] <= now && self.0[&view.blend.to.0] <= now);
                assert!(view.drawn_time >= self.1);
                (self.1, self.2) = (view.drawn_time, self.2 + 1);
            }
        }
    }
    for round_trip_ms in [0.0, 80.0, 400.0] {
        let rough = [("link.down.jitter_ms", "25"), ("link.down.loss_percent", "20"), ("link.down.burst_packets", "6")];
        let mut arrivals = Arrivals::default();
        Sim::new(&with_round_trip(round_trip_ms, &rough), SEED).run_for(ms(10_000), &mut arrivals);
        assert!(arrivals.2 > 900);
    }
}

#[test]
fn the_clock_follows_drift_and_sees_through_jitter() {
    let mut story = Story::new(
        &setup(&[("shooter.clock_drift_ppm", "1000"), ("victim.link.down.jitter_ms", "5")]),
        still(),
        still(),
    );
    story.run(3000);
    for _ in 0..20 {
        let [drifting, jittery] = [SHOOTER, VICTIM].map(|player| story.run(500).sim.net(player).clock_error.abs());
        assert!(drifting < Span::from_ms(0.5) && jittery < ms(10), "{drifting:?} {jittery:?}");
    }
}

#[test]
fn adaptive_buffers_trade_delay_for_fewer_guesses() {
    let net = |buffers| {
        let setup = setup(&[("buffers", buffers), ("link.up.jitter_ms", "25"), ("link.down.jitter_ms", "25")]);
        Story::new(&setup, mover(Antic::Jump), still()).run(10_000).sim.net(SHOOTER)
    };
    let (fixed, adaptive) = (net("Fixed"), net("Adaptive"));
    assert!(
        adaptive.starved * 3 < fixed.starved && adaptive.extrapolated * 3 < fixed.extrapolated,
        "{fixed:?} {adaptive:?}"
    );
    assert!(adaptive.interpolation > fixed.interpolation + ms(20));
}

#[test]
fn a_scenario_and_a_seed_give_the_same_packets_however_time_is_cut() {
    struct Checksum(crc32fast::Hasher);
    impl Observer for Checksum {
        fn event(&mut self, now: Instant, event: SimEvent) {
            if let SimEvent::Sent(sent) = event {
                self.0.update(&now.nanos().to_le_bytes());
                self.0.update(sent.bytes);
            }
        }
    }
    let checksum = |seed, slices| {
        let mut setup = Setup::standard();
        setup.set("link.up.jitter_ms", "9").unwrap();
        let (mut sim, mut checksum) = (Sim::new(&setup, seed), Checksum(crc32fast::Hasher::new()));
        (0..slices).for_each(|_| sim.run_for(ms(4000) / slices, &mut checksum));
        checksum.0.finalize()
    };
    assert_eq!(checksum(SEED, 1), checksum(SEED, 625));
    assert_ne!(checksum(SEED, 1), checksum(SEED.nth(1), 1));
}

#[test]
fn a_client_fed_its_recorded_packets_draws_the_same_views_with_no_server() {
    let setup = Setup::standard();
    let preferences = ClientPreferences {
        fov_deg: 90.0,
        frame: ms(8),
        profile: setup.profile.clone(),
        cheat: setup.scenario.shooter.cheat,
    };
    let mut server = Server::new(Rules::new(&setup, SEED), Instant::ZERO);
    let (me, _) = (server.seat(Default::default()).unwrap(), server.seat(Default::default()));
    let (mut client, mut bot) = (Client::new(preferences.clone()), Duelist::new(SEED, Span::ZERO));
    let picture = |client: &Client| {
        client.view().map(|view| (view.camera, view.me.clone(), view.bodies.clone(), view.effects.clone()))
    };
    let mut recording = Vec::new();
    for now in (0..400).map(|frame| Instant::ZERO + ms(8) * frame) {
        server.advance(now);
        let packets: Vec<_> = std::iter::from_fn(|| server.poll_send()).map(|(_, bytes)| bytes).collect();
        packets.iter().for_each(|bytes| client.receive(now, bytes));
        let mut input = Input::default();
        client.frame(now, |view| {
            input = bot.input(view);
            input
        });
        std::iter::from_fn(|| client.poll_send()).for_each(|bytes| server.receive(now, me, &bytes));
        recording.push((now, packets, input, picture(&client)));
    }
    assert!(recording.iter().any(|(_, _, input, _)| input.fire));

    let mut alone = Client::new(preferences);
    for (now, packets, input, drawn) in recording {
        packets.iter().for_each(|bytes| alone.receive(now, bytes));
        alone.frame(now, |_| input);
        assert_eq!(picture(&alone), drawn);
    }
}

#[test]
fn a_persons_short_press_and_every_turn_reach_a_slow_client() {
    let mut story = Story::new(&setup(&[("shooter.fps", "10")]), still(), still());
    story.run(2000);
    for frame in 0..60 {
        let look = Angles::new(0.5, 0.0);
        story.sim.control(SHOOTER, Some(Input { look, fire: frame == 20, ..Input::default() }));
        story.run(5);
    }
    story.run(1000);
    assert_eq!((story.shots().len(), story.sim.view(SHOOTER).unwrap().camera.aim.yaw), (1, 30.0));
}
