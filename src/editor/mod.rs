//! The desktop app. A pane is given the state that it reads, and asks for the rest with commands.
//!
//! Imports run one way: from the shell, through the workspaces, down to the widgets. A test holds the order.

pub mod documents;
pub mod preferences;
pub mod ui;
pub mod viewport;
pub mod voice;

pub mod hub_login;
pub mod live_game;
pub mod live_view;
pub mod session;
pub mod workspace;

pub mod aim;
pub mod bench;
pub mod character;
pub mod level;
pub mod loadouts;
pub mod online;
pub mod range;
pub mod replay;
pub mod shots;
pub mod start;
pub mod study;
pub mod weapons;

pub mod shell;

#[cfg(test)]
mod tests;
