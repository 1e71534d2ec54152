//! The Aim workspace.
