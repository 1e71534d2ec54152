//! `bench hitreg` confirms every hit, whatever is fired and however the target moves.

use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;

use crate::program::hitlab_json;

#[test]
fn every_on_screen_hit_of_every_shipped_weapon_is_confirmed_at_100_ms() {
    let names: Vec<&str> = Weapon::BUILT_IN.iter().map(|(name, _)| *name).collect();
    let run = hitlab_json(&["bench", "hitreg", "--rtt", "100", "--shots", "20", "--weapon", &names.join(",")]);
    let rows = run["rows"].as_array().unwrap();
    assert_eq!(rows.len(), names.len());
    for row in rows {
        assert!(
            row["seen_hits"].as_u64() >= Some(10) && row["confirmed"] == row["seen_hits"] && row["phantom"] == 0,
            "{row}"
        );
    }
}

#[test]
fn exact_rewind_confirms_every_hit_on_a_sliding_target() {
    let arguments = "bench hitreg --target slide --aim center,edge --rtt 100 --rewind exact,none --shots 100";
    for row in hitlab_json(&arguments.split(' ').collect::<Vec<_>>())["rows"].as_array().unwrap() {
        assert!(row["seen_hits"].as_u64() > Some(30), "{row}");
        assert_eq!(row["rate"] == 1.0 && row["phantom"] == 0, row["rewind"] == "exact", "{row}");
    }
}
