//! A short soak, and a planted fault for each thing that it checks.

use hitlab_lab::soak::{CALM, EPISODE, Episode, Invariant, InvariantWatch, SoakContent};
use hitlab_sim::game::body::{PlayerId, WorldState};
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::Judged;
use hitlab_sim::net::message;
use hitlab_sim::net::message::{Downstream, MAX_DATAGRAM};
use hitlab_sim::sim::{Direction, Observer, SentPacket, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};

/// A duel with hits in it.
const SEED: u64 = 3;
const STEP: Span = ms(25);

fn episode(seed: u64, length: Span) -> Episode {
    Episode::new(seed, length, &SoakContent::default())
}

fn broken(step: impl FnMut(&mut Sim, &mut InvariantWatch)) -> Vec<Invariant> {
    let findings = episode(SEED, CALM * 2).run_with(step);
    findings.violations.iter().map(|violation| violation.invariant).collect()
}

/// Stands between the simulation and the watch, as a server or a client with that fault would.
struct Liar<'a> {
    watch: &'a mut InvariantWatch,
    frame: fn(&mut InvariantWatch, Instant, PlayerId, &View),
    event: fn(&mut InvariantWatch, Instant, SimEvent),
}

impl Observer for Liar<'_> {
    fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
        (self.frame)(self.watch, now, player, view);
    }

    fn tick(&mut self, state: &WorldState) {
        self.watch.tick(state);
    }

    fn event(&mut self, now: Instant, event: SimEvent) {
        (self.event)(self.watch, now, event);
    }
}

fn broken_by_events(event: fn(&mut InvariantWatch, Instant, SimEvent)) -> Vec<Invariant> {
    broken(|sim, watch| sim.run_for(STEP, &mut Liar { watch, frame: InvariantWatch::frame, event }))
}

/// Rewrites every packet on its way down. `None` drops it.
fn broken_by_packets(rewrite: fn(Downstream) -> Option<Downstream>, from: Span) -> Vec<Invariant> {
    broken(|sim, watch| {
        for player in sim.players().into_iter().filter(|_| sim.now() >= Instant::ZERO + from).collect::<Vec<_>>() {
            let intercept = move |bytes: &mut Vec<u8>| {
                rewrite(message::decode(bytes).unwrap()).map(|packet| *bytes = message::encode(&packet)).is_some()
            };
            sim.intercept(player, Direction::Down, Box::new(intercept));
        }
        sim.run_for(STEP, watch);
    })
}

#[test]
fn a_short_soak_breaks_nothing() {
    let episodes: Vec<_> = (1..=10).map(|seed| episode(seed, CALM * 3).run()).collect();
    for (seed, findings) in (1..).zip(&episodes) {
        assert_eq!(findings.violations, [], "seed {seed}");
    }
    let (faults, kills) = episodes.iter().fold((0, 0), |sum, one| (sum.0 + one.faults, sum.1 + one.kills));
    assert!(faults > 150 && kills > 10, "{faults} faults, {kills} kills");
}

#[test]
fn every_fourth_episode_gives_each_seat_its_own_character_and_weapon() {
    let setups: Vec<_> = (1..=16).map(|seed| episode(seed, CALM * 2).sim.setup().clone()).collect();
    let mixed: Vec<_> = setups.iter().filter(|setup| setup.seats[0].character.is_some()).collect();
    assert_eq!(mixed.len(), 4);
    assert!(mixed.iter().any(|setup| setup.character_of(0) != setup.character_of(1)));
    assert!(mixed.iter().any(|setup| setup.weapon_of(0) != setup.weapon_of(1)));
}

/// In this episode a client runs seconds ahead and falls back. Its later inputs then come just too late to replace the old.
#[test]
fn inputs_that_a_client_took_back_do_not_move_it() {
    assert_eq!(episode(2565, EPISODE).run().violations, []);
}

/// In these a clock jumps by less than the round trip of 600 ms, just after a much faster ping.
#[test]
fn a_fast_old_ping_gives_way_to_a_slow_one_that_proves_it_wrong() {
    for seed in [3221, 4486] {
        assert_eq!(episode(seed, EPISODE).run().violations, [], "seed {seed}");
    }
}

