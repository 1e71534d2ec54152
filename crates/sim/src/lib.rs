//! Hitlab's game: assets, rules, an authoritative server, predicting clients, bots and recorders, on a virtual clock.
//!
//! Time is an argument and only bytes cross between server and client. Nothing here touches a disk, a socket or the
//! wall clock.

pub mod assets;
pub mod bots;
pub mod client;
pub mod game;
pub mod judge;
pub mod model;
pub mod net;
pub mod node;
pub mod quantile;
pub mod replay;
pub mod server;
pub mod sim;
pub mod time;
