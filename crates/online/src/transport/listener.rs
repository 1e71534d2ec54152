//! The server's end of every connection. What is not authentic is dropped, and leaves nothing behind.

use core::net::SocketAddr;
use std::collections::{BTreeMap, VecDeque};

use hitlab_sim::net::link::Traffic;
use hitlab_sim::time::Instant;
use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use super::knock::KnockAnswer;
use super::meter::Meter;
use super::{ANY_SERVER, InviteKey, TIMEOUT, TOKEN_LIFE_S, Version, duration, knock, sequence};

/// A connection's id is refused for this many connections after it, which outlasts its token.
const IDS_REMEMBERED: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(u64);

#[derive(Debug, PartialEq, Eq)]
pub enum PeerEvent {
    Connected(ConnectionId),
    Payload(ConnectionId, Vec<u8>),
    /// Nothing authentic has come for too long. It can still be sent to, until it is closed.
    Silent(ConnectionId),
    Closed(ConnectionId),
}

pub struct Listener {
    netcode: NetcodeServer,
    version: Version,
    needs_invite: bool,
    now: Instant,
    connections: BTreeMap<ConnectionId, AcceptedPeer>,
    used: VecDeque<ConnectionId>,
    heard: VecDeque<PeerEvent>,
    outgoing: VecDeque<(SocketAddr, Vec<u8>)>,
}

struct AcceptedPeer {
    /// `renetcode` has a timeout too, but the client chooses it and a forged request renews it.
    heard_at: Instant,
    meter: Meter,
}

impl Listener {
    /// Its clock starts at zero.
    pub fn new(version: Version, key: Option<&InviteKey>, max_connections: usize) -> Self {
        Self {
            netcode: NetcodeServer::new(ServerConfig {
                current_time: core::time::Duration::ZERO,
                max_clients: max_connections,
                protocol_id: version.protocol_id(),
                public_addresses: vec![ANY_SERVER],
                authentication: ServerAuthentication::Secure { private_key: InviteKey::bytes(key) },
            }),
            version,
            needs_invite: key.is_some(),
            now: Instant::ZERO,
            connections: BTreeMap::new(),
            used: VecDeque::new(),
            heard: VecDeque::new(),
            outgoing: VecDeque::new(),
        }
    }

    pub fn receive(&mut self, now: Instant, from: SocketAddr, datagram: &mut [u8]) {
        let clock_s = self.netcode.current_time().as_secs();
        if let Some(nonce) = knock::read(datagram) {
            let (version, needs_invite) = (self.version.clone(), self.needs_invite);
            let answer = KnockAnswer { nonce, version, needs_invite, clock_s: clock_s as u32 };
            return self.outgoing.push_back((from, answer.write()));
        }
        // A half-open connection is kept until its token expires.
        let lasts_too_long = requested_expiry(datagram).is_some_and(|expiry| expiry > clock_s + TOKEN_LIFE_S);
        let Some(sequence) = sequence(datagram).filter(|_| !lasts_too_long) else { return };
        let size = datagram.len();
        match self.netcode.process_packet(from, datagram) {
            ServerResult::None => {}
            ServerResult::PacketToSend { addr, payload } => self.outgoing.push_back((addr, payload.to_vec())),
            ServerResult::Payload { client_id, payload } => {
                if let Some(connection) = self.connections.get_mut(&ConnectionId(client_id)) {
                    connection.heard_at = now;
                    connection.meter.count(sequence, size);
                    self.heard.push_back(PeerEvent::Payload(ConnectionId(client_id), payload.to_vec()));
                }
            }
            ServerResult::ClientConnected { client_id, addr, payload, .. } => {
                let welcome = (addr, payload.to_vec());
                self.admit(now, ConnectionId(client_id), welcome);
            }
            ServerResult::ClientDisconnected { client_id, .. } => self.lose(ConnectionId(client_id)),
        }
    }

    /// Repeats handshakes and notices silence. A few times a second is enough.
    pub fn maintain(&mut self, now: Instant) {
        self.netcode.update(duration(now - std::mem::replace(&mut self.now, now)));
        let silences: Vec<_> = self.connections.iter().map(|(id, link)| (*id, now - link.heard_at)).collect();
        for (id, silence) in silences {
            match self.netcode.update_client(id.0) {
                ServerResult::ClientDisconnected { .. } => self.lose(id),
                _ if silence > TIMEOUT => self.heard.push_back(PeerEvent::Silent(id)),
                ServerResult::PacketToSend { addr, payload } => self.outgoing.push_back((addr, payload.to_vec())),
                _ => {}
            }
        }
    }

    pub fn send(&mut self, to: ConnectionId, payload: &[u8]) {
        if let Ok((address, datagram)) = self.netcode.generate_payload_packet(to.0, payload) {
            self.outgoing.push_back((address, datagram.to_vec()));
        }
    }

    /// Says nothing: `renetcode`'s own farewell carries no reason, and could overtake one that does.
    pub fn close(&mut self, id: ConnectionId) {
        self.connections.remove(&id);
        self.netcode.disconnect(id.0);
    }

    pub fn poll_heard(&mut self) -> Option<PeerEvent> {
        self.heard.pop_front()
    }

    pub fn poll_send(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.outgoing.pop_front()
    }

    pub fn received(&self, from: ConnectionId) -> Traffic {
        self.connections.get(&from).map(|connection| connection.meter.traffic()).unwrap_or_default()
    }

    fn admit(&mut self, now: Instant, id: ConnectionId, welcome: (SocketAddr, Vec<u8>)) {
        // `renetcode` lets a recorded handshake in again once its connection has ended.
        if self.used.contains(&id) {
            return self.lose(id);
        }
        if self.used.len() == IDS_REMEMBERED {
            self.used.pop_front();
        }
        self.used.push_back(id);
        self.connections.insert(id, AcceptedPeer { heard_at: now, meter: Meter::default() });
        self.outgoing.push_back(welcome);
        self.heard.push_back(PeerEvent::Connected(id));
    }

    fn lose(&mut self, id: ConnectionId) {
        if self.connections.contains_key(&id) {
            self.heard.push_back(PeerEvent::Closed(id));
        }
        self.close(id);
    }
}

/// When the token expires, if this is a connection request. It follows the kind, the standard's name and the protocol.
fn requested_expiry(datagram: &[u8]) -> Option<u64> {
    let expiry = datagram.get(1 + 13 + 8..)?.first_chunk()?;
    (datagram[0] & 0xf == 0).then(|| u64::from_le_bytes(*expiry))
}
