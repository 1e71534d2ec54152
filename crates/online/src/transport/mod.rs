//! What a room and a guest know of a connection, with no I/O: who is at its other end, what comes and goes on it, and
//! why it ended. QUIC itself is in [`crate::station`].

mod connection;
mod ending;
mod identity;
mod invite;
mod meter;
mod pace;
mod packetizer;
pub(crate) mod spelling;
mod version;

pub use connection::{
    ConnectionEvent, ConnectionId, ConnectionStatus, LONGEST_DATAGRAM, LONGEST_MESSAGE, NetPath, Outbound,
};
pub use ending::{Ending, Farewell, TIMEOUT};
pub use identity::{BadIdentity, Identity, PlayerKey, unguessable};
pub(crate) use invite::HUB_MARK;
pub(crate) use invite::InviteSecret;
pub use invite::{BadInvite, Invite, InviteKey};
pub use pace::{PathLoad, Throttle, TransferPace};
pub use packetizer::Packetizer;
pub use version::Version;
