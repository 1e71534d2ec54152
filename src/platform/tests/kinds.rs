//! Every kind of asset, given text that is damaged or has no end.

use hitlab_import::text::preview;
use hitlab_schema::document::MAX_DEPTH;

use super::fuzzer::fuzz;
use super::mutation::{damaged_text, pick};
use crate::platform::disk::AssetKind;

#[test]
fn fuzz_ron_reading() {
    let kinds: Vec<AssetKind> = AssetKind::ALL.into_iter().filter(|kind| !kind.built_in.is_empty()).collect();
    fuzz(1500, |random| {
        let kind = pick(&kinds, random);
        let text = preview(&damaged_text(pick(kind.built_in, random).1, random));
        AssetKind::identify(&text, "a.ron".as_ref());
        let Err(error) = (kind.check)(&text) else { return true };
        assert!(!error.faults.is_empty() && error.faults.iter().all(|fault| text.get(fault.span.clone()).is_some()));
        false
    });
}

#[test]
fn brackets_nested_without_end_are_refused_in_every_kind() {
    for (kind, opening) in
        AssetKind::ALL.into_iter().flat_map(|kind| ["(", "[", "Some(", "(a:"].map(|open| (kind, open)))
    {
        let error = (kind.check)(&opening.repeat(100_000)).unwrap_err().to_string();
        assert!(error.contains(&MAX_DEPTH.to_string()), "{} {opening}: {error}", kind.name);
    }
}

#[test]
fn comments_nested_without_end_are_refused() {
    assert!((AssetKind::ALL[0].check)(&"/*".repeat(500_000)).is_err());
}
