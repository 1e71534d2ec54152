//! What a text reads as, and what is said when it cannot be read.

use hitlab_import::text::decode;
use hitlab_schema::{Asset, Reflect};

use super::sample::*;

#[test]
fn left_out_fields_take_the_default_that_their_parent_gives() {
    let gadget = Gadget::from_text("Gadget(damage: (pellets: 8), fire: Auto)").unwrap();
    assert_eq!(gadget.damage, Damage { base: 50.0, pellets: 8, ..Damage::default() });
    assert_eq!(gadget.fire, Fire::Auto { rpm: 900.0 });
    let other_variant = Gadget::from_text("(fire: Burst(shots: 2))").unwrap();
    assert_eq!(other_variant.fire, Fire::Burst { rpm: 800.0, shots: 2, pause_ms: 200.0 });
}

#[test]
fn other_spellings_read_as_the_plain_one() {
    let plain = Gadget::from_text(
        r#"Gadget(name: "a\\b", reserve: Some(1000e-1), damage: (base: 0.5, falloff: Once((damage: 1))))"#,
    );
    for text in [
        r##"(name: r#"a\b"#, reserve: 100, damage: Damage(base: .5, falloff: Once(damage: +1.)))"##,
        "#![enable(implicit_some)]\nGadget (format: 1, name:\u{a0}\"a\\u{5c}b\", reserve: 0x64,
            damage: (falloff: Once(Step(damage: 1f32)), base: 5e-1,),)\u{1a}",
    ] {
        assert_eq!(Gadget::from_text(text).unwrap(), plain.clone().unwrap(), "{text}");
    }
}

#[test]
fn each_slip_is_named_at_its_place() {
    for (text, expected) in [
        ("Gadget(\n  damge: (base: 3),\n)", "2:3: unknown field `damge`; did you mean `damage`?"),
        ("(fire: auto(rpm: 5))", "1:8: unknown choice `auto`; did you mean `Auto`?"),
        ("(fire: Laser)", "1:8: unknown choice `Laser`; expected one of: Auto, Burst, SpinUp"),
        ("(fire: Auto(rpm: NaN))", "1:18: `NaN` is not a finite number"),
        ("(fire: Auto(rpm: -inf))", "1:18: `-inf` is not a finite number"),
        ("(fire: Auto(rpm: 1e99))", "1:18: `1e99` is too large to be a finite number"),
        ("(\r\nfire: Auto(rpm: 0))", "2:17: fire.rpm is 0; it must be between 1 and 6000 rpm"),
        ("(offset: (0, 9, 0))", "1:14: offset.1 is 9; it must be between -5 and 5 m"),
        ("(damage: (base: 30,5))", "1:17: `30,5` has a decimal comma; write 30.5"),
        ("(damage: (base: 1,200, pellets: 2))", "1:17: `1,200` has a decimal comma; write 1.200 or 1200"),
        ("(offset: (0,5, 1, 2))", "1:11: `0,5` has a decimal comma; write 0.5"),
        ("(damage: (pellets: 2.5))", "1:20: expected a whole number, found `2.5`"),
        ("(damage: (pellets: -1))", "1:20: expected a whole number of at least 0, found `-1`"),
        (
            "(damage: (falloff: Steps([(from_m: 9), (from_m: 3)])))",
            "1:49: damage.falloff.1.from_m: steps must rise in range",
        ),
        ("(quiet: true,\n quiet: false)", "2:2: `quiet` is given twice; it is also on line 1"),
        ("(quiet: true\n seed: 1)", "1:13: a comma is missing after this value"),
        ("(name: \"é\", seed = 1)", "1:18: expected `:` or `,`, found `=`; a field is written `name: value`"),
        ("(name: “x”)", "1:8: expected a value, found `“`; text goes in straight double quotes"),
        ("(name: \"x)", "1:8: this quote is never closed"),
        ("Gadget(damage: (base: 1)", "1:7: this `(` is never closed"),
        ("Weapon(name: \"x\")", "1:1: expected `Gadget(…)`, found `Weapon(`"),
        ("// nothing", "1:1: the file is empty"),
        ("(laser: 1, format: 2)", "1:20: this Gadget has format 2, from a newer Hitlab; this one reads up to format 1"),
    ] {
        assert_eq!(complaint(text), expected, "{text}");
    }
}

