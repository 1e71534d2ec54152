//! A round trip loses nothing on either side.

use hitlab_import::weapon_table::MergeSide;
use hitlab_schema::Asset;
use hitlab_sim::game::random::Seed;

use super::{Studio, TABLE, errors, texts};

#[test]
fn each_side_keeps_its_own_changes_whichever_goes_first() {
    for imports_first in [true, false] {
        let mut studio = Studio::imported(TABLE);
        studio.edit_table(",25,1.9,", ",28,1.9,");
        studio.set("wasp", "ammo.reload_ms", "1500");
        if imports_first {
            assert_eq!(studio.import().kept[0].heading, "Reload (s)");
            studio.export();
        } else {
            assert_eq!(studio.export().kept[0].heading, "Mag Size");
            studio.import();
        }
        assert_eq!(studio.text(), TABLE.replace(",25,1.9,", ",28,1.5,"));
        assert_eq!(studio.get("wasp", "ammo.magazine ammo.reload_ms"), "Some(28) 1500");
    }
}

#[test]
fn a_cell_changed_on_both_sides_is_named_and_the_choice_holds_in_both_directions() {
    for (side, rounds) in [(MergeSide::Table, 28), (MergeSide::Files, 20)] {
        for imports_first in [true, false] {
            let mut studio = Studio::imported(TABLE);
            studio.edit_table(",25,1.9,", ",28,1.9,");
            studio.set("wasp", "ammo.magazine", "20");
            let named = ["Wasp: `Mag Size` was 25, and is now 28 in the table and 20 in the weapon"];
            assert!(texts(&studio.import().conflicts) == named && texts(&studio.export().conflicts) == named);
            studio.resolutions.all = Some(side);
            if imports_first {
                drop(studio.import())
            } else {
                drop(studio.export())
            }
            studio.resolutions.all = None;
            assert!(studio.import().conflicts.is_empty() && studio.export().conflicts.is_empty());
            assert_eq!(studio.text(), TABLE.replace(",25,1.9,", &format!(",{rounds},1.9,")));
            assert_eq!(studio.gun("wasp").ammo.magazine, Some(rounds));
        }
    }
}

#[test]
fn the_same_change_on_both_sides_and_a_new_spelling_are_no_conflict() {
    let mut studio = Studio::imported(TABLE);
    studio.edit_table("0.075,21,31.5,25,1.9", "0.0857143,21.00,31.5,25,1.90");
    studio.gun("wasp").set_all(&[("fire.rpm", "700"), ("ammo.reload_ms", "1000")]).unwrap();
    assert_eq!(studio.import().conflicts, []);
    assert_eq!(studio.get("wasp", "fire.rpm ammo.reload_ms"), "700 1000");
}

#[test]
fn an_edit_with_no_column_is_listed() {
    let mut studio = Studio::imported(super::falloff::PAIRS);
    studio.gun("a").set_all(&[("sights.zoom", "3"), ("damage.arms", "0.5")]).unwrap();
    assert_eq!(texts(&studio.export().unexported), ["A: damage.arms, sights.zoom (no column can hold it)"]);
    studio.import();
    assert_eq!(studio.get("a", "damage.arms damage.legs"), "0.5 0.9");
}

#[test]
fn a_broken_file_refuses_its_row_and_gets_the_change_once_it_is_mended() {
    let mut studio = Studio::imported(TABLE);
    let wasp = studio.folder.weapons.remove(1);
    studio.folder.broken.push(("wasp".to_owned(), "a typo".to_owned()));
    studio.edit_table(",25,1.9,", ",28,1.9,");
    assert_eq!(errors(&studio.import()), ["line 3: its file is left as it is: a typo"]);
    studio.folder.broken.clear();
    studio.folder.weapons.push(wasp);
    assert_eq!(studio.export().changes, []);
    studio.import();
    assert_eq!(studio.gun("wasp").ammo.magazine, Some(28));
}

#[test]
fn a_renamed_weapon_keeps_its_row_and_a_removed_row_stays_removed() {
    let mut studio = Studio::imported(TABLE);
    studio.set("wasp", "name", "Hornet");
    studio.edit_table(TABLE.lines().last().unwrap(), "");
    assert_eq!(studio.import().dropped, ["Judge"]);
    let export = studio.export();
    assert_eq!(texts(&export.changes), ["Wasp: `Weapon`: Wasp → Hornet"]);
    assert_eq!(texts(&export.unexported), ["Judge: its row was removed from the table"]);
    assert_eq!((studio.import().weapons().nth(1).unwrap().file.as_str(), studio.folder.weapons.len()), ("wasp", 3));
}

