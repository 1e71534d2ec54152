//! Where a hub is, its key, and the secret that makes a stranger a member. The only way out for that secret is
//! [`HubInvite::reveal`]: a hub and its relay are shown a proof of it, which is good for one key alone.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::transport::{BadInvite, HUB_MARK, Invite, PlayerKey, spelling, unguessable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HubInvite {
    /// `host:port`.
    pub address: String,
    pub hub: PlayerKey,
    /// Without one, it serves only those who are members already.
    pub(super) secret: Option<HubSecret>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct HubSecret(pub [u8; 32]);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct InviteProof([u8; 32]);

/// None of these repeats the text, which may hold most of a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadHubInvite {
    #[error("this is not a hub's invite, which `hitlab hub` writes to its --invite-file")]
    Other,
    #[error("the hub's invite is cut short or mistyped; copy it again, whole")]
    Damaged,
    #[error("{}", BadInvite::AfterText)]
    AfterText,
}

impl HubSecret {
    pub fn random() -> Self {
        Self(unguessable())
    }

    pub fn proof_for(&self, key: PlayerKey) -> InviteProof {
        InviteProof(blake3::keyed_hash(&self.0, &key.0).into())
    }
}

impl fmt::Debug for HubSecret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("HubSecret(hidden)")
    }
}

impl InviteProof {
    /// As the relay takes it.
    pub fn token(&self) -> String {
        spelling::spell(&self.0)
    }

    pub(super) fn of_token(token: &str) -> Option<Self> {
        spelling::read(token).map(Self)
    }
}

/// It takes the same time wherever the two differ.
impl PartialEq for InviteProof {
    fn eq(&self, other: &Self) -> bool {
        blake3::Hash::from(self.0) == other.0
    }
}

impl HubInvite {
    /// The text to paste, secret and all.
    pub fn reveal(&self) -> String {
        let keys: Vec<u8> = self.hub.0.into_iter().chain(self.secret.iter().flat_map(|secret| secret.0)).collect();
        format!("hitlab://{}{HUB_MARK}{}", self.address, spelling::spell(&keys))
    }

    /// What a member needs to come back, with nothing that would let anyone else in. It is safe to keep in settings.
    pub fn for_members(&self) -> Self {
        Self { secret: None, ..self.clone() }
    }

    pub fn admits_newcomers(&self) -> bool {
        self.secret.is_some()
    }

    pub fn proof_for(&self, key: PlayerKey) -> Option<InviteProof> {
        self.secret.as_ref().map(|secret| secret.proof_for(key))
    }
}

impl FromStr for HubInvite {
    type Err = BadHubInvite;

    /// What a chat program wraps around it or breaks it with is dropped.
    fn from_str(text: &str) -> Result<Self, BadHubInvite> {
        let text: String = text.chars().filter(|letter| !letter.is_whitespace()).collect();
        let (place, keys) = text.split_once(HUB_MARK).ok_or(BadHubInvite::Other)?;
        let address = match place.parse::<Invite>() {
            Ok(invite) => invite.address,
            Err(BadInvite::AfterText) => return Err(BadHubInvite::AfterText),
            Err(_) => return Err(BadHubInvite::Damaged),
        };
        let keys = keys.trim_end_matches(['"', '\'', '`', '>', '.', '/']);
        let (hub, secret) = match (spelling::read::<64>(keys), spelling::read(keys)) {
            (Some(both), _) => {
                let (halves, _) = both.as_chunks::<32>();
                (halves[0], Some(HubSecret(halves[1])))
            }
            (None, hub) => (hub.ok_or(BadHubInvite::Damaged)?, None),
        };
        Ok(Self { address, hub: PlayerKey(hub), secret })
    }
}
