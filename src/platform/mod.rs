//! The outside world: disk, threads, the wall clock and gamepads.

pub mod disk;
#[cfg(feature = "editor")]
pub mod gamepad;
pub mod models;
pub mod runs;
pub mod setup;
#[cfg(feature = "editor")]
pub mod sound;
pub mod stopwatch;
pub mod udp;
pub mod weapon_tables;
