//! Bots play each mode to its end over a poor connection.

use hitlab_schema::Asset;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::scenario::Bot;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::matches::{Phase, Reason, Standing};
use hitlab_sim::game::random::Seed;
use hitlab_sim::net::message::MAX_DATAGRAM;
use hitlab_sim::sim::{Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, ms};

use super::stage::{assert_agreement, assert_nobody_cheated};

#[derive(Default)]
struct Tally {
    deaths: u32,
    largest_packet: usize,
}

impl Observer for Tally {
    fn event(&mut self, _: Instant, event: SimEvent) {
        match event {
            SimEvent::Kill(_) => self.deaths += 1,
            SimEvent::Sent(sent) => self.largest_packet = self.largest_packet.max(sent.bytes.len()),
            _ => {}
        }
    }
}

fn shortened(mode: Mode, players: u8, score_limit: u32, rounds_to_win: u32) -> Setup {
    let mut setup = Setup::of_mode(mode);
    setup.scenario.seats_mut().into_iter().for_each(|seat| seat.fps = 40.0);
    setup.each_link(|link| {
        link.set_round_trip_ms(100.0);
        link.each_direction(|leg| leg.loss_percent = 2.0);
    });
    let match_rules = setup.scenario.match_rules.as_mut().unwrap();
    (match_rules.players, match_rules.score_limit, match_rules.rounds_to_win) = (players, score_limit, rounds_to_win);
    (match_rules.times.warm_up_s, match_rules.times.pre_round_s, match_rules.times.round_end_s) = (1.0, 3.0, 1.0);
    setup
}

fn total(sim: &Sim, count: fn(&Standing) -> u32) -> u32 {
    sim.board().players().map(count).sum()
}

fn play(setup: &Setup) -> Sim {
    let (mut sim, mut tally, mut has_bought) = (Sim::new(setup, Seed(1)), Tally::default(), false);
    while sim.outcome().is_none() {
        sim.run_for(ms(100), &mut tally);
        let start = setup.scenario.match_rules.as_ref().unwrap().economy.start;
        has_bought |= sim.board().flow.phase == Phase::PreRound && sim.board().players().any(|own| own.money < start);
        tally.deaths *= u32::from(sim.board().flow.round > 0);
    }
    sim.run_for(ms(1000), &mut tally);
    assert_agreement(&sim);
    assert_nobody_cheated(&sim);
    assert!(has_bought && sim.outcome().unwrap().winner.is_some(), "{:?}", sim.board());
    assert!(tally.deaths > 0 && tally.largest_packet <= MAX_DATAGRAM);
    assert_eq!(total(&sim, |own| own.deaths), tally.deaths);
    sim
}

#[test]
fn team_deathmatch_ends_at_its_score_limit() {
    let sim = play(&shortened(Mode::TeamDeathmatch, 10, 8, 1));
    let [blue, red] = sim.board().flow.points;
    assert_eq!((blue.max(red), blue + red), (8, total(&sim, |own| own.kills)));
}

#[test]
fn free_for_all_ends_when_one_player_reaches_the_limit() {
    let sim = play(&shortened(Mode::FreeForAll, 6, 4, 1));
    assert_eq!(sim.board().players().map(|own| own.kills).max(), Some(4));
    assert!(sim.board().players().all(|own| own.team.is_none()));
}

#[test]
fn search_and_destroy_ends_when_a_team_has_its_rounds() {
    let sim = play(&shortened(Mode::SearchAndDestroy, 6, 1, 2));
    assert_eq!(sim.board().flow.rounds.into_iter().max(), Some(2));
}

#[test]
fn capture_the_flag_ends_with_a_capture() {
    let sim = play(&shortened(Mode::CaptureTheFlag, 4, 1, 1));
    assert_eq!((sim.outcome().unwrap().reason, total(&sim, |own| own.objectives)), (Reason::Score, 1));
}

#[test]
fn honest_bots_on_the_worst_links_are_never_taken_for_cheats() {
    for (link, mode) in
        [("satellite", Mode::SearchAndDestroy), ("mobile", Mode::FreeForAll), ("busy-wifi", Mode::TeamDeathmatch)]
    {
        let mut setup = shortened(mode, 6, 100, 9);
        setup.each_link(|own| *own = Link::built_in(link).unwrap());
        setup.scenario.match_rules.as_mut().unwrap().economy.start = 4000;
        let (mut sim, mut tally) = (Sim::new(&setup, Seed(2)), Tally::default());
        sim.run_for(ms(50_000), &mut tally);
        assert!(tally.deaths > 0, "{link}");
        assert_nobody_cheated(&sim);
    }
}

#[test]
fn a_full_server_fits_its_datagrams_and_tells_everyone_the_whole_board() {
    let mut setup = shortened(Mode::TeamDeathmatch, 32, 100, 1);
    setup.scenario.seats_mut().into_iter().for_each(|seat| (seat.fps, seat.bot) = (15.0, Bot::Still));
    let (mut sim, mut tally) = (Sim::new(&setup, Seed(1)), Tally::default());
    sim.run_for(ms(3000), &mut tally);
    assert_eq!((sim.board().players().count(), sim.join()), (32, None));
    assert_agreement(&sim);
    assert!(tally.largest_packet <= MAX_DATAGRAM);
}
