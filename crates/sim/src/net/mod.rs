//! What crosses between server and client, and the simulated link that carries it. No game is played here.

pub mod board;
pub mod clock;
pub mod delta;
pub mod link;
pub mod message;
pub mod ordered;
pub mod revision;
