//! Connections over datagrams, with no I/O: the handshake and the cipher of `renetcode`, and what it leaves out.
//!
//! A [`Dialer`] knocks, learns the server's version and clock, and makes its own connect token from the invite's key.
//! So there is no token service, and the two machines need not agree on the date.

mod dialer;
mod identity;
mod invite;
mod knock;
mod listener;
mod meter;
pub(crate) mod spelling;
mod stream;

use core::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use core::time::Duration;

pub use dialer::{DialError, Dialer};
use hitlab_sim::time::{Span, ms};
pub use identity::{BadIdentity, Identity, PlayerKey, unguessable};
pub use invite::{BadInvite, Invite, InviteKey};
pub use knock::Version;
pub use listener::{ConnectionId, Listener, PeerEvent};
pub use stream::{Piece, Stream};

/// Nothing longer is sent or read.
pub const LONGEST_DATAGRAM: usize = 1232;
/// A side that has sent nothing authentic for this long is gone.
pub const TIMEOUT: Span = ms(5000);

/// How long a connect token is good for, by the server's clock.
const TOKEN_LIFE_S: u64 = 20;
/// A token must name its server, which behind a router does not know its own address. All name this one, which
/// nothing is ever sent to.
const ANY_SERVER: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 0));

/// The sequence number of a datagram that is safe to hand to `renetcode`. That trusts the length which the first byte
/// gives for the number, and panics on a wrong one.
fn sequence(datagram: &[u8]) -> Option<u64> {
    const TAG_BYTES: usize = 16;
    let length = usize::from(datagram.first()? >> 4);
    (length <= 6 && (1 + length + TAG_BYTES..=LONGEST_DATAGRAM).contains(&datagram.len()))
        .then(|| datagram[1..=length].iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

fn duration(span: Span) -> Duration {
    Duration::from_nanos(span.nanos().max(0).unsigned_abs())
}
