//! `weapon import` and `weapon export` on real files. The rules of the merge are tested with `hitlab-import`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use hitlab_import::text::{Charset, Encoding};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use tempfile::TempDir;

const TABLE: &str = include_str!("formats/table-1.csv");

/// A scratch folder that commands run in.
pub struct TableProject(TempDir);

impl TableProject {
    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write(name, bytes);
        project
    }

    fn imported() -> Self {
        let project = Self::with("t.csv", TABLE);
        project.exits(0, "weapon import t.csv --out guns");
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{old} is not in {name}");
        self.write(name, self.text(name).replace(old, new));
    }

    /// Fields of `guns/FILE.ron` as RON, set apart by spaces.
    pub fn get(&self, file: &str, paths: &str) -> String {
        let gun = Weapon::from_text(&self.text(&format!("guns/{file}.ron"))).unwrap();
        paths.split(' ').map(|path| gun.get(path).unwrap().to_string()).collect::<Vec<_>>().join(" ")
    }

    /// All that the command prints.
    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitlab"));
        let output = command.args(line.split(' ')).current_dir(&self.0).stdin(Stdio::null()).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}: {said}");
        said
    }
}

#[test]
fn the_commands_round_trip_a_utf_16_table_and_overwrite_nothing_unasked() {
    let utf16 = Encoding { charset: Charset::Utf16Le, marks: 1 }.encode(TABLE);
    let project = TableProject::with("t.csv", &utf16);
    assert!(
        project.exits(0, "weapon import t.csv --out guns --map Price=ammo.reserve --json").contains("\"imported\": 3")
    );
    project.exits(0, "check guns t.csv");
    assert!(project.exits(0, "weapon export guns --out back.csv --json").contains("\"changed_cells\": 0"));
    assert_eq!(fs::read(project.path("back.csv")).unwrap(), utf16);
    project.exits(1, "weapon export guns --out back.csv");

    project.replace("guns/wasp.ron", "format: 1,", "format: 1, sights: (zoom: 2), // Mine");
    let own = project.text("guns/wasp.ron");
    project.write("t.csv", TABLE.replace(",1600,", ",1700,").replace(",55,", ",lots,"));
    let asked = project.exits(1, "weapon import t.csv --out guns");
    assert!(asked.contains("1600 → 1700") && asked.contains("wasp.ron") && !asked.contains("ranger.ron"), "{asked}");
    assert_eq!(project.text("guns/wasp.ron"), own);
    assert!(
        project.exits(1, "weapon import t.csv --out guns --overwrite").contains("t.csv:4: Judge: `Damage` is `lots`")
    );
    assert_eq!(project.text("guns/wasp.ron"), own.replace("1600", "1700"));
}

#[test]
fn a_file_with_a_typo_is_left_untouched_and_its_row_is_refused() {
    let project = TableProject::imported();
    project.replace("guns/wasp.ron", "damage: (", "damge: (");
    let typo = project.text("guns/wasp.ron");
    project.replace("t.csv", ",30,2.4,", ",35,2.4,");
    assert!(project.exits(1, "weapon import t.csv --out guns --overwrite").contains("t.csv:3: Wasp: its file is left"));
    assert_eq!((project.text("guns/wasp.ron"), project.get("ranger", "ammo.magazine")), (typo, "Some(35)".to_owned()));
}

#[test]
fn an_export_onto_the_sheet_merges_and_a_conflict_writes_nothing_until_a_side_is_chosen() {
    let project = TableProject::imported();
    project.exits(0, "weapon set guns/wasp.ron ammo.magazine=20 ammo.reload_ms=1500 sights.zoom=2");
    let newer = TABLE.replace(",25,1.9,", ",28,1.9,").replace("2900", "3100").replace(",6,2.8,", ",7,2.8,");
    project.write("t.csv", &newer);
    for line in ["weapon export guns --out t.csv --overwrite", "weapon import t.csv --out guns --overwrite"] {
        let said = project.exits(1, line);
        assert!(said.contains("Wasp: `Mag Size` was 25") && said.contains("--prefer"), "{said}");
    }
    let said = project.exits(0, "weapon export guns --out t.csv --prefer table --dry-run");
    assert!(said.contains("`Reload (s)`: 1.9 → 1.5") && said.contains("Wasp: sights.zoom (no column"), "{said}");
    assert_eq!((project.text("t.csv"), project.get("judge", "ammo.magazine")), (newer.clone(), "Some(6)".to_owned()));
    project.exits(0, "weapon export guns --out t.csv --prefer table --overwrite");
    assert_eq!(project.text("t.csv"), newer.replace("1.9", "1.5"));
    project.exits(0, "weapon import t.csv --out guns --overwrite");
    assert_eq!(project.get("wasp", "ammo.magazine ammo.reload_ms sights.zoom"), "Some(28) 1500 2");
}

