//! Open documents against a real folder: undo, saving, outside changes and recovery.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use eframe::egui::Context;
use tempfile::TempDir;

use crate::editor::documents::{KeptVersion, Library, LibraryAction, LibraryFolders};
use crate::platform::tests::sample::*;

const MINE: &str = "Gadget(\r\n    seed: 1, // lucky\r\n)\r\n";

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.file("")).unwrap();
        project.write("mine.ron", MINE);
        project
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.path().join("gadgets").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.file(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    pub fn open(&self) -> Library<Gadget> {
        Library::new(
            &LibraryFolders { project: Some(self.0.path().into()), recovery: Some(self.0.path().join("recovery")) },
            "mine",
        )
    }
}

fn names(library: &Library<Gadget>) -> Vec<&str> {
    library.documents().iter().map(|document| document.name()).collect()
}

#[test]
fn a_drag_is_one_undo_step_and_a_save_changes_only_its_value() {
    let project = Project::new();
    let mut library = project.open();
    (2..=9).for_each(|seed| library.edit(|gadget| gadget.seed = seed));
    library.end_step();
    library.edit(|gadget| gadget.quiet = true);
    library.run(LibraryAction::Undo);
    library.run(LibraryAction::Undo);
    assert_eq!((library.value().seed, library.can(LibraryAction::Undo), library.unsaved().len()), (1, false, 0));
    library.run(LibraryAction::Redo);
    library.run(LibraryAction::Save);
    assert_eq!(project.read("mine.ron"), MINE.replace('1', "9"));
    assert!(library.unsaved().is_empty());
}

#[test]
fn a_value_changed_and_changed_back_leaves_no_trace() {
    let project = Project::new();
    let mut library = project.open();
    library.edit(|gadget| gadget.quiet = true);
    library.end_step();
    library.edit(|gadget| gadget.quiet = false);
    assert_eq!(library.selected().text(), MINE);
}

#[test]
fn an_invalid_edit_never_reaches_the_game() {
    let project = Project::new();
    let mut library = project.open();
    let (value, revision) = (library.value().clone(), library.revision());
    library.edit(|gadget| gadget.damage.pellets = 0);
    assert_eq!(library.selected().faults()[0].path, "damage.pellets");
    library.edit(|gadget| gadget.damage.base = f32::NAN);
    library.set_text("Gadget(seed: ".into());
    library.edit(|gadget| gadget.seed = 5);
    assert_eq!((library.value(), library.revision(), library.selected().text()), (&value, revision, "Gadget(seed: "));
    library.set_text("Gadget(seed: 3)".into());
    assert_eq!((library.value().seed, library.revision()), (3, revision + 1));
}

#[test]
fn a_folder_lists_its_broken_files_but_not_those_of_another_kind() {
    let project = Project::new();
    for (name, text) in [("broken.ron", "Gadgte(seed: 1)"), ("map.ron", "Map()"), ("commented.ron", "()")] {
        project.write(name, text);
    }
    let mut library = project.open();
    assert_eq!(names(&library), ["broken", "commented", "mine"]);
    library.select_named("broken");
    assert_eq!((library.selected().faults().len(), library.value().seed), (1, 1));

    fs::remove_file(project.file("commented.ron")).unwrap();
    project.write("added.ron", "()");
    library.rescan();
    assert_eq!(names(&library), ["added", "broken", "mine", "commented"]);
    assert!(library.documents()[3].is_built_in());
}

#[test]
fn an_outside_save_wakes_the_editor_and_reloads() {
    let project = Project::new();
    let (mut library, context, (wake, woken)) = (project.open(), Context::default(), mpsc::channel());
    context.set_request_repaint_callback(move |_| wake.send(()).unwrap_or_default());
    project.write("mine.ron", "Gadget(seed: 42)");
    while library.value().seed != 42 {
        context.run_ui(Default::default(), |ui| library.update(ui.ctx())).drop_without_applying_deltas();
        woken.recv_timeout(Duration::from_secs(20)).unwrap();
    }
    assert!(library.unsaved().is_empty());
}

#[test]
fn when_both_sides_changed_nothing_is_overwritten_until_the_user_chooses() {
    for (keep, seed) in [(KeptVersion::Editor, 2), (KeptVersion::Disk, 3)] {
        let project = Project::new();
        let mut library = project.open();
        library.edit(|gadget| gadget.seed = 2);
        project.write("mine.ron", &MINE.replace('1', "3"));
        assert!(!library.save_all() && library.is_asking());
        assert_eq!((project.read("mine.ron"), library.value().seed), (MINE.replace('1', "3"), 2));
        library.resolve_conflict(library.selected().id(), keep);
        assert!(library.save_all());
        assert_eq!(project.read("mine.ron"), MINE.replace('1', &seed.to_string()));
        library.run(LibraryAction::Undo);
        assert_eq!(library.value().seed, seed - 1);
    }
}

#[test]
fn a_built_in_is_saved_as_a_file_with_its_comments_and_stays_as_shipped() {
    let project = Project::new();
    let mut library = project.open();
    library.select_named("commented");
    library.edit(|gadget| gadget.damage.base = 31.0);
    library.save_as(library.selected().id(), &project.file("tuned.ron")).unwrap();
    assert_eq!(project.read("tuned.ron"), COMMENTED.replace("base: 30", "base: 31"));
    assert_eq!((names(&library), library.selected().name()), (vec!["mine", "tuned", "commented"], "tuned"));
    assert_eq!(library.documents()[2].text(), COMMENTED);
}

#[test]
fn renaming_moves_the_file_and_never_onto_another() {
    let project = Project::new();
    project.write("taken.ron", "Map()");
    let mut library = project.open();
    let id = library.selected().id();
    for refused in ["taken", "../up", ""] {
        library.rename(id, refused).unwrap_err();
    }
    library.rename(id, "ours").unwrap();
    library.rescan();
    assert_eq!((names(&library), project.read("ours.ron").as_str()), (vec!["ours", "commented"], MINE));
    assert_eq!(project.read("taken.ron"), "Map()");
}

#[test]
fn unsaved_work_comes_back_once_its_editor_is_gone() {
    let project = Project::new();
    let mut first = project.open();
    first.run(LibraryAction::Duplicate);
    first.select_named("mine");
    first.set_text("Gadget(seed: half typed".into());
    drop(first);

    let mut second = project.open();
    assert_eq!(second.unsaved(), ["mine-copy", "mine"]);
    assert_eq!(second.selected().text(), "Gadget(seed: half typed");
    assert!(project.open().unsaved().is_empty(), "a running editor's edits are its own");
    second.discard_unsaved();
    drop(second);
    assert!(project.open().unsaved().is_empty());
    assert_eq!(project.read("mine.ron"), MINE);
}

#[test]
fn recovered_edits_to_a_file_that_changed_meanwhile_are_a_conflict() {
    let project = Project::new();
    project.open().edit(|gadget| gadget.seed = 2);
    project.write("mine.ron", "Gadget(seed: 3)");
    let library = project.open();
    assert!(library.selected().is_in_conflict() && library.value().seed == 2);
}

#[test]
fn a_damaged_journal_is_reported_once_and_kept() {
    let project = Project::new();
    fs::create_dir(project.file("../recovery")).unwrap();
    project.write("../recovery/Gadget-old.json", "[{\"orig");
    assert!(project.open().take_notices()[0].1.contains("could not be recovered"));
    assert!(project.open().take_notices().is_empty());
    assert_eq!(project.read("../recovery/Gadget-old.damaged"), "[{\"orig");
}
