//! Importing a character, playing it, and measuring its hitboxes.

mod figure;
mod hitboxes;
mod playing;
mod rigs;

use std::sync::LazyLock;

use figure::{Figure, PLAIN};
use hitlab_import::character::{CharacterError, ClipFile, import_character};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::rig::{ModelLinks, RigSource};
use hitlab_sim::model::Model;
use hitlab_sim::time::{Instant, Span};

const RUNNER: Figure = Figure { clips: &["Run"], ..PLAIN };

/// Shared, since fitting takes a moment.
static HERO: LazyLock<Character> = LazyLock::new(|| import(&[model(&RUNNER)]).unwrap());

fn model(figure: &Figure) -> Model {
    hitlab_import::model::read(figure.gltf().as_bytes(), &mut |_| Err(String::new())).unwrap().model
}

fn files(models: &[Model]) -> Vec<ClipFile<'_>> {
    models.iter().zip(["hero", "Walk Back"]).map(|(model, stem)| ClipFile { stem, model }).collect()
}

/// The first is the model, and a second has clips.
fn import(models: &[Model]) -> Result<Character, CharacterError> {
    let source = RigSource { model: ModelLinks::named("hero.gltf"), ..RigSource::default() };
    import_character(source, &files(models)).map(|imported| imported.character)
}

fn at(seconds: f32) -> Instant {
    Instant::ZERO + Span::from_secs(seconds)
}
