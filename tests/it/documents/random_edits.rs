//! Seeded storms of edits and of damage.

use hitlab::internal::assets::document::{patch_draft, read};
use hitlab::internal::assets::schema::{Asset, Kind, Value};
use hitlab::internal::assets::text::decode;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::sample::*;

/// How many seeds to run. `HITLAB_FUZZ_SEEDS` raises it for a long run.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("HITLAB_FUZZ_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Changes one place in `value`: a number, a text, an option, a variant or the length of a list.
fn mutate(value: &mut Value, kind: Kind, random: &mut Pcg64) {
    let here = value.children().is_empty() || random.random_ratio(1, 4);
    match (kind, &mut *value) {
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::F32(x)) => *x = random.random_range(-4000..4000) as f32 / 10.0,
        (_, Value::F64(x)) => *x = random.random(),
        (_, Value::Integer(x)) => *x = random.random_range(0..100),
        (_, Value::Text(text)) => text.push_str(["//", "/*", "\"", "\\", "\n", "é", ")"][random.random_range(0..7)]),
        (Kind::Optional(inner), Value::Optional(content)) if here => {
            *content = content.is_none().then(|| Box::new(inner.blank(None)));
        }
        (Kind::List(item), Value::List(items)) if here => match random.random_range(0..2 * items.len() + 1) {
            at if at <= items.len() => items.insert(at, item.blank(None)),
            at => drop(items.remove(at - items.len() - 1)),
        },
        (Kind::Choice(choice), _) if here => *value = choice.blank(random.random_range(0..choice.variants.len())),
        (Kind::Optional(item) | Kind::List(item) | Kind::Tuple(item, _), _) => {
            let index = random.random_range(0..value.children().len());
            mutate(&mut value.children_mut()[index], *item, random);
        }
        _ => {
            let index = random.random_range(0..value.children().len());
            let kind = value.fields()[index].kind;
            mutate(&mut value.children_mut()[index], kind, random);
        }
    }
}

/// Applies random edits to a text whose comments are `comments`, and checks each result.
pub fn storm<A: Asset>(original: &str, comments: &[&str], seed: u64) {
    let mut random = Pcg64::seed_from_u64(seed);
    let newline = if seed % 2 == 1 && original.contains('\n') { "\r\n" } else { "\n" };
    let mut text = original.replace('\n', newline);
    for _ in 0..12 {
        let mut value = read::<A>(&text).draft.unwrap();
        for _ in 0..random.random_range(1..6) {
            mutate(&mut value, A::SCHEMA, &mut random);
        }
        let patched =
            patch_draft::<A>(&text, &value).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}\n{value}"));
        assert_eq!(read::<A>(&patched).draft, Some(value), "seed {seed}");
        for comment in comments {
            assert_eq!(
                patched.matches(comment).count(),
                text.matches(comment).count(),
                "seed {seed}: {comment}\n{patched}"
            );
        }
        assert!(!patched.replace(newline, "").contains(['\r', '\n']), "seed {seed} mixed line ends");
        text = patched;
    }
}

#[test]
fn random_edits_keep_every_comment_and_read_back() {
    let comments: Vec<String> = (1..=19).map(|number| format!("#{number}")).collect();
    let comments: Vec<&str> = comments.iter().map(String::as_str).collect();
    for seed in seeds(300) {
        storm::<Gadget>(COMMENTED, &comments, seed);
        storm::<Gadget>(
            ["Gadget()", "(\n)", "(damage:(falloff:Once(damage:1/*#1*/)),kicks:[\n],)"][seed as usize % 3],
            &["#1"],
            seed,
        );
    }
}

#[test]
fn damaged_files_are_refused_or_read_and_never_panic() {
    const SPLINTERS: [&[u8]; 14] =
        [b"(", b")", b"[", b"]", b",", b":", b"\"", b"\\", b"/*", b"//", b"r#\"", b"\r", b"\xc3\xa9", b"\xff"];
    let (mut refused, mut accepted) = (0, 0);
    for seed in seeds(5000) {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut bytes = COMMENTED.as_bytes().to_vec();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..bytes.len());
            let end = (at + random.random_range(0..12)).min(bytes.len());
            bytes.splice(
                at..end,
                SPLINTERS.get(random.random_range(0..20)).copied().unwrap_or_default().iter().copied(),
            );
        }
        let text = decode(&bytes).text;
        match Gadget::from_text(&text) {
            Ok(_) => {
                accepted += 1;
                storm::<Gadget>(&text.replace('\r', "\n"), &[], seed);
            }
            Err(error) => {
                refused += 1;
                assert!(error.faults.iter().all(|fault| text.get(fault.span.clone()).is_some()), "seed {seed}");
            }
        }
    }
    assert!(refused > 100 && accepted > 100, "{refused} refused, {accepted} accepted");
}
