//! The outside world: disk, threads, the wall clock and gamepads.

pub mod disk;
#[cfg(feature = "editor")]
pub mod gamepad;
pub mod runs;
pub mod setup;
pub mod stopwatch;
