//! The Weapons workspace.
