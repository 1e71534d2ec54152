//! The aim profile file.
