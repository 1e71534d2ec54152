//! The hub's rules on a virtual clock, and its sockets on loopback.

mod friends;
mod parties;
mod quick_match;
mod rig;
mod sockets;
mod storage;
mod storms;
