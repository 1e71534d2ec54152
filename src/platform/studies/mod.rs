//! Testers' results on disk, and studies by way of a hub.

pub mod mailbox;
mod results;

pub use results::{holds_results, pool_results};
