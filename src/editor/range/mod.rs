//! The Range workspace.
