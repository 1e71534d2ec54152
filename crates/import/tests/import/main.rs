//! Other programs' files, read from text.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod characters;
mod levels;
mod models;
mod table;
mod text;
mod weapon_table;