#[test]
fn one_pass_reports_every_unknown_field() {
    assert_eq!(complaint("(nme: \"\",\ndamage: (bse: 1),\nsed: 1)").lines().count(), 3);
}

#[test]
fn text_past_the_limits_is_refused() {
    assert_eq!(complaint(&"(".repeat(100_000)), "1:49: brackets are nested more than 48 deep");
    assert_eq!(complaint(&" ".repeat(3 << 20)), "1:1: the file is larger than the 2 MiB that a Gadget may be");
}

#[test]
fn every_encoding_reads_as_the_clean_file_and_writes_back_the_same_bytes() {
    let clean = Gadget::from_text(COMMENTED).unwrap();
    for newline in ["\n", "\r\n", "\r"] {
        let text = COMMENTED.replace('\n', newline);
        let mut files = vec![encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()];
        files.push(text.clone().into_bytes());
        for marks in 1..3 {
            let marked = "\u{feff}".repeat(marks) + &text;
            files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
            files.push(marked.into_bytes());
        }
        for bytes in files {
            let decoded = decode(&bytes).unwrap();
            assert_eq!(decoded.text, text);
            assert_eq!(Gadget::from_text(&decoded.text).unwrap(), clean);
            assert_eq!(decoded.encoding.encode(&decoded.text), bytes);
        }
    }
}

#[test]
fn a_character_that_windows_1252_lacks_turns_the_file_into_utf_8() {
    assert_eq!(decode(b"caf\xe9").unwrap().encoding.encode("é銃"), "é銃".as_bytes());
}

#[test]
fn what_is_written_is_standard_ron_and_reads_back() {
    let mut gadget = Gadget::from_text(COMMENTED).unwrap();
    (gadget.name, gadget.seed, gadget.offset) = ("\"é\\\n\u{7}".into(), u64::MAX, [0.7, 1e-30, -0.1]);
    gadget.policy = Some(Policy::None);
    let text = gadget.to_text();
    assert!(text.contains("offset: (0.7, 1e-30, -0.1),"), "{text}");
    assert_eq!(Gadget::from_text(&text).unwrap(), gadget);
    ron::from_str::<ron::Value>(&text).unwrap();
}

#[test]
fn paths_pass_through_options_and_variants() {
    let mut gadget = Gadget::default();
    let settings = [
        ("sights.fire.rpm", "450"),
        ("policy", "nearest-tick"),
        ("name", "Mk 2, long"),
        ("damage.falloff", "steps([(from_m: 5)])"),
        ("damage.falloff.0.damage", "0.7"),
    ];
    gadget.set_all(&settings).unwrap();
    assert_eq!(gadget.ads, Some(Sights { zoom: 1.5, fire: Some(Fire::Auto { rpm: 450.0 }) }));
    assert_eq!((&gadget.policy, gadget.name.as_str()), (&Some(Policy::NearestTick), "Mk 2, long"));
    assert_eq!(gadget.get("damage.falloff[0].damage").unwrap().as_f64(), Some(0.7));
    assert_eq!(gadget.field("damage").unwrap().help, "What a hit does.");
}

#[test]
fn a_refused_setting_changes_nothing() {
    let mut gadget = Gadget::default();
    for (path, text, expected) in [
        ("damage.bse", "1", "damage.bse: unknown field `bse`; did you mean `base`?"),
        ("fire.shots", "2", "fire.shots: `Auto` has no field `shots`; `Burst` has"),
        ("sights.zoom", "0", "sights.zoom is 0; it must be between 1 and 20 ×"),
        ("damage.base", "30,5", "damage.base: `30,5` has a decimal comma; write 30.5"),
        ("kicks.0", "(1, 1)", "kicks.0: no item `0` in a list of 0; items count from 0"),
    ] {
        assert_eq!(gadget.set(path, text).unwrap_err().to_string(), expected);
        assert_eq!(gadget.to_value(), Gadget::default().to_value());
    }
}
