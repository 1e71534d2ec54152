//! Who a player or a server is: a key pair. The secret half has no `Display` or `Serialize`, and `Debug` hides it: the
//! only way out for it is [`Identity::reveal`].

use std::fmt;
use std::str::FromStr;

use iroh::{PublicKey, SecretKey};
use serde::{Deserialize, Serialize};

use super::spelling;

const FILE_START: &str = "hitlab-identity-1:";

#[derive(Clone)]
pub struct Identity(SecretKey);

/// The public half of an [`Identity`]. A connection proves that its other end holds the secret half.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerKey(pub [u8; 32]);

/// It does not repeat the text, which may hold most of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a Hitlab identity, or it is damaged")]
pub struct BadIdentity;

impl Identity {
    pub fn random() -> Self {
        Self(SecretKey::generate())
    }

    /// What every open server answers as, because a guest who has only an address must know whom to expect. It is no
    /// secret, so it proves nothing. Each connection still gets cipher keys of its own.
    pub fn published() -> Self {
        Self(SecretKey::from_bytes(blake3::hash(b"an open Hitlab server").as_bytes()))
    }

    pub fn key(&self) -> PlayerKey {
        self.0.public().into()
    }

    /// The text of its file.
    pub fn reveal(&self) -> String {
        format!("{FILE_START}{}\n", spelling::spell(&self.0.to_bytes()))
    }

    pub(crate) fn from_secret(secret: [u8; 32]) -> Self {
        Self(SecretKey::from_bytes(&secret))
    }

    pub(crate) fn secret(&self) -> SecretKey {
        self.0.clone()
    }
}

impl FromStr for Identity {
    type Err = BadIdentity;

    fn from_str(text: &str) -> Result<Self, BadIdentity> {
        let secret = text.trim().strip_prefix(FILE_START).and_then(spelling::read).ok_or(BadIdentity)?;
        Ok(Self(SecretKey::from_bytes(&secret)))
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Identity(hidden)")
    }
}

impl PlayerKey {
    /// Eight hexadecimal digits, by which people tell two players of one name apart.
    pub fn tag(&self) -> String {
        let [a, b, c, d, ..] = self.0;
        format!("{:08x}", u32::from_be_bytes([a, b, c, d]))
    }
}

impl From<PublicKey> for PlayerKey {
    fn from(key: PublicKey) -> Self {
        Self(*key.as_bytes())
    }
}

impl fmt::Debug for PlayerKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Player({})", self.tag())
    }
}

/// From the system's generator: unlike everything else in a game, it must not follow from a seed.
pub fn unguessable<const N: usize>() -> [u8; N] {
    *SecretKey::generate().to_bytes().first_chunk().expect("no secret here is longer than a key")
}
