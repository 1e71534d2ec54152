//! How connections reach the thread that runs a room or a guest, and how that thread reaches them.

use core::time::Duration;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use hitlab_sim::time::{Instant, Span};
use iroh::endpoint::Connection;
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::UnboundedSender;

use crate::talk;
use crate::transport::{ConnectionEvent, ConnectionId, Ending, Outbound, PlayerKey};

/// It stamps each event with the endpoint's clock, which starts when the inbox is made.
#[derive(Clone)]
pub struct EventInbox {
    sender: Sender<StampedEvent>,
    started: std::time::Instant,
    connections: Arc<AtomicU64>,
}

pub struct StampedEvent {
    pub at: Instant,
    pub from: ConnectionId,
    pub event: ConnectionEvent,
    /// It comes with [`ConnectionEvent::Opened`].
    pub outlet: Option<Outlet>,
    /// Held until the event has been read, so that only so many of a connection's can wait.
    pub _turn: Option<OwnedSemaphorePermit>,
}

/// Where what is sent on a connection goes.
pub enum Outlet {
    Quic(Connection, UnboundedSender<Vec<u8>>),
    /// The other end is in this program, and knows the connection by this id.
    Local(EventInbox, ConnectionId),
}

impl EventInbox {
    pub fn new() -> (Self, Receiver<StampedEvent>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, started: std::time::Instant::now(), connections: Arc::default() }, receiver)
    }

    pub fn now(&self) -> Instant {
        Instant::ZERO + span(self.started.elapsed())
    }

    pub fn next_id(&self) -> ConnectionId {
        ConnectionId(self.connections.fetch_add(1, Ordering::Relaxed))
    }

    pub fn open(&self, from: ConnectionId, key: PlayerKey, outlet: Outlet) {
        self.deliver(from, ConnectionEvent::Opened(key), Some(outlet), None);
    }

    pub fn post(&self, from: ConnectionId, event: ConnectionEvent) {
        self.deliver(from, event, None, None);
    }

    pub fn post_in_turn(&self, from: ConnectionId, event: ConnectionEvent, turn: OwnedSemaphorePermit) {
        self.deliver(from, event, None, Some(turn));
    }

    fn deliver(
        &self,
        from: ConnectionId,
        event: ConnectionEvent,
        outlet: Option<Outlet>,
        _turn: Option<OwnedSemaphorePermit>,
    ) {
        // An endpoint that has stopped reads nothing more.
        drop(self.sender.send(StampedEvent { at: self.now(), from, event, outlet, _turn }));
    }
}

impl Outlet {
    /// It never waits. What a closed connection cannot take is lost, and its end is reported by itself.
    pub fn send(&self, outbound: Outbound, own: &EventInbox, id: ConnectionId) {
        match (self, outbound) {
            (Self::Quic(connection, _), Outbound::Datagram(datagram)) => {
                drop(connection.send_datagram(datagram.into()))
            }
            (Self::Quic(_, messages), Outbound::Message(message)) => drop(messages.send(message)),
            (Self::Quic(connection, _), Outbound::Close(why)) => connection.close(0_u32.into(), &talk::write(&why)),
            (Self::Local(other, as_id), Outbound::Datagram(datagram)) => {
                other.post(*as_id, ConnectionEvent::Datagram(datagram));
            }
            (Self::Local(other, as_id), Outbound::Message(message)) => {
                own.post(id, ConnectionEvent::Written(message.len()));
                other.post(*as_id, ConnectionEvent::Message(message));
            }
            (Self::Local(other, as_id), Outbound::Close(why)) => {
                other.post(*as_id, ConnectionEvent::Closed(Ending::Farewell(why)));
            }
        }
    }
}

pub fn span(duration: Duration) -> Span {
    Span::from_nanos(i64::try_from(duration.as_nanos()).unwrap_or(i64::MAX))
}

pub fn duration(span: Span) -> Duration {
    Duration::from_nanos(span.nanos().max(0).unsigned_abs())
}
