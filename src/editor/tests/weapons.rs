//! The Weapons workspace, driven with pointer and keys.

use std::fs;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::{Falloff, Weapon};

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};

fn workspace() -> Desk<Editor> {
    let mut desk = Desk::editor();
    desk.emit(Command::TogglePause);
    desk.emit(Command::GoTo(Tab::Weapons));
    desk
}

/// One pane over the whole window, so that its points are the only ones.
fn alone(pane: &'static str) -> Desk<Editor> {
    let mut desk = workspace();
    desk.emit(Command::FullScreen(Some(pane)));
    desk
}

fn shipped(name: &str) -> Weapon {
    Weapon::from_text(Weapon::built_in_text(name).unwrap()).unwrap()
}

fn weapon(desk: &mut Desk<Editor>) -> Weapon {
    Weapon::clone(desk.state.session.libraries.weapons.value())
}

fn point(desk: &Desk<Editor>, number: usize) -> Pos2 {
    desk.place(&format!("Point {number}")).center()
}

fn remove_point(desk: &mut Desk<Editor>, number: usize) {
    let at = point(desk, number);
    desk.drag_between(PointerButton::Secondary, at, at);
}

/// By a tenth, in the grid, from the row of the weapon `first` down.
fn scale_all_damage(desk: &mut Desk<Editor>, first: &str) {
    desk.click(&format!("{first}, Damage HP"));
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::ArrowDown);
    desk.enter("+10%");
}

/// Where each bullet after the first lands, in thousandths of a degree.
fn bullets(weapon: &Weapon) -> Vec<[i32; 2]> {
    let landing = weapon.recoil.pattern.iter().scan([0.0; 2], |sum, kick| {
        *sum = [sum[0] + kick.yaw_deg, sum[1] + kick.pitch_deg];
        Some(sum.map(|degrees| (degrees * 1000.0).round() as i32))
    });
    landing.collect()
}

#[test]
fn the_figures_follow_the_weapon_and_the_target() {
    let mut desk = workspace();
    assert!(desk.shows("Time to kill: 400 ms"), "the game's soldier has 150 HP with its shield");
    desk.set("Base damage", "20");
    desk.set("Range", "1");
    assert!(desk.shows("Shots to kill: 8"));
    desk.set("Target's health", "40");
    desk.set("Target's shield", "0");
    assert!(desk.shows("Time to kill: 100 ms"));
}

#[test]
fn a_falloff_point_stops_short_of_its_neighbor_and_the_drag_is_one_undo_step() {
    let mut desk = alone("Damage");
    desk.drag("Point 2", vec2(600.0, 100.0));
    let corners = weapon(&mut desk).damage.falloff.corners();
    assert!(corners[0][0] == 49.9 && corners[0][1] < 29.0 && corners[1] == [50.0, 22.0], "{corners:?}");
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(weapon(&mut desk), shipped("carbine"));
}

#[test]
fn removing_every_point_makes_damage_flat_and_adding_one_makes_it_linear() {
    let mut desk = alone("Damage");
    remove_point(&mut desk, 3);
    remove_point(&mut desk, 2);
    assert_eq!(weapon(&mut desk).damage.falloff, Falloff::Flat);
    desk.double_click_at(point(&desk, 1) + vec2(400.0, 80.0));
    assert!(matches!(weapon(&mut desk).damage.falloff, Falloff::Linear(points) if points.len() == 1));
}

#[test]
fn a_bullet_is_moved_inserted_and_removed_without_moving_the_others() {
    let mut desk = alone("Recoil");
    let before = bullets(&weapon(&mut desk));
    desk.double_click_at(point(&desk, 3).lerp(point(&desk, 4), 0.5));
    desk.drag("Point 4", vec2(-80.0, 0.0));
    let mut after = bullets(&weapon(&mut desk));
    assert!(after.remove(2)[0] < 0);
    assert_eq!((after, weapon(&mut desk).recoil.loop_from), (before, Some(10)));
    remove_point(&mut desk, 4);
    assert_eq!(weapon(&mut desk), shipped("carbine"));
}

