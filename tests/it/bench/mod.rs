//! The benchmark commands.

mod commands;
mod populations;
