//! The weapon file.
