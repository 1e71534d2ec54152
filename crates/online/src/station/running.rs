//! A room or a guest on a thread of its own, so that it plays on while a window is hidden or slow.
//!
//! The runtime's tasks stamp each arrival. The thread sleeps until the next one or the endpoint's next wake, which the
//! runtime's timers would round to a millisecond.

use core::net::SocketAddr;
use core::time::Duration;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use hitlab_sim::time::{Instant, Span, ms};
use iroh::endpoint::Connection;
use tokio::task::AbortHandle;

use super::carrier::carry;
use super::endpoint::{Station, Unreached, lock};
use super::inbox::{EventInbox, Outlet, StampedEvent, duration};
use super::runtime::runtime;
use super::urgency::Urgency;
use crate::endpoint::Endpoint;
use crate::guest::Guest;
use crate::room::Room;
use crate::transport::{
    ConnectionEvent, ConnectionId, ConnectionStatus, Ending, Farewell, Identity, InviteKey, NetPath, Outbound,
    PlayerKey, TIMEOUT,
};

/// It names no version: that is in a guest's first message, so that the answer can name both.
const ALPN: &[u8] = b"hitlab/room";
/// The thread looks this often whether it should stop.
const LONGEST_SLEEP: Span = ms(40);
/// At one wake, so that a flood does not hold up the tick.
const MOST_READ: usize = 512;
/// Either side may still be on its way to the relay.
const HUB_PATIENCE: Duration = Duration::from_secs(12);
const DIAL_AGAIN_AFTER: Duration = Duration::from_millis(200);

/// Where a guest finds its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomAddress {
    /// The server there must have the invite's key, or with no invite the published one.
    At(SocketAddr),
    /// Through the station's relay, and then directly where a hole can be punched.
    HostedBy(PlayerKey),
}

/// Dropping it says goodbye.
pub struct RunningEndpoint<E> {
    shared: Arc<SharedEndpoint<E>>,
    thread: Option<JoinHandle<()>>,
    /// What opens its connections.
    task: Option<AbortHandle>,
    station: Station,
}

struct SharedEndpoint<E> {
    endpoint: Mutex<E>,
    inbox: EventInbox,
    stopping: AtomicBool,
}

impl RunningEndpoint<Room> {
    /// It takes the place of any earlier room on this station.
    pub fn host(station: Station, room: Room) -> Self {
        let mut connections = station.listen(ALPN);
        let mut running = Self::start(station, room);
        let inbox = running.shared.inbox.clone();
        let accept = async move {
            while let Some(connection) = connections.recv().await {
                runtime().spawn(carry(connection, inbox.clone()));
            }
        };
        running.task = Some(runtime().spawn(accept).abort_handle());
        running
    }

    /// Joins the host's own player, whose packets never leave the program.
    pub fn join_own(&self, key: PlayerKey, guest: Guest) -> RunningEndpoint<Guest> {
        let running = RunningEndpoint::start(self.station.clone(), guest);
        let [room, guest] = [&self.shared.inbox, &running.shared.inbox].map(|inbox| (inbox, inbox.next_id()));
        for ((inbox, id), (other, other_id), other_key) in [(room, guest, key), (guest, room, self.station.key())] {
            inbox.open(id, other_key, Outlet::Local(other.clone(), other_id));
            inbox.post(id, ConnectionEvent::Status(ConnectionStatus { path: NetPath::Host, bytes: None }));
        }
        running
    }
}

impl RunningEndpoint<Guest> {
    /// It returns at once. The guest's presence tells how the joining went.
    pub fn join(station: Station, room: RoomAddress, guest: Guest) -> Self {
        let (dialer, server) = (station.clone(), guest.invite_key().map(InviteKey::server));
        let mut running = Self::start(station, guest);
        let inbox = running.shared.inbox.clone();
        let join = async move {
            match dial(dialer, room, server).await {
                Ok(connection) => carry(connection, inbox).await,
                Err(ending) => inbox.post(inbox.next_id(), ConnectionEvent::Closed(ending)),
            }
        };
        running.task = Some(runtime().spawn(join).abort_handle());
        running
    }
}

