//! What each grenade does, in the open and behind a wall.

use glam::Vec3;
use hitlab_sim::assets::map::{Block, Surface};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::effect::EffectKind;
use hitlab_sim::game::matches::{Denial, Grenade, InventoryRequest, Phase, Ware};

use super::stage::{BLUE, RED, Stage, yard};

fn open() -> Setup {
    let mut setup = yard(Mode::CaptureTheFlag, |_| {});
    (setup.armory.shop.grenades.throw_mps, setup.armory.shop.grenades.frag.radius_m) = (6.0, 12.0);
    setup
}

/// With a wall just in front of Red.
fn walled() -> Setup {
    let mut setup = open();
    setup.map.blocks.push(Block { center: [0.0, 2.0, -9.0], size: [8.0, 4.0, 0.3], surface: Surface::Wall });
    setup
}

/// Blue throws it about halfway to Red, and it has just gone off.
fn thrown(setup: &Setup, grenade: Grenade) -> Stage {
    let mut stage = Stage::at(setup, Phase::Live);
    stage.ask(BLUE, InventoryRequest::Buy(Ware::Grenade(grenade))).unwrap();
    assert_eq!([(); 2].map(|()| stage.ask(BLUE, InventoryRequest::Throw(grenade))), [Ok(()), Err(Denial::NoneLeft)]);
    stage.run((grenade.rule(&setup.armory.shop).fuse_s * 1000.0) as i64 - 250);
    stage
}

#[test]
fn a_frag_hurts_by_distance_and_not_through_a_wall() {
    let (stage, shielded) = (thrown(&open(), Grenade::Frag), thrown(&walled(), Grenade::Frag));
    let full = open().character.health + open().character.shield;
    let blast = stage.view(RED).effects.iter().find_map(|effect| match effect.kind {
        EffectKind::Blast { center, .. } => Some(center),
        _ => None,
    });
    for player in [BLUE, RED] {
        let expected = 180.0 * (1.0 - blast.unwrap().distance(stage.feet(player)) / 12.0);
        assert!((full - stage.hit_points(player) - expected).abs() < 6.0, "{} {expected}", stage.hit_points(player));
    }
    assert_eq!([BLUE, RED].map(|player| shielded.hit_points(player)), [stage.hit_points(BLUE), full]);
}

#[test]
fn a_frag_kill_pays_and_killing_oneself_does_not() {
    let mut setup = open();
    setup.armory.shop.grenades.frag_damage = 2000.0;
    let mut stage = thrown(&setup, Grenade::Frag);
    let blue = stage.standing(BLUE);
    assert_eq!((blue.kills, blue.deaths, blue.money), (1, 1, 4000 - 300 + 300));
    stage.run(1000);
    let clip = stage.clips.take_finished().pop().unwrap();
    assert_eq!((clip.rules(None).unwrap().means_of(&clip.kill.unwrap()), clip.focus), ("Frag", None));
}

#[test]
fn a_flashbang_blinds_those_who_see_it_and_less_with_the_back_turned() {
    let stage = thrown(&open(), Grenade::Flashbang);
    assert_eq!([BLUE, RED].map(|player| stage.seen(player).flash), [1.0, 1.0]);
    assert_eq!(thrown(&walled(), Grenade::Flashbang).seen(RED).flash, 0.0);

    let mut setup = open();
    setup.map.bases[1].spawns[0].yaw_deg = 0.0;
    let lasts = |stage: &Stage| stage.standing(RED).blinded.map(|blind| blind.until - blind.from).unwrap();
    assert!(lasts(&thrown(&setup, Grenade::Flashbang)) * 4 < lasts(&stage));
}

#[test]
fn a_sensor_shows_enemies_through_walls_to_its_own_team_until_it_is_spent() {
    let mut stage = thrown(&walled(), Grenade::Sensor);
    let pings: Vec<_> = stage.seen(BLUE).pings.iter().map(|ping| (ping.player, ping.position.round())).collect();
    assert_eq!((pings, stage.seen(RED).pings.len()), (vec![(RED, Vec3::NEG_Z * 10.0)], 0));
    stage.run(11_000);
    assert!(stage.seen(BLUE).pings.is_empty() && stage.seen(BLUE).props.is_empty());
}
