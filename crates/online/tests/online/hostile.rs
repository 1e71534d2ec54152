//! Datagrams that no honest program sent.

use hitlab_online::lobby::Ticket;
use hitlab_online::transport::Dialer;
use hitlab_online::{Endpoint, HostOrder, Visitor};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::{Random, Seed};
use hitlab_sim::net::message::PROTOCOL;
use hitlab_sim::time::{Instant, ms};

use super::damage::{mangled, noise};
use super::memory::bytes_held;
use super::wires::{Wires, address, bystander, marksman, quick_match, slowed};

fn pester(wires: &mut Wires, random: &mut Random, count: usize) {
    for _ in 0..count {
        let (sender, real) = wires.tapped[random.below(wires.tapped.len())].clone();
        let from = if random.chance(0.7) { sender } else { address(1000 + random.below(20_000)) };
        wires.inject(from, &mangled(random, &real));
    }
}

#[test]
fn bad_datagrams_change_nothing_for_the_players() {
    let play = |bad_per_step| {
        let mut setup = Setup::standard();
        setup.scenario.play.lethal = false;
        let (mut wires, mut random) = (Wires::private(&setup), Seed(2).stream());
        let guests = [1, 2].map(|number| wires.join(Visitor { ticket: Ticket(number), ..marksman("Ann") }));
        for _ in 0..100 {
            pester(&mut wires, &mut random, bad_per_step);
            for _ in 0..bad_per_step / 10 {
                let real = wires.tapped[random.below(wires.tapped.len())].1.clone();
                wires.inject_at_guest(guests[0], &mangled(&mut random, &real));
            }
            wires.run_for(ms(50));
        }
        (
            guests.map(|who| (wires.guest(who).tally(), wires.guest(who).net())),
            wires.room.roster().clone(),
            wires.strays,
        )
    };
    let calm = play(0);
    assert!(calm.0[0].0.confirmed > 10);
    let pestered = play(100);
    assert_eq!((calm.0, calm.1), (pestered.0, pestered.1));
}

#[test]
fn no_first_byte_and_length_stops_either_side_or_draws_an_answer() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    let ann = wires.join(bystander("Ann"));
    for first in 0..=255 {
        for (length, filler) in (0..28).chain([1078, 1232, 1233]).flat_map(|length| [(length, 0), (length, 255)]) {
            let datagram: Vec<u8> = std::iter::once(first).chain(std::iter::repeat(filler)).take(length).collect();
            wires.inject(address(ann), &datagram);
            wires.inject(address(99), &datagram);
            wires.inject_at_guest(ann, &datagram);
        }
        wires.run_for(ms(10));
    }
    assert_eq!((wires.ending(ann), wires.strays, wires.news()), (None, 0, vec!["Ann joined"]));
}

#[test]
fn a_recorded_session_can_neither_be_played_again_nor_keep_a_dead_one_alive() {
    let mut wires = Wires::private(&slowed(Setup::standard()));
    let ann = wires.join(bystander("Ann"));
    let recorded = wires.tapped.clone();
    wires.machines[ann].is_dead = true;
    let mut sent_elsewhere = 0;
    for _ in 0..16 {
        for (from, datagram) in &recorded {
            wires.inject(*from, datagram);
            wires.inject(address(99), datagram);
            sent_elsewhere += datagram.len();
        }
        wires.run_for(ms(500));
    }
    assert_eq!(wires.news(), ["Ann joined", "Ann timed out; their place is kept for 60 s"]);
    assert!(wires.strays < sent_elsewhere / 10, "a forged sender is sent far less than was sent in its name");
}

#[test]
fn nonsense_from_someone_with_the_invite_stops_nothing() {
    let mut wires = Wires::private(&quick_match());
    let ann = wires.join(bystander("Ann"));
    let (mut dialer, mut random, from) = (Dialer::new(wires.key.clone(), Instant::ZERO), Seed(3).stream(), address(99));
    let exchange = |wires: &mut Wires, dialer: &mut Dialer| {
        dialer.advance(wires.now);
        while let Some(mut datagram) = dialer.poll_send() {
            wires.room.receive(wires.now, from, &mut datagram);
        }
        while let Some((_, mut datagram)) = wires.room.poll_send() {
            dialer.receive(wires.now, &mut datagram);
        }
    };
    (0..4).for_each(|_| exchange(&mut wires, &mut dialer));
    // A first segment that enters the lobby with ticket 5 as "E".
    dialer.send(&[1, 0, 0, 1, 4, 0, 5, 1, b'E']);
    exchange(&mut wires, &mut dialer);
    wires.room.order(HostOrder::Start);
    for segment in 1..120 {
        for _ in 0..40 {
            let small: Vec<u8> = (0..random.below(100)).map(|_| random.below(4) as u8).collect();
            let body = if random.chance(0.5) { noise(&mut random, small.len()) } else { small };
            dialer.send(&[&[0, 1, body.len() as u8 + 1, PROTOCOL], &body[..]].concat());
            // Any kind of message but a goodbye.
            dialer.send(&[&[random.below(3) as u8 * 2], &body[..]].concat());
        }
        let ask: Vec<u8> = (0..12).map(|_| random.below(5) as u8).collect();
        dialer.send(&[&[1, 0, segment, 1, 12], &ask[..]].concat());
        exchange(&mut wires, &mut dialer);
        wires.run_for(ms(30));
    }
    assert_eq!(wires.room.roster().present().count(), 2);
    assert!(wires.guest(ann).view().unwrap().match_view.is_some());
}

#[test]
fn memory_stays_flat_while_bad_datagrams_pour_in_and_clients_are_killed_in_mid_match() {
    let mut setup = quick_match();
    let match_rules = setup.scenario.match_rules.as_mut().unwrap();
    (match_rules.score_limit, match_rules.times.round_s) = (10_000, 7200.0);
    let (mut wires, mut random) = (Wires::private(&setup), Seed(4).stream());
    let ann = wires.join(Visitor { ticket: Ticket(1), ..marksman("Ann") });
    wires.room.order(HostOrder::Start);
    let mut held = Vec::new();
    for round in 0..60 {
        let doomed = wires.join(Visitor { ticket: Ticket(2 + round), ..marksman(&format!("Doomed {round}")) });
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
