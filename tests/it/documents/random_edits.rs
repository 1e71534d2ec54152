//! Seeded storms of edits, which must keep every comment and read back as made.

use hitlab_aim::settings::AimProfile;
use hitlab_import::text::preview;
use hitlab_schema::Asset;
use hitlab_schema::document::{patch_draft, read};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::weapon::Weapon;
use rand::RngExt;
use rand_pcg::Pcg64;

use super::sample::*;
use crate::robustness::fuzzer::fuzz;
use crate::robustness::mutation::{change_value, damaged_text, pick};

/// Applies random edits to a text whose comments are `comments`, and checks each result.
fn storm<A: Asset>(original: &str, comments: &[&str], random: &mut Pcg64) {
    let newline = if random.random() && original.contains('\n') { "\r\n" } else { "\n" };
    let mut text = original.replace('\n', newline);
    for _ in 0..12 {
        let mut value = read::<A>(&text).draft.unwrap();
        for _ in 0..random.random_range(1..6) {
            change_value(&mut value, A::SCHEMA, None, random);
        }
        let patched = patch_draft::<A>(&text, &value).unwrap_or_else(|error| panic!("{error}\n{text}\n{value}"));
        assert_eq!(read::<A>(&patched).draft, Some(value));
        for comment in comments {
            assert_eq!(patched.matches(comment).count(), text.matches(comment).count(), "{comment}\n{patched}");
        }
        assert!(!patched.replace(newline, "").contains(['\r', '\n']), "the line ends are mixed");
        text = patched;
    }
}

fn storm_a_built_in<A: Asset>(random: &mut Pcg64) {
    let text = pick(A::BUILT_IN, random).1.replace("\r\n", "\n");
    let comments: Vec<&str> = text.lines().filter_map(|line| line.find("// ").map(|at| &line[at..])).collect();
    storm::<A>(&text, &comments, random);
}

#[test]
fn fuzz_ron_editing() {
    let comments: Vec<String> = (1..=19).map(|number| format!("#{number}")).collect();
    let comments: Vec<&str> = comments.iter().map(String::as_str).collect();
    let bare = ["Gadget()", "(\n)", "(damage:(falloff:Once(damage:1/*#1*/)),kicks:[\n],)"];
    fuzz(600, |random| {
        match random.random_range(0..40) {
            0 => storm_a_built_in::<Weapon>(random),
            1 => storm_a_built_in::<AimProfile>(random),
            2 => storm_a_built_in::<Scenario>(random),
            3 => storm_a_built_in::<Character>(random),
            4..12 => storm::<Gadget>(COMMENTED, &comments, random),
            12..20 => storm::<Gadget>(pick(&bare, random), &["#1"], random),
            _ => {
                let text = preview(&damaged_text(COMMENTED, random)).replace('\r', "\n");
                if read::<Gadget>(&text).draft.is_none() {
                    return false;
                }
                storm::<Gadget>(&text, &[], random);
            }
        }
        true
    });
}
