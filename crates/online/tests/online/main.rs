//! A room and its guests, exchanging datagrams on a virtual clock.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic, as the test itself may")]

mod damage;
mod hostile;
mod invites;
mod levels;
mod live_link;
mod lobby;
mod memory;
mod peeking;
mod play;
mod wires;
