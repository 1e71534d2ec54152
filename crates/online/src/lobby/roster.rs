//! The lobby as every member sees it.

use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::matches::Team;
use serde::{Deserialize, Serialize};

use super::PlayerName;
use crate::transport::{NetPath, PlayerKey};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    pub plan: HostChoices,
    pub stage: LobbyPhase,
    /// In the order in which they came.
    pub members: Vec<Member>,
    pub bots: Vec<Filler>,
    /// The last things that happened, oldest first and numbered.
    pub news: Vec<(u32, String)>,
    /// Whether the host records a playtest.
    pub is_recorded: bool,
}

/// What the host has picked, in words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HostChoices {
    pub scenario: String,
    pub map: String,
    /// `None` for free play.
    pub mode: Option<String>,
    pub has_teams: bool,
    /// Bots bring the number of players up to this.
    pub places: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LobbyPhase {
    /// There is no match to wait for.
    FreePlay,
    /// Free play on the match's map, until everyone is ready.
    Gathering,
    ReadyCheck {
        left_s: u8,
    },
    Countdown {
        left_s: u8,
    },
    Playing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberId(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: MemberId,
    pub key: PlayerKey,
    pub name: PlayerName,
    pub team: Team,
    /// Members with the same number are one party, and always on one team.
    pub party: u32,
    pub is_ready: bool,
    pub is_host: bool,
    /// They timed out, and their place is being kept.
    pub is_away: bool,
    pub player: Option<PlayerId>,
    /// As their own machine measures it.
    pub round_trip_ms: u16,
    pub path: NetPath,
}

/// A bot in an empty place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filler {
    pub name: PlayerName,
    pub team: Team,
    pub player: PlayerId,
}

impl Roster {
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn member_by_key(&self, key: PlayerKey) -> Option<&Member> {
        self.members.iter().find(|member| member.key == key)
    }

    pub fn present(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !member.is_away)
    }

    /// Those in the same party, with the member.
    pub fn party_of(&self, member: &Member) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |other| other.party == member.party)
    }

    /// The others with whom a member talks: their team, their party where there are no teams, and in free play everyone.
    pub fn voice_mates(&self, id: MemberId) -> impl Iterator<Item = &Member> {
        let is_mate = |own: &Member, other: &Member| match self.plan.mode {
            _ if self.plan.has_teams => own.team == other.team,
            Some(_) => own.party == other.party,
            None => true,
        };
        let own = self.member(id);
        self.present().filter(move |other| other.id != id && own.is_some_and(|own| is_mate(own, other)))
    }

    /// The people who have a seat, and the bots.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.members.iter().filter_map(|member| member.player).chain(self.bots.iter().map(|bot| bot.player))
    }

    pub fn name_of(&self, player: PlayerId) -> Option<&PlayerName> {
        let person = self.members.iter().find(|member| member.player == Some(player)).map(|member| &member.name);
        person.or(self.bots.iter().find(|bot| bot.player == player).map(|bot| &bot.name))
    }
}