#[test]
fn a_new_column_conflicts_only_with_a_value_that_was_set_by_hand() {
    let mut studio = Studio::imported("name,rpm,damage\nA,1,1\nB,1,1\n");
    studio.set("a", "sights.zoom", "3");
    studio.table = "name,rpm,damage,zoom\nA,1,1,2\nB,1,1,2\n".into();
    assert_eq!(
        texts(&studio.import().conflicts),
        ["A: `zoom` was empty, and is now 2 in the table and 3 in the weapon"]
    );
}

#[test]
fn a_zones_damage_stays_as_the_table_has_it_when_base_damage_changes() {
    let mut studio = Studio::imported(TABLE);
    studio.edit_table(",55,137.5,", ",50,137.5,");
    studio.import();
    assert_eq!(studio.get("judge", "damage.base damage.head"), "50 2.75");
}

#[test]
fn any_run_of_edits_and_syncs_ends_with_the_last_value_of_each_cell_on_both_sides() {
    const PATHS: [&str; 3] = ["fire.rpm", "damage.base", "ammo.reload_ms"];
    let text = |cells: [u32; 3]| format!("name,rpm,damage,Reload (ms)\nA,{},{},{}\n", cells[0], cells[1], cells[2]);
    for seed in 0..40 {
        let (mut random, mut last) = (Seed(seed).stream(), [100; 3]);
        let (mut studio, mut edited_in) = (Studio::imported(text(last)), [None; 3]);
        for value in 101..125 {
            let (cell, in_table) = (random.between(0.0, 2.99) as usize, random.chance(0.5));
            if random.chance(0.4) {
                assert_eq!(
                    if in_table { studio.import().conflicts } else { studio.export().conflicts },
                    [],
                    "seed {seed}"
                );
                edited_in = edited_in.map(|side| side.filter(|side| *side != in_table));
            } else if *edited_in[cell].get_or_insert(in_table) == in_table {
                let old = std::mem::replace(&mut last[cell], value);
                let mut cells: Vec<u32> =
                    studio.text().trim().rsplit(',').take(3).map(|it| it.parse().unwrap()).collect();
                cells.reverse();
                if in_table {
                    assert_eq!(std::mem::replace(&mut cells[cell], value), old, "seed {seed}");
                    studio.table = text([cells[0], cells[1], cells[2]]).into_bytes();
                } else {
                    studio.set("a", PATHS[cell], &value.to_string());
                }
            }
        }
        studio.export();
        studio.import();
        assert_eq!(studio.text(), text(last), "seed {seed}");
        assert_eq!(studio.get("a", &PATHS.join(" ")), last.map(|it| it.to_string()).join(" "), "seed {seed}");
    }
}

#[test]
fn a_cell_in_conflict_is_no_change_until_a_side_is_chosen() {
    let mut studio = Studio::imported("name,rpm,damage\nA,600,30\n");
    studio.set("a", "damage.base", "31");
    studio.edit_table("30", "32");
    let export = studio.export();
    assert_eq!((export.conflicts.len(), export.changes.len()), (1, 0));
}

#[test]
fn a_renamed_row_keeps_its_weapon_and_the_edits_that_have_no_column() {
    let mut studio = Studio::imported(TABLE);
    studio.set("wasp", "sights.time_ms", "123");
    studio.edit_table("Wasp,SMG,Full Auto,0.075,21,31.5,25", "Hornet,SMG,Full Auto,0.075,21,31.5,28");
    assert_eq!(texts(&studio.export().added), [""; 0]);
    let import = studio.import();
    assert_eq!((import.renamed().collect::<Vec<_>>(), import.dropped.len()), (vec![["Wasp", "Hornet"]], 0));
    assert_eq!(studio.get("wasp", "name class sights.time_ms ammo.magazine"), r#""Hornet" "SMG" 123 Some(28)"#);
    assert_eq!((studio.folder.weapons.len(), studio.import().renamed().count()), (3, 0));
}

#[test]
fn a_row_is_new_if_it_is_unlike_the_one_that_left_or_two_are_as_like_it_or_the_user_says_so() {
    let wasp = "Wasp,SMG,Full Auto,0.075,21,31.5,25,1.9,1000,2500,12,1600,\n";
    let [hornet, bee] = ["Hornet", "Bee"].map(|name| wasp.replace("Wasp", name));
    let unlike = "Hornet,SMG,Full Auto,0.06,18,27,40,2.2,800,2000,9,1600,\n".to_owned();
    for (rows, no_renames) in [(unlike, false), (hornet.clone() + &bee, false), (hornet, true)] {
        let mut studio = Studio::imported(TABLE);
        studio.resolutions.no_renames = no_renames;
        studio.edit_table(wasp, &rows);
        assert_eq!(studio.import().dropped, ["Wasp"], "{rows}");
        assert_eq!(studio.get("wasp", "name") + &studio.get("hornet", "name"), r#""Wasp""Hornet""#);
    }
}
