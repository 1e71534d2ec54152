//! Why a replay file cannot be read.

use super::limits::{FORMAT, MAX_BYTES};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClipError {
    #[error("this is not a Hitlab replay: it does not start with HITLABRP")]
    NotAReplay,
    #[error("this replay is in format {0}, and this Hitlab reads up to format {FORMAT}; open it with a newer release")]
    Newer(u16),
    #[error("this replay is cut short after {0} bytes; copy or download it again")]
    Cut(usize),
    #[error("this replay is damaged: its checksum does not match its contents")]
    Checksum,
    #[error("this replay is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("this replay is damaged: in the {tag} chunk at byte {offset}, {damage}")]
    Chunk { tag: String, offset: usize, damage: Corruption },
    #[error("this replay is damaged: it has no {0}")]
    Missing(&'static str),
}

/// What is wrong inside a chunk of a file whose checksum holds.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Corruption {
    #[error("the data ends early")]
    Short,
    #[error("a value is malformed")]
    Malformed,
    #[error("{0} is out of range")]
    OutOfRange(&'static str),
    #[error("the entries are out of order")]
    OutOfOrder,
    #[error("{0}")]
    Text(String),
}

impl From<postcard::Error> for Corruption {
    fn from(error: postcard::Error) -> Self {
        if error == postcard::Error::DeserializeUnexpectedEnd { Self::Short } else { Self::Malformed }
    }
}
