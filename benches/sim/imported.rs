//! What a duel between imported characters costs, beside the same duel between built-in ones.
//!
//! `HITLAB_BENCH_MODEL` names the model. Without it, a small generated figure is imported: the simulation never sees a
//! mesh, so only the number of hitboxes and the clips differ. `HITLAB_BENCH_LEVEL` names a level to play a match on.

#[allow(clippy::unwrap_used, reason = "it is the tests' figure")]
#[path = "../../crates/import/tests/import/characters/figure.rs"]
mod figure;

use std::path::PathBuf;

use figure::{Figure, PLAIN};
use hitlab_import::character::{ClipFile, import_character};
use hitlab_import::level::{self, LevelAnswers};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::rig::{ModelLinks, RigSource};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::judge::Ledger;
use hitlab_sim::quantile::median;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::Span;

use super::{SIMULATED_S, seconds};

const ROUNDS: u64 = 40;

/// `None` unless one is named.
pub fn level() -> Option<Map> {
    let path = std::env::var("HITLAB_BENCH_LEVEL").ok()?;
    let bytes = std::fs::read(&path).expect("the level can be read");
    let read = hitlab_import::model::read(&bytes, &mut |_| Err("only its triangles are needed".to_owned()));
    let imported = level::import(&read.expect("it is a model").model, "level", &path, LevelAnswers::default());
    Some(imported.expect("it is a level").map)
}

pub fn character() -> Character {
    let path = std::env::var_os("HITLAB_BENCH_MODEL").map(PathBuf::from);
    let generated = || Figure { clips: &["Idle", "Run"], ..PLAIN }.gltf().into_bytes();
    let bytes = path.as_ref().map_or_else(generated, |path| std::fs::read(path).expect("the model can be read"));
    let mut fetch =
        |name: &str| std::fs::read(path.as_ref().ok_or("")?.with_file_name(name)).map_err(|error| error.to_string());
    let model = hitlab_import::model::read(&bytes, &mut fetch).expect("it is a model").model;
    let source = RigSource { model: ModelLinks::named("hero"), ..RigSource::default() };
    import_character(source, &[ClipFile { stem: "hero", model: &model }]).expect("it is a humanoid").character
}

pub fn measure(character: Character) {
    let setups = [Setup::standard(), Setup { character, ..Setup::standard() }];
    let ratios = (0..ROUNDS).map(|round| {
        let [built_in, imported] = setups.each_ref().map(|setup| {
            let (mut sim, mut ledger) = (Sim::new(setup, Seed(round)), Ledger::new(64));
            let taken = seconds(|| sim.run_for(Span::from_secs(SIMULATED_S), &mut ledger));
            assert!(ledger.records().iter().any(|record| record.verdict().is_some()), "nobody was hit");
            taken
        });
        imported / built_in
    });
    let [built_in, imported] = setups.each_ref().map(|setup| setup.character.shapes.len());
    println!(
        "a duel between imported characters with {imported} hitboxes costs {:.2} times one between built-in ones with \
         {built_in} (median of {ROUNDS} pairs of runs)",
        median(ratios.collect::<Vec<_>>()).expect("there are rounds")
    );
}
