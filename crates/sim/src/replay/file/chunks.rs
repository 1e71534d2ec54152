//! The container: a header, tagged chunks with their lengths, and a checksum.

use serde::{Deserialize, Serialize};

use super::error::{ClipError, Corruption};
use super::limits::{FORMAT, MAX_BYTES};

pub const MAGIC: &[u8; 8] = b"HITLABRP";
/// The magic, the format and the length of the whole file.
const HEADER_BYTES: usize = 14;

pub type Tag = [u8; 4];

pub struct ChunkWriter(Vec<u8>);

pub struct FileChunk<'a> {
    pub tag: Tag,
    offset: usize,
    payload: &'a [u8],
}

impl Default for ChunkWriter {
    fn default() -> Self {
        Self([&MAGIC[..], &FORMAT.to_le_bytes(), &[0; 4]].concat())
    }
}

impl ChunkWriter {
    /// Returns the chunk's size, its tag and length included.
    pub fn chunk(&mut self, tag: &Tag, stored: &impl Serialize) -> usize {
        let payload = postcard::to_stdvec(stored).expect("stored types hold nothing that can fail to serialize");
        let chunk = [&tag[..], &(payload.len() as u32).to_le_bytes(), &payload].concat();
        self.0.extend(&chunk);
        chunk.len()
    }

    pub fn finish(mut self) -> Vec<u8> {
        let length = self.0.len() as u32 + 4;
        self.0[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&self.0);
        self.0.extend(checksum.to_le_bytes());
        self.0
    }
}

impl<'a> FileChunk<'a> {
    /// Bytes after the value are passed over, so that a later release can append fields.
    pub fn stored<T: Deserialize<'a>>(&self) -> Result<T, Corruption> {
        Ok(postcard::from_bytes(self.payload)?)
    }

    pub fn blame(&self, damage: Corruption) -> ClipError {
        ClipError::Chunk { tag: self.tag.escape_ascii().to_string(), offset: self.offset, damage }
    }
}

/// The format that a file says it is in.
pub fn format_of(file: &[u8]) -> Result<u16, ClipError> {
    if file.is_empty() || !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
        return Err(ClipError::NotAReplay);
    }
    let format = file.get(MAGIC.len()..).and_then(<[u8]>::first_chunk).ok_or(ClipError::Cut(file.len()))?;
    match u16::from_le_bytes(*format) {
        0 => Err(ClipError::Missing("format number")),
        format @ 1..=FORMAT => Ok(format),
        newer => Err(ClipError::Newer(newer)),
    }
}

/// Checks the whole file, then hands each chunk to `read`.
pub fn read_each<'a>(
    file: &'a [u8],
    mut read: impl FnMut(&FileChunk<'a>) -> Result<(), Corruption>,
) -> Result<(), ClipError> {
    format_of(file)?;
    if file.len() > MAX_BYTES {
        return Err(ClipError::TooLarge);
    }
    let cut = ClipError::Cut(file.len());
    let (checked, checksum) = file.split_last_chunk::<4>().ok_or(cut.clone())?;
    let (&[.., a, b, c, d], mut rest) = checked.split_first_chunk::<HEADER_BYTES>().ok_or(cut.clone())?;
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    if length > file.len() {
        return Err(cut);
    }
    if length < file.len() || crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
        return Err(ClipError::Checksum);
    }
    while !rest.is_empty() {
        let offset = checked.len() - rest.len();
        let (&[tag @ .., a, b, c, d], after) = rest.split_first_chunk::<8>().ok_or(cut.clone())?;
        let mut chunk = FileChunk { tag, offset, payload: &[] };
        let split = after.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize);
        (chunk.payload, rest) = split.ok_or_else(|| chunk.blame(Corruption::Short))?;
        read(&chunk).map_err(|damage| chunk.blame(damage))?;
    }
    Ok(())
}