#[test]
fn procedural_recoil_becomes_a_pattern_as_long_as_the_magazine() {
    let mut desk = alone("Recoil");
    desk.click("Procedural");
    desk.click("Replace the pattern with the first of these sprays");
    let recoil = weapon(&mut desk).recoil;
    assert!(recoil.follows_pattern() && recoil.pattern.len() == 29);
}

#[test]
fn every_pane_draws_every_shipped_weapon() {
    let mut desk = workspace();
    let ids: Vec<_> = desk.state.session.libraries.weapons.documents().iter().map(|document| document.id()).collect();
    for panes in
        [["Viewport", "Spray wall"], ["Damage", "Time to kill"], ["Recoil", "Spread"], ["Changes", "Practical"]]
    {
        panes.into_iter().for_each(|pane| desk.emit(Command::ShowPane(pane)));
        for &id in &ids {
            desk.emit(Command::Select(Tab::Weapons, id));
            assert_eq!(desk.unnamed_controls(), []);
        }
    }
    assert!(desk.shows("Simulated time to kill"));
}

#[test]
fn the_table_is_exported_where_the_user_says() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("guns.csv");
    let mut desk = workspace();
    desk.palette("weapon table as CSV");
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter(file.to_str().unwrap());
    assert!(fs::read_to_string(file).unwrap().contains("\nCarbine,auto,600,30,5,400,"));
}

#[test]
fn a_table_is_imported_rebalanced_in_one_undo_step_and_exported_in_its_own_layout() {
    let folder = tempfile::tempdir().unwrap();
    let [table, back] = ["guns.csv", "back.csv"].map(|name| folder.path().join(name));
    fs::write(&table, include_str!("../../../tests/it/weapons/formats/table-1.csv")).unwrap();
    let mut desk = workspace();
    desk.emit(Command::Open(table));
    desk.assert_tidy("Importing weapons");
    desk.click("Import 3 weapons");
    scale_all_damage(&mut desk, "Judge");
    desk.emit(Command::ShowPane("Changes"));
    assert!(desk.shows("Damage › Base damage: 21 → 23.1 HP") && desk.shows("Damage › Base damage: 55 → 60.5 HP"));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert!(desk.shows("No changes"));
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    desk.click("Save all");
    assert!(desk.shows("Damage › Base damage: 21 → 23.1 HP"), "saving lost the patch notes");
    desk.palette("imported table's layout");
    assert!(desk.shows("Wasp: `Damage`: 21 → 23.1"));
    desk.click("Another file…");
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter(back.to_str().unwrap());
    desk.click("Write the table");
    assert!(
        fs::read_to_string(back)
            .unwrap()
            .contains("\nWasp,SMG,Full Auto,0.075,23.1,34.65,25,1.9,1000,2500,13.2,1600,\n")
    );
}

#[test]
fn pasted_cells_overwrite_a_file_only_after_a_second_click() {
    let folder = tempfile::tempdir().unwrap();
    let (file, own) = (folder.path().join("wasp.ron"), "Weapon(name: \"Wasp\", damage: (base: 5))");
    fs::write(&file, own).unwrap();
    let mut desk = workspace();
    desk.send([Event::Paste("name\tdamage\nWasp\t21\nDud\tnone\n".to_owned())]);
    assert!(desk.shows("no column holds the rate of fire"));
    desk.click("Folder");
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter(folder.path().to_str().unwrap());
    assert!(desk.shows("Dud (line 3) is left out") && desk.shows("Wasp: Damage › Base damage: 5 → 21 HP"));
    desk.click("Import 1 weapon");
    assert_eq!(fs::read_to_string(&file).unwrap(), own);
    desk.click("Overwrite");
    assert_eq!((fs::read_to_string(&file).unwrap(), weapon(&mut desk).damage.base), (own.replace('5', "21"), 21.0));
}

