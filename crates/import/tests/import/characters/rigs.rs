//! Roles, size, facing and clips, on rigs that differ in every way but their shape.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};
use hitlab_import::character::{CoverageMeter, bake_rig, describe_rig, refit};
use hitlab_sim::assets::character::{Character, Joint};
use hitlab_sim::assets::rig::{ClipSlot, ModelLinks, RigSource};
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton;
use hitlab_sim::model::{Model, bounds_of};

use super::figure::{Figure, PLAIN, UNREAL};
use super::{RUNNER, at, files, import, model};

const MIXAMO: &str = "mixamorig:Hips,mixamorig:Spine,mixamorig:Neck,mixamorig:Head,mixamorig:*Shoulder,mixamorig:*Arm,\
    mixamorig:*ForeArm,mixamorig:*Hand,mixamorig:*UpLeg,mixamorig:*Leg,mixamorig:*Foot,mixamorig:*ToeBase,Left,Right";
const RIGIFY: &str = "DEF-spine,DEF-spine.001,DEF-spine.004,DEF-spine.006,DEF-shoulder.*,DEF-upper_arm.*,DEF-forearm.*,\
    DEF-hand.*,DEF-thigh.*,DEF-shin.*,DEF-foot.*,DEF-toe.*,L,R";
const UNITY: &str =
    "Hips,Chest,Neck,Head,*Shoulder,*UpperArm,*LowerArm,*Hand,*UpperLeg,*LowerLeg,*Foot,*Toes,Left,Right";
const BIPED: &str = "Bip01 Pelvis,Bip01 Spine,Bip01 Neck,Bip01 Head,Bip01 * Clavicle,Bip01 * UpperArm,Bip01 * Forearm,\
    Bip01 * Hand,Bip01 * Thigh,Bip01 * Calf,Bip01 * Foot,Bip01 * Toe0,L,R";
const JOINT_NAMES: &str =
    "Root_M,Spine1_M,Neck_M,Head_M,Scapula_*,Shoulder_*,Elbow_*,Wrist_*,Hip_*,Knee_*,Ankle_*,Toes_*,L,R";
const NUMBERED: &str = "b0,b1,b2,b3,b*4,b*5,b*6,b*7,b*8,b*9,b*10,b*11,1,2";

fn unfitted(models: &[Model]) -> Character {
    let source = RigSource { model: ModelLinks::named("hero.gltf"), ..RigSource::default() };
    describe_rig(source, &files(models)).unwrap().character
}

/// In centimeters, on its back, turned aside and far from the origin, with its arms in an A and other axes on each bone.
fn awkward(figure: Figure) -> Figure {
    let turn = Quat::from_rotation_x(FRAC_PI_2) * Quat::from_rotation_y(FRAC_PI_2);
    let space = Affine3A::from_scale_rotation_translation(Vec3::splat(100.0), turn, Vec3::new(700.0, 0.0, 30.0));
    Figure { space, droop_rad: 0.8, twist: 0.7, ..figure }
}

fn mesh_bounds(character: &Character, motion: &BodyMotion, seconds: f32) -> [Vec3; 2] {
    let rigged = character.rigged_model().unwrap();
    bounds_of(rigged.model.posed(&rigged.node_frames(&skeleton::joints(character, motion, at(seconds))))).unwrap()
}

#[test]
fn roles_are_found_by_each_tools_names_and_by_the_hierarchy_alone() {
    for names in [UNREAL, MIXAMO, RIGIFY, UNITY, BIPED, JOINT_NAMES, NUMBERED] {
        for figure in [Figure { names, ..PLAIN }, awkward(Figure { names, ..PLAIN })] {
            let own = figure.joint_names();
            let joints = [0, 99, 1, 99, 2, 3, 4, 5, 6, 7, 12, 13, 14, 15, 8, 9, 10, 11, 16, 17, 18, 19];
            let right = joints.map(|joint| own.get(joint).cloned().unwrap_or_default());
            assert_eq!(unfitted(&[model(&figure)]).rig.unwrap().roles.names(), right);
        }
    }
}

#[test]
fn a_pose_is_the_same_whatever_the_units_axes_names_and_rest_pose_of_the_model_and_of_its_clips() {
    let plain = unfitted(&[model(&RUNNER)]);
    let other = awkward(Figure { names: MIXAMO, ..RUNNER });
    for models in
        [vec![model(&other)], vec![model(&PLAIN), model(&other)], vec![model(&awkward(PLAIN)), model(&RUNNER)]]
    {
        let character = unfitted(&models);
        for (stance, seconds) in HeldPose::ALL.into_iter().flat_map(|stance| [(stance, 0.2), (stance, 0.5)]) {
            let [right, ours] =
                [&plain, &character].map(|it| skeleton::joints(it, &stance.motion(it, 30.0), at(seconds)));
            for (joint, (right, ours)) in Joint::ALL.iter().zip(right.iter().zip(&ours)) {
                let is_alike = right.origin.distance(ours.origin) < 0.004 && right.axes.abs_diff_eq(ours.axes, 0.01);
                assert!(is_alike, "{joint:?} in {stance:?}: {right:?} and {ours:?}");
            }
        }
    }
}

