//! A bundle carries assets, and the large files that they name travel as their need says.

use std::sync::Arc;

use hitlab_schema::{Asset, record};
use hitlab_sim::assets::bundle::{AnyLinked, Blob, Bundle, Bundled, CARRIED_BYTES, Cache, Linked, MAIN, Need, Payload};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::net::revision::{Assembly, chunks};

/// A file's length, of each need in turn.
struct Length<const NEED: usize>(usize);

impl<const NEED: usize> Payload for Length<NEED> {
    const KIND: &'static str = "Length";
    const NEED: Need = [Need::Always, Need::ToPlay, Need::ToDraw][NEED];

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        if bytes.is_empty() { Err("it is empty".to_owned()) } else { Ok(Self(bytes.len())) }
    }
}

record! {
    struct Statue {
        rig if set: Option<Linked<Length<0>>> = None => ("Rig"),
        level if set: Option<Linked<Length<1>>> = None => ("Level"),
        model if set: Option<Linked<Length<2>>> = None => ("Model"),
    }
}

record! {
    struct Crate {
        contents: Bundle = Bundle::default() => ("Contents"),
    }
}

impl Asset for Statue {
    const KIND: &'static str = "Statue";
}

impl Asset for Crate {
    const KIND: &'static str = "Crate";
}

impl Bundled for Statue {
    fn links(&mut self) -> Vec<&mut dyn AnyLinked> {
        let (rig, level, model) = (self.rig.as_mut(), self.level.as_mut(), self.model.as_mut());
        let links: [Option<&mut dyn AnyLinked>; 3] =
            [rig.map(|link| link as _), level.map(|link| link as _), model.map(|link| link as _)];
        links.into_iter().flatten().collect()
    }
}

fn statue(level_bytes: usize) -> Statue {
    Statue {
        rig: Linked::new("a.rig", Blob::new([1; 300])).ok(),
        level: Linked::new("a.level", Blob::new(vec![2; level_bytes])).ok(),
        model: Linked::new("a.glb", Blob::new([3; 50])).ok(),
    }
}

fn saved(statue: &Statue) -> String {
    Crate { contents: Bundle::holding(statue) }.to_text()
}

fn held(mut statue: Statue) -> Vec<bool> {
    statue.links().iter().map(|link| link.blob().is_some()).collect()
}

#[test]
fn an_asset_comes_back_sharing_what_was_decoded_from_its_files() {
    let statue = statue(9);
    let again: Statue = Bundle::holding(&statue).get(MAIN).unwrap();
    assert_eq!(again, statue);
    let [rig, rig_again] = [statue, again].map(|statue| statue.rig.unwrap().shared().unwrap().clone());
    assert!(Arc::ptr_eq(&rig, &rig_again) && rig.0 == 300);
}

#[test]
fn a_file_carries_a_rig_and_a_small_level_and_only_names_the_rest() {
    for (level_bytes, carried) in [(9, [true, true, false]), (CARRIED_BYTES + 1, [true, false, false])] {
        let statue = statue(level_bytes);
        let mut opened = Crate::from_text(&saved(&statue)).unwrap().contents;
        assert_eq!(held(opened.get(MAIN).unwrap()), carried);
        assert_eq!(opened.hash(), Bundle::holding(&statue).hash());

        let mut cache = Cache::default();
        cache.extend(Bundle::holding(&statue).linked());
        assert!(opened.fill(&cache));
        assert_eq!(opened.get::<Statue>(MAIN).unwrap(), statue);
    }
}

#[test]
fn a_damaged_rig_is_refused_by_its_name() {
    let damaged = Crate::from_text(&saved(&statue(9)).replacen("AQEB", "AQEC", 1)).unwrap().contents;
    assert_eq!(damaged.get::<Statue>(MAIN).unwrap_err().to_string(), "the stored Length `a.rig` is missing or damaged");
}

#[test]
fn an_edit_keeps_the_files_whose_names_are_unchanged() {
    let (old, mut edited) = (statue(9), statue(9));
    edited.set("level", "b.level").unwrap();
    edited.relink(old);
    assert_eq!(held(edited), [true, false, true]);
}

#[test]
fn rules_on_the_wire_name_large_files_and_wait_for_all_but_models() {
    let (rules, statue) = (Rules::new(&Setup::standard(), Seed(1)), statue(3 * CARRIED_BYTES));
    let mut bundle = rules.to_bundle();
    bundle.put(MAIN, &statue);
    let (sent, mut client) = (chunks(&Bundle::default(), &bundle, &rules), Assembly::default());
    assert!(sent.len() < 12);
    assert!(sent.into_iter().all(|chunk| client.add(chunk).is_none()));

    let files: Vec<Blob> = bundle.linked().collect();
    assert_eq!((client.lacking().count(), client.supply([files[0].clone()])), (3, None));
    assert_eq!((client.supply([files[1].clone()]).as_ref(), client.lacking().count()), (Some(&rules), 1));

    let mut edited = Rules { revision: 2, ..rules };
    edited.play.respawn_s = 1.0;
    let mut next = edited.to_bundle();
    next.put(MAIN, &statue);
    let [chunk] = &chunks(&bundle, &next, &edited)[..] else { panic!("only what changed is sent") };
    assert_eq!(client.add(chunk.clone()), Some(edited));
}
