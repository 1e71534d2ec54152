//! What comes from a connection, and what goes to it.

use serde::{Deserialize, Serialize};

use super::ending::{Ending, Farewell};
use super::identity::PlayerKey;

/// QUIC has room for 1162 bytes in a packet of the size that every path carries.
pub const LONGEST_DATAGRAM: usize = 1150;
/// Nothing longer is sent on a stream, and whoever announces a longer one is cut off.
pub const LONGEST_MESSAGE: usize = 512 << 10;

/// No two connections of one endpoint have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConnectionEvent {
    /// The other end has proved that it holds this key.
    Opened(PlayerKey),
    Status(ConnectionStatus),
    /// It may be lost, or overtaken.
    Datagram(Vec<u8>),
    /// It comes whole, once and in order.
    Message(Vec<u8>),
    /// A message of this many bytes no longer waits to be sent.
    Written(usize),
    Closed(Ending),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outbound {
    Datagram(Vec<u8>),
    Message(Vec<u8>),
    /// Messages that still wait are lost.
    Close(Farewell),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ConnectionStatus {
    pub path: NetPath,
    /// Of whole UDP datagrams, sent and received. `None` where there are none.
    pub bytes: Option<[u64; 2]>,
}

/// How a player's packets reach the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum NetPath {
    #[default]
    Direct,
    /// Through the hub's relay.
    Relayed,
    /// The server runs in the player's own program.
    Host,
}

impl NetPath {
    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Relayed => "relayed",
            Self::Host => "host",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Direct => "Packets go straight to the server and back.",
            Self::Relayed => "Packets go through the hub's relay, which adds to the ping.",
            Self::Host => "The server runs on this player's machine.",
        }
    }
}
