//! The program on loopback sockets and the wall clock. A busy machine loses shots as a bad link would, so the exact
//! figures are held by the online crate's tests, on a virtual clock.

mod cloud;
#[path = "../../../benches/hub/crowd.rs"]
mod crowd;
#[path = "../../../crates/online/tests/online/damage.rs"]
mod damage;
mod hub;
#[cfg(target_os = "linux")]
mod nat;
mod processes;
mod quick_match;
mod running;
mod studies;
