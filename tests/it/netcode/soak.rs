//! The soak, with imported characters on an imported level.

use std::fs;
use std::path::Path;

use crate::characters::figure::{Figure, PLAIN};
use crate::characters::shared_model;
use crate::program::hitlab_json;

/// A floor of 24 m by 24 m with a ramp on it.
const YARD: &str = "v -12 0 -12\nv -12 0 12\nv 12 0 12\nv 12 0 -12\nf 1 2 3 4\n\
                    v -2 0 2\nv 2 0 2\nv 2 1 -2\nv -2 1 -2\nf 5 6 7 8\n";

fn soak(folder: &Path, character: &str, level: &str, seconds: &str) {
    let [hero, map] = ["hero.ron", "map.ron"].map(|name| folder.join(name).display().to_string());
    hitlab_json(&["character", "import", character, "--out", &hero]);
    hitlab_json(&["map", "import", level, "--out", &map]);
    let plain = ["soak", "--seed", "3", "--seconds", seconds];
    let found = hitlab_json(&[&plain[..], &["--character", &hero, "--map", &map]].concat());
    assert!(found["violations"] == 0 && found["shots"].as_u64() > Some(10), "{found}");
    assert_ne!(found["shots"], hitlab_json(&plain)["shots"]);
}

#[test]
fn a_soak_with_an_imported_character_and_level_breaks_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [character, level] = ["hero.gltf", "yard.obj"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&character, Figure { clips: &["Run"], ..PLAIN }.gltf()).unwrap();
    fs::write(&level, YARD).unwrap();
    soak(folder.path(), &character, &level, "120");
}

#[test]
#[ignore = "reads ../shared/models"]
fn a_soak_with_a_real_character_and_level_breaks_nothing() {
    let folder = tempfile::tempdir().unwrap();
    soak(folder.path(), &shared_model("kaykit/Rogue.glb"), &shared_model("level/zdm2.glb"), "900");
}
