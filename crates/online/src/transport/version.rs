//! Which release the other end runs. Its layout is the same in every one, so that any two can name each other.

use std::fmt;

use hitlab_sim::net::message::PROTOCOL;
use serde::{Deserialize, Serialize};

/// Counts the changes to what a room and its guests say around the game's own packets.
const TALK_REVISION: u32 = 1;
const LONGEST_RELEASE: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// Two programs can play together if this is the same.
    pub protocol: u32,
    pub release: String,
}

impl Version {
    pub fn current() -> Self {
        Self { protocol: u32::from(PROTOCOL) + TALK_REVISION, release: env!("CARGO_PKG_VERSION").to_owned() }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let release: String = self.release.chars().filter(char::is_ascii_graphic).take(LONGEST_RELEASE).collect();
        write!(formatter, "Hitlab {release} (protocol {})", self.protocol)
    }
}
