//! The rules that both sides run, and the types `Input` and `View`. Nothing here knows of packets.

pub mod angles;
pub mod gun;
pub mod random;
