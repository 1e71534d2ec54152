//! The games that the hub knows of: who is in each, the list of custom ones, and what follows when one ends.

use std::collections::BTreeSet;

use hitlab_sim::game::matches::Team;

use super::{HubService, PartySearch, TrackedGame};
use crate::hub::limits::MAX_LISTED;
use crate::hub::requests::{GameRequest, HubRefusal, HubReply};
use crate::hub::view::{GameOffer, HubGame, HubGameId, HubSeat, ListedGame, QuickMode};
use crate::transport::PlayerKey;

impl HubService {
    pub(super) fn answer_game(&mut self, key: PlayerKey, request: GameRequest) -> Result<HubReply, HubRefusal> {
        let Some((is_server, own_game)) = self.attendees.get(&key).map(|it| (it.is_server, it.game)) else {
            return if request == GameRequest::List { self.list_games(key) } else { Err(HubRefusal::NotPlaying) };
        };
        match request {
            GameRequest::List => return self.list_games(key),
            GameRequest::Search(_) | GameRequest::Join(_) if is_server => return Err(HubRefusal::NotPlaying),
            GameRequest::Search(mode) => self.search(key, mode)?,
            GameRequest::CancelSearch => self.stop_waiting(key),
            GameRequest::Admitted(id, keys) if self.hosted_by(key) == Some(id) => self.admit(id, &keys),
            GameRequest::Admitted(..) => return Err(HubRefusal::NoSuchGame),
            GameRequest::Failed(id) if self.hosted_by(key) == Some(id) => self.replace_host(id),
            GameRequest::Failed(id) if own_game == Some(id) => self.give_up_seat(key, id),
            // The hub has already moved on.
            GameRequest::Failed(_) => {}
            GameRequest::Leave => self.leave_game(key),
            GameRequest::Offer(offer) => self.offer(key, offer),
            GameRequest::Join(id) => self.join_game(key, id)?,
        }
        Ok(HubReply::Done)
    }

    pub(super) fn hosted_by(&self, key: PlayerKey) -> Option<HubGameId> {
        self.attendees[&key].game.filter(|game| self.games[game].shown.host == key)
    }

    pub(super) fn found_game(&mut self, host: PlayerKey, mode: Option<QuickMode>) -> HubGameId {
        self.leave_game(host);
        self.last_game += 1;
        let id = HubGameId(self.last_game);
        let shown = HubGame { id, mode, host, seats: Vec::new() };
        self.games.insert(id, TrackedGame { shown, offer: None, is_open: false, asked_at: None });
        self.attendee(host).game = Some(id);
        id
    }

    pub(super) fn seat(&mut self, key: PlayerKey, id: HubGameId, team: Option<Team>) {
        if self.attendees[&key].game != Some(id) {
            self.leave_game(key);
        }
        let attendee = self.attendee(key);
        attendee.game = Some(id);
        let seat = HubSeat { key, person: attendee.person.clone(), party: attendee.party, team, is_admitted: false };
        let now = self.now;
        self.game(id).asked_at.get_or_insert(now);
        let seats = &mut self.game(id).shown.seats;
        seats.retain(|taken| taken.key != key);
        seats.push(seat);
        self.touch(key);
    }

    /// A host takes the game with it. The other parties look for a new one, and the host's own stays with the host.
    pub(super) fn leave_game(&mut self, key: PlayerKey) {
        self.touch(key);
        if let Some(id) = self.hosted_by(key) {
            let own_party = self.attendees[&key].party;
            for guest in self.end_game(id) {
                if self.attendees[&guest].party != own_party {
                    self.search_again(guest, key);
                }
            }
        } else if let Some(id) = self.attendee(key).game.take() {
            self.game(id).shown.seats.retain(|seat| seat.key != key);
        }
    }

    pub(super) fn give_up_seat(&mut self, guest: PlayerKey, id: HubGameId) {
        let host = self.games[&id].shown.host;
        self.leave_game(guest);
        self.search_again(guest, host);
    }

    pub(super) fn replace_host(&mut self, id: HubGameId) {
        let host = self.games[&id].shown.host;
        self.end_game(id).into_iter().for_each(|key| self.search_again(key, host));
    }

    /// Returns those who were seated.
    pub(super) fn end_game(&mut self, id: HubGameId) -> Vec<PlayerKey> {
        let host = self.games[&id].shown.host;
        self.touch(host);
        let seated: Vec<_> = self.games.remove(&id).iter().flat_map(|it| &it.shown.seats).map(|it| it.key).collect();
        seated.iter().chain([&host]).for_each(|key| self.attendee(*key).game = None);
        seated
    }

    pub(super) fn game(&mut self, id: HubGameId) -> &mut TrackedGame {
        self.games.get_mut(&id).expect("an attendee's game is tracked")
    }

    fn admit(&mut self, id: HubGameId, keys: &[PlayerKey]) {
        let (now, game) = (self.now, self.game(id));
        let keys = BTreeSet::from_iter(keys);
        game.shown.seats.iter_mut().for_each(|seat| seat.is_admitted |= keys.contains(&seat.key));
        game.is_open = true;
        game.asked_at = game.shown.seats.iter().any(|seat| !seat.is_admitted).then_some(now);
    }

