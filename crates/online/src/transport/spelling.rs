//! Keys as text. Each ends in a checksum, so that a slip in copying is told from a wrong key.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

pub fn spell(bytes: &[u8]) -> String {
    URL_SAFE_NO_PAD.encode([bytes, &crc32fast::hash(bytes).to_le_bytes()].concat())
}

/// `None` unless `text` is just what [`spell`] makes of `N` bytes.
pub fn read<const N: usize>(text: &str) -> Option<[u8; N]> {
    let bytes = *URL_SAFE_NO_PAD.decode(text).ok()?.first_chunk()?;
    (spell(&bytes) == text).then_some(bytes)
}
