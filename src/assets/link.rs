//! The link file.
