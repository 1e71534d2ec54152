//! `hitlab init`, and the paths by which a project's files name one another.

use std::fs;
use std::path::Path;

use hitlab::internal::platform::disk::AssetKind;
use hitlab::internal::platform::{disk, setup};
use hitlab_sim::assets::scenario::Scenario;

use crate::program::{hitlab, hitlab_json};

#[test]
fn init_writes_every_built_in_and_never_over_an_edit() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("my game é");
    let (name, carbine) = (project.to_str().unwrap(), project.join("weapons").join("carbine.ron"));
    assert_eq!(hitlab(&["init", name]).code, Some(0));
    let built_in: usize = AssetKind::ALL.iter().map(|kind| kind.built_in.len()).sum();
    assert_eq!(hitlab_json(&["check", name])["files"].as_array().unwrap().len(), built_in);

    fs::write(&carbine, "Weapon(name: \"Mine\")").unwrap();
    fs::remove_file(carbine.with_file_name("smg.ron")).unwrap();
    assert_eq!(hitlab_json(&["init", name])["folders"][0]["written"], serde_json::json!(["smg"]));
    assert_eq!(fs::read_to_string(&carbine).unwrap(), "Weapon(name: \"Mine\")");
    for scenario in ["default.ron", "tdm.ron"] {
        let setup = setup::load(project.join("presets").join("scenarios").join(scenario)).unwrap();
        let mut in_play = setup.armory.weapons.iter().chain([&setup.weapon]);
        assert!(setup.weapon.name == "Mine" && in_play.all(|weapon| weapon.name != "Carbine"), "{scenario}");
    }
    assert!(hitlab(&["init", carbine.to_str().unwrap()]).stderr.contains("it is a file, not a folder"));
}

#[test]
fn a_text_that_moves_names_the_same_files_with_forward_slashes() {
    let folder = tempfile::tempdir().unwrap();
    let inside = |path: &str| folder.path().join(path);
    disk::save_own(inside("a/guns/mine.ron"), "Weapon()").unwrap();
    disk::save_own(inside("a/logs/ping.txt"), "20").unwrap();
    let text = |weapon: &str, recording: &str| {
        format!("Scenario(weapon: {weapon:?}, /* kept */ map: \"range\", shooter: (link: (recording: {recording:?})))")
    };
    let moved = disk::moved::<Scenario>(&text(r"guns\mine", "logs/ping.txt"), &inside("a"), &inside("b/c"));
    assert_eq!(moved, text("../../a/guns/mine.ron", "../../a/logs/ping.txt"));
    assert_eq!(disk::moved::<Scenario>(&text("gone", "gone"), &inside("a"), Path::new("")), text("gone", "gone"));
}
