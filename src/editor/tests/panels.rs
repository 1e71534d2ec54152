//! The panels, driven by pointer and keyboard through their accessible names, with no window.

use std::time::Duration;

use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Scenario;

use super::desk::Desk;
use super::library::Project;
use crate::editor::documents::{Library, LibraryAction, LibraryFolders, Properties, SweepRequest, inspector};
use crate::platform::tests::sample::*;

struct Pane {
    library: Library<Gadget>,
    project: Project,
    sweep: Option<SweepRequest>,
}

fn inspecting(text: &str) -> Desk<Pane> {
    let project = Project::new();
    project.write("mine.ron", text);
    Desk::showing(Pane { library: project.open(), project, sweep: None }, |pane, ui| {
        pane.library.update(ui.ctx());
        pane.sweep = inspector(ui, &mut pane.library, Properties::all()).or(pane.sweep.take());
    })
}

impl Desk<Pane> {
    fn text(&self) -> &str {
        self.state.library.selected().text()
    }

    fn open_menu_of(&mut self, name: &str) {
        let at = self.place(name).center();
        self.drag_between(PointerButton::Secondary, at, at);
    }
}

const STEPS: &str = "(damage: (falloff: Steps([(from_m: 10, damage: 25), (from_m: 30, damage: 20)])))";

#[test]
fn each_drag_is_one_undo_step() {
    let mut desk = inspecting("(fire: Auto(rpm: 600))");
    desk.drag("Rate", vec2(40.0, 0.0));
    let first = desk.text().to_owned();
    desk.drag("Rate", vec2(40.0, 0.0));
    assert_ne!(desk.text(), first);
    desk.click("Undo");
    assert_eq!(desk.text(), first);
    desk.click("Undo");
    assert_eq!((desk.text(), desk.state.library.can(LibraryAction::Undo)), ("(fire: Auto(rpm: 600))", false));
}

#[test]
fn a_drag_goes_on_through_an_error_and_the_game_keeps_the_last_valid_value() {
    let mut desk = inspecting(STEPS);
    desk.drag("From 2", vec2(-300.0, 0.0));
    assert!(desk.text().contains("(from_m: 0, damage: 20)"), "{}", desk.text());
    assert_eq!(desk.state.library.selected().faults()[0].cause_alone(), "steps must rise in range");
    assert!(desk.state.library.value().get("damage.falloff.1.from_m").unwrap().as_f64() > Some(10.0));
}

#[test]
fn a_new_list_item_keeps_the_list_valid() {
    let mut desk = inspecting(STEPS);
    desk.click("Add step");
    assert_eq!(desk.text(), STEPS.replace("20)", "20), (from_m: 50, damage: 20)"));
    desk.click("Remove item 3");
    assert_eq!(desk.text(), STEPS);
}

#[test]
fn a_choice_keeps_its_rate_and_remembers_what_it_held() {
    let mut desk = inspecting("(fire: Auto(rpm: 700))");
    for choice in ["Spin up", "Auto", "Burst"] {
        desk.click("Fire type");
        desk.click(choice);
    }
    assert_eq!(desk.text(), "(fire: Burst(rpm: 700, shots: 3, pause_ms: 200))");
}

#[test]
fn an_option_is_switched_on_typed_into_reset_and_swept() {
    let mut desk = inspecting("()");
    desk.click("Use Reserve");
    desk.click("Reserve");
    desk.enter("90");
    assert_eq!(desk.state.library.value().reserve, Some(90));
    desk.open_menu_of("Reserve");
    desk.click("Sweep");
    assert_eq!(desk.state.sweep.take().map(|sweep| sweep.path), Some("reserve".into()));
    desk.click("Reset Reserve");
    assert_eq!(desk.text(), "()");
}

#[test]
fn a_list_item_unfolds_to_its_fields_and_moves() {
    let mut desk = inspecting("(modes: [Auto(rpm: 1), Auto(rpm: 2), Burst(shots: 5)])");
    desk.set("Search", "modes");
    assert!(!desk.shows("Shots"));
    desk.click("3 · Burst");
    assert!(desk.shows("Shots"));
    desk.open_menu_of("1 · Auto");
    desk.click("Move down");
    assert_eq!(desk.text(), "(modes: [Auto(rpm: 2), Auto(rpm: 1), Burst(shots: 5)])");
}