#[test]
fn a_clip_plays_on_the_spot_facing_ahead_with_a_foot_on_the_floor() {
    let hero = unfitted(&[model(&RUNNER)]);
    let run = HeldPose::Run.motion(&hero, 0.0);
    let [thigh, knee] =
        [Joint::LeftThigh, Joint::LeftShin].map(|it| skeleton::joints(&hero, &run, at(1.0))[it as usize].origin);
    assert!(thigh.x < 0.0 && (knee - thigh).abs_diff_eq(Vec3::new(0.0, -0.6_f32.cos(), -0.6_f32.sin()) * 0.42, 0.002));
    for seconds in (0..16).map(|step| step as f32 * 0.05) {
        assert!(skeleton::joints(&hero, &run, at(seconds))[0].origin.with_y(0.0).length() < 0.001);
        for stance in [HeldPose::Stand, HeldPose::Crouch, HeldPose::Slide] {
            assert!(mesh_bounds(&hero, &stance.motion(&hero, 0.0), seconds)[0].y.abs() < 0.01, "{stance:?}");
        }
        assert!((-0.01..0.12).contains(&mesh_bounds(&hero, &run, seconds)[0].y));
    }
}

#[test]
fn the_head_follows_the_aim_and_the_legs_do_not() {
    let hero = unfitted(&[model(&RUNNER)]);
    let level = HeldPose::Run.motion(&hero, 70.0);
    let raised = BodyMotion { look: hitlab_sim::game::angles::Angles::new(70.0, 50.0), ..level };
    let [before, after] = [level, raised].map(|motion| skeleton::joints(&hero, &motion, at(0.1)));
    assert!((after[Joint::Head as usize].axes * Vec3::NEG_Z).abs_diff_eq(raised.look.direction(), 0.001));
    assert_eq!(after[Joint::LeftFoot as usize].origin, before[Joint::LeftFoot as usize].origin);
}

#[test]
fn clips_are_assigned_by_their_names_or_by_their_files() {
    let clips = &[
        "Sword_Idle",
        "Idle_Loop",
        "Swim_Idle",
        "Walk",
        "Running_B",
        "Running_A",
        "Run_Fwd_Left",
        "Rig|Strafe_Left",
        "JogRight",
        "Run_Start",
        "Sprint_RM",
        "Sprint",
        "Crouching",
        "Jump_Land",
        "Jump_Loop",
        "Death01",
    ];
    let hero = unfitted(&[model(&Figure { clips, ..PLAIN }), model(&Figure { clips: &["mixamo.com"], ..PLAIN })]);
    let assigned = hero.rig.unwrap().clips.names();
    let right =
        "Idle_Loop,Running_A,Walk Back: mixamo.com,Rig|Strafe_Left,JogRight,Sprint,,Crouching,,,,,Jump_Loop,Death01";
    assert_eq!((assigned.join(",").as_str(), assigned.len()), (right, ClipSlot::COUNT));
}

#[test]
fn a_model_keeps_a_persons_height_and_takes_one_that_is_asked_for() {
    let height = |character: &Character| mesh_bounds(character, &HeldPose::Run.motion(character, 0.0), 0.0)[1].y;
    let sized = |scale: f32| [model(&Figure { space: Affine3A::from_scale(Vec3::splat(scale)), ..RUNNER })];
    for (scale, right) in [(0.9, 1.62), (90.0, 1.62), (7.0, 1.8)] {
        assert!((height(&unfitted(&sized(scale))) - right).abs() < 0.005, "{scale}");
    }
    let mut giant = unfitted(&sized(1.0));
    let source = giant.rig.as_mut().unwrap();
    source.height_m = Some(2.5);
    source.model = bake_rig(source, &files(&sized(1.0))).unwrap();
    assert!((height(&giant) - 2.5).abs() < 0.005);
}

#[test]
fn what_is_no_humanoid_and_a_name_that_is_gone_are_refused_by_their_cause() {
    let mut beast = model(&PLAIN);
    beast.nodes[1].rest.rotation = Quat::from_rotation_x(FRAC_PI_2);
    beast.skins[0].inverse_binds =
        beast.skins[0].joints.iter().map(|node| beast.rest_frames()[*node].inverse()).collect();
    assert_eq!(
        import(&[beast]).unwrap_err().to_string(),
        "it is not a humanoid: it does not stand upright on two legs"
    );

    let models = [model(&RUNNER)];
    let refusal = |change: fn(&mut RigSource)| {
        let mut source = unfitted(&models).rig.unwrap();
        change(&mut source);
        bake_rig(&source, &files(&models)).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(|source| source.clips.sprint = "Rnu".into()),
        r#"rig.clips.sprint is "Rnu", but there is no clip of that name; the nearest is "Run""#
    );
    assert!(refusal(|source| source.roles.head = "haed".into()).starts_with(r#"rig.roles.head is "haed""#));
    assert!(refusal(|source| source.roles.head = "pelvis".into()).ends_with("which is pelvis too"));
}

#[test]
fn a_mirrored_model_faces_where_its_toes_point() {
    let character = unfitted(&[model(&Figure { space: Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)), ..PLAIN })]);
    let joints = skeleton::joints(&character, &HeldPose::Stand.motion(&character, 0.0), at(0.0));
    assert!(joints[Joint::LeftToes as usize].origin.z < joints[Joint::LeftFoot as usize].origin.z - 0.05);
}

#[test]
fn a_refit_moves_the_eyes_only_when_they_have_left_the_head() {
    let character = import(&[model(&PLAIN)]).unwrap();
    let eye_after = |eye_m: f32| {
        let before = Character { eye_m, ..character.clone() };
        refit(&before, &CoverageMeter::new(&before, before.rigged_model().unwrap())).eye_m
    };
    assert_eq!(eye_after(character.eye_m - 0.05), character.eye_m - 0.05);
    assert!((eye_after(character.eye_m * 0.8) - character.eye_m).abs() < 0.03);
}
