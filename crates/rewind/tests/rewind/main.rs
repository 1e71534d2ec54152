//! Hitboxes and the history of poses.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod dice;
mod history;
mod oracles;
mod queries;
mod shapes;
