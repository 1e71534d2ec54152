//! Testers' results on disk, and studies by way of a hub.

pub mod mailbox;
mod results;

pub use results::pool_results;
