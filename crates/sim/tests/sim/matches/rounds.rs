//! The phases, and how each mode's rounds are won.

use glam::Vec3;
use hitlab_sim::assets::map::Spawn;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::{Decision, Flag, Party, Phase, Reason, Team};
use hitlab_sim::time::ms;

use super::stage::{BLUE, RED, Stage, assert_agreement, assert_nobody_cheated, yard};

fn won(team: Team, reason: Reason) -> Option<Decision> {
    Some(Decision { winner: Some(Party::Team(team)), reason })
}

fn interact() -> Input {
    Input { interact: true, ..Input::default() }
}

fn planted() -> Stage {
    let mut stage = Stage::at(&yard(Mode::SearchAndDestroy, |match_view| match_view.bomb.fuse_s = 15.0), Phase::Live);
    stage.hold(BLUE, interact(), 2500);
    stage.run(200);
    stage.hold(BLUE, interact(), 2500);
    assert!(stage.flow().bomb.is_none(), "letting go starts a plant again");
    stage.hold(BLUE, interact(), 1000);
    assert_eq!((stage.flow().bomb.unwrap().site, stage.standing(BLUE).money), (0, 4300));
    stage
}

#[test]
fn the_phases_follow_in_order_and_last_as_long_as_the_rules_say() {
    let setup = yard(Mode::TeamDeathmatch, |match_view| {
        (match_view.rounds_to_win, match_view.times.round_s, match_view.times.match_end_s) = (2, 2.0, 4.0);
    });
    let (mut stage, mut flows) = (Stage::at(&setup, Phase::WarmUp), Vec::new());
    while flows.len() < 11 {
        flows.push(stage.flow());
        flows.dedup();
        stage.run(50);
    }
    let lasted: Vec<_> = flows.windows(2).map(|pair| (pair[0].phase, (pair[1].since - pair[0].since).secs())).collect();
    let round = [(Phase::PreRound, 3.0), (Phase::Live, 2.0), (Phase::RoundEnd, 1.0)];
    assert_eq!(lasted, [&[(Phase::WarmUp, 1.0)][..], &round, &round, &round[..2], &[(Phase::MatchEnd, 4.0)]].concat());
    assert_eq!(flows[9].result, Some(Decision { winner: None, reason: Reason::Time }));
}

#[test]
fn the_warm_up_counts_for_nothing() {
    let mut stage =
        Stage::at(&yard(Mode::TeamDeathmatch, |match_view| match_view.times.warm_up_s = 8.0), Phase::WarmUp);
    stage.run(500);
    stage.arm(BLUE, "sniper-rifle");
    stage.kill(BLUE, RED);
    stage.reach(Phase::PreRound);
    let blue = stage.standing(BLUE);
    assert_eq!((blue.kills, blue.money, blue.inventory.weapons[0], stage.flow().points), (0, 4000, None, [0, 0]));
    assert!(stage.standing(RED).alive && stage.seen(RED).props.is_empty());
}

#[test]
fn the_dead_watch_a_teammate_and_come_back_after_the_delay_with_their_guns() {
    let mut setup = yard(Mode::CaptureTheFlag, |match_view| match_view.players = 4);
    setup.scenario.play.respawn_s = 3.0;
    for base in &mut setup.map.bases {
        base.spawns.push(Spawn { position: [-5.0, 0.0, base.flag[2]], yaw_deg: 90.0 });
    }
    let mut stage = Stage::at(&setup, Phase::Live);
    let full = stage.hit_points(PlayerId(2));
    stage.arm(RED, "smg");
    stage.shoot(BLUE, PlayerId(2));
    assert!(
        stage.ledger.records().iter().any(|shot| shot.judged.as_ref().is_some_and(|judged| judged.verdict().is_some()))
    );
    assert_eq!(stage.hit_points(PlayerId(2)), full, "a teammate is hit, and not hurt");

    stage.kill(BLUE, RED);
    let returns_at = stage.standing(RED).respawns_at.unwrap();
    assert!((ms(2500)..ms(3000)).contains(&(returns_at - stage.sim.now())));
    stage.run(2000);
    assert_eq!(stage.seen(RED).spectating, Some(PlayerId(3)));
    assert!(stage.view(RED).camera.eye.with_y(0.0).distance(stage.feet(PlayerId(3))) < 0.01);
    stage.run(1500);
    assert_eq!((stage.seen(RED).spectating, stage.view(RED).weapon().name.as_str()), (None, "SMG"));
    assert_eq!((stage.hit_points(RED), stage.standing(BLUE).money), (full, 4300));
}

