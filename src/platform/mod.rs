//! The outside world: disk, threads, the wall clock and gamepads.

pub mod baselines;
pub mod characters;
pub mod cloud;
pub mod disk;
#[cfg(feature = "editor")]
pub mod gamepad;
pub mod guns;
pub mod hub_data;
pub mod identity;
pub mod levels;
pub mod live_link;
pub mod log;
pub mod models;
pub mod playtest;
pub mod populations;
pub mod project;
pub mod runs;
pub mod sdk;
pub mod setup;
pub mod shot_logs;
#[cfg(feature = "editor")]
pub mod sound;
pub mod stopwatch;
pub mod studies;
#[cfg(test)]
pub mod tests;
pub mod udp;
pub mod user_folders;
pub mod weapon_tables;
#[cfg(windows)]
pub mod windows;
