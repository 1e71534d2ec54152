//! Models and imported characters, through the commands.

mod commands;
#[path = "../../../crates/import/tests/import/characters/figure.rs"]
pub mod figure;
mod real_characters;
mod real_models;

pub fn shared_model(name: &str) -> String {
    format!("{}/../shared/models/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A character file for [`figure::PLAIN`], saved as `hero.gltf`, with one hitbox.
pub const HERO: &str = include_str!("formats/character-with-rig-1.ron");
