//! Hitboxes and the history of poses.

pub mod allocations;