#[test]
fn a_planted_bomb_wins_the_round_though_the_attackers_are_dead() {
    let mut stage = planted();
    stage.kill(RED, BLUE);
    assert_eq!((stage.flow().phase, stage.standing(BLUE).respawns_at), (Phase::Live, None));
    stage.reach(Phase::RoundEnd);
    assert_eq!(stage.flow().result, won(Team::Blue, Reason::Exploded));
    assert_eq!([BLUE, RED].map(|player| stage.standing(player).money), [4300 + 3000, 4300 + 1900]);
}

#[test]
fn a_defender_defuses_only_beside_the_bomb() {
    let mut stage = planted();
    stage.hold(RED, interact(), 500);
    assert_eq!(stage.standing(RED).working, None);
    stage.walk(RED, Vec3::NEG_Z * 0.5);
    stage.hold(RED, interact(), 5300);
    assert_eq!((stage.flow().result, stage.standing(RED).objectives), (won(Team::Red, Reason::Defused), 1));
}

#[test]
fn survivors_keep_their_guns_until_the_teams_change_ends() {
    let mut stage = Stage::at(&yard(Mode::SearchAndDestroy, |match_view| match_view.rounds_to_win = 3), Phase::Live);
    [BLUE, RED].into_iter().for_each(|player| stage.arm(player, "carbine"));
    let has_rifle = |stage: &Stage| [BLUE, RED].map(|player| stage.standing(player).inventory.weapons[0].is_some());
    for (rifles, attackers) in [([true, false], Team::Blue), ([false, false], Team::Red)] {
        stage.reach(Phase::Live);
        stage.kill(BLUE, RED);
        assert_eq!(stage.flow().result, won(Team::Blue, Reason::Eliminated));
        stage.reach(Phase::PreRound);
        assert_eq!((has_rifle(&stage), stage.flow().attackers), (rifles, attackers));
    }
    assert_eq!(
        (stage.standing(BLUE).money, stage.feet(BLUE).z, stage.view(BLUE).camera.aim.yaw.abs().round()),
        (4000, -10.0, 180.0)
    );
    stage.reach(Phase::Live);
    stage.kill(BLUE, RED);
    assert_eq!((stage.sim.outcome(), stage.flow().rounds), (won(Team::Blue, Reason::Eliminated), [3, 0]));
    assert_agreement(&stage.sim);
    assert_nobody_cheated(&stage.sim);
}

#[test]
fn a_flag_scores_only_while_ones_own_is_home_and_a_dropped_one_is_returned_by_a_touch() {
    let mut stage = Stage::at(&yard(Mode::CaptureTheFlag, |_| {}), Phase::Live);
    let (blue_home, red_home) = (Vec3::new(4.0, 0.0, 0.0), Vec3::new(4.0, 0.0, -10.0));
    stage.walk(BLUE, red_home);
    stage.walk(RED, blue_home);
    stage.walk(RED, Vec3::new(0.0, 0.0, -3.0));
    stage.walk(BLUE, blue_home);
    assert_eq!((stage.flow().flags, stage.flow().points), ([Flag::Carried(RED), Flag::Carried(BLUE)], [0, 0]));
    stage.kill(BLUE, RED);
    let Flag::Dropped { position, .. } = stage.flow().flags[0] else { panic!("{:?}", stage.flow()) };
    stage.walk(BLUE, position);
    assert_eq!((stage.flow().flags[0], stage.flow().points), (Flag::Home, [0, 0]));
    stage.walk(BLUE, blue_home);
    assert_eq!((stage.flow().flags, stage.flow().points), ([Flag::Home; 2], [1, 0]));
}