impl<E: Endpoint + Send + 'static> RunningEndpoint<E> {
    /// The endpoint's clock starts at zero now.
    fn start(station: Station, endpoint: E) -> Self {
        let (inbox, events) = EventInbox::new();
        let shared = Arc::new(SharedEndpoint { endpoint: Mutex::new(endpoint), inbox, stopping: false.into() });
        let driver = Arc::clone(&shared);
        let thread = thread::Builder::new().name("endpoint".into()).spawn(move || driver.drive(&events));
        Self { shared, thread: Some(thread.expect("the system starts threads")), task: None, station }
    }

    pub fn station(&self) -> &Station {
        &self.station
    }

    /// The endpoint stands still meanwhile, so `visit` must be brief.
    pub fn with<R>(&self, visit: impl FnOnce(&mut E) -> R) -> R {
        visit(&mut lock(&self.shared.endpoint))
    }

    /// Whether a bug has ended its thread.
    pub fn has_crashed(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }
}

impl<E> Drop for RunningEndpoint<E> {
    fn drop(&mut self) {
        self.shared.stopping.store(true, Ordering::Relaxed);
        // A thread that panicked has already said so.
        drop(self.thread.take().map(JoinHandle::join));
        self.task.iter().for_each(AbortHandle::abort);
    }
}

impl<E: Endpoint> SharedEndpoint<E> {
    fn drive(&self, events: &Receiver<StampedEvent>) {
        let (mut latest, mut wake, mut outlets) = (Instant::ZERO, Instant::ZERO, BTreeMap::new());
        while !self.stopping.load(Ordering::Relaxed) {
            let first = events.recv_timeout(duration((wake - self.inbox.now()).min(LONGEST_SLEEP))).ok();
            let mut endpoint = lock(&self.endpoint);
            for StampedEvent { at, from, event, outlet, .. } in
                first.into_iter().chain(events.try_iter().take(MOST_READ))
            {
                outlets.extend(outlet.map(|outlet| (from, outlet)));
                if matches!(event, ConnectionEvent::Closed(_)) {
                    outlets.remove(&from);
                }
                latest = latest.max(at);
                endpoint.receive(latest, from, event);
            }
            latest = self.inbox.now();
            endpoint.advance(latest);
            self.flush(&mut endpoint, &mut outlets);
            wake = endpoint.next_wake();
        }
        let mut endpoint = lock(&self.endpoint);
        endpoint.close();
        self.flush(&mut endpoint, &mut outlets);
    }

    fn flush(&self, endpoint: &mut E, outlets: &mut BTreeMap<ConnectionId, Outlet>) {
        while let Some((to, outbound)) = endpoint.poll_send() {
            let is_last = matches!(outbound, Outbound::Close(_));
            if let Some(outlet) = outlets.get(&to) {
                outlet.send(outbound, &self.inbox, to);
            }
            if is_last {
                outlets.remove(&to);
            }
        }
    }
}

/// `server` is the key that the invite names. The station is let go of once there is a connection.
async fn dial(station: Station, room: RoomAddress, server: Option<PlayerKey>) -> Result<Connection, Ending> {
    match room {
        RoomAddress::At(address) => {
            let key = server.unwrap_or_else(|| Identity::published().key());
            let dialed = station.dial(key, Some(address), ALPN, Urgency::Realtime, duration(TIMEOUT)).await;
            dialed.map_err(|why| match (why, server) {
                (Unreached::OtherKey, Some(_)) => Ending::Farewell(Farewell::WrongInvite),
                (Unreached::OtherKey, None) => Ending::Farewell(Farewell::NeedsInvite),
                (Unreached::NoAnswer | Unreached::NoService, _) => Ending::NoAnswer,
            })
        }
        RoomAddress::HostedBy(host) => {
            let until_answered = async {
                loop {
                    match station.dial(host, None, ALPN, Urgency::Realtime, HUB_PATIENCE / 3).await {
                        Ok(connection) => return connection,
                        Err(_) => tokio::time::sleep(DIAL_AGAIN_AFTER).await,
                    }
                }
            };
            tokio::time::timeout(HUB_PATIENCE, until_answered).await.map_err(|_| Ending::HostUnreached)
        }
    }
}
