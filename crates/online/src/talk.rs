//! What a room and its guests say to each other. No message from a guest carries a weapon or a rule, so only the
//! host can edit them.

use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::effect::Kill;
use hitlab_sim::server::PeerStats;
use hitlab_sim::time::{Span, ms};
use serde::{Deserialize, Serialize};

use crate::files::{FilePart, FileRequest};
use crate::lobby::{LobbyRequest, MemberId, PlayerName, Roster, Ticket};
use crate::transport::Piece;

pub const PULSE_EVERY: Span = ms(200);
/// A goodbye is not waited for, so it is said this many times.
pub const GOODBYES: usize = 5;

/// One datagram from a guest.
#[derive(Serialize, Deserialize)]
pub enum Up<'a> {
    /// A client's packet, for the game of this number.
    Game(u8, &'a [u8]),
    /// Of a stream of [`Ask`]s.
    Piece(Piece),
    Pulse {
        round_trip: Span,
    },
    Leave,
}

/// One datagram from a room.
#[derive(Serialize, Deserialize)]
pub enum Down<'a> {
    Game(u8, &'a [u8]),
    /// Of a stream of [`Tell`]s.
    Piece(Piece),
    Pulse(Pulse),
    Farewell(Farewell),
}

/// What only the server knows of a connection.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pulse {
    pub stats: PeerStats,
    pub packets_lost: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Ask {
    Enter(Ticket, PlayerName),
    Lobby(LobbyRequest),
    /// The other views of a kill that the guest was party to.
    KillCam(Kill),
    /// The guest's own view of one, as a clip.
    Screen(Kill, Vec<u8>),
    /// The server's half of one of the guest's own shots.
    Judgment {
        game: u8,
        shot: u32,
    },
    File(FileRequest),
}

#[derive(Serialize, Deserialize)]
pub enum Tell {
    Roster {
        you: MemberId,
        seat: Option<GameSeat>,
        roster: Roster,
    },
    WantsScreen(Kill),
    /// The other party's view as a clip, or nothing if they are gone.
    Screen(Kill, Vec<u8>),
    /// The server's view as a clip.
    Truth(Kill, Vec<u8>),
    Judgment {
        game: u8,
        record: Vec<u8>,
    },
    /// The answer to the last [`Ask::File`]. `None` is a refusal.
    File(Option<FilePart>),
    /// The host has begun to share its models.
    SharesModels,
}

/// Each match, and each stretch of free play, is a game with a new server and new clients.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSeat {
    pub game: u8,
    pub player: PlayerId,
}

/// Why a room ended a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Farewell {
    #[error("The host closed the server.")]
    HostQuit,
    #[error("The host removed you from the lobby.")]
    Removed,
    #[error("The lobby is full.")]
    Full,
    #[error("You joined again over another connection.")]
    Replaced,
    #[error("The server heard nothing from you for too long, and keeps your place for a minute.")]
    TimedOut,
}

pub fn write(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("plain data can be written to memory")
}

/// What cannot be read is dropped.
pub fn read<'a, M: Deserialize<'a>>(bytes: &'a [u8]) -> Option<M> {
    postcard::from_bytes(bytes).inspect_err(|error| tracing::debug!(%error, "dropped a message")).ok()
}

#[cfg(test)]
mod tests {
    use hitlab_sim::assets::bundle::ContentHash;

    use super::*;

    /// If this fails, raise `PROTOCOL`: an older release would misread these.
    #[test]
    fn the_bytes_on_the_wire_are_pinned() {
        let segment = Piece::Segment { number: 300, is_last: true, bytes: vec![7] };
        assert_eq!(write(&Up::Game(3, &[8, 9])), [0, 3, 2, 8, 9]);
        assert_eq!(write(&Up::Piece(segment)), [1, 0, 0xac, 2, 1, 1, 7]);
        assert_eq!(write(&Up::Leave), [3]);
        assert_eq!(write(&Down::Piece(Piece::Receipt { next: 5, early: 6 })), [1, 1, 5, 6]);
        assert_eq!(write(&Down::Farewell(Farewell::TimedOut)), [3, 4]);
        assert_eq!(write(&Ask::Enter(Ticket(9), PlayerName::new("Ann"))), [0, 9, 3, b'A', b'n', b'n']);
        assert_eq!(write(&Ask::Judgment { game: 1, shot: 2 }), [4, 1, 2]);
        let asked = write(&Ask::File(FileRequest { hash: ContentHash::of(b""), offset: 128 }));
        assert_eq!((&asked[..5], &asked[33..]), (&[5, 0xaf, 0x13, 0x49, 0xb9][..], &[0x80, 1][..]));
        assert_eq!(write(&Tell::File(Some(FilePart { size: 2, bytes: vec![4, 5] }))), [5, 1, 2, 2, 4, 5]);
        assert_eq!(write(&Tell::SharesModels), [6]);
    }
}
