//! Who is there, on which team and with whom, and whether a match is on. It lasts between matches, and knows nothing
//! of connections or of how a game is played.

mod name;
mod roster;
mod stage;
mod teams;

use std::collections::BTreeMap;

use hitlab_sim::assets::matches::MAX_PLAYERS;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::matches::Team;
use hitlab_sim::time::{Instant, Span, ms};
pub use name::PlayerName;
pub(crate) use name::is_shown;
pub use roster::{Filler, HostChoices, LobbyPhase, Member, MemberId, Roster};
use serde::{Deserialize, Serialize};

use crate::transport::{NetPath, PlayerKey};

/// Someone who timed out keeps their place for this long.
pub const PLACE_KEPT: Span = ms(60_000);
const NEWS_KEPT: usize = 8;

/// All that a member can ask for. Nothing here touches a weapon or a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LobbyRequest {
    Rename(PlayerName),
    /// The whole party moves.
    Team(Team),
    /// Joins this member's party. `None` leaves one's own.
    Party(Option<MemberId>),
    Ready(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    Left,
    TimedOut,
    Removed,
}

pub struct Lobby {
    roster: Roster,
    host: Option<PlayerKey>,
    /// When each absent member's place is given up.
    kept_until: BTreeMap<MemberId, Instant>,
    /// Members and parties are numbered from one count.
    numbered: u32,
    /// The end of a ready check or a countdown.
    deadline: Instant,
}

impl Lobby {
    /// Whoever enters with the `host` key is shown as the host.
    pub fn new(plan: HostChoices, host: Option<PlayerKey>) -> Self {
        Self {
            roster: Roster {
                stage: plan.first_stage(),
                plan,
                members: Vec::new(),
                bots: Vec::new(),
                news: Vec::new(),
                is_recorded: false,
            },
            host,
            kept_until: BTreeMap::new(),
            numbered: 0,
            deadline: Instant::ZERO,
        }
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// `None` if the lobby is full. A place belongs to a key, whatever name comes with it.
    pub fn enter(&mut self, key: PlayerKey, name: &PlayerName) -> Option<MemberId> {
        if let Some(id) = self.roster.member_by_key(key).map(|member| member.id) {
            self.kept_until.remove(&id);
            self.member_mut(id)?.is_away = false;
            self.tell_of(id, "came back");
            return Some(id);
        }
        if self.roster.members.len() == MAX_PLAYERS {
            let longest_away = self.kept_until.iter().min_by_key(|(_, until)| **until).map(|(id, _)| *id)?;
            self.forget(longest_away);
        }
        let id = MemberId(self.next_number());
        self.roster.members.push(Member {
            id,
            key,
            name: self.unique(name, id),
            team: self.roster.smaller_team(),
            party: id.0,
            is_ready: false,
            is_host: self.host == Some(key),
            is_away: false,
            player: None,
            round_trip_ms: 0,
            path: NetPath::default(),
        });
        self.tell_of(
            id,
            if self.roster.stage == LobbyPhase::Playing { "joined the match in progress" } else { "joined" },
        );
        Some(id)
    }

    /// Puts a newcomer into the party of whichever of `mates` is here, or else on `team`. It works in mid-match too.
    pub fn place(&mut self, id: MemberId, mates: &[PlayerKey], team: Option<Team>) {
        let mate = self.roster.members.iter().find(|member| member.id != id && mates.contains(&member.key));
        let mate = mate.map(|mate| (mate.party, mate.team));
        if let Some(member) = self.member_mut(id) {
            (member.party, member.team) = mate.unwrap_or((member.party, team.unwrap_or(member.team)));
        }
    }

    pub fn depart(&mut self, id: MemberId, why: Departure, now: Instant) {
        match why {
            Departure::Left => self.tell_of(id, "left"),
            Departure::Removed => self.tell_of(id, "was removed by the host"),
            Departure::TimedOut => {
                self.tell_of(id, &format!("timed out; their place is kept for {} s", PLACE_KEPT.secs()))
            }
        }
        match self.member_mut(id).filter(|_| why == Departure::TimedOut) {
            Some(member) => {
                (member.is_away, member.is_ready) = (true, false);
                self.kept_until.insert(id, now + PLACE_KEPT);
            }
            None => self.forget(id),
        }
    }

    /// While a match is on, everything stays as it is.
    pub fn request(&mut self, id: MemberId, request: LobbyRequest) {
        let Some(member) = self.roster.member(id).filter(|_| self.roster.stage != LobbyPhase::Playing) else { return };
        let mut member = member.clone();
        match request {
            LobbyRequest::Rename(name) => member.name = self.unique(&name, id),
            LobbyRequest::Ready(is_ready) => member.is_ready = is_ready,
            LobbyRequest::Team(team) => return self.move_party(member.party, team),
            LobbyRequest::Party(None) => member.party = self.next_number(),
            LobbyRequest::Party(Some(other)) => {
                let Some(other) = self.roster.member(other) else { return };
                (member.party, member.team) = (other.party, other.team);
            }
        }
        if let Some(stored) = self.member_mut(id) {
            *stored = member;
        }
    }

    /// Records where the game has seated everyone.
    pub fn show_seats(&mut self, player_of: impl Fn(MemberId) -> Option<PlayerId>, bots: Vec<Filler>) {
        self.roster.members.iter_mut().for_each(|member| member.player = player_of(member.id));
        self.roster.bots = bots;
    }

    pub fn show_round_trip(&mut self, id: MemberId, round_trip: Span) {
        if let Some(member) = self.member_mut(id) {
            member.round_trip_ms = round_trip.ms().round() as u16;
        }
    }

    pub fn show_recording(&mut self, is_recorded: bool) {
        self.roster.is_recorded = is_recorded;
    }

    pub fn show_path(&mut self, id: MemberId, path: NetPath) {
        if let Some(member) = self.member_mut(id) {
            member.path = path;
        }
    }

    fn give_up_places(&mut self, now: Instant) {
        while let Some(id) = self.kept_until.iter().find(|(_, until)| **until <= now).map(|(id, _)| *id) {
            self.tell_of(id, "did not come back");
            self.forget(id);
        }
    }

    fn forget(&mut self, id: MemberId) {
        self.roster.members.retain(|member| member.id != id);
        self.kept_until.remove(&id);
    }

    fn member_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.roster.members.iter_mut().find(|member| member.id == id)
    }

    fn next_number(&mut self) -> u32 {
        self.numbered = self.numbered.wrapping_add(1);
        self.numbered
    }

    fn unique(&self, name: &PlayerName, owner: MemberId) -> PlayerName {
        let is_free =
            |name: &PlayerName| self.roster.members.iter().all(|member| member.id == owner || member.name != *name);
        let mut candidates = std::iter::once(name.clone()).chain((2..).map(|number| name.numbered(number)));
        candidates.find(is_free).expect("there are more numbers than members")
    }

    fn tell_of(&mut self, id: MemberId, what: &str) {
        if let Some(line) = self.roster.member(id).map(|member| format!("{} {what}", member.name)) {
            self.announce(line);
        }
    }

    pub fn announce(&mut self, line: String) {
        let news = &mut self.roster.news;
        let number = news.last().map_or(0, |(number, _)| number + 1);
        news.drain(..news.len().saturating_sub(NEWS_KEPT - 1));
        news.push((number, line));
    }
}
