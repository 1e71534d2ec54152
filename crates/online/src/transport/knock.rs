//! The first exchange, in the clear. Its layout is the same in every version, so that any two can name each other.

use std::fmt;

use hitlab_sim::net::message::PROTOCOL;
use serde::{Deserialize, Serialize};

/// No datagram of `renetcode` starts with 0xFF.
const KNOCK: &[u8] = b"\xffHITLAB?";
const ANSWER: &[u8] = b"\xffHITLAB!";
/// A knock is padded to more than its answer, so that a forged sender gains nothing by it.
const KNOCK_BYTES: usize = 96;
const LONGEST_RELEASE: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// Two programs can play together if this is the same.
    pub protocol: u32,
    pub release: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct KnockAnswer {
    /// The knock's own, which a sender who did not see the knock cannot know.
    pub nonce: u64,
    pub version: Version,
    pub needs_invite: bool,
    /// The clock that connect tokens expire by.
    pub clock_s: u32,
}

impl Version {
    pub fn current() -> Self {
        Self { protocol: PROTOCOL.into(), release: env!("CARGO_PKG_VERSION").to_owned() }
    }

    /// Every datagram is signed with it.
    pub(super) fn protocol_id(&self) -> u64 {
        u64::from_be_bytes(*b"HITL\0\0\0\0") | u64::from(self.protocol)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let release: String = self.release.chars().filter(char::is_ascii_graphic).take(LONGEST_RELEASE).collect();
        write!(formatter, "Hitlab {release} (protocol {})", self.protocol)
    }
}

pub fn write(nonce: u64) -> Vec<u8> {
    let mut bytes = [KNOCK, &nonce.to_le_bytes()].concat();
    bytes.resize(KNOCK_BYTES, 0);
    bytes
}

/// The nonce, if this is a knock.
pub fn read(datagram: &[u8]) -> Option<u64> {
    let nonce = datagram.strip_prefix(KNOCK).filter(|_| datagram.len() == KNOCK_BYTES)?.first_chunk()?;
    Some(u64::from_le_bytes(*nonce))
}

impl KnockAnswer {
    pub fn write(&self) -> Vec<u8> {
        postcard::to_extend(self, ANSWER.to_vec()).expect("plain data can be written to memory")
    }

    pub fn read(datagram: &[u8]) -> Option<Self> {
        postcard::from_bytes(datagram.strip_prefix(ANSWER)?).ok()
    }
}
