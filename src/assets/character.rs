//! The character file.
