//! The Replay workspace.
