//! Who is let into a room.

use std::collections::BTreeSet;

use hitlab_sim::game::matches::Team;

use crate::transport::{Farewell, InviteKey, InviteSecret, PlayerKey, unguessable};

/// Who may join, besides the host and the players whom the hub sends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Admission {
    /// Anyone who knows the address.
    Open,
    Invite(InviteKey),
    /// Nobody else.
    ByHub,
}

/// Someone whom the hub sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExpectedPlayer {
    pub key: PlayerKey,
    /// Those with the same number become one party.
    pub party: u32,
    /// `None` leaves it to the lobby.
    pub team: Option<Team>,
}

pub struct Doorman {
    admission: Admission,
    host: Option<PlayerKey>,
    pub expected: Vec<ExpectedPlayer>,
    banned: BTreeSet<PlayerKey>,
}

impl Doorman {
    pub fn new(admission: Admission, host: Option<PlayerKey>) -> Self {
        Self { admission, host, expected: Vec::new(), banned: BTreeSet::new() }
    }

    pub fn invite(&self) -> Option<&InviteKey> {
        if let Admission::Invite(invite) = &self.admission { Some(invite) } else { None }
    }

    pub fn is_invite(&self, secret: Option<&InviteSecret>) -> bool {
        self.invite().zip(secret).is_some_and(|(invite, secret)| invite.has(secret))
    }

    /// Whoever still has a place in the lobby needs no invite, since theirs may have been renewed meanwhile.
    pub fn check(&self, key: PlayerKey, secret: Option<&InviteSecret>, has_place: bool) -> Result<(), Farewell> {
        match (&self.admission, secret) {
            _ if self.banned.contains(&key) => Err(Farewell::Removed),
            _ if has_place || self.host == Some(key) || self.listing(key).is_some() || self.is_invite(secret) => Ok(()),
            (_, Some(_)) => Err(Farewell::WrongInvite),
            (Admission::Open, None) => Ok(()),
            (Admission::Invite(_), None) => Err(Farewell::NeedsInvite),
            (Admission::ByHub, None) => Err(Farewell::NotExpected),
        }
    }

    /// Those in the same party as this player, and their team.
    pub fn company_of(&self, key: PlayerKey) -> (Vec<PlayerKey>, Option<Team>) {
        let own = self.listing(key);
        let mates = self.expected.iter().filter(|other| own.is_some_and(|own| own.party == other.party));
        (mates.map(|mate| mate.key).collect(), own.and_then(|own| own.team))
    }

    /// A new key is easily made, so the invite is renewed too. Returns its new secret.
    pub fn ban(&mut self, key: PlayerKey) -> Option<InviteSecret> {
        self.banned.insert(key);
        let Admission::Invite(invite) = &mut self.admission else { return None };
        invite.renew(unguessable());
        Some(invite.secret())
    }

    fn listing(&self, key: PlayerKey) -> Option<&ExpectedPlayer> {
        self.expected.iter().find(|player| player.key == key)
    }
}