#[test]
fn an_export_to_another_file_can_be_rerun_and_costs_no_edit_in_either_table() {
    for like in ["", " --like t.csv"] {
        let project = TableProject::imported();
        for rounds in ["20", "22"] {
            project.exits(0, &format!("weapon set guns/wasp.ron ammo.magazine={rounds}"));
            project.exits(0, &format!("weapon export guns --out new.csv --overwrite{like}"));
            assert_eq!(project.text("new.csv"), TABLE.replace(",25,1.9,", &format!(",{rounds},1.9,")));
        }
        project.write("download.csv", TABLE);
        for table in ["download.csv", "t.csv"] {
            project.exits(0, &format!("weapon import {table} --out guns --overwrite"));
            assert_eq!(project.get("wasp", "ammo.magazine"), "Some(22)");
        }
        project.replace("new.csv", ",22,1.9,", ",23,1.9,");
        project.exits(0, "weapon export guns --out new.csv --overwrite");
        project.exits(0, "weapon import new.csv --out guns --overwrite");
        assert_eq!(project.get("wasp", "ammo.magazine"), "Some(23)");
        project.exits(0, "weapon import t.csv --out guns --overwrite --discard-edits");
        assert_eq!(project.get("wasp", "ammo.magazine"), "Some(25)");
    }
}

#[test]
fn folders_of_each_format_merge_against_what_they_kept() {
    for history in [None, Some(include_str!("formats/table-synced-1.json"))] {
        let project = TableProject::with("guns/table/mapping.ron", include_str!("formats/table-mapping-1.ron"));
        let table = "Waffe\tTakt\tSchaden\tDamage\nA\t1.200\t1,125\t99\n";
        project.write("guns/table/layout.txt", table);
        history.iter().for_each(|history| project.write("guns/table/synced.json", history));
        project.write("guns/a.ron", r#"Weapon(name: "A", fire: Auto(rpm: 50), damage: (base: 2.5))"#);
        project.write("t.tsv", table.replace("1.200", "600"));
        project.exits(0, "weapon export guns --out t.tsv --overwrite");
        assert_eq!(project.text("t.tsv"), table.replace("1.200\t1,125", "600\t2,5"));
        project.exits(0, "weapon import t.tsv --out guns --overwrite");
        assert_eq!(project.get("a", "fire.rpm damage.base"), "100 2.5");
    }
}

#[test]
fn a_question_writes_nothing_and_names_the_flag_that_settles_it() {
    for (table, flag, answer) in [
        ("name,rpm,Punch\nA,500,12", "--default damage.base=", "--default damage.base=12"),
        ("name,rpm,Punch\nA,500,12", "--map HEADING=damage.base", "--map #3=damage.base"),
        ("name,damage,Rate\nA,12,1.2", "--map 'Rate=fire.rpm:UNIT'", "--map Rate=fire.rpm:per-second"),
    ] {
        let project = TableProject::with("t.csv", table);
        assert!(project.exits(1, "weapon import t.csv --out guns").contains(flag) && !project.path("guns").exists());
        project.exits(0, &format!("weapon import t.csv --out guns {answer}"));
        assert_eq!(project.get("a", "damage.base"), "12");
    }
}

#[test]
fn a_workbook_is_imported_by_sheet_and_exported_into() {
    let book = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/import/tests/import/weapon_table/books/guns.xlsx");
    let project = TableProject::with("b.xlsx", fs::read(book).unwrap());
    assert!(project.exits(1, "weapon import b.xlsx --out guns").contains("--sheet"));
    project.exits(0, "weapon import b.xlsx --out guns --sheet Pistols");
    project.exits(0, "weapon set guns/twig.ron damage.base=26");
    project.exits(0, "weapon export guns --out b.xlsx --overwrite");
    project.exits(0, "weapon export guns --out t.csv");
    assert_eq!(project.text("t.csv"), "Name,RPM,Damage\nTwig,300,26\n");
    assert!(project.exits(0, "weapon import b.xlsx --out other --sheet Pistols").contains("26  twig.ron"));
}
