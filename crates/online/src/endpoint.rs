//! What a room and a guest have in common: each is a state machine at one end of some connections.

use hitlab_sim::time::Instant;

use crate::transport::{ConnectionEvent, ConnectionId, Outbound};

/// Its clock starts at zero and never runs backward.
pub trait Endpoint {
    fn receive(&mut self, now: Instant, from: ConnectionId, event: ConnectionEvent);
    /// Call it after events have come, and at [`Self::next_wake`].
    fn advance(&mut self, now: Instant);
    fn poll_send(&mut self) -> Option<(ConnectionId, Outbound)>;
    fn next_wake(&self) -> Instant;
    /// Says goodbye. What is then left to send is its last.
    fn close(&mut self);
}
