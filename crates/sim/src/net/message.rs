//! The wire format. Each datagram is one message behind a version byte. Whatever must arrive is repeated in
//! later messages until it is acknowledged, so no packet is ever sent again and none waits for another.

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::board::BoardEntry;
use super::delta::Delta;
use super::ordered::OrderedBatch;
use super::revision::RevisionChunk;
use crate::assets::zone::Zone;
use crate::game::arms::WeaponAction;
use crate::game::body::{PlayerId, Vitals};
use crate::game::effect::Kill;
use crate::game::gun::Jolt;
use crate::game::input::MoveCommand;
use crate::game::matches::Denial;
use crate::time::{Instant, Span, Tick, ms};

pub const PROTOCOL: u8 = 2;
/// Fits any path's MTU.
pub const MAX_DATAGRAM: usize = 1200;
/// A packet carries at most this many of the newest unacknowledged inputs.
pub const MAX_COMMANDS: usize = 32;
/// A snapshot tells of at most this many shots by others. More are only cosmetic.
pub const MAX_GUNFIRE: usize = 12;
/// A client predicts at most this many ticks past its newest snapshot, and a server buffers as many.
pub const MAX_TICKS_AHEAD: usize = 1024;
/// A clock that is further than this from where it should be jumps or holds, rather than slews.
pub const CLOCK_JUMP: Span = ms(250);
/// The most that adaptive buffers add.
pub const MAX_JITTER_ALLOWANCE: Span = ms(200);
/// A frame after a longer gap does not fire the shots that fell due in it.
pub const LONGEST_FRAME: Span = ms(500);

/// From a client, once for each tick that it predicts and at once for each action, as far as its send rate allows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Upstream {
    /// On the client's own clock. The server echoes it, so every packet is also a ping.
    pub sent_at: Instant,
    /// The newest snapshot, and how long ago it arrived.
    pub snapshot: Option<(Tick, Span)>,
    /// The newest rules that the client has, or 0.
    pub revision: u32,
    /// The revision that is arriving, and its first missing chunk.
    pub wanted_chunk: (u32, u16),
    pub notices_received: u32,
    /// The tick of the last of `commands`.
    pub tick: Tick,
    pub commands: SmallVec<[MoveCommand; 16]>,
    pub actions: OrderedBatch<WeaponAction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "nearly every message is a snapshot, and none is stored")]
pub enum Downstream {
    Snapshot(Snapshot),
    /// Verdicts, without waiting for the next snapshot.
    Notices(OrderedBatch<Notice>),
    Rules(RevisionChunk),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub tick: Tick,
    pub time: Instant,
    pub you: PlayerId,
    pub echo: Option<Pong>,
    /// The last tick of the latest packet of inputs.
    pub commands_received: Tick,
    pub actions_received: u32,
    pub bodies: Delta,
    pub vitals: Vitals,
    pub hurt_from: Option<Vec3>,
    pub gunfire: Vec<Gunfire>,
    pub notices: OrderedBatch<Notice>,
    pub board: Vec<BoardEntry>,
}

/// The answer to a ping.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pong {
    /// On the client's clock.
    pub sent_at: Instant,
    /// From the ping's arrival to the snapshot's time.
    pub held: Span,
    /// From the snapshot's time to its sending. It is zero unless the server stalled or has a pipeline.
    pub late: Span,
}

/// Enough of another player's shot to draw it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gunfire {
    pub player: PlayerId,
    pub number: u32,
    pub slot: u8,
    pub origin: Vec3,
    pub direction: Vec3,
    pub spread_deg: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Verdict {
        shot: u32,
        hit: Option<(Zone, f32)>,
        killed: bool,
    },
    Kill(Kill),
    Denied(Denial),
    /// What the player's frag did to others.
    Blast {
        prop: u32,
        damage: f32,
        killed: bool,
    },
    /// A hit throws the player's aim.
    Flinch(Jolt),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPacket {
    #[error("the packet is of protocol {0}, and this is protocol {PROTOCOL}")]
    Protocol(u8),
    #[error("the packet is damaged")]
    Damaged,
}

impl Snapshot {
    /// How many more bytes fit in its datagram.
    pub fn room(&self) -> usize {
        // The version and the kind of message take a byte each, and a longer list may need one more for its length.
        MAX_DATAGRAM.saturating_sub(postcard::experimental::serialized_size(self).expect("plain data has a size") + 3)
    }

    /// The datagram. In a crowd it sheds others' gunfire, which is only drawn, and then the notices, which repeat.
    pub fn encode(self) -> Vec<u8> {
        let mut message = Downstream::Snapshot(self);
        loop {
            let bytes = encode_any_size(&message);
            let Downstream::Snapshot(Self { gunfire, notices, .. }) = &mut message else {
                unreachable!("it was made so")
            };
            if bytes.len() + 1 < MAX_DATAGRAM || (gunfire.pop().is_none() && notices.items.pop().is_none()) {
                return fitting(bytes);
            }
        }
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    fitting(encode_any_size(message))
}

fn fitting(bytes: Vec<u8>) -> Vec<u8> {
    debug_assert!(bytes.len() <= MAX_DATAGRAM, "a message of {} bytes does not fit a datagram", bytes.len());
    bytes
}

fn encode_any_size(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    bytes.push(PROTOCOL);
    postcard::serialize_with_flavor(message, Bytewise(bytes)).expect("plain data can be written to memory")
}

/// Most of a message is numbers of a byte or two, for each of which `postcard`'s own writers call `memcpy`.
struct Bytewise(Vec<u8>);

impl postcard::ser_flavors::Flavor for Bytewise {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes.len() {
            ..=5 => bytes.iter().for_each(|byte| self.0.push(*byte)),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

pub fn decode<M: DeserializeOwned>(bytes: &[u8]) -> Result<M, BadPacket> {
    match bytes {
        [PROTOCOL, body @ ..] if bytes.len() <= MAX_DATAGRAM => {
            postcard::from_bytes(body).map_err(|_| BadPacket::Damaged)
        }
        [PROTOCOL, ..] | [] => Err(BadPacket::Damaged),
        [other, ..] => Err(BadPacket::Protocol(*other)),
    }
}