    fn search(&mut self, key: PlayerKey, mode: QuickMode) -> Result<(), HubRefusal> {
        let members = self.party_of(key).members.clone();
        if members[0] != key {
            return Err(HubRefusal::NotLeader);
        }
        members.into_iter().for_each(|member| self.leave_game(member));
        let search = PartySearch { mode, since: self.now, is_waiting: true, failed_hosts: BTreeSet::new() };
        self.party_of(key).search = Some(search);
        Ok(())
    }

    /// A party that came by quick match gets its place in the queue back, unless some of it still plays.
    fn search_again(&mut self, key: PlayerKey, failed_host: PlayerKey) {
        self.touch(key);
        let members = self.party_of(key).members.clone();
        let plays =
            members.iter().map(|key| &self.attendees[key]).any(|it| it.game.is_some() && it.is_present_player());
        if let Some(search) = self.party_of(key).search.as_mut().filter(|_| !plays) {
            search.is_waiting = true;
            search.failed_hosts.insert(failed_host);
        }
    }

    /// The machine, with its party if it leads one. Nobody is pulled out of a game that they host.
    fn followers(&mut self, key: PlayerKey) -> Vec<PlayerKey> {
        let members = self.party_of(key).members.clone();
        let follows = |member: &PlayerKey| *member == key || members[0] == key && self.hosted_by(*member).is_none();
        members.iter().copied().filter(follows).collect()
    }

    fn offer(&mut self, key: PlayerKey, mut offer: GameOffer) {
        let is_server = self.attendees[&key].is_server;
        let id = self.hosted_by(key).unwrap_or_else(|| {
            let (followers, id) = (self.followers(key), self.found_game(key, None));
            followers.into_iter().filter(|_| !is_server).for_each(|member| self.seat(member, id, None));
            self.stop_waiting(key);
            id
        });
        offer.serves = offer.serves.filter(|_| is_server);
        let game = self.game(id);
        if is_server {
            game.shown.mode = offer.serves;
        }
        (game.offer, game.is_open) = (Some(offer), true);
    }

    /// A quick match is open only to those whose party is in it.
    fn join_game(&mut self, key: PlayerKey, id: HubGameId) -> Result<(), HubRefusal> {
        let mut coming = self.followers(key);
        coming.retain(|member| self.attendees[member].game != Some(id));
        let (party, game) = (self.attendees[&key].party, self.games.get(&id).ok_or(HubRefusal::NoSuchGame)?);
        let mate = game.shown.seats.iter().find(|seat| self.attendees[&seat.key].party == party);
        let (host, team) = (game.shown.host, mate.and_then(|seat| seat.team));
        let room = match (&game.offer, mate) {
            (Some(offer), _) => usize::from(offer.places).saturating_sub(game.people()),
            (None, Some(_)) => game.room()[usize::from(team == Some(Team::Red))],
            (None, None) => return Err(HubRefusal::NoSuchGame),
        };
        if !self.company(&[host]).gets_on_with(&self.company(&coming)) {
            return Err(HubRefusal::NoSuchGame);
        } else if coming.len() > room {
            return Err(HubRefusal::GameFull);
        }
        coming.into_iter().for_each(|member| self.seat(member, id, team));
        self.stop_waiting(key);
        Ok(())
    }

    fn list_games(&mut self, key: PlayerKey) -> Result<HubReply, HubRefusal> {
        let circle = self.circle(key)?;
        let (me, blocked) = (circle.me.id, circle.blocked.clone());
        let offers = self.games.values().filter_map(|game| Some((game.shown.id, game.shown.host, game.offer.clone()?)));
        let mut listed = Vec::new();
        for (id, host, offer) in Vec::from_iter(offers) {
            let (blocks_me, host) = (self.company(&[host]).blocks.contains(&me), &self.attendees[&host]);
            if host.away_since.is_none() && !blocks_me && blocked.iter().all(|person| person.id != host.person.id) {
                listed.push(ListedGame { id, host: host.person.clone(), ping_ms: host.ping.ms, offer });
            }
        }
        listed.truncate(MAX_LISTED as usize);
        Ok(HubReply::Games(listed))
    }
}

impl TrackedGame {
    /// A host's own count includes those who came by its invite, and lacks those who are on their way.
    pub(super) fn people(&self) -> usize {
        self.shown.seats.len().max(self.offer.as_ref().map_or(0, |offer| offer.players.into()))
    }

    /// The free places on each side of a quick match. Someone whose team is unknown counts on both.
    pub(super) fn room(&self) -> Vec<usize> {
        let sides = self.shown.mode.map_or(&[][..], QuickMode::sides).iter().zip(Team::ALL);
        let on_other =
            |team: Team| self.shown.seats.iter().filter(|seat| seat.team.is_some_and(|own| own != team)).count();
        sides.map(|(places, team)| places.saturating_sub(self.people() - on_other(team))).collect()
    }
}