/// In this one a frag is thrown, goes off and is gone within one stall of the server.
#[test]
fn a_frags_damage_is_accounted_for_and_is_seen_if_it_comes_twice() {
    assert_eq!(episode(34453, EPISODE).run().violations, []);
    let event = |watch: &mut InvariantWatch, now, event: SimEvent| {
        (0..1 + u8::from(matches!(event, SimEvent::Blast(_)))).for_each(|_| watch.event(now, event))
    };
    let twice = |sim: &mut Sim, watch: &mut InvariantWatch| {
        sim.run_for(STEP, &mut Liar { watch, frame: InvariantWatch::frame, event })
    };
    assert_eq!(episode(34453, EPISODE).run_with(twice).violations[0].invariant, Invariant::DamageOnce);
}

#[test]
fn a_seed_repeats_its_episode() {
    let run = || episode(SEED, CALM * 2).run();
    let first = run();
    assert!(first.shots > 10 && first.violations.is_empty(), "{first:?}");
    assert_eq!(first, run());
}

#[test]
fn a_second_verdict_is_seen() {
    let twice = |watch: &mut InvariantWatch, now, event: SimEvent| {
        (0..1 + u8::from(matches!(event, SimEvent::Judged(_)))).for_each(|_| watch.event(now, event))
    };
    assert_eq!(broken_by_events(twice), [Invariant::OneVerdict]);
}

#[test]
fn a_marker_whose_verdict_never_comes_is_seen() {
    let silence = |packet| match packet {
        Downstream::Notices(_) => None,
        Downstream::Snapshot(mut snapshot) => {
            snapshot.notices.items.clear();
            Some(Downstream::Snapshot(snapshot))
        }
        other => Some(other),
    };
    assert_eq!(broken_by_packets(silence, Span::ZERO), [Invariant::MarkersResolve]);
}

#[test]
fn damage_of_twice_the_verdict_is_seen() {
    let halved = |watch: &mut InvariantWatch, now, event: SimEvent| {
        let SimEvent::Judged(judged) = event else { return watch.event(now, event) };
        let mut judged = Judged::clone(judged);
        judged.outcome.hits.iter_mut().for_each(|hit| hit.damage /= 2.0);
        watch.event(now, SimEvent::Judged(&judged));
    };
    assert_eq!(broken_by_events(halved), [Invariant::DamageOnce]);
}

#[test]
fn a_server_that_rewinds_past_the_scenario_s_cap_is_seen() {
    let violations = broken(|sim, watch| {
        let mut setup = sim.setup().clone();
        setup.set("netcode.max_rewind_ms", "20").unwrap();
        watch.follow_edit(&setup);
        setup.set("netcode.max_rewind_ms", "2000").unwrap();
        setup.set("netcode.rewind", "Exact").unwrap();
        sim.apply(&setup);
        sim.run_for(STEP, watch);
    });
    assert_eq!(violations, [Invariant::RewindWithinCap]);
}

#[test]
fn a_screen_that_steps_back_in_time_is_seen() {
    let frame = |watch: &mut InvariantWatch, now: Instant, player, view: &View| {
        let back = if now > Instant::ZERO + ms(20_000) { ms(100) } else { Span::ZERO };
        watch.frame(now, player, &View { drawn_time: view.drawn_time - back, ..view.clone() });
    };
    let violations = broken(|sim, watch| sim.run_for(STEP, &mut Liar { watch, frame, event: InvariantWatch::event }));
    assert_eq!(violations, [Invariant::TimeRunsForward]);
}

#[test]
fn a_queue_or_a_packet_that_keeps_growing_is_seen() {
    let mut leak = 0;
    let leaking = broken(|sim, watch| {
        sim.run_for(STEP, watch);
        leak += 2;
        watch.check_queue(sim.now(), sim.longest_queue() + leak);
    });
    let padded = broken_by_events(|watch, now, event| match event {
        SimEvent::Sent(sent) => watch.event(now, SimEvent::Sent(SentPacket { bytes: &[0; MAX_DATAGRAM + 1], ..sent })),
        other => watch.event(now, other),
    });
    assert_eq!([leaking, padded], [[Invariant::QueuesBounded]; 2]);
}

#[test]
fn a_client_that_is_left_with_the_wrong_health_is_seen() {
    let lie = |mut packet| {
        if let Downstream::Snapshot(snapshot) = &mut packet {
            snapshot.vitals.shield += 1.0;
        }
        Some(packet)
    };
    assert_eq!(broken_by_packets(lie, CALM), [Invariant::ClientsConverge]);
}
