//! The balance grid, worked with the keys and the clipboard of a spreadsheet.

use std::fs;

use eframe::egui::{Event, Key, Modifiers, PointerButton, RawInput};
use hitlab_schema::Asset;
use tempfile::TempDir;

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};

const SHEET: &str = "Name,Class,RPM,Damage,Mag\nAlder,AR,600,30,30\nBirch,SMG,900,20,32\nCedar,AR,700,26,25\n";

/// A project with three imported weapons, which the grid shows.
pub fn imported() -> (Desk<Editor>, TempDir) {
    let project = tempfile::tempdir().unwrap();
    fs::write(project.path().join("guns.csv"), SHEET).unwrap();
    let mut desk = Desk::editor_in(project.path());
    desk.emit(Command::TogglePause);
    desk.emit(Command::Open(project.path().join("guns.csv")));
    desk.click("Import 3 weapons");
    (desk, project)
}

/// A field of each imported weapon, in the order of their files.
pub fn column(desk: &Desk<Editor>, path: &str) -> String {
    let files = desk.state.session.libraries.weapons.documents().iter().filter(|it| it.path().is_some());
    files.map(|it| it.value().unwrap().get(path).unwrap().to_string()).collect::<Vec<_>>().join(" ")
}

fn press(desk: &mut Desk<Editor>, key: Key) {
    desk.key(Modifiers::NONE, key);
}

fn names_from_the_top(desk: &Desk<Editor>) -> [&'static str; 3] {
    let mut names = ["Alder", "Birch", "Cedar"];
    names.sort_by_key(|name| desk.place(&format!("{name}, Weapon")).top() as i32);
    names
}

#[test]
fn typing_goes_on_with_enter_tab_and_arrows_and_each_entry_is_one_undo_step_in_order() {
    let (mut desk, _project) = imported();
    desk.click("Alder, Rate rpm");
    desk.send([Event::Text("650".into())]);
    press(&mut desk, Key::Tab);
    desk.enter("31,5");
    desk.send([Event::Text("950".into())]);
    press(&mut desk, Key::ArrowDown);
    desk.send([Event::Text("1".into())]);
    press(&mut desk, Key::Escape);
    press(&mut desk, Key::F2);
    press(&mut desk, Key::Backspace);
    desk.enter("5");
    assert_eq!([column(&desk, "fire.rpm"), column(&desk, "damage.base")], ["650 950 705", "31.5 20 26"]);
    assert!(desk.shows("Alder, Shots: 5") && desk.shows("Was 700 in files as opened (+0.714%)"));
    for rates in ["650 950 700", "650 900 700", "650 900 700", "600 900 700"] {
        desk.key(Modifiers::COMMAND, Key::Z);
        assert_eq!(column(&desk, "fire.rpm"), rates);
    }
    (0..3).for_each(|_| desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z));
    assert_eq!(column(&desk, "fire.rpm"), "650 950 700");
}

#[test]
fn keys_that_arrive_in_one_frame_go_to_their_own_cells_and_a_comma_is_no_shortcut() {
    let (mut desk, _project) = imported();
    desk.click("Alder, Head ×");
    let stroke = |key, text: &str| {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        [event(true)].into_iter().chain((!text.is_empty()).then(|| Event::Text(text.into()))).chain([event(false)])
    };
    let keys = [
        (Key::Comma, ","),
        (Key::Num5, "5"),
        (Key::Enter, ""),
        (Key::Num2, "2"),
        (Key::Enter, ""),
        (Key::Num3, "3"),
        (Key::Tab, ""),
    ];
    desk.frame(RawInput {
        events: keys.into_iter().flat_map(|(key, text)| stroke(key, text)).collect(),
        ..RawInput::default()
    });
    desk.wait(0.5);
    assert_eq!((column(&desk, "damage.head").as_str(), desk.state.tab), ("0.5 2 3", Tab::Weapons));
}

