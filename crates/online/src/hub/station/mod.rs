//! The sockets, threads and clock around the hub's rules and around its client.

mod client;
mod desk;
mod frames;
mod relay;
mod server;
mod session;
mod visits;

pub use client::{HubClient, PendingReply};
pub use frames::HUB_ALPN;
pub use server::{HubServer, HubServerError};
pub use visits::HubVisit;
