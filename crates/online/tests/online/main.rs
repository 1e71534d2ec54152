//! A room and its guests, on a virtual clock and over loopback.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod damage;
#[path = "../../../../tests/it/robustness/fuzzer.rs"]
mod fuzzer;
mod hostile;
mod hub;
mod invites;
mod levels;
mod live_link;
mod lobby;
mod memory;
mod pace;
mod packetizer;
mod peeking;
mod play;
mod playtests;
mod sockets;
mod voice;
mod wires;
