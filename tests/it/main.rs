//! Every integration test, in one binary: each further binary would link the whole editor again.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod aim;
mod arena;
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
#[cfg(feature = "editor")]
mod render;
mod replay;
mod rewind;
mod robustness;
mod studio;
mod weapons;
