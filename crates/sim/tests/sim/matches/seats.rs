//! Joining, leaving and coming back, and rules that change under a running game.

use glam::Vec3;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::matches::{Flag, Phase, Team};
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::server::{Entrant, Server};
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, ms};

use super::stage::{BLUE, RED, Stage, assert_agreement, assert_nobody_cheated, yard};

#[test]
fn a_late_joiner_learns_the_whole_match_and_waits_for_the_next_round() {
    let mut stage = Stage::at(&yard(Mode::SearchAndDestroy, |_| {}), Phase::Live);
    stage.arm(BLUE, "carbine");
    let late = stage.sim.join().unwrap();
    stage.run(2500);
    assert_agreement(&stage.sim);
    assert_eq!((stage.standing(late).alive, stage.seen(late).spectating), (false, Some(BLUE)));
    stage.kill(BLUE, RED);
    stage.reach(Phase::PreRound);
    assert!(stage.view(late).me.as_ref().unwrap().body.alive);
}

#[test]
fn a_player_who_comes_back_keeps_their_standing_and_a_newcomer_to_the_number_does_not() {
    let mut stage = Stage::at(&yard(Mode::CaptureTheFlag, |_| {}), Phase::Live);
    stage.arm(BLUE, "carbine");
    stage.walk(BLUE, Vec3::new(4.0, 0.0, -10.0));
    let life = |stage: &Stage| stage.sim.world().body(BLUE).unwrap().key.life;
    let first = life(&stage);
    stage.sim.rejoin(BLUE);
    stage.run(2000);
    assert!(matches!(stage.flow().flags[1], Flag::Dropped { .. }));
    stage.kill(BLUE, RED);
    assert_eq!((stage.standing(BLUE).money, stage.view(BLUE).weapon().name.as_str()), (1600, "Carbine"));

    let second = life(&stage);
    stage.sim.leave(BLUE);
    stage.run(500);
    assert!(stage.view(RED).bodies.is_empty() && stage.seen(RED).board.standing(BLUE).is_none());
    assert_eq!(stage.sim.join(), Some(BLUE));
    stage.run(1000);
    assert!(first < second && second < life(&stage));
    assert_eq!((stage.standing(BLUE).money, stage.standing(BLUE).kills), (4000, 0));
    assert_agreement(&stage.sim);
    assert_nobody_cheated(&stage.sim);
}

#[test]
fn names_are_kept_short_and_printable_and_chosen_teams_are_kept() {
    let mut server = Server::new(Rules::new(&Setup::of_mode(Mode::TeamDeathmatch), Seed(1)), Instant::ZERO);
    for (name, team) in [(" a\nb ", Some(Team::Red)), (&"é".repeat(99), Some(Team::Red)), ("", None)] {
        server.seat(Entrant { name: name.to_owned(), team }).unwrap();
    }
    server.advance(Instant::ZERO + ms(100));
    let shown: Vec<_> = server.board().players().map(|own| (own.name.as_str(), own.team.unwrap())).collect();
    assert_eq!(shown, [("ab", Team::Red), (&"é".repeat(16), Team::Red), ("Charlie", Team::Blue)]);
}

#[test]
fn a_running_game_goes_from_the_range_to_a_match_to_another_mode_and_back() {
    let mut sim = Sim::new(&Setup::standard(), Seed(1));
    let four = |mode| yard(mode, |match_view| match_view.players = 4);
    for setup in [Setup::standard(), four(Mode::TeamDeathmatch), four(Mode::FreeForAll), Setup::standard()] {
        sim.apply(&setup);
        sim.run_for(ms(2500), &mut ());
        let view = sim.view(PlayerId(0)).unwrap();
        let has_teams = setup.scenario.match_rules.as_ref().is_some_and(|match_rules| match_rules.mode.has_teams());
        assert_eq!(view.match_view.is_some(), setup.scenario.match_rules.is_some());
        assert_eq!((view.bodies.len() + 1, view.team(BLUE).is_some()), (setup.scenario.players(), has_teams));
    }
    assert_nobody_cheated(&sim);
}
