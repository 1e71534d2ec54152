//! Where a server is, and the key that lets one in. Neither type has `Display` or `Serialize`, and `Debug` hides the
//! key: the only way out for it is [`Invite::reveal`].

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

const SCHEME: &str = "hitlab://";
const KEY_BYTES: usize = renetcode::NETCODE_KEY_BYTES;

#[derive(Clone, PartialEq, Eq)]
pub struct InviteKey([u8; KEY_BYTES]);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// `host:port`.
    pub address: String,
    /// `None` for a server that is open to anyone.
    pub key: Option<InviteKey>,
}

/// None of these repeats the text, which may hold most of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadInvite {
    #[error("this is neither an invite (hitlab://…) nor an address with a port, such as 127.0.0.1:4777")]
    Address,
    #[error("the invite is cut short or mistyped; copy it again, whole")]
    Key,
}

impl InviteKey {
    pub fn random() -> Self {
        Self(renetcode::generate_random_bytes())
    }

    /// An open server's key is all zeros, and known to everyone.
    pub(super) fn bytes(key: Option<&Self>) -> [u8; KEY_BYTES] {
        key.map_or([0; KEY_BYTES], |key| key.0)
    }

    /// With a checksum, so that a slip in copying is told from a wrong key.
    fn spelled(&self) -> String {
        URL_SAFE_NO_PAD.encode([&self.0[..], &crc32fast::hash(&self.0).to_le_bytes()].concat())
    }

    fn read(text: &str) -> Option<Self> {
        let key = Self(*URL_SAFE_NO_PAD.decode(text).ok()?.first_chunk()?);
        (key.spelled() == text).then_some(key)
    }
}

impl fmt::Debug for InviteKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Key(hidden)")
    }
}

impl Invite {
    /// The text to paste, key and all.
    pub fn reveal(&self) -> String {
        let key = self.key.as_ref().map(|key| format!("/{}", key.spelled()));
        format!("{SCHEME}{}{}", self.address, key.unwrap_or_default())
    }

    pub fn is_meant_by(text: &str) -> bool {
        text.contains(SCHEME)
    }
}

impl FromStr for Invite {
    type Err = BadInvite;

    /// Reads an invite or a bare address. What a chat program wraps around it or breaks it with is dropped.
    fn from_str(text: &str) -> Result<Self, BadInvite> {
        let text: String = text.chars().filter(|letter| !letter.is_whitespace() && *letter != '\u{feff}').collect();
        let text = text.trim_matches(['"', '\'', '`', '<', '>', '.', '/']);
        let text = text.strip_prefix(SCHEME).unwrap_or(text);
        let (address, key) = text.split_once('/').map_or((text, None), |(address, key)| (address, Some(key)));
        let (host, port) = address.rsplit_once(':').ok_or(BadInvite::Address)?;
        let is_host = |letter: char| letter.is_ascii_alphanumeric() || "-._:[]%".contains(letter);
        if host.is_empty() || !host.chars().all(is_host) || !port.parse().is_ok_and(|port: u16| port > 0) {
            return Err(BadInvite::Address);
        }
        let key = key.map(|key| InviteKey::read(key).ok_or(BadInvite::Key)).transpose()?;
        Ok(Self { address: address.to_owned(), key })
    }
}
