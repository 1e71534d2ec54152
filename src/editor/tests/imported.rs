//! A studio's own character in the Character workspace.

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::{Key, Modifiers};
use glam::{Affine3A, Vec3};
use hitlab_import::character::CoverageMeter;
use hitlab_sim::assets::character::{Character, Solid};
use hitlab_sim::assets::rig::RigSource;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton;

use super::desk::Desk;
use super::figure::{Figure, PLAIN};
use crate::cli::in_process::measured;
use crate::editor::shell::Editor;
use crate::editor::workspace::Command;
use crate::platform::disk;
use crate::platform::setup::load_linked;

/// It names `hero.gltf`, and has one hitbox.
const HERO: &str = include_str!("../../../tests/it/characters/formats/character-with-rig-1.ron");

fn written(folder: &Path, name: &str, text: &str) -> PathBuf {
    disk::save_own(folder.join(name), text).unwrap();
    folder.join(name)
}

fn opened(folder: &Path, files: &[PathBuf]) -> Desk<Editor> {
    let mut desk = Desk::editor_in(folder);
    desk.emit(Command::TogglePause);
    desk.with_context(|cx| files.iter().for_each(|file| cx.emit(Command::Open(file.clone()))));
    desk.wait(0.1);
    desk.finish_jobs();
    desk
}

fn with_hero(folder: &Path) -> Desk<Editor> {
    written(folder, "hero.gltf", &Figure { clips: &["Dance"], ..PLAIN }.gltf());
    opened(folder, &[written(folder, "hero.ron", HERO)])
}

fn in_play(desk: &Desk<Editor>) -> Character {
    desk.state.session.game.setup().character.clone()
}

fn rig(desk: &Desk<Editor>) -> RigSource {
    in_play(desk).rig.unwrap()
}

#[test]
fn a_model_dropped_with_its_clips_is_played_measured_saved_and_exported() {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path();
    let moves = Figure { clips: &["Run"], ..PLAIN }.gltf();
    let files = [written(folder, "hero.gltf", &PLAIN.gltf()), written(folder, "moves.gltf", &moves)];
    let mut desk = opened(folder, &files);
    let character = in_play(&desk);
    assert_eq!(rig(&desk).clips.run_forward, "Run");
    let report = CoverageMeter::new(&character, character.rigged_model().unwrap()).report(&character, &HeldPose::ALL);
    assert!(desk.shows(&format!("Covered: {:.1} %", report.total().covered().unwrap() * 100.0)));

    desk.click("Go to the worst frame");
    desk.finish_jobs();
    assert!(desk.texts().any(|text| text.eq_ignore_ascii_case(report.worst().unwrap().stance.name())));

    desk.key(Modifiers::COMMAND, Key::S);
    desk.key(Modifiers::NONE, Key::Enter);
    let saved: Character = load_linked(folder, "presets/characters/hero.ron").unwrap();
    assert_eq!((saved.rig.unwrap().model.path(), saved.shapes), ("../../hero.gltf", character.shapes));

    desk.palette("Export the hitboxes for Godot");
    desk.key(Modifiers::NONE, Key::Enter);
    let scene = disk::read_text(folder.join("presets/characters/hero-hitboxes.tscn")).unwrap();
    assert!(scene.contains("bone_name = \"calf_l\""), "{scene}");
}

#[test]
fn a_model_that_is_no_character_says_why_and_changes_nothing() {
    let project = tempfile::tempdir().unwrap();
    let mut document: serde_json::Value = serde_json::from_str(&PLAIN.gltf()).unwrap();
    document["nodes"][1]["children"] = serde_json::json!([]);
    let desk = opened(project.path(), &[written(project.path(), "stump.gltf", &document.to_string())]);
    assert!(desk.shows("stump.gltf: cannot use it as a character"), "{:?}", desk.texts().collect::<Vec<_>>());
    assert_eq!(in_play(&desk).rig, None);
}

#[test]
fn roles_are_corrected_on_the_figure_and_clips_and_joints_come_from_lists() {
    let project = tempfile::tempdir().unwrap();
    let mut desk = with_hero(project.path());
    desk.palette("Show the roles");
    desk.click("Left foot: foot_l");
    desk.click("Right foot: foot_r");
    assert_eq!([rig(&desk).roles.left_foot, rig(&desk).roles.right_foot], ["foot_r", "foot_l"]);
    desk.key(Modifiers::COMMAND, Key::Z);

    desk.click("Stand clip");
    desk.click("Dance");
    assert!(rig(&desk).clips.stand == "Dance" && in_play(&desk).baked_rig().is_some());

    desk.emit(Command::ShowPane("Hitbox"));
    desk.click("Carried by");
    desk.click("neck_01");
    let character = in_play(&desk);
    let carrier = skeleton::carrier(&character, &character.shapes[0]);
    assert_eq!(character.baked_rig().unwrap().joints[carrier].name, "neck_01");
}

#[test]
fn an_imported_character_is_hit_as_often_as_in_the_benchmark() {
    let project = tempfile::tempdir().unwrap();
    let mut desk = with_hero(project.path());
    desk.with_context(|cx| cx.emit(Command::ShowPane("How often it is hit")));
    desk.wait(0.1);
    desk.finish_jobs();
    let rate = measured(&["size", "--character", project.path().join("hero.ron").to_str().unwrap()], "hit_rate");
    assert!(desk.shows(&format!("Hit at 20 m: {:.1} %", rate * 100.0)));
}

#[test]
fn a_model_that_is_exported_again_is_reloaded_and_its_edits_stay() {
    let project = tempfile::tempdir().unwrap();
    let mut desk = with_hero(project.path());
    let ball = Solid::Sphere { center: [0.0; 3], radius: 0.21 };
    desk.state.session.libraries.characters.edit(|character| character.shapes[0].shape = ball);
    let hips_m = |character: Character| skeleton::hips(&character, &HeldPose::Stand.motion(&character, 0.0)).y;
    let before = hips_m(in_play(&desk));
    written(project.path(), "hero.gltf", &Figure { space: Affine3A::from_scale(Vec3::splat(1.2)), ..PLAIN }.gltf());
    // The watcher has a thread of its own.
    for _ in 0..3000 {
        if hips_m(in_play(&desk)) != before {
            break;
        }
        std::thread::sleep(Duration::from_millis(10));
        desk.send([]);
    }
    desk.send([]);
    assert!((hips_m(in_play(&desk)) / before - 1.2).abs() < 0.01);
    assert_eq!(in_play(&desk).shapes[0].shape, ball);
}
