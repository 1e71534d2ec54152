//! Where a server is, and the key that lets one in. Neither type has `Display` or `Serialize`, and `Debug` hides the
//! key: the only way out for it is [`Invite::reveal`].

use std::fmt;
use std::str::FromStr;

use super::identity::{PlayerKey, unguessable};
use super::spelling;

const SCHEME: &str = "hitlab://";
pub(crate) const HUB_MARK: &str = "/hub/";
const SERVER_BYTES: usize = 32;
const SECRET_BYTES: usize = 16;
/// An invite of release 0.1.0 held one key, which all sides shared.
const FIRST_RELEASE_BYTES: usize = 32;

pub type InviteSecret = [u8; SECRET_BYTES];

/// The server's key, by which a guest knows that it has the right one, and the secret that the guest then shows.
#[derive(Clone, PartialEq, Eq)]
pub struct InviteKey {
    server: PlayerKey,
    secret: InviteSecret,
}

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
    #[error("this invite is from an older release of Hitlab; ask the host to update, and to send a new one")]
    Old,
    #[error("this is a hub's invite, and a game's is needed here")]
    OfAHub,
    #[error("other text comes before the invite; give it alone, from hitlab:// on")]
    AfterText,
}

impl InviteKey {
    pub fn random(server: PlayerKey) -> Self {
        Self { server, secret: unguessable() }
    }

    pub fn server(&self) -> PlayerKey {
        self.server
    }

    pub(crate) fn secret(&self) -> InviteSecret {
        self.secret
    }

    pub(crate) fn renew(&mut self, secret: InviteSecret) {
        self.secret = secret;
    }

    /// Hashes are compared in constant time.
    pub(crate) fn has(&self, secret: &InviteSecret) -> bool {
        blake3::hash(&self.secret) == blake3::hash(secret)
    }

    fn spelled(&self) -> String {
        spelling::spell(&[&self.server.0[..], &self.secret].concat())
    }

    fn read(text: &str) -> Result<Self, BadInvite> {
        if spelling::read::<FIRST_RELEASE_BYTES>(text).is_some() {
            return Err(BadInvite::Old);
        }
        let bytes = spelling::read::<{ SERVER_BYTES + SECRET_BYTES }>(text).ok_or(BadInvite::Key)?;
        let (server, secret) = bytes.first_chunk().zip(bytes.last_chunk()).ok_or(BadInvite::Key)?;
        Ok(Self { server: PlayerKey(*server), secret: *secret })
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
        if text.contains(SCHEME) {
            return Err(BadInvite::AfterText);
        } else if text.contains(HUB_MARK) {
            return Err(BadInvite::OfAHub);
        }
        let (address, key) = text.split_once('/').map_or((text, None), |(address, key)| (address, Some(key)));
        let (host, port) = address.rsplit_once(':').ok_or(BadInvite::Address)?;
        let is_host = |letter: char| letter.is_ascii_alphanumeric() || "-._:[]%".contains(letter);
        if host.is_empty() || !host.chars().all(is_host) || !port.parse().is_ok_and(|port: u16| port > 0) {
            return Err(BadInvite::Address);
        }
        let key = key.map(InviteKey::read).transpose()?;
        Ok(Self { address: address.to_owned(), key })
    }
}
