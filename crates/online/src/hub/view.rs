//! What a hub tells one machine: its friends, its party, its search and its game.

use std::fmt;

use hitlab_sim::game::matches::Team;
use serde::{Deserialize, Serialize};

use super::text::HubCaption;
use crate::lobby::PlayerName;
use crate::transport::PlayerKey;

/// A member's number on one hub. Names can be shared; numbers cannot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AccountId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct HubPartyId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct HubGameId(pub u64);

/// Shown as `Ada #12`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubPerson {
    pub id: AccountId,
    pub name: PlayerName,
}

impl fmt::Display for HubPerson {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} #{}", self.name, self.id.0)
    }
}

/// The hub sends it whole, whenever any of it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HubView {
    pub me: HubPerson,
    /// The machines that are this member, with this one.
    pub machines: Vec<PlayerKey>,
    pub friends: Vec<HubFriend>,
    /// Those who wait for an answer to their friend request.
    pub asking: Vec<HubPerson>,
    /// Those who have not answered this member's.
    pub asked: Vec<HubPerson>,
    pub blocked: Vec<HubPerson>,
    /// Their machines, by which they are known in a game.
    pub blocked_keys: Vec<PlayerKey>,
    /// `None` while alone with nobody invited.
    pub party: Option<HubParty>,
    /// The friends who invite this member into their party.
    pub invitations: Vec<HubPerson>,
    pub search: Option<QuickSearch>,
    /// A restarted hub has forgotten its games, which go on: `None` is no order to leave one.
    pub game: Option<HubGame>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubFriend {
    pub person: HubPerson,
    pub presence: FriendPresence,
}

/// With two machines, the later of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FriendPresence {
    Offline,
    Online,
    Searching,
    Playing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubParty {
    pub id: HubPartyId,
    /// The leader first.
    pub members: Vec<PartyMate>,
    pub invited: Vec<HubPerson>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyMate {
    /// The machine, which is all that it takes to dial it.
    pub key: PlayerKey,
    pub person: HubPerson,
    /// Cut off from the hub. A search waits for them.
    pub is_away: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuickSearch {
    pub mode: QuickMode,
    /// The people who look for this mode, with this party.
    pub waiting: u32,
    pub waited_s: u32,
}

/// What quick match can play: each is a built-in scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum QuickMode {
    #[default]
    FreePlay,
    TeamDeathmatch,
    FreeForAll,
    SearchAndDestroy,
    CaptureTheFlag,
}

impl QuickMode {
    pub const ALL: [Self; 5] =
        [Self::FreePlay, Self::TeamDeathmatch, Self::FreeForAll, Self::SearchAndDestroy, Self::CaptureTheFlag];

    /// The built-in scenario that a host loads.
    pub fn preset(self) -> &'static str {
        match self {
            Self::FreePlay => "default",
            Self::TeamDeathmatch => "tdm",
            Self::FreeForAll => "ffa",
            Self::SearchAndDestroy => "snd",
            Self::CaptureTheFlag => "ctf",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::FreePlay => "Free play",
            Self::TeamDeathmatch => "Team deathmatch",
            Self::FreeForAll => "Free-for-all",
            Self::SearchAndDestroy => "Search and destroy",
            Self::CaptureTheFlag => "Capture the flag",
        }
    }

    /// The places in each team, or in all if it has no teams.
    pub fn sides(self) -> &'static [usize] {
        match self {
            Self::FreePlay | Self::FreeForAll => &[8],
            Self::TeamDeathmatch | Self::SearchAndDestroy | Self::CaptureTheFlag => &[5, 5],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubGame {
    pub id: HubGameId,
    /// `None` for a custom game.
    pub mode: Option<QuickMode>,
    pub host: PlayerKey,
    /// Those whom the hub has sent. It grows when quick match adds people to a game that is on.
    pub seats: Vec<HubSeat>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubSeat {
    pub key: PlayerKey,
    pub person: HubPerson,
    pub party: HubPartyId,
    /// `None` where there are no teams, and in a custom game.
    pub team: Option<Team>,
    /// The host's room expects them.
    pub is_admitted: bool,
}

/// A custom game or a dedicated server, as its host describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameOffer {
    pub title: HubCaption,
    pub mode: HubCaption,
    pub map: HubCaption,
    /// Such as "64 Hz · First to 40".
    pub rules: HubCaption,
    /// People, without bots.
    pub players: u8,
    /// The most people that it takes.
    pub places: u8,
    /// A dedicated server that names a mode is sent quick matches of it.
    pub serves: Option<QuickMode>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedGame {
    pub id: HubGameId,
    pub host: HubPerson,
    /// Between the host and the hub.
    pub ping_ms: u16,
    pub offer: GameOffer,
}
