//! Hit shapes and the history of poses.

pub mod allocations;
mod dice;
mod history;
mod oracles;
mod queries;
mod shapes;
