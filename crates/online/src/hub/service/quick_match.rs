//! Puts the waiting parties and the open games before the matchmaker, and seats whom it places.

use hitlab_sim::game::matches::Team;

use super::HubService;
use crate::hub::limits::{BOTS_AFTER, BOTS_AFTER_A_CROWD, HOST_STARTS_WITHIN};
use crate::hub::matchmaker::{MatchPlacement, MatchVenue, OpenGame, WaitingParty, place};
use crate::hub::requests::HubRefusal;
use crate::hub::view::QuickMode;
use crate::transport::PlayerKey;

impl HubService {
    /// A host who does not start loses the game. One who lets no newcomer in loses only them.
    pub(super) fn replace_late_hosts(&mut self) {
        for id in Vec::from_iter(self.games.keys().copied()) {
            let game = &self.games[&id];
            let is_late = game.asked_at.is_some_and(|at| self.now - at >= HOST_STARTS_WITHIN);
            if !game.is_open && (is_late || self.attendees[&game.shown.host].away_since.is_some()) {
                self.replace_host(id);
            } else if is_late {
                let waiting = game.shown.seats.iter().filter(|seat| !seat.is_admitted && seat.key != game.shown.host);
                Vec::from_iter(waiting.map(|seat| seat.key)).into_iter().for_each(|key| self.give_up_seat(key, id));
                self.game(id).asked_at = None;
            }
        }
    }

    pub(super) fn make_matches(&mut self) {
        for mode in QuickMode::ALL {
            let waiting = self.waiting_parties(mode);
            if !waiting.is_empty() {
                let games = self.open_games(mode);
                let was_crowded = self.filled_at.get(&mode).is_some_and(|at| self.now - *at < BOTS_AFTER);
                let bots_after = if was_crowded { BOTS_AFTER_A_CROWD } else { BOTS_AFTER };
                place(mode, waiting, games, bots_after, self.now)
                    .into_iter()
                    .for_each(|placed| self.send_off(mode, placed));
            }
        }
    }

    /// A party waits for a member who is cut off, and for one who still hosts a game.
    fn waiting_parties(&mut self, mode: QuickMode) -> Vec<WaitingParty> {
        let mut waiting = Vec::new();
        for (id, party) in &self.parties {
            let is_free = |key: &PlayerKey| self.attendees[key].is_present_player() && self.hosted_by(*key).is_none();
            if let Some(search) = party.search.as_ref().filter(|search| search.is_waiting && search.mode == mode)
                && party.members.iter().all(is_free)
            {
                waiting.push((*id, search.since, search.failed_hosts.clone(), party.members.clone()));
            }
        }
        let described = waiting.into_iter().map(|(id, since, failed_hosts, members)| {
            let players = members.iter().map(|key| (self.attendees[key].ping, *key)).collect();
            WaitingParty { id, since, players, company: self.company(&members), failed_hosts }
        });
        described.collect()
    }

    fn open_games(&mut self, mode: QuickMode) -> Vec<OpenGame> {
        let mut open = Vec::new();
        for id in Vec::from_iter(self.games.keys().copied()) {
            let game = &self.games[&id];
            let (host, room, is_empty) = (game.shown.host, game.room(), game.people() == 0);
            let (ping, is_away) = (self.attendees[&host].ping, self.attendees[&host].away_since.is_some());
            if game.shown.mode == Some(mode) && game.is_open && !is_away {
                let seated: Vec<_> = game.shown.seats.iter().map(|seat| seat.key).collect();
                open.push(OpenGame { id, host, ping, room, is_empty, company: self.company(&seated) });
            }
        }
        open
    }

    fn send_off(&mut self, mode: QuickMode, placement: MatchPlacement) {
        let game = match placement.venue {
            MatchVenue::Player(host) => Some(self.found_game(host, Some(mode))),
            MatchVenue::Game(id) => Some(id),
            MatchVenue::Nowhere => None,
        };
        for (party, side) in placement.parties {
            let members = self.parties[&party].members.clone();
            let search = &mut self.party_of(members[0]).search;
            *search = search.take().filter(|_| game.is_some());
            search.iter_mut().for_each(|search| search.is_waiting = false);
            for key in members {
                self.stale.insert(key);
                match game {
                    Some(game) => self.seat(key, game, (mode.sides().len() == 2).then_some(Team::ALL[side])),
                    None => self.notices.push((key, HubRefusal::NoHost)),
                }
            }
        }
        if game.is_some_and(|game| self.games[&game].room().iter().all(|room| *room == 0)) {
            self.filled_at.insert(mode, self.now);
        }
    }
}