#[test]
fn a_refused_value_stays_in_its_cell_with_the_reason() {
    let (mut desk, _project) = imported();
    desk.click("Birch, Rate rpm");
    desk.enter("90000");
    assert!(desk.shows("Not taken: this is 90000; it must be between 1 and 6000 rpm"));
    (0..2).for_each(|_| press(&mut desk, Key::Backspace));
    desk.enter("0");
    assert_eq!(column(&desk, "fire.rpm"), "600 900 700");
    press(&mut desk, Key::Escape);
    desk.click("Birch, TTK ms");
    desk.send([Event::Text("1".into())]);
    assert!(desk.shows("Birch, TTK ms: this column is worked out"));
    assert!(desk.state.session.libraries.weapons.unsaved().is_empty());
}

#[test]
fn a_pasted_block_with_decimal_commas_is_one_undo_step_and_names_the_cells_that_it_could_not_fill() {
    let (mut desk, _project) = imported();
    desk.click("Birch, Rate rpm");
    desk.send([Event::Paste("1.200\t19,5\r\n750\tlots\r\n".into())]);
    assert_eq!([column(&desk, "fire.rpm"), column(&desk, "damage.base")], ["600 1200 750", "30 19.5 26"]);
    assert!(desk.shows("Cedar, Damage HP: lots is no number"));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert!(desk.state.session.libraries.weapons.unsaved().is_empty());
    desk.send([Event::Paste("1\n2\n3\n".into())]);
    assert!(desk.shows("nothing was pasted") && column(&desk, "fire.rpm") == "600 900 700");
}

#[test]
fn a_range_is_copied_filled_scaled_and_put_back() {
    let (mut desk, _project) = imported();
    let [from, to] = ["Alder, Rate rpm", "Cedar, Damage HP"].map(|cell| desk.place(cell).center());
    desk.drag_between(PointerButton::Primary, from, to);
    desk.frame(RawInput { events: vec![Event::Copy], ..RawInput::default() });
    assert_eq!(desk.copied(), Some("600\t30\n900\t20\n700\t26\n"));
    desk.enter("-10%");
    assert_eq!([column(&desk, "fire.rpm"), column(&desk, "damage.base")], ["540 810 630", "27 18 23.4"]);
    desk.key(Modifiers::SHIFT, Key::ArrowLeft);
    desk.key(Modifiers::COMMAND, Key::D);
    assert_eq!([column(&desk, "fire.rpm"), column(&desk, "damage.base")], ["540 540 540", "27 18 23.4"]);
    desk.key(Modifiers::COMMAND, Key::A);
    desk.drag_between(PointerButton::Secondary, from, from);
    desk.click("Back to files as opened");
    assert!(desk.state.session.libraries.weapons.unsaved().is_empty());
}

#[test]
fn rows_are_sorted_and_grouped_and_hold_still_while_they_are_edited() {
    let (mut desk, _project) = imported();
    desk.click("Sort by Damage HP");
    assert_eq!(names_from_the_top(&desk), ["Birch", "Cedar", "Alder"]);
    desk.click("Birch, Damage HP");
    desk.enter("50");
    desk.enter("10");
    assert_eq!(
        (names_from_the_top(&desk), column(&desk, "damage.base").as_str()),
        (["Birch", "Cedar", "Alder"], "30 50 10")
    );
    desk.click("Sort by Damage HP");
    desk.click("Group by class");
    assert!(names_from_the_top(&desk) == ["Alder", "Cedar", "Birch"] && desk.shows("Group SMG"));
    desk.click("Columns");
    desk.send([Event::Text("legs".into())]);
    desk.click("Damage › Legs");
    assert!(desk.shows("Alder, Legs ×: 1"));
    desk.click("Add");
    assert!(desk.shows("Alder, TTK at 10 m: 400"));
}

#[test]
fn saving_takes_what_is_being_typed() {
    let (mut desk, project) = imported();
    desk.click("Birch, Damage HP");
    desk.send([Event::Text("22".into())]);
    desk.key(Modifiers::COMMAND, Key::S);
    assert!(fs::read_to_string(project.path().join("guns/birch.ron")).unwrap().contains("base: 22"));
}