#[test]
fn the_dialogs_ask_about_a_doubtful_unit_and_a_conflict_before_they_write() {
    let folder = tempfile::tempdir().unwrap();
    let (table, file) = (folder.path().join("guns.csv"), folder.path().join("guns/a.ron"));
    fs::write(&table, "name,damage,Rate,Price\nA,20,1.2,5\n").unwrap();
    let mut desk = workspace();
    desk.emit(Command::Open(table.clone()));
    assert!(desk.shows("Rate is not read"));
    desk.click("Read as s between shots");
    desk.click("Import 1 weapon");
    assert!(fs::read_to_string(file).unwrap().contains("rpm: 50"));
    scale_all_damage(&mut desk, "A");
    fs::write(&table, "name,damage,Rate,Price\nA,25,1.2,6\n").unwrap();
    desk.palette("imported table's layout");
    assert!(desk.shows("`damage` was 20, and is now 25 in the table and 22 in the weapon"));
    desk.click("Take the table's");
    assert!(desk.shows("No cell changes"));
    desk.click("Weapon: 22");
    desk.click("Write the table");
    assert_eq!(fs::read_to_string(&table).unwrap(), "name,damage,Rate,Price\nA,22,1.2,6\n");
}

#[test]
fn falloff_points_are_offered_to_follow_a_base_damage_beneath_them() {
    let mut desk = alone("Damage");
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 15.0);
    desk.emit(Command::ShowPane("Damage"));
    assert!(desk.place("Scale the points").bottom() < point(&desk, 2).y);
    desk.click("Scale the points");
    assert_eq!(weapon(&mut desk).damage.falloff.corners(), [[30.0, 15.0], [50.0, 11.0]]);
}

#[test]
fn a_first_point_that_base_damage_left_behind_is_leveled() {
    let mut desk = alone("Damage");
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 35.0);
    desk.emit(Command::ShowPane("Damage"));
    desk.click("Level the first point");
    assert_eq!(weapon(&mut desk).damage.falloff.corners(), [[30.0, 35.0], [50.0, 22.0]]);
}

#[test]
fn an_export_saves_the_weapons_whose_edits_it_writes() {
    let folder = tempfile::tempdir().unwrap();
    let (table, file) = (folder.path().join("guns.csv"), folder.path().join("guns/a.ron"));
    fs::write(&table, "name,damage,rpm\nA,20,600\n").unwrap();
    let mut desk = workspace();
    desk.emit(Command::Open(table.clone()));
    desk.click("Import 1 weapon");
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 22.0);
    desk.palette("imported table's layout");
    assert!(
        desk.shows("Unsaved weapons, which are saved with the export (1)"),
        "{:?}",
        desk.texts().collect::<Vec<_>>()
    );
    desk.click("Write the table");
    assert_eq!(fs::read_to_string(table).unwrap(), "name,damage,rpm\nA,22,600\n");
    assert_eq!(Weapon::from_text(&fs::read_to_string(file).unwrap()).unwrap().damage.base, 22.0);
}

#[test]
fn the_balance_report_holds_edits_that_are_not_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [table, page] = ["guns.csv", "review.html"].map(|name| folder.path().join(name));
    fs::write(&table, "Name,Damage,RPM\nAsh,30,600\nElm,25,700\n").unwrap();
    let mut desk = workspace();
    desk.emit(Command::Open(table));
    desk.assert_tidy("Importing weapons with questions");
    desk.click("Import 2 weapons");
    desk.state.session.libraries.weapons.select_named("ash");
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 20.0);
    desk.state.workspaces.weapons.matchups.settings.fights = 4;
    desk.palette("Export the balance report");
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter(page.to_str().unwrap());
    desk.finish_jobs();
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("Base damage lowered from 30 to 20 HP") && page.contains(" 4 fights each"), "{page}");
}
