//! `hitlab init`.

use std::fs;

use crate::program::{hitlab, hitlab_json};

#[test]
fn init_writes_valid_files_and_never_over_an_edit() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("my game é");
    let (name, carbine) = (project.to_str().unwrap(), project.join("weapons").join("carbine.ron"));
    let folders = hitlab_json(&["init", name])["folders"].as_array().unwrap().clone();
    let written: usize = folders.iter().map(|folder| folder["written"].as_array().unwrap().len()).sum();
    assert_eq!(hitlab_json(&["check", name])["files"].as_array().unwrap().len(), written);

    fs::write(&carbine, "Weapon(name: \"Mine\")").unwrap();
    fs::remove_file(carbine.with_file_name("smg.ron")).unwrap();
    assert_eq!(hitlab_json(&["init", name])["folders"][0]["written"], serde_json::json!(["smg"]));
    assert_eq!(fs::read_to_string(&carbine).unwrap(), "Weapon(name: \"Mine\")");
    assert!(hitlab(&["init", carbine.to_str().unwrap()]).stderr.contains("it is a file, not a folder"));
}
