//! A shot's path from the trigger to its marker.

use hitlab_schema::Asset;
use hitlab_sim::assets::map::{Block, Surface};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::{AimPoint, Antic};
use hitlab_sim::game::arms::WeaponAction;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::{Cause, Finding};
use hitlab_sim::net::message;
use hitlab_sim::net::message::Upstream;
use hitlab_sim::sim::Direction;
use hitlab_sim::time::{Instant, Span, ms};

use super::story::{Story, marksman, mover, rifle, setup, still, with_round_trip};

fn markers(story: &Story) -> Vec<MarkerState> {
    story
        .log
        .effects
        .iter()
        .filter_map(|effect| if let EffectKind::Marker { state, .. } = effect { Some(*state) } else { None })
        .collect()
}

fn victims_health(story: &Story) -> f32 {
    let vitals = story.sim.view(VICTIM).unwrap().me.as_ref().unwrap().vitals;
    vitals.health + vitals.shield
}

#[test]
fn a_shot_that_is_lost_once_and_then_duplicated_registers_once() {
    let setup = with_round_trip(
        80.0,
        &[("play.lethal", "true"), ("link.up.duplicate_percent", "100"), ("link.down.duplicate_percent", "100")],
    );
    let mut story = Story::new(&setup, marksman(AimPoint::Center, 1), still());
    let mut dropped = false;
    let drop_first_shot = move |bytes: &mut Vec<u8>| {
        let packet: Upstream = message::decode(bytes).unwrap();
        let has_shot = packet.actions.items.iter().any(|(_, action)| matches!(action, WeaponAction::Fire(_)));
        !has_shot || std::mem::replace(&mut dropped, true)
    };
    story.sim.intercept(SHOOTER, Direction::Up, Box::new(drop_first_shot));
    story.run(2500);
    assert_eq!((story.log.judgments, story.shots()[0].verdict()), (1, Some(Zone::Head)));
    assert!(story.shots()[0].answer.unwrap().waited > ms(85));
    assert_eq!(markers(&story), [MarkerState::Predicted, MarkerState::Confirmed]);
    assert_eq!(victims_health(&story), 120.0);
}

#[test]
fn a_verdict_takes_one_round_trip_and_waits_for_no_tick() {
    let mut story = Story::new(&with_round_trip(80.0, &[("tick_hz", "20")]), marksman(AimPoint::Center, 10), still());
    for shot in story.run(3000).shots() {
        assert!((shot.answer.unwrap().waited - ms(80)).abs() < Span::from_ms(0.01));
    }
    assert_eq!(story.hits(), 10);
}

#[test]
fn a_marker_that_the_server_denies_is_retracted() {
    let mut story =
        Story::new(&with_round_trip(150.0, &[("rewind", "none")]), marksman(AimPoint::Center, 20), mover(Antic::None));
    let lost = story.run(4500).shots().iter().filter(|shot| shot.finding() == Finding::Lost(Cause::NoRewind)).count();
    assert!(lost > 10);
    assert_eq!(markers(&story).iter().filter(|state| **state == MarkerState::Retracted).count(), lost);
}

/// The times from the first shot, and the pitch of each, of a trigger held for ten seconds.
fn spray(fps: &str, hitch: bool) -> Vec<(Span, f32)> {
    let mut setup = setup(&[("shooter.fps", fps)]);
    setup.weapon = Weapon::built_in("carbine").unwrap().bottomless();
    setup.weapon.fire = rifle(700).fire;
    let hold = |view: &View| Input { fire: view.time >= Instant::ZERO + ms(1500), ..Input::default() };
    let mut story = Story::new(&setup, Box::new(hold), still());
    story.run(2000);
    if hitch {
        story.sim.stall_client(SHOOTER, ms(250));
    }
    let shots = story.run(10_000).shots();
    assert!(shots.iter().all(|shot| shot.judged.as_ref().unwrap().void.is_none()));
    let first = shots[0].claim().unwrap().fired_at;
    let claims = shots.iter().map(|shot| shot.claim().unwrap());
    claims.map(|claim| (claim.fired_at - first, claim.crosshair.y)).filter(|(at, _)| *at < ms(10_000)).collect()
}

#[test]
fn rate_and_recoil_follow_neither_the_frame_rate_nor_a_long_frame() {
    let smooth = spray("144", false);
    assert_eq!(smooth.len(), 117);
    assert!(smooth[5].1 > 0.02, "the gun does not climb");
    for (fps, hitch) in [("31", false), ("60", false), ("144", true)] {
        assert_eq!(spray(fps, hitch), smooth, "at {fps} fps");
    }
}

#[test]
fn thin_cover_costs_damage_and_thick_cover_stops_the_shot() {
    let damage_through = |thickness_m| {
        let mut setup = setup(&[("weapon.penetration.thickness_m", "0.1"), ("weapon.penetration.keeps", "0.5")]);
        setup.map.blocks.push(Block {
            center: [0.0, 1.5, -6.0],
            size: [4.0, 3.0, thickness_m],
            surface: Surface::Panel,
        });
        let mut story = Story::new(&setup, marksman(AimPoint::Center, 1), still());
        let shot = story.run(2000).shots()[0].clone();
        (shot.judged.as_ref().unwrap().outcome.damage(), shot.finding())
    };
    assert_eq!(damage_through(0.05), (15.0, Finding::Confirmed(Zone::Head)));
    assert_eq!(damage_through(0.2), (0.0, Finding::Missed(Some(Cause::BlockedByWorld))));
}

#[test]
fn a_blast_hurts_nearby_but_not_through_a_wall() {
    let damage = |wall: bool| {
        let mut setup = setup(&[]);
        let text =
            "Weapon(delivery: Projectile(speed_mps: 100, splash_radius_m: 4, splash_damage: 80, compensation_ms: 500))";
        setup.weapon = Weapon::from_text(text).unwrap();
        // The rocket strikes a post two meters short of the victim.
        setup.map.blocks.push(Block { center: [0.0, 1.5, -12.0], size: [0.2, 3.0, 0.2], surface: Surface::Wall });
        setup.map.spawns[1].position = [2.0, 0.0, -11.0];
        if wall {
            setup.map.blocks.push(Block { center: [1.0, 2.0, -11.0], size: [0.2, 4.0, 6.0], surface: Surface::Wall });
        }
        let fire = |view: &View| Input { fire: (1500.0..1520.0).contains(&view.time.ms()), ..Input::default() };
        let mut story = Story::new(&setup, Box::new(fire), still());
        let shot = story.run(2500).shots()[0].clone();
        assert_eq!(shot.seen_zone(), shot.verdict());
        assert_eq!([shot.miss_m() == Some(0.0), shot.sentence().contains("blast")], [!wall; 2]);
        shot.judged.unwrap().outcome.damage()
    };
    assert!((30.0..50.0).contains(&damage(false)), "{}", damage(false));
    assert_eq!(damage(true), 0.0);
}

#[test]
fn a_dead_players_shot_in_flight_counts_only_if_the_rules_say_so() {
    let deaths = |counts| {
        let settings = [("play.lethal", "true"), ("weapon.damage.base", "500"), ("dead_shots_count", counts)];
        let mut setup = with_round_trip(100.0, &settings);
        setup.scenario.victim.link.set_round_trip_ms(20.0);
        let mut story = Story::new(&setup, marksman(AimPoint::Center, 1), marksman(AimPoint::Center, 1));
        (story.run(2500).log.kills.len(), story.causes())
    };
    assert_eq!(deaths("false"), (1, vec![Cause::ShooterDead]));
    assert_eq!(deaths("true"), (2, vec![]));
}
