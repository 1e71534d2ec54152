//! The game, played on the virtual clock.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod arena;
mod bundle;
mod levels;
mod matches;
mod netcode;
mod replay;
