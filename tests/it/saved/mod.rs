//! Files that a release saved open whole. Each folder here holds the files of one release or format.

use std::path::{Path, PathBuf};

use hitlab_lab::harness::Run;
use hitlab_sim::assets::bundle::Bundle;
use hitlab_sim::replay::file;

use crate::program::hitlab_json;

fn saved(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/saved").join(name)
}

fn texts(bundle: &Bundle) -> impl Iterator<Item = &str> {
    bundle.entries().iter().map(|entry| str::from_utf8(entry.blob().unwrap().bytes()).unwrap())
}

#[test]
fn every_saved_file_passes_the_check() {
    let report = hitlab_json(&["check", saved("").to_str().unwrap()]);
    assert!(report["ok"] == true && report["files"].as_array().unwrap().len() >= 17, "{report}");
}

#[test]
fn runs_of_the_first_format_keep_every_file_and_row() {
    for (name, assets, files, rows) in [("hitreg", 7, 4, 2), ("peek", 5, 2, 2), ("aim", 5, 2, 2), ("duel", 19, 0, 1)] {
        let text = std::fs::read_to_string(saved(&format!("0.1.0/{name}.ron"))).unwrap();
        let run = Run::from_text(&text).unwrap();
        let plan = run.sweep.plan();
        let on_axes: Vec<&str> = plan.files.iter().flat_map(|file| texts(&file.contents)).collect();
        assert_eq!((plan.setup.entries().len(), on_axes.len(), run.rows.len()), (assets, files, rows), "{name}");
        run.sweep.vet().unwrap();

        let again = run.to_text();
        let opened = Run::from_text(&again).unwrap();
        assert!(again.contains("format: 2,") && opened.sweep.plan() == plan && opened.rows == run.rows, "{name}");
    }
}

#[test]
fn a_cell_of_an_old_run_plays_with_the_files_on_its_axes() {
    let run = Run::from_text(&std::fs::read_to_string(saved("0.1.0/hitreg.ron")).unwrap()).unwrap();
    let setup = run.sweep.base();
    assert_eq!((&*setup.character.name, &*setup.sidearm.as_ref().unwrap().name), ("Scout", "Revolver"));
    let [own, smg] = [0, 1].map(|cell| run.sweep.cell(cell).unwrap().setup);
    assert_eq!((own.weapon.damage.base, &*own.scenario.shooter.link.name), (21.0, "Home"));
    assert!(
        smg.weapon.name != own.weapon.name && own.recordings.iter().all(|it| it.as_ref().unwrap().samples().len() == 5)
    );
}

#[test]
fn a_clip_of_the_first_format_is_the_same_clip_once_saved_again() {
    let clip = file::read(&std::fs::read(saved("0.1.0/duel.hitreplay")).unwrap()).unwrap();
    let rules = clip.rules(None).unwrap();
    let weapons: Vec<&str> = rules.weapons(clip.killer).map(|weapon| &*weapon.name).collect();
    assert_eq!((&*rules.character(clip.victim).name, &weapons[..]), ("Scout", &["Own gun", "Revolver"][..]));
    assert_eq!(clip.events.shots.len(), 24);
    let again = file::write(&clip);
    assert!(file::format_of(&again) == Ok(2) && file::read(&again).unwrap() == clip);
}

#[test]
fn a_shot_log_of_the_first_release_keeps_every_shot() {
    let log = hitlab_import::shot_log::ShotLog::read(&[(
        "shots.jsonl",
        &std::fs::read_to_string(saved("0.1.0/shots.jsonl")).unwrap(),
    )]);
    assert_eq!(log.unwrap().shots.len(), 6);
}

#[test]
fn a_clip_of_the_second_format_keeps_each_seats_character() {
    let clip = file::read(&std::fs::read(saved("format-2/seats.hitreplay")).unwrap()).unwrap();
    let names = clip.rules(None).unwrap().characters.each_ref().map(|character| character.name.clone());
    assert_eq!(names, ["Scout", "Heavy"]);
}
