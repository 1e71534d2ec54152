//! An attachment in a file of its own, which several guns name.

use std::fs;
use std::path::Path;

use crate::program::{hitlab, hitlab_json};

const GUN: &str = "Weapon(\n    damage: (base: 20),\n    attachments: [(file: \"attachments/heavy\")],\n)";

/// Two guns that share a part with this change.
fn armory(folder: &Path, change: &str) -> String {
    fs::create_dir_all(folder.join("attachments")).unwrap();
    fs::write(folder.join("attachments/heavy.ron"), format!("Attachment(name: \"Heavy\", changes: [{change}])"))
        .unwrap();
    for name in ["a", "b"] {
        fs::write(folder.join(format!("{name}.ron")), GUN.replace("Weapon(", &format!("Weapon(name: \"{name}\",")))
            .unwrap();
    }
    folder.to_str().unwrap().to_owned()
}

fn scale(by: f64) -> String {
    format!("Scale(path: \"damage.base\", by: {by})")
}

#[test]
fn an_edit_of_the_file_reaches_every_gun_and_the_patch_notes() {
    let project = tempfile::tempdir().unwrap();
    let [old, new] = [("old", 1.25), ("new", 2.5)].map(|(name, by)| armory(&project.path().join(name), &scale(by)));
    assert_eq!(hitlab_json(&["weapon", "ttk", &format!("{old}/a.ron")])["shots"], 4);
    let table = hitlab_json(&["weapon", "table", &new]);
    assert_eq!([&table["rows"][0]["shots"], &table["rows"][1]["shots"]], [2, 2]);
    assert_eq!(hitlab(&["weapon", "diff", &old, &new]).stdout.matches("any zone, any range: 4 → 2").count(), 2);
    assert_eq!(hitlab(&["check", &new]).code, Some(0));
}

#[test]
fn a_run_carries_the_file_and_repeats_without_it() {
    let project = tempfile::tempdir().unwrap();
    let folder = armory(project.path(), &scale(10.0));
    let (gun, run) = (format!("{folder}/a.ron"), format!("{folder}/run.ron"));
    let first = hitlab_json(&["bench", "duel", "--weapon", &gun, "--rtt", "50", "--trials", "2", "--out", &run]);
    fs::remove_dir_all(project.path().join("attachments")).unwrap();
    assert!(fs::read_to_string(&run).unwrap().contains("attachments/heavy"));
    assert_eq!(hitlab_json(&["bench", "rerun", &run])["rows"], first["rows"]);
}

#[test]
fn a_file_that_is_missing_broken_or_wrong_for_the_gun_is_an_error_at_its_name() {
    let project = tempfile::tempdir().unwrap();
    let gun = format!("{}/a.ron", project.path().display());
    let refusal = |cause: &str| {
        let ran = hitlab(&["weapon", "ttk", &gun]);
        assert!(ran.code == Some(1) && ran.stderr.contains("a.ron:3:") && ran.stderr.contains(cause), "{}", ran.stderr);
    };
    armory(project.path(), "Scale(path: \"delivery.speed_mps\")");
    refusal("`Hitscan` has no field `speed_mps`");
    armory(project.path(), "Scail()");
    refusal("heavy.ron:1:");
    fs::remove_dir_all(project.path().join("attachments")).unwrap();
    refusal("there is no file `attachments/heavy`");
}
