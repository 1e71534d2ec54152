//! What a client knows of its hub, and the events that it reads from one view after another.

use std::sync::Arc;

use super::requests::{GameRequest, HubRefusal, HubReply, HubRequest, PostedStudy};
use super::text::MachineCode;
use super::view::{GameOffer, HubGame, HubGameId, HubPerson, HubView, ListedGame};
use crate::transport::PlayerKey;

/// A program that never takes its events keeps only the latest.
const MAX_EVENTS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HubLink {
    #[default]
    Connecting,
    Online,
    /// It keeps trying. The view is the last that came.
    Reconnecting(HubRefusal),
    /// It has stopped trying.
    Refused(HubRefusal),
}

/// Cheap to clone in every frame.
#[derive(Clone, Debug, Default)]
pub struct HubSnapshot {
    pub link: HubLink,
    pub view: Arc<HubView>,
    /// Between this machine and the hub.
    pub ping_ms: u16,
    /// The latest answer to a search for people. The next three likewise.
    pub people: Arc<[HubPerson]>,
    pub games: Arc<[ListedGame]>,
    pub studies: Arc<[PostedStudy]>,
    pub code: Option<MachineCode>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HubEvent {
    /// Quick match has picked this machine. Open a room, admit the seats and send [`HubGame::admitted`].
    Host(HubGame),
    /// The game that this machine hosts has new seats. Admit them and send [`HubGame::admitted`].
    Admit(HubGame),
    /// The host expects this machine. Dial it.
    Join(HubGame),
    FriendRequest(HubPerson),
    Invited(HubPerson),
    /// Of a request that nobody waits for, or a search that ended without a match.
    Refused(HubRefusal),
}

#[derive(Default)]
pub struct HubFollower {
    pub snapshot: HubSnapshot,
    pub events: Vec<HubEvent>,
    /// What this machine hosts, to tell a hub that has forgotten it.
    offer: Option<GameOffer>,
    /// How this machine left the game that the hub still shows, to say again if the hub was out of reach.
    parting: Option<(HubGameId, GameRequest)>,
    /// The game for which `Host` or `Join` was last given.
    entered: Option<HubGameId>,
    /// Those for whom `Host` or `Admit` was last given.
    announced: Vec<PlayerKey>,
}

impl HubFollower {
    pub fn tell(&mut self, event: HubEvent) {
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS - 1));
        self.events.push(event);
    }

    pub fn note_request(&mut self, request: &HubRequest) {
        let HubRequest::Game(request) = request else { return };
        match request {
            GameRequest::Offer(offer) => (self.offer, self.parting) = (Some(offer.clone()), None),
            GameRequest::Search(_) => self.offer = None,
            GameRequest::Leave => {
                self.parting = self.snapshot.view.game.as_ref().map(|game| (game.id, GameRequest::Leave));
                self.offer = None;
            }
            GameRequest::Failed(game) => self.parting = Some((*game, request.clone())),
            _ => {}
        }
    }

    pub fn note_reply(&mut self, reply: &HubReply) {
        match reply {
            HubReply::People(people) => self.snapshot.people = people.as_slice().into(),
            HubReply::Games(games) => self.snapshot.games = games.as_slice().into(),
            HubReply::Studies(studies) => self.snapshot.studies = studies.as_slice().into(),
            HubReply::Code(code) => self.snapshot.code = Some(code.clone()),
            _ => {}
        }
    }

    /// Takes a connection's first view. Returns what the hub has missed or forgotten.
    pub fn come_online(&mut self, me: PlayerKey, view: HubView) -> Option<GameRequest> {
        let leads = view.party.as_ref().is_none_or(|party| party.members.first().is_some_and(|first| first.key == me));
        let is_forgotten = leads && view.search.is_none() && view.game.is_none();
        let search = self.snapshot.view.search.filter(|_| is_forgotten).map(|search| GameRequest::Search(search.mode));
        // An answer to the last `Admit` may have been lost.
        self.announced.clear();
        self.snapshot.link = HubLink::Online;
        self.see(me, view);
        let parting = self.parting.clone().map(|(_, request)| request);
        self.offer.clone().map(GameRequest::Offer).or(parting).or(search)
    }

    pub fn see(&mut self, me: PlayerKey, view: HubView) {
        let before = std::mem::replace(&mut self.snapshot.view, Arc::new(view));
        let view = Arc::clone(&self.snapshot.view);
        self.parting.take_if(|(left, _)| view.game.as_ref().is_none_or(|game| game.id != *left));
        let is_new = |person: &HubPerson, known: &[HubPerson]| known.iter().all(|other| other.id != person.id);
        for person in view.asking.iter().filter(|person| is_new(person, &before.asking)) {
            self.tell(HubEvent::FriendRequest(person.clone()));
        }
        for person in view.invitations.iter().filter(|person| is_new(person, &before.invitations)) {
            self.tell(HubEvent::Invited(person.clone()));
        }
        match &view.game {
            Some(game) if game.host == me => self.see_own_game(game),
            Some(game) if game.seats.iter().any(|seat| seat.key == me && seat.is_admitted) => {
                self.offer = None;
                if self.entered.replace(game.id) != Some(game.id) {
                    self.tell(HubEvent::Join(game.clone()));
                }
            }
            _ => self.entered = None,
        }
    }

    fn see_own_game(&mut self, game: &HubGame) {
        let waiting: Vec<_> = game.seats.iter().filter(|seat| !seat.is_admitted).map(|seat| seat.key).collect();
        let is_new = self.entered.replace(game.id) != Some(game.id);
        // A server has a mode too, but no seat.
        if is_new && game.mode.is_some() && waiting.contains(&game.host) {
            self.offer = None;
            self.tell(HubEvent::Host(game.clone()));
        } else if waiting.iter().any(|key| is_new || !self.announced.contains(key)) {
            self.tell(HubEvent::Admit(game.clone()));
        }
        self.announced = waiting;
    }
}
