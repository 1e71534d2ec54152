//! The program on loopback sockets and the wall clock. A busy machine loses shots as a bad link would, so the exact
//! figures are held by the online crate's tests, on a virtual clock.

#[path = "../../../crates/online/tests/online/damage.rs"]
mod damage;
mod processes;
