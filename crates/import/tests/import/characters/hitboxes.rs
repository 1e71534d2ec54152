//! Fitting, coverage and export.

use glam::{Affine3A, Vec3};
use hitlab_import::character::{CoverageMeter, HitboxFormat, ShotOnMesh, check_bones, export_hitboxes};
use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_sim::assets::character::{Character, Hitbox, Joint, Solid};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::skeleton;
use serde_json::Value;

use super::{HERO, RUNNER, at, model};

fn meter() -> CoverageMeter {
    CoverageMeter::new(&HERO, HERO.rigged_model().unwrap())
}

fn headless() -> Character {
    Character {
        shapes: HERO.shapes.iter().filter(|hitbox| hitbox.zone != Zone::Head).cloned().collect(),
        ..HERO.clone()
    }
}

#[test]
fn fitted_hitboxes_follow_the_mesh_and_a_lost_one_shows_in_its_own_zone() {
    let total = meter().report(&HERO, &[HeldPose::Stand, HeldPose::Run]).total();
    assert!(total.covered() > Some(0.95) && total.air() < Some(0.07), "{total:?}");
    assert_eq!(HERO.shapes[0].joint, Joint::Head);

    for row in meter().report(&headless(), &[HeldPose::Stand]).rows.iter().filter(|row| row.zone.is_some()) {
        assert_eq!(row.tally.covered() < Some(0.3), row.zone == Some(Zone::Head), "{row:?}");
    }
    let painted = meter().mismatch(&headless(), &HeldPose::Stand.motion(&HERO, 0.0), at(0.0));
    let on_the_head: Vec<_> = painted.uncovered.iter().filter(|(_, zone)| *zone == Zone::Head).collect();
    assert!(on_the_head.len() > 1000 && on_the_head.iter().all(|(point, _)| point.distance(Vec3::Y * 1.65) < 0.25));
}

/// The report draws the mesh on a grid, and a shot is cast against each triangle.
#[test]
fn the_report_agrees_with_single_shots_from_all_sides() {
    let mut fat = headless();
    let belly = Solid::Sphere { center: [0.0; 3], radius: 0.3 };
    fat.shapes.push(Hitbox { joint: Joint::Pelvis, shape: belly, ..Hitbox::default() });
    let (meter, stand, mut random) = (meter(), HeldPose::Stand.motion(&fat, 0.0), Seed(1).stream());
    let shapes: Vec<Shape> = skeleton::pose(&fat, &stand, at(0.0)).collect();
    let mut counts = [0.0; 3];
    for _ in 0..4000 {
        let turn = Affine3A::from_rotation_y(random.between(0.0, std::f32::consts::TAU));
        let from = turn.transform_point3(Vec3::new(random.between(-0.6, 0.6), random.between(0.0, 1.85), 3.0));
        let ray = Ray::new(from.into(), turn.transform_vector3(Vec3::NEG_Z).into(), 9.0).unwrap();
        match meter.shot(&fat, &stand, at(0.0), &shapes, &ray) {
            ShotOnMesh::Both => counts[0] += 1.0,
            ShotOnMesh::MeshOnly { .. } => counts[1] += 1.0,
            ShotOnMesh::HitboxOnly { .. } => counts[2] += 1.0,
            ShotOnMesh::Neither => {}
        }
    }
    let ([both, mesh_only, air], total) = (counts, meter.report(&fat, &[HeldPose::Stand]).total());
    assert!((total.covered().unwrap() - both / (both + mesh_only)).abs() < 0.03, "{counts:?} {total:?}");
    assert!(
        (total.air().unwrap() - air / (both + air)).abs() < 0.03 && total.air() > Some(0.15),
        "{counts:?} {total:?}"
    );
}

#[test]
fn a_hitbox_may_be_turned_and_may_ride_on_a_joint_by_its_name() {
    let rod = Solid::Capsule { a: [0.0, 0.0, 0.0], b: [0.0, -0.4, 0.0], radius: 0.02 };
    let hitbox =
        Hitbox { bone: Some("calf_l".into()), shape: rod, rotation_deg: [0.0, 0.0, 90.0], ..Hitbox::default() };
    let mut hero = Character { shapes: vec![hitbox], ..HERO.clone() };
    let run = HeldPose::Run.motion(&hero, 20.0);
    let knee = skeleton::joints(&hero, &run, at(0.3))[Joint::LeftShin as usize];
    let Some(Shape::Capsule { a, .. }) = skeleton::pose(&hero, &run, at(0.3)).next() else { panic!() };
    assert!(knee.point(Vec3::new(-0.2, -0.2, 0.0)).abs_diff_eq(a.into(), 1e-5));

    hero.shapes[0].bone = Some("calf".into());
    assert!(check_bones(&hero).unwrap_err().to_string().starts_with("shapes.0.bone is \"calf\""));
}

#[test]
fn an_export_puts_each_hitbox_on_the_models_own_bone() {
    let (model, exported) = (model(&RUNNER), |format| export_hitboxes(&HERO, format));
    let document: Value = serde_json::from_str(&exported(HitboxFormat::Json)).unwrap();
    for hitbox in document["hitboxes"].as_array().unwrap() {
        let middle = |key: &str| Vec3::from(serde_json::from_value::<Shape>(hitbox[key].clone()).unwrap().center());
        let bone = model.rest_frames()[model.nodes.iter().position(|node| hitbox["joint"] == node.name).unwrap()];
        assert!(bone.transform_point3(middle("on_joint")).abs_diff_eq(middle("at_rest"), 1e-4));
        if hitbox["name"] == "left forearm" {
            assert!(middle("at_rest").distance(Vec3::new(0.61, 1.43, 0.0)) < 0.05, "{hitbox}");
        }
    }
    for (format, each) in
        [(HitboxFormat::Godot, "bone_name = "), (HitboxFormat::Unity, "Add(\""), (HitboxFormat::Unreal, "\"Bone\"")]
    {
        assert_eq!(exported(format).matches(each).count(), HERO.shapes.len());
    }
}
