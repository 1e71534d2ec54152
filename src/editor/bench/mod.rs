//! The Bench workspace.
