//! A hub's rules, with no socket and no clock: machines come and go, requests come in, and views go out.

mod accounts;
mod games;
mod parties;
mod quick_match;
mod views;

use std::collections::{BTreeMap, BTreeSet};

use hitlab_sim::time::Instant;
use serde::{Deserialize, Serialize};

use super::limits::RETURN_WITHIN;
use super::matchmaker::HubPing;
use super::requests::{HubRefusal, HubReply, HubRequest};
use super::store::{FriendCircle, HubStore, HubStoreError};
use super::text::MachineCode;
use super::view::{AccountId, FriendPresence, GameOffer, HubGame, HubGameId, HubPartyId, HubPerson, QuickMode};
use crate::transport::{PlayerKey, unguessable};

/// Why a machine connects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HubRole {
    /// The editor or a bot. It is present to its friends, and can be in a party and a game.
    Player,
    /// A dedicated server, which only offers its game.
    Server,
    /// A command that comes for saves, studies or friends. It may run beside either of the others.
    Errand,
}

pub struct HubService {
    store: HubStore,
    now: Instant,
    /// What the store says of each machine's member, until that changes.
    circles: BTreeMap<PlayerKey, FriendCircle>,
    attendees: BTreeMap<PlayerKey, HubAttendee>,
    parties: BTreeMap<HubPartyId, GatheredParty>,
    /// By who is invited and who invites: the inviting machine, and when it lapses.
    invitations: BTreeMap<(AccountId, AccountId), (PlayerKey, Instant)>,
    games: BTreeMap<HubGameId, TrackedGame>,
    codes: BTreeMap<MachineCode, (AccountId, Instant)>,
    /// When a game of each mode last filled up with people.
    filled_at: BTreeMap<QuickMode, Instant>,
    census: HubCensus,
    last_party: u32,
    last_game: u64,
    /// The machines whose views must not wait for the next round of all.
    stale: BTreeSet<PlayerKey>,
    notices: Vec<(PlayerKey, HubRefusal)>,
    banned: Vec<PlayerKey>,
}

/// A player or a server that is connected, or was a moment ago.
struct HubAttendee {
    person: HubPerson,
    is_server: bool,
    ping: HubPing,
    away_since: Option<Instant>,
    /// Whoever is alone is a party of one.
    party: HubPartyId,
    game: Option<HubGameId>,
}

impl HubAttendee {
    fn is_present_player(&self) -> bool {
        !self.is_server && self.away_since.is_none()
    }
}

#[derive(Default)]
struct GatheredParty {
    /// The leader first.
    members: Vec<PlayerKey>,
    /// It outlasts the wait, for the case that the host fails.
    search: Option<PartySearch>,
}

struct PartySearch {
    mode: QuickMode,
    since: Instant,
    is_waiting: bool,
    failed_hosts: BTreeSet<PlayerKey>,
}

struct TrackedGame {
    shown: HubGame,
    /// `None` for a quick match, which is not listed.
    offer: Option<GameOffer>,
    /// Its host has admitted someone, or offered it.
    is_open: bool,
    /// Since when some of its seats wait to be admitted.
    asked_at: Option<Instant>,
}

/// What many views share, counted once.
#[derive(Default)]
struct HubCensus {
    presence: BTreeMap<AccountId, FriendPresence>,
    waiting: BTreeMap<QuickMode, u32>,
}

impl HubService {
    /// The parties of the last run wait for their members as after any other disconnection.
    pub fn new(store: HubStore) -> Result<Self, HubStoreError> {
        let (mut parties, mut attendees) = (BTreeMap::<_, GatheredParty>::new(), BTreeMap::new());
        for (party, key, person) in store.parties()? {
            parties.entry(party).or_default().members.push(key);
            let (ping, away_since) = (HubPing::default(), Some(Instant::ZERO));
            attendees.insert(key, HubAttendee { person, is_server: false, ping, away_since, party, game: None });
        }
        Ok(Self {
            store,
            now: Instant::ZERO,
            circles: BTreeMap::new(),
            attendees,
            last_party: parties.keys().next_back().map_or(0, |party| party.0),
            parties,
            invitations: BTreeMap::new(),
            games: BTreeMap::new(),
            codes: BTreeMap::new(),
            filled_at: BTreeMap::new(),
            census: HubCensus::default(),
            // So that no game is taken for one from before a restart.
            last_game: u64::from(u32::from_le_bytes(unguessable())) << 24,
            stale: BTreeSet::new(),
            notices: Vec::new(),
            banned: Vec::new(),
        })
    }

    pub fn store(&self) -> &HubStore {
        &self.store
    }

