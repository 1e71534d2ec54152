//! An imported character in the real server and clients.

use glam::Vec3;
use hitlab_import::character::{CoverageMeter, ShotOnMesh};
use hitlab_schema::Asset;
use hitlab_sim::assets::bundle::Payload;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::rig::BakedRig;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::random::{Random, Seed};
use hitlab_sim::game::skeleton;
use hitlab_sim::replay::{Role, file};
use hitlab_sim::sim::Sim;
use hitlab_sim::sim::clips::Clips;
use hitlab_sim::time::ms;

use super::{HERO, at};

fn duel() -> Setup {
    Setup { character: HERO.clone(), ..Setup::standard() }
}

fn any_motion(random: &mut Random) -> BodyMotion {
    let mut share = || random.between(-0.7, 1.3).clamp(0.0, 1.0);
    let [crouch, ads, tuck, sprint, slide, speed] = [(); 6].map(|()| share());
    let velocity = Vec3::new(random.between(-8.0, 8.0), 0.0, random.between(-8.0, 8.0)) * speed;
    let look = Angles::new(random.between(-180.0, 180.0), random.between(-89.0, 89.0));
    BodyMotion { velocity, look, crouch, ads, tuck, sprint, slide, ..BodyMotion::default() }
}

#[test]
fn every_blend_of_stances_stays_within_the_bounds_that_the_history_trusts() {
    let (mut random, reach) = (Seed(2).stream(), skeleton::reach(&HERO));
    for _ in 0..2000 {
        let motion = any_motion(&mut random);
        let hips = skeleton::hips(&HERO, &motion);
        for shape in skeleton::pose(&HERO, &motion, at(random.between(0.0, 9.0))) {
            let (bounds, valid) = (shape.resting_bounds(), shape.validate());
            assert!(valid.is_ok() && [bounds.min, bounds.max].iter().all(|end| hips.abs_diff_eq((*end).into(), reach)));
        }
    }
}

#[test]
fn a_clip_replays_and_is_judged_again_without_the_model() {
    let (setup, mut clips) = (duel(), Clips::new(&duel()));
    Sim::new(&setup, Seed(1)).run_for(ms(3000), &mut clips);
    let recorded = clips.clip_recent().unwrap();
    let opened = file::read(&file::write(&recorded)).unwrap();
    let shots = opened.events.shots.iter().filter(|shot| shot.judged.is_some() && shot.seen_zone().is_some());
    assert!(shots.clone().count() >= 3);
    let meter = CoverageMeter::new(&HERO, HERO.rigged_model().unwrap());
    let mut on_the_mesh = 0;
    for shot in shots {
        let evidence = opened.evidence(shot).unwrap();
        let character = evidence.rules.character(shot.target().unwrap().player);
        assert!(character.baked_rig() == HERO.baked_rig() && character.rigged_model().is_none());
        assert!(shot.error_m().unwrap() < 0.001);
        assert_eq!(evidence.what_if(shot.judged.as_ref().unwrap().compensation).unwrap().verdict(), shot.verdict());
        on_the_mesh += usize::from(meter.judged_shot(&evidence) == Some(ShotOnMesh::Both));
    }
    assert!(on_the_mesh >= 3);
    let shapes = |clip: &hitlab_sim::replay::Clip| clip.view(Role::Server, clip.end).unwrap().bodies[0].shapes.clone();
    assert_eq!(shapes(&opened), shapes(&recorded));
}

#[test]
fn an_edit_keeps_the_rig_unless_the_rig_was_baked_from_that_field() {
    let mut setup = duel();
    setup.set("character.health", "80").unwrap();
    assert!(setup.character.baked_rig().is_some());
    assert!(setup.set("character.rig.height_m", "2").unwrap_err().to_string().contains("only in the file"));
    assert_eq!(Character::from_text(&HERO.to_text()).unwrap().to_text(), HERO.to_text());
}

#[test]
fn a_damaged_rig_is_refused_or_poses_without_a_panic() {
    let (bytes, mut random) = (HERO.baked_rig().unwrap().to_blob().bytes().to_vec(), Seed(3).stream());
    let mut accepted = 0;
    for case in 0..300 {
        let mut damaged = bytes.clone();
        damaged[random.below(if case % 2 == 0 { 900 } else { bytes.len() })] = random.below(256) as u8;
        let Ok(rig) = BakedRig::decode(&damaged) else { continue };
        let mut hero = HERO.clone();
        hero.rig.as_mut().unwrap().model.rig = hitlab_sim::assets::bundle::Linked::new("hero", rig.to_blob()).unwrap();
        assert!(skeleton::pose(&hero, &any_motion(&mut random), at(1.0)).all(|shape| shape.validate().is_ok()));
        accepted += 1;
    }
    assert!((30..290).contains(&accepted), "{accepted}");
}

#[test]
fn a_hitbox_that_is_posed_alone_is_where_the_whole_pose_has_it() {
    let (mut hero, mut random) = (HERO.clone(), Seed(5).stream());
    hero.shapes[1].bone = hero.baked_rig().unwrap().joints.last().map(|joint| joint.name.clone());
    for _ in 0..200 {
        let (motion, time) = (any_motion(&mut random), at(random.between(0.0, 9.0)));
        let alone = hero.shapes.iter().map(|hitbox| skeleton::pose_one(&hero, hitbox, &motion, time));
        assert!(alone.eq(skeleton::pose(&hero, &motion, time)), "{motion:?}");
    }
}
