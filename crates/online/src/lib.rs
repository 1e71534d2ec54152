//! The same server and clients as in `sim`, on different machines: a [`Room`] hosts a lobby and its games, and a
//! [`Guest`] plays in one. Both take datagrams and the time, and give datagrams; the sockets are elsewhere.

mod files;
mod guest;
pub mod live_link;
pub mod lobby;
mod room;
mod seat_recording;
pub mod station;
mod talk;
pub mod transport;

use core::net::SocketAddr;

pub use guest::{Details, Ending, Guest, Presence, Visitor};
use hitlab_sim::time::Instant;
pub use room::{HostOrder, Hosting, Room};
pub use seat_recording::{Rushes, SeatRecording, ShotCounts};
pub use talk::Farewell;

/// One end of a socket. Its clock starts at zero and never runs backward.
pub trait Endpoint {
    fn receive(&mut self, now: Instant, from: SocketAddr, datagram: &mut [u8]);
    /// Call it after datagrams have come, and at [`Self::next_wake`].
    fn advance(&mut self, now: Instant);
    fn poll_send(&mut self) -> Option<(SocketAddr, Vec<u8>)>;
    fn next_wake(&self) -> Instant;
    /// Says goodbye. What is then left to send is its last.
    fn close(&mut self);
}
