//! What a room records of a playtest.

use std::sync::mpsc::{Receiver, sync_channel};

use hitlab_online::playtest::{PlaytestEntry, PlaytestEvent, PlaytestTally};
use hitlab_online::{Presence, Visitor};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::judge::Cause;
use hitlab_sim::time::ms;

use crate::wires::{Wires, bystander, link, marksman, slowed};

fn range() -> Wires {
    let mut setup = slowed(Setup::standard());
    setup.scenario.play.lethal = false;
    Wires::private(&setup)
}

fn record(wires: &mut Wires, room_for: usize) -> Receiver<PlaytestEntry> {
    let (sink, entries) = sync_channel(room_for);
    wires.room.record(Some(sink));
    entries
}

fn tally(entries: impl IntoIterator<Item = PlaytestEntry>) -> PlaytestTally {
    let mut tally = PlaytestTally::default();
    entries.into_iter().for_each(|entry| tally.add(&entry));
    tally
}

fn is_told(wires: &mut Wires, who: usize) -> bool {
    matches!(wires.guest(who).presence(), Presence::Present { roster, .. } if roster.is_recorded)
}

#[test]
fn the_host_has_both_halves_of_every_shot_and_measures_each_connection() {
    let mut wires = range();
    let entries = record(&mut wires, 100_000);
    let mut poor = link(120.0, 4.0);
    poor.iter_mut().for_each(|link| link.each_direction(|leg| leg.jitter_ms = 6.0));
    let guests =
        [("Ann", link(30.0, 0.0)), ("Bo", poor)].map(|(name, link)| wires.join(Visitor { link, ..marksman(name) }));
    assert!(guests.into_iter().all(|who| is_told(&mut wires, who)));
    wires.run_for(ms(60_000));
    guests.into_iter().for_each(|who| wires.guest(who).control(Some(Default::default())));
    wires.run_for(ms(2000));

    let entries: Vec<PlaytestEntry> = entries.try_iter().collect();
    for entry in &entries {
        if let PlaytestEvent::Shot(shot) = &entry.event {
            assert!(shot.record.drawn().is_some() && shot.record.tested().is_some() && shot.motion.is_some());
        }
    }
    let tally = tally(entries);
    for ((figures, who), [ping, jitter, loss]) in
        tally.players().zip(guests).zip([[30.0, 0.0, 0.0], [120.0, 6.0, 0.04]])
    {
        let own = wires.guest(who).tally();
        assert!(own.seen_hits > 20);
        assert_eq!((figures.shots, figures.seen_hits, figures.confirmed()), (own.shots, own.seen_hits, own.confirmed));
        let measured = [figures.ping_ms(), figures.jitter_ms(), figures.loss()].map(Option::unwrap);
        println!("{measured:?} on a link of {:?}", [ping, jitter, loss]);
        assert!(
            (measured[0] - ping).abs() <= 2.0
                && (measured[1] - jitter).abs() < 0.7
                && (measured[2] - loss).abs() < 0.012
        );
    }
}

#[test]
fn a_hit_that_is_lost_has_its_cause() {
    let mut wires = range();
    let entries = record(&mut wires, 100_000);
    wires.join(Visitor { link: link(700.0, 0.0), ..marksman("Ann") });
    let runner = wires.join(bystander("Bo"));
    for step in 0..20 {
        let walk = glam::Vec2::X * if step % 2 == 0 { 1.0 } else { -1.0 };
        wires.guest(runner).control(Some(hitlab_sim::game::input::Input { walk, ..Default::default() }));
        wires.run_for(ms(1000));
    }
    let tally = tally(entries.try_iter());
    let lost = &tally.players().next().unwrap().lost;
    assert!(lost[&Cause::RewindCapped] >= 5, "{lost:?}");
}

#[test]
fn a_guest_sends_no_half_until_told_and_a_recording_that_nobody_takes_ends() {
    let mut wires = range();
    let ann = wires.join(marksman("Ann"));
    wires.join(bystander("Bo"));
    wires.run_for(ms(5000));
    let unrecorded = wires.guest(ann).tally().shots;
    assert!(unrecorded > 0 && !is_told(&mut wires, ann));

    let entries = record(&mut wires, 100_000);
    wires.run_for(ms(5000));
    let recorded = tally(entries.try_iter()).players().next().unwrap().shots;
    assert!(is_told(&mut wires, ann) && (1..=wires.guest(ann).tally().shots - unrecorded).contains(&recorded));
    drop(entries);
    wires.run_for(ms(500));
    assert!(!is_told(&mut wires, ann));
}

#[test]
fn a_taker_who_falls_behind_costs_entries_and_no_memory_and_a_crash_is_no_loss() {
    let mut wires = range();
    let entries = record(&mut wires, 50);
    let ann = wires.join(bystander("Ann"));
    wires.run_for(ms(10_000));
    assert_eq!(entries.try_iter().count(), 50);
    wires.run_for(ms(1000));
    wires.machines[ann].is_dead = true;
    wires.run_for(ms(20_000));
    let tally = tally(entries.try_iter());
    assert!(tally.dropped > 100);
    assert_eq!(tally.players().next().unwrap().loss(), Some(0.0));
}
