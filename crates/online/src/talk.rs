//! What a room and its guests say to each other. No message from a guest carries a weapon or a rule, so only the
//! host can edit them.

use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::effect::Kill;
use hitlab_sim::server::PeerStats;
use hitlab_sim::time::{Span, ms};
use serde::{Deserialize, Serialize};

use crate::files::{FilePart, FileRequest};
use crate::lobby::{LobbyRequest, MemberId, PlayerName, Roster};
use crate::transport::{InviteSecret, Version};

pub const PULSE_EVERY: Span = ms(200);

/// A guest's first message. The version and the secret stay in front, so that every release can read them.
#[derive(Serialize, Deserialize)]
pub struct Knock {
    pub version: Version,
    pub secret: Option<InviteSecret>,
    pub name: PlayerName,
}

/// One datagram from a guest.
#[derive(Serialize, Deserialize)]
pub enum Up<'a> {
    /// A client's packet, for the game of this number.
    Game(u8, &'a [u8]),
    Pulse {
        round_trip: Span,
    },
    Voice(Speech),
    /// The answer to a [`Down::Probe`].
    Echo(u32),
}

/// A packet of team voice. The room passes it only to those of `to` who are the speaker's mates.
#[derive(Serialize, Deserialize)]
pub struct Speech {
    pub to: Vec<MemberId>,
    pub packet: Vec<u8>,
}

/// One datagram from a room.
#[derive(Serialize, Deserialize)]
pub enum Down<'a> {
    Game(u8, &'a [u8]),
    Pulse(Pulse),
    /// What this member said.
    Voice(MemberId, &'a [u8]),
    /// Measures the connection, while a playtest is recorded.
    Probe(u32),
}

/// What only the server knows of a connection.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pulse {
    pub stats: PeerStats,
    pub packets_lost: u64,
}

/// Each later message from a guest.
#[derive(Serialize, Deserialize)]
pub enum Ask {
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
    /// The guest's half of one of its shots, while a playtest is recorded.
    OwnHalf {
        game: u8,
        record: Vec<u8>,
    },
}

/// A message from a room.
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
    /// For those who came by the invite, which has been renewed.
    Invite(InviteSecret),
}

/// Each match, and each stretch of free play, is a game with a new server and new clients.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSeat {
    pub game: u8,
    pub player: PlayerId,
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
    use crate::transport::Farewell;

    /// If this fails, raise `TALK_REVISION`: an older release would misread these.
    #[test]
    fn the_bytes_on_the_wire_are_pinned() {
        let version = || Version { protocol: 3, release: "1.2".to_owned() };
        let knock = Knock { version: version(), secret: None, name: PlayerName::new("Ann") };
        assert_eq!(write(&knock), b"\x03\x031.2\x00\x03Ann");
        assert_eq!(
            write(&Farewell::OtherVersion { server: version(), guest: version() }),
            b"\x00\x03\x031.2\x03\x031.2"
        );
        assert_eq!(write(&Farewell::TimedOut), [8]);
        assert_eq!(write(&Up::Game(3, &[8, 9])), [0, 3, 2, 8, 9]);
        assert_eq!(write(&Ask::Judgment { game: 1, shot: 2 }), [3, 1, 2]);
        let asked = write(&Ask::File(FileRequest { hash: ContentHash::of(b""), offset: 128 }));
        assert_eq!((&asked[..5], &asked[33..]), (&[4, 0xaf, 0x13, 0x49, 0xb9][..], &[0x80, 1][..]));
        assert_eq!(write(&Tell::File(Some(FilePart { size: 2, bytes: vec![4, 5] }))), [5, 1, 2, 2, 4, 5]);
        assert_eq!(write(&Tell::SharesModels), [6]);
    }
}
