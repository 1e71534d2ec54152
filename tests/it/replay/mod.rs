//! The replay file's saved formats, and its commands.

mod commands;
pub mod file;
