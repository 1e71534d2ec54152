//! Other programs' files, read from text.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod characters;
mod curves;
mod levels;
mod models;
mod pings;
mod shot_logs;
mod sorting;
mod table;
mod text;
mod weapon_table;

/// The text of a file in the folder beside the project.
fn shared(path: &str) -> String {
    let bytes = std::fs::read(format!("{}/../../../shared/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    hitlab_import::text::decode(&bytes).unwrap().text
}
