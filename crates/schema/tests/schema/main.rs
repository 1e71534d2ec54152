//! Hitlab's reading of RON, held to the `ron` crate's.

#![cfg(feature = "ron")]
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

use hitlab_schema::{Asset, choice, record};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

record! {
    #[derive(Serialize, Deserialize)]
    #[serde(default)]
    struct Kit {
        name: String = String::new() => ("Name"),
        weight: f32 = 0.0 => ("Weight"),
        fine: f64 = 0.0 => ("Fine"),
        count: u64 = 0 => ("Count"),
        shift: Option<i32> = None => ("Shift"),
        place: [f32; 2] = [0.0; 2] => ("Place"),
        modes: Vec<Mode> = Vec::new() => ("Modes"),
    }
}

choice! {
    #[derive(Serialize, Deserialize)]
    enum Mode {
        Plain,
        Timed { on: bool = false => ("On") },
        Steps(Vec<u8>),
    }
}

impl Asset for Kit {
    const KIND: &'static str = "Kit";
}

fn kits() -> impl Strategy<Value = Kit> {
    let single =
        || prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL | prop::num::f32::ZERO | prop::num::f32::NEGATIVE;
    let mode = prop_oneof![
        Just(Mode::Plain),
        any::<bool>().prop_map(|on| Mode::Timed { on }),
        prop::collection::vec(any::<u8>(), 0..3).prop_map(Mode::Steps)
    ];
    let name = prop::collection::vec(any::<char>(), 0..12).prop_map(String::from_iter);
    let numbers = (single(), prop::num::f64::NORMAL, any::<u64>(), any::<Option<i32>>(), [single(), single()]);
    (name, numbers, prop::collection::vec(mode, 0..4)).prop_map(|(name, (weight, fine, count, shift, place), modes)| {
        Kit { name, weight, fine, count, shift, place, modes }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn what_ron_writes_reads_the_same_and_the_reverse(kit in kits(), [names, suffixes, implicit] in any::<[bool; 3]>()) {
        let extensions = if implicit { Extensions::IMPLICIT_SOME } else { Extensions::empty() };
        let style = PrettyConfig::new().struct_names(names).number_suffixes(suffixes).extensions(extensions);
        for text in [ron::to_string(&kit).unwrap(), ron::ser::to_string_pretty(&kit, style).unwrap()] {
            prop_assert_eq!(&Kit::from_text(&text).unwrap(), &kit, "{}", text);
        }
        prop_assert_eq!(ron::from_str::<Kit>(&kit.to_text()).unwrap(), kit);
    }

    #[test]
    fn a_typed_string_is_taken_or_refused_as_ron_does(content in r#"(a|é|n|\n|\\|\\\\|\\n|\\"|\\xc3|\\xa9|\\x41|\\xff|\\u\{e9\}|\\u\{d800\}){0,6}"#) {
        let text = format!("(name: \"{content}\")");
        prop_assert_eq!(Kit::from_text(&text).ok(), ron::from_str(&text).ok());
    }

    #[test]
    fn a_typed_number_that_ron_takes_reads_the_same(token in "[-+]?(0x|0b|0o)?[0-9_.e]{1,5}(f32|u64)?") {
        for text in [format!("(weight: {token})"), format!("(count: {token})")] {
            if let Some(kit) = ron::from_str::<Kit>(&text).ok().filter(|kit| kit.weight.is_finite()) {
                prop_assert_eq!(Kit::from_text(&text), Ok(kit));
            }
        }
    }
}

#[test]
fn rare_spellings_read_as_ron_reads_them() {
    let kit = Kit::from_text(r#"(name: "\xc3\xa9", count: 0b101, weight: 30u8, shift: 30u8, fine: -.5)"#).unwrap();
    assert_eq!((kit.name.as_str(), kit.count, kit.weight, kit.shift, kit.fine), ("é", 5, 30.0, Some(30), -0.5));
    for (text, refusal) in [
        (r#"(name: "a\n\xff")"#, r"1:12: unknown escape; write a backslash as `\\`, or `/` in a path"),
        ("(weight: _3)", "1:10: expected a number, found `_3`"),
        ("(count: _3)", "1:9: expected a whole number, found `_3`"),
    ] {
        assert_eq!(Kit::from_text(text).unwrap_err().to_string(), refusal);
    }
}
