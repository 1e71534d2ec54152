//! Hosting and joining, by address or by the hub: names, sockets and the invite's file.

pub mod hub_game;
mod invite_file;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

pub use hitlab_online::station::RunningEndpoint;
use hitlab_online::station::{RoomAddress, Sockets, Station, StationError, Urgency, runtime};
use hitlab_online::transport::{Identity, Invite, InviteKey};
use hitlab_online::{Admission, Guest};
pub use invite_file::InviteFile;

pub const USUAL_ADDRESS: &str = "127.0.0.1:4777";

#[derive(Debug, thiserror::Error)]
pub enum SocketError {
    #[error("no machine is known by the name in {0}")]
    Unknown(String),
    #[error(transparent)]
    Station(#[from] StationError),
}

/// A server's socket, and whom its room is to let in.
pub struct Listening {
    pub station: Station,
    /// With the port that it was given.
    pub address: SocketAddr,
    pub admission: Admission,
}

impl Listening {
    pub fn on(station: Station, admission: Admission) -> Self {
        Self { address: station.address().expect("a server has a socket"), station, admission }
    }
}

/// A server that takes only its invite has a key of its own, which is new each time.
pub fn listen(address: SocketAddr, invite_only: bool) -> Result<Listening, SocketError> {
    let identity = if invite_only { Identity::random() } else { Identity::published() };
    let station = open(&identity, Sockets::At(address))?;
    let admission = if invite_only { Admission::Invite(InviteKey::random(identity.key())) } else { Admission::Open };
    Ok(Listening::on(station, admission))
}

/// Looking up a name can take seconds.
pub fn resolve(invite: &Invite) -> Result<SocketAddr, SocketError> {
    // A server listens on IPv4 unless it is told otherwise, and `localhost` names both kinds.
    let found = invite.address.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.map(reachable).ok_or_else(|| SocketError::Unknown(invite.address.clone()))
}

/// Each joining has a station of its own: all open servers share a key, and a station remembers where a key was.
pub fn join(server: SocketAddr, identity: &Identity, guest: Guest) -> Result<RunningEndpoint<Guest>, SocketError> {
    Ok(RunningEndpoint::join(open(identity, Sockets::Toward(server))?, RoomAddress::At(server), guest))
}

/// Where this machine finds a server of its own that listens on `address`, which may mean "everywhere".
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    address
}

fn open(identity: &Identity, sockets: Sockets) -> Result<Station, StationError> {
    runtime().block_on(Station::open(identity, sockets, Urgency::Realtime))
}
