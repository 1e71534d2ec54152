//! The benchmark commands.

mod commands;