    /// A program that `is_back` carries on with its search or game. One that has just started keeps only its party.
    pub fn connect(&mut self, now: Instant, key: PlayerKey, role: HubRole, is_back: bool) -> Result<(), HubRefusal> {
        self.now = now;
        let (person, is_server) = (self.circle(key)?.me.clone(), role == HubRole::Server);
        if role == HubRole::Errand {
            return Ok(());
        }
        if self.attendees.get(&key).is_some_and(|known| known.is_server != is_server) {
            self.forget(key);
        }
        if let Some(known) = self.attendees.get_mut(&key) {
            known.away_since = None;
            self.touch(key);
            if !is_back {
                self.leave_game(key);
                self.stop_waiting(key);
            }
        } else {
            let (party, ping) = (self.found_party(key), HubPing::default());
            self.attendees.insert(key, HubAttendee { person, is_server, ping, away_since: None, party, game: None });
        }
        Ok(())
    }

    /// For a player or a server. One that said goodbye is gone, and any other is waited for.
    pub fn disconnect(&mut self, now: Instant, key: PlayerKey, said_goodbye: bool) {
        self.now = now;
        self.touch(key);
        match self.attendees.get_mut(&key) {
            Some(_) if said_goodbye => self.forget(key),
            Some(attendee) => attendee.away_since = Some(now),
            None => {}
        }
    }

    pub fn measure(&mut self, key: PlayerKey, ping: HubPing) {
        if let Some(attendee) = self.attendees.get_mut(&key) {
            attendee.ping = ping;
        }
    }

    pub fn answer(&mut self, now: Instant, key: PlayerKey, request: HubRequest) -> Result<HubReply, HubRefusal> {
        self.now = now;
        let me = self.circle(key)?.me.id;
        self.touch(key);
        let is_server = self.attendees.get(&key).map(|attendee| attendee.is_server);
        let reply = match request {
            HubRequest::Account(request) => self.answer_account(key, me, request),
            HubRequest::Friend(request) => self.answer_friend(me, &request),
            HubRequest::Party(request) if is_server == Some(false) => self.answer_party(key, me, request),
            HubRequest::Party(_) => Err(HubRefusal::NotPlaying),
            HubRequest::Game(request) => self.answer_game(key, request),
            HubRequest::Save(request) => self.store.answer_save(me, request),
            HubRequest::Study(request) => self.store.answer_study(me, request),
        };
        self.touch(key);
        reply
    }

    /// Ends what has lapsed, and makes matches. Call it a few times a second.
    pub fn advance(&mut self, now: Instant) {
        self.now = now;
        self.codes.retain(|_, (_, lapses)| *lapses > now);
        self.invitations.retain(|_, (_, lapses)| *lapses > now);
        let is_overdue = |attendee: &HubAttendee| attendee.away_since.is_some_and(|at| now - at >= RETURN_WITHIN);
        let overdue: Vec<_> = self.attendees.iter().filter(|(_, it)| is_overdue(it)).map(|(key, _)| *key).collect();
        for key in overdue {
            // Its game may be going on without the hub, so nobody is pulled out of it.
            if let Some(game) = self.hosted_by(key) {
                self.end_game(game);
            }
            self.forget(key);
        }
        self.replace_late_hosts();
        self.make_matches();
        self.census = self.take_census();
    }

    /// Call it when the operator has changed the store.
    pub fn reread(&mut self) {
        self.circles.clear();
        for key in Vec::from_iter(self.attendees.keys().copied()) {
            if matches!(self.circle(key), Err(HubRefusal::Removed)) {
                self.forget(key);
            }
        }
    }

    pub(super) fn take_stale(&mut self) -> BTreeSet<PlayerKey> {
        std::mem::take(&mut self.stale)
    }

    /// Why searches have ended without a match.
    pub fn take_notices(&mut self) -> Vec<(PlayerKey, HubRefusal)> {
        std::mem::take(&mut self.notices)
    }

    /// The machines that their owners have given up.
    pub(super) fn take_banned(&mut self) -> Vec<PlayerKey> {
        std::mem::take(&mut self.banned)
    }

    fn circle(&mut self, key: PlayerKey) -> Result<&FriendCircle, HubRefusal> {
        if !self.circles.contains_key(&key) {
            self.circles.insert(key, self.store.circle(self.store.admit(key, None)?)?);
        }
        Ok(&self.circles[&key])
    }

    fn attendee(&mut self, key: PlayerKey) -> &mut HubAttendee {
        self.attendees.get_mut(&key).expect("parties and games hold only attendees")
    }

    fn party_of(&mut self, key: PlayerKey) -> &mut GatheredParty {
        self.parties.get_mut(&self.attendees[&key].party).expect("every attendee has a party")
    }

    /// Marks this machine's view as stale, with those of its party and its game.
    fn touch(&mut self, key: PlayerKey) {
        self.stale.insert(key);
        if let Some(attendee) = self.attendees.get(&key) {
            self.stale.extend(&self.parties[&attendee.party].members);
            if let Some(game) = attendee.game.map(|game| &self.games[&game].shown) {
                self.stale.extend(game.seats.iter().map(|seat| seat.key).chain([game.host]));
            }
        }
    }

    fn forget(&mut self, key: PlayerKey) {
        self.touch(key);
        self.leave_game(key);
        self.part_from_party(key);
        self.attendees.remove(&key);
        self.circles.remove(&key);
    }
}
