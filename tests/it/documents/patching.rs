//! Edits change the bytes that they must and no others.

use hitlab_schema::Asset;
use hitlab_schema::document::patch;

use super::sample::*;

fn edited(text: &str, path: &str, value: &str) -> String {
    let mut gadget = Gadget::from_text(text).unwrap();
    gadget.set(path, value).unwrap();
    patch(text, &gadget).unwrap()
}

/// Checks, with each kind of line end, that the edit turns `before` into `after` in the commented file.
#[track_caller]
fn changes(path: &str, value: &str, before: &str, after: &str) {
    assert_eq!(COMMENTED.matches(before).count(), 1);
    for newline in ["\n", "\r\n"] {
        let expected = COMMENTED.replace(before, after).replace('\n', newline);
        assert_eq!(edited(&COMMENTED.replace('\n', newline), path, value), expected);
    }
}

#[test]
fn a_changed_value_changes_only_its_own_bytes() {
    changes("damage.base", "32.5", "base: 30,", "base: 32.5,");
    changes("fire.rpm", "750", "600.0", "750.0");
    changes("sights.zoom", "4", "zoom: 2", "zoom: 4");
    changes("damage.base", "30", "base: 30,", "base: 30,");
}

#[test]
fn a_new_field_goes_where_the_schema_has_it() {
    changes("damage.pellets", "8", "// #9\n", "// #9\n        pellets: 8,\n");
    assert_eq!(
        edited("Gadget(\n\tname: \"x\" // c\n)", "damage.base", "9"),
        "Gadget(\n\tname: \"x\", // c\n\tdamage: (base: 9)\n)"
    );
    assert_eq!(edited("(seed: 1)", "quiet", "true"), "(quiet: true, seed: 1)");
    assert_eq!(edited("(\n  format: 1,\n)", "name", "x"), "(\n  format: 1,\n  name: \"x\",\n)");
}

#[test]
fn list_items_come_and_go_and_comments_stay() {
    let steps = |ranges: &str| format!("Steps([(from_m: 15, damage: 25), {ranges} (from_m: 45, damage: 15)])");
    let added = steps("(from_m: 20, damage: 20), (from_m: 30, damage: 20),");
    changes("damage.falloff", &added, "// #11\n", "// #11\n            (from_m: 20, damage: 20),\n");
    changes("damage.falloff", &steps(""), "(from_m: 30, /* #12 */ damage: 20),", "/* #12 */");
    changes("kicks", "[(0, 1), (0.5, 1), (1, 1)]", "(1, 1), (1, 0.5)]", "(1, 1)]");
    changes("kicks", "[(0, 1), (0.5, 1), (1, 1), (1, 0.5), (2, 2)]", "(1, 0.5)]", "(1, 0.5), (2, 2)]");
}

#[test]
fn a_list_of_records_grown_from_nothing_has_one_to_a_line() {
    for start in ["(\n  seed: 1,\n)", "(\n  modes: [],\n  seed: 1,\n)"] {
        let one = edited(start, "modes", "[Auto(rpm: 1)]");
        let two = edited(&one, "modes", "[Auto(rpm: 1), Auto(rpm: 2)]");
        assert_eq!(two, "(\n  modes: [\n    Auto(rpm: 1),\n    Auto(rpm: 2),\n  ],\n  seed: 1,\n)");
    }
}

#[test]
fn a_changed_variant_keeps_the_fields_that_both_have() {
    let text = "(fire: Auto(rpm: 600.0 /* fast */))";
    let burst = edited(text, "fire", "Burst(rpm: 600)");
    assert_eq!(burst, "(fire: Burst(rpm: 600.0, shots: 3, pause_ms: 200 /* fast */))");
    assert_eq!(edited(&burst, "fire", "Auto(rpm: 600)"), text);
}

#[test]
fn a_file_that_breaks_a_range_can_be_mended_by_a_patch() {
    assert_eq!(patch("(fire: Auto(rpm: 0)) // c", &Gadget::default()).unwrap(), "(fire: Auto(rpm: 900)) // c");
}
