//! Tests of the program and of several crates together, in one binary. Those of the editor and of `platform` are in `src`.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod aim;
mod bench;
mod characters;
mod documents;
#[cfg(feature = "editor")]
mod editor;
mod house_rules;
mod matches;
mod netcode;
mod online;
mod program;
mod recordings;
mod replay;
mod rewind;
mod robustness;
mod saved;
mod sdk;
mod studies;
mod studio;
mod weapons;
