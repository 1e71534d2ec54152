//! A balance pass: one change to many weapons, and the notes on what it moved.

use std::fs;

use hitlab_lab::weapon::{Patch, Victim};
use hitlab_schema::Asset;

use super::{shipped, weapon};
use crate::program::{hitlab, hitlab_json};

fn notes(before: &str, after: &str) -> Vec<String> {
    let [before, after] = [before, after].map(|fields| [("gun".to_owned(), weapon(fields))]);
    let notes = Patch::between(&before, &after, VICTIM).notes();
    notes.lines().filter_map(|line| line.strip_prefix("- ")).map(str::to_owned).collect()
}

const VICTIM: Victim = Victim { health: 100.0, shield: 0.0, armor: false, ads: false, round_to_tick_hz: None };

#[test]
fn the_notes_name_each_field_and_each_stretch_where_the_kill_changed() {
    let gun = |from_m| format!("damage: (base: 25, head: 10, falloff: Steps([(from_m: {from_m}, damage: 20)]))");
    let expected =
        ["Damage › Falloff 1 › From: 20 → 35 m", "**Shots to kill**, all but head, 20 to 35 m: 5 → 4 (400 → 300 ms)"];
    assert_eq!(notes(&gun(20), &gun(35)), expected);
    let expected = ["Damage › Base damage: 30 → 34 HP", "**Shots to kill**, any zone, any range: 4 → 3 (300 → 200 ms)"];
    assert_eq!(notes("damage: (base: 30)", "damage: (base: 34)"), expected);
}

#[test]
fn a_change_that_moves_no_breakpoint_lists_only_its_fields() {
    let expected =
        ["Fire mode: Auto → Semi", "Damage › Base damage: 30 → 31 HP", "Ammunition › Magazine: none → 9 rounds"];
    assert_eq!(notes("", "fire: Semi(rpm: 600), damage: (base: 31), ammo: (magazine: 9)"), expected);
}

#[test]
fn a_new_rate_lists_the_times_that_moved_and_a_new_falloff_is_told_in_words() {
    let expected = ["Fire mode › Rate: 600 → 750 rpm", "**Time to kill**, any zone, any range: 300 → 240 ms (4 shots)"];
    assert_eq!(notes("", "fire: Auto(rpm: 750)"), expected);
    let [steps, line] =
        ["Steps([(from_m: 20, damage: 26)])", "Linear([(at_m: 9, damage: 30), (at_m: 40, damage: 26)])"];
    let expected = ["Damage › Falloff: in steps to 26 from 20 m → in a line to 30 at 9 m, 26 at 40 m"];
    assert_eq!(notes(&format!("damage: (falloff: {steps})"), &format!("damage: (falloff: {line})")), expected);
    assert_eq!(
        notes("", "sights: (fire: Semi(rpm: 300))"),
        ["Sights › Own fire mode: none → Semi with rate 300 rpm"].map(|line| {
            line.replace("Sights", hitlab_sim::assets::weapon::Weapon::default().field("sights").unwrap().label)
        })
    );
}

#[test]
fn names_stay_text_in_markdown() {
    for (name, written) in [
        ("<b>*", r"\<b\>\*"),
        ("_e_ ~~x~~", r"\_e\_ \~\~x\~\~"),
        ("1. A", r"1\. A"),
        ("- A", r"\- A"),
        ("AK-9 .45", "AK-9 .45"),
    ] {
        let added = [("gun".to_owned(), weapon(&format!("name: {name:?}")))];
        let notes = Patch::between(&[], &added, VICTIM).notes();
        assert!(notes.ends_with(&format!("- {written}\n")), "{notes}");
    }
}

#[test]
fn a_curve_that_rises_is_remarked_on_and_its_points_can_follow() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("gun.ron").display().to_string();
    fs::write(&file, shipped("carbine").to_text()).unwrap();
    assert_eq!(hitlab(&["weapon", "set", &file, "damage.base=15", "--scale-falloff"]).stderr, "");
    assert_eq!(hitlab_json(&["weapon", "ttk", &file, "--range", "50"])["damage"], 11.0);
    let remarks = hitlab(&["weapon", "set", &file, "damage.base=12"]).stderr;
    assert!(remarks.contains("--scale-falloff") && remarks.contains("damage.falloff.0.damage=12"), "{remarks}");
    let checked = hitlab(&["check", &file]);
    assert!(
        checked.code == Some(0) && checked.stderr.contains("damage rises with range, from 12 at 0 m to 15 at 30 m")
    );
}

#[test]
fn weapon_diff_pairs_renamed_files_and_takes_no_broken_one_for_removed() {
    let root = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| root.path().join(name).display().to_string());
    let write = |folder: &str, file: &str, fields: &str| {
        fs::create_dir_all(folder).unwrap();
        fs::write(format!("{folder}/{file}.ron"), weapon(fields).to_text()).unwrap();
    };
    write(&old, "a", r#"name: "A""#);
    write(&old, "b", r#"name: "B""#);
    write(&new, "renamed", r#"name: "A", damage: (base: 50)"#);
    write(&new, "c", r#"name: "C""#);
    let patch = hitlab_json(&["weapon", "diff", &old, &new, "--health", "150"]);
    assert_eq!((&patch["added"][0], &patch["removed"][0]), (&"C".into(), &"B".into()));
    assert_eq!(patch["changed"][0]["breakpoints"][0]["shots"], serde_json::json!([5, 3]));

    fs::write(format!("{new}/b.ron"), "Weapon(damge: ())").unwrap();
    let ran = hitlab(&["weapon", "diff", &old, &new]);
    assert!(ran.code == Some(1) && ran.stderr.contains("b.ron:1:8") && ran.stdout.contains("## A"), "{}", ran.stderr);
    assert!(!ran.stdout.contains("Removed"));
}
