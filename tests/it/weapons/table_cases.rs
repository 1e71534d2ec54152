//! Tables in the forms that designers keep, from `../shared/cases/tables`.

use std::fs;
use std::process::Command;

use super::tables::TableProject;

fn case(name: &str) -> Vec<u8> {
    fs::read(format!("{}/../shared/cases/tables/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The project, and what the import said.
fn imported(name: &str) -> (TableProject, String) {
    let project = TableProject::with(name, case(name));
    let said = project.exits(0, &format!("weapon import {name} --out guns"));
    (project, said)
}

#[test]
#[ignore = "reads ../shared/cases"]
fn each_table_gives_its_weapons() {
    for (name, paths, expected) in [
        ("modes.csv", "fire", "alder Auto(rpm: 750); birch Auto(rpm: 600); cedar Auto(rpm: 800)"),
        ("mode-notes.csv", "fire.shots", "alder 5"),
        ("mode-notes.csv", "fire", "birch Auto(rpm: 900)"),
        ("float-flag.csv", "fire", "alder Auto(rpm: 600); birch Semi(rpm: 68)"),
        (
            "engine-names.csv",
            "damage.head spread.base_deg fire",
            "alder 4 0 Auto(rpm: 600); birch 4 0 Semi(rpm: 68.18; cedar 4 0 Semi(rpm: 70.58",
        ),
        ("head-body-legs.csv", "damage.base damage.head damage.legs", "vandal 40 4 0.85; phantom 39 4 0.846"),
        ("qualified-headings.csv", "fire.rpm damage.base damage.head", "alder 585 40 4; birch 240 55 2.89"),
        ("melee-row.csv", "fire delivery", "alder Auto(rpm: 600) Hitscan; blade Semi(rpm: 60) Melee"),
        ("two-sections.csv", "fire.rpm damage.base", "a 600 30; b 400 25"),
        ("unreal-datatable.csv", "name fire.rpm damage.base", "assault-rifle \"Assault Rifle\" 600 30"),
        ("wide-nested.json", "fire.rpm damage.base", "alder 800 28"),
        ("names-cp1251.csv", "name fire.rpm damage.base", "автомат \"Автомат\" 600 30"),
    ] {
        let (project, _) = imported(name);
        for (file, expected) in expected.split("; ").filter_map(|gun| gun.split_once(' ')) {
            assert!(project.get(file, paths).starts_with(expected), "{name}: {file}: {}", project.get(file, paths));
        }
        project.exits(0, "weapon export guns --out back");
        assert_eq!(fs::read(project.path("back")).unwrap(), case(name), "{name}");
    }
    for name in ["two-sections.csv", "wide-nested.json"] {
        assert_eq!(imported(name).1.matches(".ron  new").count(), 2, "{name}");
    }
}

#[test]
#[ignore = "reads ../shared/cases"]
fn what_is_not_read_is_said_or_asked_about() {
    assert_eq!(imported("modes.csv").1.matches("Auto is taken").count(), 2);
    assert!(imported("mode-notes.csv").1.contains("`Wind-Up` has no numbers"));
    assert!(imported("engine-names.csv").1.contains("`spread` is not read: 62 cannot be degrees"));
    let project = TableProject::with("t.csv", case("grouped-headings.csv"));
    assert!(project.exits(1, "weapon import t.csv --out guns").contains("no column holds damage"));
    assert!(!project.path("guns").exists());
    project.exits(0, "weapon import t.csv --out guns --default damage.base=28");
    assert_eq!(project.get("alder", "fire.rpm damage.base sights.time_ms ammo.magazine"), "625 28 250 Some(30)");
}

#[test]
#[ignore = "reads ../shared/cases"]
fn the_order_of_rows_changes_nothing_and_names_stay_text() {
    let (project, _) = imported("order-a.csv");
    project.write("b.csv", case("order-b.csv"));
    project.exits(0, "weapon import b.csv --out other");
    assert_eq!(project.text("guns/m4.ron"), project.text("other/m4.ron"));
    assert!(project.exits(0, "weapon diff guns other").contains("No weapon changed"));
    project.write("e.csv", case("escapes.csv"));
    let said = project.exits(0, "weapon import e.csv --out odd") + &project.exits(0, "weapon diff guns odd");
    assert!(!said.contains('\u{1b}') && said.contains(r"\_e\_"), "{said}");
}

/// Returns the sheet that the pass should leave.
fn weaken_the_rifle(project: &TableProject, table: &str) -> String {
    for (range, damage) in [(10, 40.0), (30, 38.0), (70, 28.0)] {
        let said = project.exits(0, &format!("weapon ttk guns/ak-9.ron --range {range} --json"));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&said).unwrap()["damage"], damage);
    }
    assert_eq!(project.get("ak-9", "damage.arms damage.legs handling.sprint_to_fire_ms"), "0.85 0.85 210");
    project.exits(0, "weapon set guns/ak-9.ron damage.base=36 --scale-falloff");
    assert!(!project.exits(0, &format!("weapon export guns --out {table} --overwrite")).contains("Not exported"));
    String::from_utf8(case("season.csv")).unwrap().replace("600,40,34,28,", "600,36,30.6,25.2,")
}

#[test]
#[ignore = "reads ../shared/cases"]
fn a_seasons_sheet_gets_just_the_damage_cells_of_a_weakened_gun() {
    let (project, said) = imported("season.csv");
    assert!(said.contains("Damage falls in a line"));
    assert_eq!(weaken_the_rifle(&project, "season.csv"), project.text("season.csv"));
}

#[test]
#[ignore = "reads ../shared/cases, and needs LibreOffice"]
fn the_same_sheet_as_a_workbook_opens_in_libreoffice_with_its_formulas() {
    let with_formula = |row: usize, line: &str| match row {
        1 => format!("{line}\n"),
        2 => format!("{line},DPS\n"),
        _ => format!("{line},=D{row}*E{row}/60\n"),
    };
    let season = String::from_utf8(case("season.csv")).unwrap();
    let project = TableProject::with(
        "book.csv",
        (1..).zip(season.lines()).map(|(row, it)| with_formula(row, it)).collect::<String>(),
    );
    let convert = |file: &str, format: &str| {
        let profile = format!("-env:UserInstallation=file://{}", project.path("profile").display());
        let mut office = Command::new("soffice");
        office.args([&profile, "--headless", "--convert-to", format, file]).current_dir(project.path(""));
        assert!(office.output().unwrap().status.success());
    };
    convert("book.csv", "xlsx");
    project.exits(0, "weapon import book.xlsx --out guns");
    weaken_the_rifle(&project, "book.xlsx");
    convert("book.xlsx", "fods");
    let saved = project.text("book.fods");
    assert_eq!(saved.matches("table:formula=").count(), 6);
    assert!(
        saved.contains(r#"[.D3]*[.E3]/60" office:value-type="float" office:value="360""#) && saved.contains(">30.6<")
    );
}
