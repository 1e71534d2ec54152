//! Dividing people between two teams without parting a party, and counting the bots that make up the rest.

use std::cmp::Reverse;

use hitlab_sim::assets::matches::MAX_PLAYERS;
use hitlab_sim::game::matches::Team;

use super::{Lobby, LobbyPhase, Roster};

impl Roster {
    pub(super) fn smaller_team(&self) -> Team {
        let size = |team| self.members.iter().filter(|member| member.team == team).count();
        if size(Team::Red) < size(Team::Blue) { Team::Red } else { Team::Blue }
    }

    /// For each team. Without teams, only the sum counts.
    pub fn bots_wanted(&self) -> [usize; 2] {
        let (places, room) = (usize::from(self.plan.places), MAX_PLAYERS.saturating_sub(self.members.len()));
        let people = Team::ALL.map(|team| self.present().filter(|member| member.team == team).count());
        let [first, second] = if self.plan.has_teams {
            [places.div_ceil(2).saturating_sub(people[0]), (places / 2).saturating_sub(people[1])]
        } else {
            [places.saturating_sub(people[0] + people[1]), 0]
        };
        [first.min(room), second.min(room.saturating_sub(first))]
    }
}

impl Lobby {
    /// Deals out the parties, largest first, each to the team that has fewer so far.
    pub fn balance(&mut self) {
        if self.roster.stage == LobbyPhase::Playing {
            return;
        }
        let roster = &self.roster;
        let mut parties: Vec<_> =
            roster.members.iter().map(|member| (Reverse(roster.party_of(member).count()), member.party)).collect();
        parties.sort_unstable();
        parties.dedup();
        let mut sizes = [0, 0];
        for (Reverse(size), party) in parties {
            let smaller = usize::from(sizes[1] < sizes[0]);
            sizes[smaller] += size;
            self.move_party(party, Team::ALL[smaller]);
        }
    }

    pub(super) fn move_party(&mut self, party: u32, team: Team) {
        self.roster.members.iter_mut().filter(|member| member.party == party).for_each(|member| member.team = team);
    }
}
