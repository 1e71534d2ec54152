//! The desktop app. Panels read state and emit commands.

pub mod aim;
pub mod bench;
pub mod character;
pub mod documents;
pub mod loadouts;
pub mod online;
pub mod range;
pub mod replay;
pub mod shell;
pub mod shots;
pub mod ui;
pub mod viewport;
pub mod weapons;