#[test]
fn a_new_document_is_renamed_and_closed_only_on_request() {
    let mut desk = inspecting("()");
    desk.state.library.run(LibraryAction::New);
    for item in ["More for this gadget", "Rename…"] {
        desk.click(item);
    }
    desk.enter("sketch");
    desk.state.library.run(LibraryAction::Close);
    desk.send([]);
    assert_eq!(desk.state.library.unsaved(), ["sketch"]);
    desk.click("Discard");
    assert!(desk.state.library.unsaved().is_empty());
}

#[test]
fn a_scenario_names_a_file_from_a_menu_or_once_its_name_is_typed_out() {
    let mut desk = Desk::showing(Library::<Scenario>::new(&LibraryFolders::default(), "default"), |library, ui| {
        inspector(ui, library, Properties::only(&["weapon", "map"]));
    });
    desk.click("Weapon: pick one");
    desk.click("smg");
    desk.click("Weapon");
    desk.send([Event::Text("-mk".into())]);
    assert_eq!(desk.state.value().weapon, "smg");
    desk.enter("2");
    assert_eq!(desk.state.value().weapon, "smg-mk2");
}

#[test]
fn search_finds_a_field_inside_a_section() {
    let mut desk = inspecting("()");
    desk.set("Search", "pell");
    assert!(desk.shows("Pellets") && !desk.shows("Base") && !desk.shows("Rate"));
}

#[test]
fn typing_in_the_text_keeps_its_line_ends_and_shares_the_undo() {
    let text = "(\r\n  seed: 1,\n  quiet: true,\r\n)";
    let mut desk = inspecting(text);
    desk.click("RON");
    desk.click("RON text");
    desk.key(Modifiers::COMMAND, Key::End);
    desk.key(Modifiers::NONE, Key::ArrowUp);
    desk.key(Modifiers::NONE, Key::End);
    desk.key(Modifiers::NONE, Key::Enter);
    desk.send([Event::Text("reserve: 5".into())]);
    assert_eq!(desk.text(), text.replace("true,", "true,\r\n  reserve: 5"));
    assert_eq!(desk.state.library.value().reserve, Some(5));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.text(), text);
}

#[test]
fn save_as_asks_before_it_replaces_a_file() {
    let mut desk = inspecting("(seed: 1)");
    desk.state.project.write("other.ron", "(seed: 2)");
    desk.state.library.run(LibraryAction::SaveAs);
    desk.send([]);
    desk.enter("other");
    assert_eq!(desk.state.project.read("other.ron"), "(seed: 2)");
    desk.click("Replace");
    assert_eq!(
        (desk.state.project.read("other.ron").as_str(), desk.state.library.selected().name()),
        ("(seed: 1)", "other")
    );
}

#[test]
fn an_idle_inspector_asks_for_no_repaint() {
    let mut desk = inspecting(COMMENTED);
    desk.click("Quiet");
    // The watcher wakes the editor once, when it first sees a file, so one quiet frame among many is the claim.
    let mut frames = (0..60).map(|_| {
        desk.send([]);
        desk.repaint_in
    });
    assert!(frames.any(|delay| delay == Duration::MAX));
}

#[test]
fn a_seat_starts_from_the_scenarios_weapon_and_can_be_given_one_of_the_project() {
    let project = tempfile::tempdir().unwrap();
    std::fs::create_dir(project.path().join("weapons")).unwrap();
    std::fs::write(project.path().join("weapons/smg.ron"), "Weapon()").unwrap();
    let folders = LibraryFolders { project: Some(project.path().into()), ..LibraryFolders::default() };
    let mut desk = Desk::showing(Library::<Scenario>::new(&folders, "default"), |library, ui| {
        inspector(ui, library, Properties::only(&["victim.weapon"]));
    });
    desk.click("Use Weapon");
    assert_eq!(desk.state.value().victim.weapon.as_deref(), Some("carbine"));
    desk.click("Weapon: pick one");
    desk.click("smg");
    assert!(desk.state.value().victim.weapon.as_ref().unwrap().ends_with("weapons/smg.ron"));
}
