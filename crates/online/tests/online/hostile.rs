//! Datagrams and messages that no honest program sent.

use hitlab_online::transport::{ConnectionEvent, ConnectionId, Outbound};
use hitlab_online::{Ending, Farewell, HostOrder};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::{Random, Seed};
use hitlab_sim::net::message::PROTOCOL;
use hitlab_sim::time::ms;
use rand::RngExt;

use super::damage::{mangled, noise};
use super::fuzzer::fuzz;
use super::memory::bytes_held;
use super::wires::{Wires, bystander, marksman, player, quick_match, slowed};

/// Something that a guest sent, damaged.
fn garbled(wires: &Wires, random: &mut Random) -> ConnectionEvent {
    match &wires.tapped[random.below(wires.tapped.len())] {
        Outbound::Datagram(real) => ConnectionEvent::Datagram(mangled(random, real)),
        Outbound::Message(real) => ConnectionEvent::Message(mangled(random, real)),
        Outbound::Close(_) => ConnectionEvent::Message(Vec::new()),
    }
}

/// A stranger connects, and sends a few damaged datagrams and a message of noise.
fn pester(wires: &mut Wires, random: &mut Random, count: usize) {
    let stranger = wires.open(player(random.below(1 << 19) as u64));
    for _ in 0..count {
        if let datagram @ ConnectionEvent::Datagram(_) = garbled(wires, random) {
            wires.inject(stranger, datagram);
        }
    }
    let length = random.below(40);
    wires.inject(stranger, ConnectionEvent::Message(noise(random, length)));
    wires.turned_away.clear();
}

/// Enters the lobby with the first message of the first guest, and so with the invite.
fn intruder(wires: &mut Wires) -> ConnectionId {
    let Outbound::Message(knock) = wires.tapped[0].clone() else { panic!("a guest begins with a message") };
    let connection = wires.open(player(0));
    wires.inject(connection, ConnectionEvent::Message(knock));
    connection
}

#[test]
fn strangers_change_nothing_for_the_players() {
    let play = |strangers_per_step| {
        let mut setup = Setup::standard();
        setup.scenario.play.lethal = false;
        let (mut wires, mut random) = (Wires::private(&setup), Seed(2).stream());
        let guests = [(); 2].map(|()| wires.join(marksman("Ann")));
        for _ in 0..100 {
            (0..strangers_per_step).for_each(|_| pester(&mut wires, &mut random, 10));
            wires.run_for(ms(50));
        }
        (guests.map(|who| (wires.guest(who).tally(), wires.guest(who).net())), wires.room.roster().clone())
    };
    let calm = play(0);
    assert!(calm.0[0].0.confirmed > 10);
    assert_eq!(calm, play(10));
}

#[test]
fn idle_connections_are_put_out_and_keep_nobody_away() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    let idlers: Vec<_> = (0..100).map(|number| wires.open(player(number))).collect();
    let ann = wires.join(bystander("Ann"));
    assert_eq!((wires.ending(ann), wires.turned_away.len()), (None, 61));
    assert_eq!(wires.turned_away[0], (idlers[0], Ending::Farewell(Farewell::Full)));
    wires.run_for(ms(5100));
    assert_eq!((wires.turned_away.len(), wires.news()), (100, vec!["Ann joined"]));
}

#[test]
fn nonsense_from_someone_with_the_invite_stops_nothing() {
    let (mut wires, mut random) = (Wires::private(&quick_match()), Seed(3).stream());
    let ann = wires.join(bystander("Ann"));
    let from = intruder(&mut wires);
    wires.room.order(HostOrder::Start);
    let mut numbers = (0..=u16::MAX).map(u16::to_le_bytes);
    for _ in 0..120 {
        for _ in 0..40 {
            let small: Vec<u8> = (0..random.below(100)).map(|_| random.below(4) as u8).collect();
            let body = if random.chance(0.5) { noise(&mut random, small.len()) } else { small };
            let of_the_game = [0, 0, 1, body.len() as u8 + 1, PROTOCOL];
            for start in [&of_the_game[..], &[random.below(4) as u8, random.below(4) as u8]] {
                let datagram = [&numbers.next().unwrap()[..], start, &body].concat();
                wires.inject(from, ConnectionEvent::Datagram(datagram));
            }
        }
        wires.inject(from, ConnectionEvent::Message((0..12).map(|_| random.below(5) as u8).collect()));
        wires.run_for(ms(30));
    }
    assert_eq!(wires.room.roster().present().count(), 2);
    assert!(wires.guest(ann).view().unwrap().match_view.is_some());
}

#[test]
fn nonsense_from_a_server_does_not_crash_a_guest_or_reach_the_others() {
    let (mut wires, mut random) = (Wires::private(&slowed(Setup::standard())), Seed(7).stream());
    let [ann, bo] = ["Ann", "Bo"].map(|name| wires.join(bystander(name)));
    for _ in 0..2000 {
        let (event, length) = (garbled(&wires, &mut random), random.below(60));
        wires.inject_at_guest(ann, event);
        wires.inject_at_guest(ann, ConnectionEvent::Message((0..length).map(|_| random.below(9) as u8).collect()));
        wires.run_for(ms(1));
    }
    assert!(wires.ending(bo).is_none() && wires.guest(bo).view().is_some());
}

#[test]
fn memory_stays_flat_while_strangers_pour_in_and_clients_are_killed_in_mid_match() {
    let mut setup = quick_match();
    let match_rules = setup.scenario.match_rules.as_mut().unwrap();
    (match_rules.score_limit, match_rules.times.round_s) = (10_000, 7200.0);
    let (mut wires, mut random) = (Wires::private(&setup), Seed(4).stream());
    let ann = wires.join(marksman("Ann"));
    wires.room.order(HostOrder::Start);
    let mut held = Vec::new();
    for round in 0..60 {
        let doomed = wires.join(marksman(&format!("Doomed {round}")));
        for step in 0..100 {
            wires.machines[doomed].is_dead = step > 20;
            pester(&mut wires, &mut random, 10);
            wires.run_for(ms(100));
        }
        wires.machines.truncate(doomed);
        held.push(bytes_held());
    }
    // Records and kept places last a minute, which is six rounds, and lists take a few minutes to reach their size.
    let most = |rounds: &[isize]| *rounds.iter().max().unwrap();
    assert!(most(&held[30..]) - most(&held[7..30]) < 20_000, "{held:?}");
    assert_eq!((wires.ending(ann), wires.room.roster().present().count()), (None, 1));
}

#[test]
fn fuzz_messages_of_a_room() {
    fuzz(4, |random| {
        let (mut wires, mut random) = (Wires::private(&slowed(Setup::standard())), Seed(random.random()).stream());
        let [ann, bo] = ["Ann", "Bo"].map(|name| wires.join(bystander(name)));
        let from = intruder(&mut wires);
        for _ in 0..200 {
            let [to_the_room, to_a_guest] = [(); 2].map(|()| garbled(&wires, &mut random));
            wires.inject(from, to_the_room);
            wires.inject_at_guest(ann, to_a_guest);
            wires.run_for(ms(1));
        }
        assert!(wires.ending(bo).is_none() && wires.guest(bo).view().is_some());
        true
    });
}
