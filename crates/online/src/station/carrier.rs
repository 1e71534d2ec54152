//! One QUIC connection between a room and a guest: datagrams as they are, and each side's messages on one stream, each
//! after its length.

use std::sync::Arc;

use hitlab_sim::time::{Instant, Span, ms};
use iroh::endpoint::{Connection, ConnectionError, RecvStream};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::sleep;

use super::inbox::{EventInbox, Outlet, duration, span};
use crate::talk;
use crate::transport::{
    ConnectionEvent, ConnectionId, ConnectionStatus, Ending, Farewell, LONGEST_MESSAGE, NetPath, PathLoad, Throttle,
    TransferPace,
};

/// In a second. More datagrams are dropped, and more messages wait.
const MOST_DATAGRAMS: f32 = 4000.0;
const MOST_MESSAGES: f32 = 500.0;
const MOST_MESSAGE_BYTES: f32 = 10e6;
/// Of one connection, while the endpoint is busy.
const MOST_DATAGRAMS_UNREAD: usize = 512;
const MOST_MESSAGES_UNREAD: usize = 4;
/// About two packets, which is the longest burst that a datagram of play can find ahead of it.
const WRITE_BYTES: usize = 2200;
const STATUS_EVERY: Span = ms(10);

struct Carrier {
    connection: Connection,
    inbox: EventInbox,
    id: ConnectionId,
}

/// Runs until either side closes the connection, or it breaks.
pub async fn carry(connection: Connection, inbox: EventInbox) {
    let (id, (sender, messages)) = (inbox.next_id(), unbounded_channel());
    inbox.open(id, connection.remote_id().into(), Outlet::Quic(connection.clone(), sender));
    let carrier = Carrier { connection, inbox, id };
    tokio::select! {
        _ = carrier.read_datagrams() => {}
        _ = carrier.read_messages() => {}
        _ = carrier.write_messages(messages) => {}
    }
    let ending = match carrier.connection.close_reason() {
        Some(ConnectionError::ApplicationClosed(close)) => {
            talk::read(&close.reason).map_or(Ending::Broken, Ending::Farewell)
        }
        Some(ConnectionError::TimedOut) => Ending::TimedOut,
        _ => Ending::Broken,
    };
    carrier.connection.close(0_u32.into(), b"");
    carrier.inbox.post(id, ConnectionEvent::Closed(ending));
}

impl Carrier {
    async fn read_datagrams(&self) -> Option<()> {
        let (unread, mut throttle) = (Arc::new(Semaphore::new(MOST_DATAGRAMS_UNREAD)), Throttle::default());
        let mut status_at = Instant::ZERO;
        loop {
            let (datagram, now) = (self.connection.read_datagram().await.ok()?, self.inbox.now());
            if !throttle.allows(now, Span::from_hz(MOST_DATAGRAMS)) {
                continue;
            }
            let Ok(turn) = Arc::clone(&unread).try_acquire_owned() else { continue };
            self.inbox.post_in_turn(self.id, ConnectionEvent::Datagram(datagram.to_vec()), turn);
            if now >= status_at {
                status_at = now + STATUS_EVERY;
                self.inbox.post(self.id, ConnectionEvent::Status(self.status()));
            }
        }
    }

    async fn read_messages(&self) -> Option<()> {
        let (unread, mut throttle) = (Arc::new(Semaphore::new(MOST_MESSAGES_UNREAD)), Throttle::default());
        let mut stream = self.connection.accept_uni().await.ok()?;
        loop {
            let turn = Arc::clone(&unread).acquire_owned().await.ok()?;
            let message = self.read_message(&mut stream).await?;
            let share = Span::from_hz(MOST_MESSAGES).max(Span::from_secs(message.len() as f32 / MOST_MESSAGE_BYTES));
            self.inbox.post_in_turn(self.id, ConnectionEvent::Message(message), turn);
            pause(throttle.wait(self.inbox.now(), share)).await;
        }
    }

    async fn read_message(&self, stream: &mut RecvStream) -> Option<Vec<u8>> {
        let mut length = [0; 4];
        stream.read_exact(&mut length).await.ok()?;
        let length = u32::from_le_bytes(length) as usize;
        if length > LONGEST_MESSAGE {
            self.connection.close(0_u32.into(), &talk::write(&Farewell::BadMessage));
            return None;
        }
        let mut message = vec![0; length];
        stream.read_exact(&mut message).await.ok()?;
        Some(message)
    }

    async fn write_messages(&self, mut messages: UnboundedReceiver<Vec<u8>>) -> Option<()> {
        let (mut stream, mut pace) = (self.connection.open_uni().await.ok()?, TransferPace::default());
        loop {
            let message = messages.recv().await?;
            for part in [&(message.len() as u32).to_le_bytes()[..], &message].concat().chunks(WRITE_BYTES) {
                // A short message is no burden, and would hide from the pace that the line is calm.
                if message.len() > WRITE_BYTES {
                    let now = self.inbox.now();
                    pause(pace.book(now, part.len(), self.load()) - now).await;
                }
                stream.write_all(part).await.ok()?;
            }
            self.inbox.post(self.id, ConnectionEvent::Written(message.len()));
        }
    }

    /// Whether the path in use is the relay, and its round trip.
    fn path(&self) -> Option<(bool, Span)> {
        let paths = self.connection.paths();
        let path = paths.iter().max_by_key(|path| (path.is_selected(), path.is_ip()))?;
        Some((path.is_relay(), span(path.rtt())))
    }

    fn status(&self) -> ConnectionStatus {
        let (stats, is_relayed) = (self.connection.stats(), self.path().is_some_and(|(is_relayed, _)| is_relayed));
        let path = if is_relayed { NetPath::Relayed } else { NetPath::Direct };
        ConnectionStatus { path, bytes: Some([stats.udp_tx.bytes, stats.udp_rx.bytes]) }
    }

    fn load(&self) -> PathLoad {
        let (stats, round_trip) = (self.connection.stats(), self.path().map_or(Span::ZERO, |(_, trip)| trip));
        PathLoad { round_trip, bytes_sent: stats.udp_tx.bytes, bytes_lost: stats.lost_bytes }
    }
}

/// Even a sleep of no length lasts until the timer's next millisecond.
async fn pause(span: Span) {
    if span > Span::ZERO {
        sleep(duration(span)).await;
    }
}
