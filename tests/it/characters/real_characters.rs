//! Other people's characters, imported with no flags and played.

use serde_json::Value;

use super::shared_model;
use crate::program::{hitlab, hitlab_json};

const QUATERNIUS: &str = "quaternius/AnimationLibrary_Godot_Standard.gltf";
const MESH2MOTION: &str = "mesh2motion/human-male.glb";

/// Imports a model, holds its coverage to the bounds, and shoots at its outline over a bad link.
fn import_and_play(model: &str, clips: Option<&str>, least_covered: f64, most_air: f64) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let (file, model, clips) = (folder.path().join("hero.ron"), shared_model(model), clips.map(shared_model));
    let (file, clips) = (file.to_str().unwrap(), clips.as_ref().map_or(vec![], |clips| vec!["--clips", clips]));
    let imported = hitlab_json(&[&["character", "import", &model, "--out", file], &clips[..]].concat());
    for stance in &imported["stances"].as_array().unwrap()[..2] {
        assert!(stance["covered"].as_f64() >= Some(least_covered), "{stance}");
        assert!(stance["air"].as_f64().unwrap() <= most_air, "{stance}");
    }
    let bench =
        "bench hitreg --aim edge --target strafe,jump,crouch,spin,slide --rtt 80 --jitter 15 --loss 5 --shots 100";
    let run = hitlab_json(&[bench.split(' ').collect(), vec!["--character", file]].concat());
    assert_eq!(run["rows"].as_array().unwrap().len(), 5);
    for row in run["rows"].as_array().unwrap() {
        assert!(row["rate"] == 1.0 && row["error_mm_max"].as_f64().unwrap() < 1.0, "{row}");
    }
    imported
}

#[test]
#[ignore = "reads ../shared/models"]
fn the_quaternius_mannequin_imports_and_plays() {
    let imported = import_and_play(QUATERNIUS, None, 0.93, 0.09);
    assert_eq!([&imported["roles"]["pelvis"], &imported["clips"]["run_forward"]], ["DEF-hips", "Jog_Fwd_Loop"]);
}

#[test]
#[ignore = "reads ../shared/models"]
fn the_mesh2motion_man_plays_with_no_clips_and_with_another_rigs() {
    assert!(import_and_play(MESH2MOTION, None, 0.93, 0.09)["clips"]["stand"].is_null());
    assert_eq!(import_and_play(MESH2MOTION, Some(QUATERNIUS), 0.93, 0.09)["clips"]["stand"], "Idle_Loop");
}

#[test]
#[ignore = "reads ../shared/models"]
fn the_kaykit_and_fbx_characters_import_and_play() {
    assert_eq!(import_and_play("kaykit/Rogue.glb", None, 0.93, 0.09)["clips"]["run_left"], "Running_Strafe_Left");
    let imported = import_and_play("fbx/maya_kenney_character_7700_binary.fbx", None, 0.93, 0.09);
    assert_eq!(imported["roles"]["left_shin"], "LeftLeg");
}

#[test]
#[ignore = "reads ../shared/models"]
fn a_fox_a_gun_and_a_level_are_no_characters() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("no.ron");
    for name in [
        "khronos/Fox/Fox.glb",
        "khronos/RecursiveSkeletons/RecursiveSkeletons.glb",
        "kenney/blaster.glb",
        "level/zdm2.glb",
    ] {
        let ran = hitlab(&["character", "import", &shared_model(name), "--out", out.to_str().unwrap()]);
        assert!(ran.code == Some(1) && ran.stderr.contains("not a humanoid") && !out.exists(), "{}", ran.stderr);
    }
}
