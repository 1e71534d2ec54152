//! The `character` commands, on a figure that the test writes.

use std::fs;

use glam::{Affine3A, Vec3};

use super::HERO;
use super::figure::{Figure, PLAIN};
use crate::program::{hitlab, hitlab_json};

#[test]
fn an_imported_character_passes_its_gate_and_every_edge_shot_registers() {
    let folder = tempfile::tempdir().unwrap();
    let [model, file] = ["hero.gltf", "characters/hero.ron"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&model, Figure { clips: &["Run"], ..PLAIN }.gltf()).unwrap();
    let imported = hitlab_json(&["character", "import", &model, "--out", &file]);
    assert_eq!([&imported["roles"]["left_hand"], &imported["clips"]["run_forward"]], ["hand_l", "Run"]);
    let text = fs::read_to_string(&file).unwrap();
    assert!(text.len() < 10_000 && text.contains("\"../hero.gltf\""), "{text}");

    let gate = ["character", "coverage", &file, "--stance", "run", "--min-covered", "0.93", "--max-air", "0.09"];
    assert_eq!(hitlab_json(&gate)["rows"].as_array().unwrap().len(), 5);
    let bench = "bench hitreg --aim edge --target slide --rtt 80 --jitter 15 --loss 5 --shots 60 --character";
    let row = &hitlab_json(&[bench.split(' ').collect(), vec![file.as_str()]].concat())["rows"][0];
    assert!(row["rate"] == 1.0 && row["error_mm_max"].as_f64() < Some(1.0), "{row}");
}

#[test]
fn a_character_follows_its_model_and_says_when_it_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let [model, file] = ["hero.gltf", "hero.ron"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&file, HERO).unwrap();
    let head_m = |figure: Figure| {
        fs::write(&model, figure.gltf()).unwrap();
        hitlab_json(&["character", "pose", &file])["joints"]["head"][1].as_f64().unwrap()
    };
    let taller = Figure { space: Affine3A::from_scale(Vec3::splat(1.2)), ..PLAIN };
    assert!((head_m(taller) / head_m(PLAIN) - 1.2).abs() < 0.01);

    let gate = hitlab(&["character", "coverage", &file, "--stance", "stand", "--min-covered", "0.5"]);
    assert!(gate.code == Some(1) && gate.stderr.contains("less than 50.0%"), "{}", gate.stderr);

    fs::write(&model, PLAIN.gltf().replace("\"calf_l\"", "\"calf_left\"")).unwrap();
    let checked = hitlab(&["check", &file]);
    assert!(
        checked.code == Some(1) && checked.stderr.contains("rig.roles.left_shin is \"calf_l\""),
        "{}",
        checked.stderr
    );
}
