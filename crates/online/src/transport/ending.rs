//! Why a connection did not begin, or ended.

use hitlab_sim::time::{Span, ms};
use serde::{Deserialize, Serialize};

use super::version::Version;

/// A side that has sent no datagram for this long is gone.
pub const TIMEOUT: Span = ms(5000);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    #[error("No server answered. Check the address, and that UDP gets through to it.")]
    NoAnswer,
    #[error("The host could not be reached, either directly or through the hub's relay.")]
    HostUnreached,
    #[error("The connection timed out: nothing came from the server for {} s.", TIMEOUT.secs())]
    TimedOut,
    #[error("The connection broke off.")]
    Broken,
    #[error(transparent)]
    Farewell(Farewell),
    #[error("You left the server.")]
    Left,
    #[error("The connection stopped on an internal error.")]
    Crashed,
}

/// The reason that one end gives for closing, in words for a guest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Farewell {
    /// It stays first, so that every release reads it.
    #[error("The server runs {server} and this is {guest}. Both sides need the same protocol.")]
    OtherVersion { server: Version, guest: Version },
    #[error("This server takes only players with its invite. Ask the host for it.")]
    NeedsInvite,
    #[error("The server did not accept this invite. It makes a new one each time it starts or removes a player.")]
    WrongInvite,
    #[error("This game takes only the players whom the hub sent to it.")]
    NotExpected,
    /// From a guest too, when it leaves.
    #[error("The host closed the server.")]
    Quit,
    #[error("The host removed you from the lobby.")]
    Removed,
    #[error("The lobby is full.")]
    Full,
    #[error("You joined again over another connection.")]
    Replaced,
    #[error("The server heard nothing from you for too long, and keeps your place for a minute.")]
    TimedOut,
    #[error("One side sent a message that the other cannot take.")]
    BadMessage,
}
