//! Sockets, and the threads that run a room or a guest on one by the wall clock.

mod invite_file;
mod running;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use hitlab_online::transport::{Invite, InviteKey};
use hitlab_online::{Guest, Room, Visitor};
pub use invite_file::InviteFile;
pub use running::RunningEndpoint;

pub const USUAL_ADDRESS: &str = "127.0.0.1:4777";

#[derive(Debug, thiserror::Error)]
pub enum SocketError {
    #[error("cannot listen on {0}: another program is using that port. Pick another, or port 0 for any free one")]
    Taken(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("no machine is known by the name in {0}")]
    Unknown(String),
    #[error("cannot open a socket: {0}")]
    Open(#[from] io::Error),
}

pub fn host(address: SocketAddr, room: Room) -> Result<RunningEndpoint<Room>, SocketError> {
    let socket = UdpSocket::bind(address).map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => SocketError::Taken(address),
        _ => SocketError::Listen(address, error),
    })?;
    Ok(RunningEndpoint::start(socket, room)?)
}

/// Looking up a name can take seconds.
pub fn resolve(invite: &Invite) -> Result<SocketAddr, SocketError> {
    // A server listens on IPv4 unless it is told otherwise, and `localhost` names both kinds.
    let found = invite.address.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.map(reachable).ok_or_else(|| SocketError::Unknown(invite.address.clone()))
}

pub fn join(
    server: SocketAddr,
    key: Option<InviteKey>,
    visitor: Visitor,
) -> Result<RunningEndpoint<Guest>, SocketError> {
    let own = match server.ip() {
        ip if ip.is_loopback() => loopback(ip),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    Ok(RunningEndpoint::start(UdpSocket::bind((own, 0))?, Guest::new(server, key, visitor))?)
}

/// Where this machine finds a server of its own that listens on `address`, which may mean "everywhere".
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(loopback(address.ip()));
    }
    address
}

fn loopback(like: IpAddr) -> IpAddr {
    if like.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() }
}
