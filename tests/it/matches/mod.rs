//! Matches as files and as a command.

mod command;
mod files;
