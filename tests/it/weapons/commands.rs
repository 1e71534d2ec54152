//! `hitlab weapon`, run as a script would.

use std::fs;

use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use serde_json::Value;

use super::assert_near;
use crate::program::{hitlab, hitlab_json};

fn json(line: &str) -> Value {
    hitlab_json(&line.split(' ').collect::<Vec<_>>())
}

#[test]
fn ttk_gives_the_published_results() {
    for (arguments, damage, shots, ttk_ms) in [
        ("battle-rifle --range 0 --zone chest --health 100 --armor", 27.0, 4, 300.0),
        ("battle-rifle --range 0 --zone head --health 100 --armor", 111.0, 1, 0.0),
        ("suppressed-rifle --range 0 --zone chest --health 150", 39.0, 4, 273.0),
        ("suppressed-rifle --range 20 --zone chest --health 150", 35.0, 5, 364.0),
        ("suppressed-rifle --range 20 --zone head --health 150", 140.0, 2, 91.0),
        ("pump-shotgun --range 12.7 --zone chest --health 200", 9.0 * 26.0 * 0.7, 2, 880.0),
        ("charge-rifle --range 10 --zone chest --health 100", 18.0, 6, 446.0),
    ] {
        let found = json(&format!("weapon ttk {arguments}"));
        assert_near(found["damage"].as_f64().unwrap(), damage, 1e-9);
        assert_eq!((found["shots"].as_u64(), found["ttk_ms"].as_f64().map(f64::round)), (Some(shots), Some(ttk_ms)));
    }
}

#[test]
fn rounding_to_ticks_and_a_shield_are_flags() {
    assert_near(
        json("weapon fire carbine --seconds 2 --round-to-tick 66.667")["times_ms"][15].as_f64().unwrap(),
        1575.0,
        0.1,
    );
    let kill = json("weapon ttk carbine --shield 50 --round-to-tick 64");
    assert_eq!((kill["shots"].as_u64(), kill["ttk_ms"].as_f64()), (Some(5), Some(437.5)));
}

#[test]
fn fire_prints_the_same_at_any_frame_rate_for_every_mode() {
    for name in ["carbine", "revolver", "burst-pistol", "spin-up-lmg", "charge-rifle"] {
        let [slow, rest @ ..] =
            [24, 60, 144, 1000].map(|fps| json(&format!("weapon fire {name} --seconds 5 --fps {fps}")));
        assert!(slow["times_ms"].as_array().unwrap().len() >= 15 && rest.iter().all(|other| *other == slow), "{name}");
    }
}

#[test]
fn fire_never_reloads_and_leaves_out_a_shot_at_the_very_end() {
    let fired = json("weapon fire smg --seconds 4 --fps 60");
    assert_eq!(["times_ms", "recoil_deg"].map(|key| fired[key].as_array().unwrap().len()), [60, 60]);
}

#[test]
fn set_changes_one_line_of_a_commented_crlf_file_or_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("gun.ron");
    let text = Weapon::built_in_text("pump-shotgun").unwrap().replace("\r\n", "\n").replace('\n', "\r\n");
    fs::write(&file, &text).unwrap();
    let set = |settings: &[&str]| hitlab(&[&["weapon", "set", file.to_str().unwrap()], settings].concat());

    let refused = set(&["damage.base=30", "damge.head=2"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("did you mean `damage`?"), "{}", refused.stderr);
    assert_eq!([set(&["fire.rpm=0"]).code, set(&["fire.rpm"]).code], [Some(1), Some(2)]);
    assert_eq!(fs::read_to_string(&file).unwrap(), text);

    assert_eq!(set(&["damage.base=30"]).code, Some(0));
    assert_eq!(fs::read_to_string(&file).unwrap(), text.replace("base: 26, // each", "base: 30, // each"));
}

#[test]
fn the_table_sorts_and_shows_the_good_files_beside_a_broken_one() {
    let sorted = json("weapon table --sort rpm");
    assert_eq!(sorted["rows"].as_array().unwrap().len(), Weapon::BUILT_IN.len());
    assert_eq!(sorted["rows"][0]["name"], "Sniper rifle");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ron"), "Weapon(damage: (base: NaN))").unwrap();
    fs::write(folder.path().join("b.ron"), r#"(name: "Whole")"#).unwrap();
    let ran = hitlab(&["weapon", "table", folder.path().to_str().unwrap()]);
    assert!(
        ran.code == Some(1) && ran.stdout.contains("Whole") && ran.stderr.contains("a.ron:1:23:"),
        "{}",
        ran.stderr
    );
}

#[test]
fn numbers_that_make_no_sense_are_bad_usage() {
    for line in ["ttk carbine --range -1", "ttk carbine --health NaN", "ttk carbine --zone toe", "fire carbine --fps 0"]
    {
        assert_eq!(hitlab(&[&["weapon"], &line.split(' ').collect::<Vec<_>>()[..]].concat()).code, Some(2), "{line}");
    }
}
