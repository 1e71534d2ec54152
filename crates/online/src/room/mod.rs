//! A server on a real network: its connections, the lobby that lasts, and the game of the moment.

mod archive;
mod hosted_game;

use core::net::SocketAddr;
use std::collections::BTreeMap;

use hitlab_sim::assets::matches::MAX_PLAYERS;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Instant, Span, ms};
pub use hosted_game::HostedGame;

use super::Endpoint;
use super::talk::{self, Ask, Down, Farewell, GOODBYES, PULSE_EVERY, Pulse, Tell, Up};
use crate::files::{FileRequest, Offerings};
use crate::lobby::{Departure, HostChoices, Lobby, LobbyPhase, MemberId, PlayerName, Roster, Ticket};
use crate::transport::{ConnectionId, InviteKey, Listener, PeerEvent, Stream, TIMEOUT, Version};

/// A few more than can play, so that one too many is told why.
const MAX_CONNECTIONS: usize = MAX_PLAYERS + 8;
const UPKEEP_EVERY: Span = ms(50);
/// Each new round trip sends everyone the roster.
const ROUND_TRIP_EVERY: Span = ms(2000);
/// Beyond this many unconfirmed segments, a guest is sent no more clips or records.
const LONGEST_BACKLOG: usize = 512;

#[derive(Clone)]
pub struct Hosting {
    /// With `None`, anyone who knows the address can join.
    pub key: Option<InviteKey>,
    /// The ticket of the host's own player, if there is one.
    pub host: Option<Ticket>,
    /// Bots bring the players up to this many. `None` is the scenario's number.
    pub places: Option<u8>,
    /// Whether guests get the files that only the picture needs.
    pub shares_models: bool,
    pub seed: Seed,
    pub version: Version,
}

/// What only the host can do, besides [`Room::edit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostOrder {
    Places(Option<u8>),
    ShareModels(bool),
    Balance,
    ReadyCheck,
    Start,
    EndMatch,
    Remove(MemberId),
}

pub struct Room {
    setup: Setup,
    places: Option<u8>,
    seed: Seed,
    now: Instant,
    listener: Listener,
    connections: BTreeMap<ConnectionId, GuestConnection>,
    lobby: Lobby,
    /// The roster as guests are being told it.
    published: Roster,
    table: HostedGame,
    offerings: Offerings,
    upkeep_at: Instant,
}

struct GuestConnection {
    opened_at: Instant,
    /// `None` until it has entered the lobby.
    member: Option<MemberId>,
    stream: Stream,
    has_roster: bool,
    /// Waits here while the stream is full.
    wants_file: Option<FileRequest>,
    pulse_at: Instant,
    round_trip_at: Instant,
}

impl Hosting {
    /// Open to anyone, with no bots and no player of its own.
    pub fn open(seed: Seed) -> Self {
        Self { key: None, host: None, places: Some(0), shares_models: false, seed, version: Version::current() }
    }
}

impl Room {
    pub fn new(setup: &Setup, hosting: Hosting) -> Self {
        let lobby = Lobby::new(plan(setup, hosting.places), hosting.host);
        let mut room = Self {
            setup: setup.clone(),
            places: hosting.places,
            seed: hosting.seed,
            now: Instant::ZERO,
            listener: Listener::new(hosting.version, hosting.key.as_ref(), MAX_CONNECTIONS),
            connections: BTreeMap::new(),
            published: lobby.roster().clone(),
            lobby,
            table: HostedGame::new(0, setup, false, hosting.seed, Instant::ZERO),
            offerings: Offerings::default(),
            upkeep_at: Instant::ZERO,
        };
        room.offerings.shares_models = hosting.shares_models;
        room.offerings.follow(room.table.server().bundle());
        room
    }

    pub fn roster(&self) -> &Roster {
        self.lobby.roster()
    }

    pub fn shares_models(&self) -> bool {
        self.offerings.shares_models
    }

    pub fn table(&self) -> &HostedGame {
        &self.table
    }

    /// Changes anything while running. Guests get the new rules in packets, as the simulation's clients do.
    pub fn edit(&mut self, setup: &Setup) {
        self.setup.clone_from(setup);
        self.lobby.set_plan(plan(setup, self.places));
        self.follow_lobby();
        self.table.edit(setup, self.now);
        self.offerings.follow(self.table.server().bundle());
    }

    pub fn order(&mut self, order: HostOrder) {
        match order {
            HostOrder::Places(places) => {
                self.places = places;
                self.lobby.set_plan(plan(&self.setup, places));
            }
            HostOrder::ShareModels(shares) => {
                self.offerings.shares_models = shares;
                for connection in self.connections.values_mut().filter(|_| shares) {
                    connection.stream.push(&talk::write(&Tell::SharesModels));
                }
            }
            HostOrder::Balance => self.lobby.balance(),
            HostOrder::ReadyCheck => self.lobby.call_ready_check(self.now),
            HostOrder::Start => self.lobby.start_match(),
            HostOrder::EndMatch => self.lobby.end_match("The host ended the match".to_owned()),
            HostOrder::Remove(member) => {
                self.connection_of(member).into_iter().for_each(|id| self.dismiss(id, Farewell::Removed));
                self.lobby.depart(member, Departure::Removed, self.now);
            }
        }
        self.follow_lobby();
    }

    fn listen(&mut self) {
        while let Some(heard) = self.listener.poll_heard() {
            match heard {
                PeerEvent::Connected(id) => _ = self.connections.insert(id, GuestConnection::opened(self.now)),
                PeerEvent::Payload(id, payload) => talk::read(&payload).into_iter().for_each(|up| self.read(id, up)),
                PeerEvent::Silent(id) => {
                    let member = self.connections.get(&id).and_then(|connection| connection.member);
                    self.dismiss(id, Farewell::TimedOut);
                    self.see_off(member, Departure::TimedOut);
                }
                PeerEvent::Closed(id) => self.hang_up(id),
            }
        }
    }

    fn read(&mut self, id: ConnectionId, up: Up) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        match (up, connection.member) {
            (Up::Game(game, packet), Some(member)) => self.table.receive(self.now, member, game, packet),
            (Up::Piece(piece), _) => {
                let messages = connection.stream.receive(piece);
                messages.iter().filter_map(|message| talk::read(message)).for_each(|ask| self.answer(id, ask));
                self.flush(id);
            }
            (Up::Pulse { round_trip }, Some(member))
                if self.now >= connection.round_trip_at && round_trip > Span::ZERO =>
            {
                connection.round_trip_at = self.now + ROUND_TRIP_EVERY;
                self.lobby.show_round_trip(member, round_trip);
            }
            (Up::Leave, _) => self.hang_up(id),
            (Up::Game(..) | Up::Pulse { .. }, _) => {}
        }
    }

    fn answer(&mut self, id: ConnectionId, ask: Ask) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        match (ask, connection.member) {
            (Ask::Enter(ticket, name), None) => self.enter(id, ticket, &name),
            (Ask::Lobby(request), Some(member)) => self.lobby.request(member, request),
            (Ask::KillCam(kill), Some(member)) => self.table.want_kill_cam(member, kill),
            (Ask::Screen(kill, clip), Some(member)) => self.table.pass_screen(member, kill, clip),
            (Ask::Judgment { game, shot }, Some(member)) => self.table.want_judgment(member, game, shot),
            (Ask::File(request), Some(_)) => connection.wants_file = Some(request),
            _ => {}
        }
    }

    fn enter(&mut self, id: ConnectionId, ticket: Ticket, name: &PlayerName) {
        let Some(member) = self.lobby.enter(ticket, name) else { return self.dismiss(id, Farewell::Full) };
        if let Some(older) = self.connection_of(member) {
            self.dismiss(older, Farewell::Replaced);
            self.table.reconnect(member);
        }
        tracing::info!(?member, "a guest entered the lobby");
        self.connections.entry(id).and_modify(|connection| connection.member = Some(member));
        self.follow_lobby();
    }

    fn hang_up(&mut self, id: ConnectionId) {
        self.listener.close(id);
        let member = self.connections.remove(&id).and_then(|connection| connection.member);
        self.see_off(member, Departure::Left);
    }

    fn see_off(&mut self, member: Option<MemberId>, why: Departure) {
        if let Some(member) = member {
            self.lobby.depart(member, why, self.now);
            self.follow_lobby();
        }
    }

    fn dismiss(&mut self, id: ConnectionId, why: Farewell) {
        tracing::info!(?why, "the room ended a connection");
        (0..GOODBYES).for_each(|_| self.listener.send(id, &talk::write(&Down::Farewell(why))));
        self.listener.close(id);
        self.connections.remove(&id);
    }

    fn connection_of(&self, member: MemberId) -> Option<ConnectionId> {
        self.connections.iter().find(|(_, connection)| connection.member == Some(member)).map(|(id, _)| *id)
    }

    /// Starts the game that the lobby's stage calls for, and seats whoever should be in it.
    fn follow_lobby(&mut self) {
        let is_match = self.roster().stage == LobbyPhase::Playing;
        if is_match != self.table.is_match() {
            self.table =
                HostedGame::new(self.table.number().wrapping_add(1), &self.setup, is_match, self.seed, self.now);
            self.offerings.follow(self.table.server().bundle());
        }
        self.table.seat(self.lobby.roster(), &self.setup, self.now);
        self.lobby.show_seats(|member| self.table.seat_of(member).map(|seat| seat.player), self.table.fillers());
        if self.published != *self.lobby.roster() {
            self.published = self.lobby.roster().clone();
            self.connections.values_mut().for_each(|connection| connection.has_roster = false);
        }
    }

    fn keep_up(&mut self) {
        self.listener.maintain(self.now);
        self.listen();
        self.lobby.advance(self.now);
        if let Some(result) = self.table.result(self.now) {
            self.lobby.end_match(result);
        }
        self.follow_lobby();
        for id in self.connections.keys().copied().collect::<Vec<_>>() {
            self.look_after(id);
        }
    }

    fn look_after(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        let Some(you) = connection.member else {
            if self.now - connection.opened_at > TIMEOUT * 2 {
                self.hang_up(id);
            }
            return;
        };
        let seat = self.table.seat_of(you);
        // Rosters that wait would only be out of date by the time they were sent.
        if connection.stream.backlog() < LONGEST_BACKLOG && !std::mem::replace(&mut connection.has_roster, true) {
            connection.stream.push(&talk::write(&Tell::Roster { you, seat, roster: self.published.clone() }));
        }
        if self.now >= connection.pulse_at {
            connection.pulse_at = self.now + PULSE_EVERY;
            let stats = seat.map(|seat| self.table.server().stats(seat.player)).unwrap_or_default();
            let pulse = Pulse { stats, packets_lost: self.listener.received(id).lost };
            self.listener.send(id, &talk::write(&Down::Pulse(pulse)));
        }
        self.flush(id);
    }

    fn flush(&mut self, id: ConnectionId) {
        if let Some(GuestConnection { stream, wants_file, .. }) = self.connections.get_mut(&id)
            && let Some(request) = wants_file.take_if(|_| stream.backlog() < LONGEST_BACKLOG)
        {
            stream.push(&talk::write(&Tell::File(self.offerings.part(request))));
        }
        while let Some(piece) = self.connections.get_mut(&id).and_then(|connection| connection.stream.poll(self.now)) {
            self.listener.send(id, &talk::write(&Down::Piece(piece)));
        }
    }

    fn connection_at(&self, player: PlayerId) -> Option<ConnectionId> {
        self.connection_of(self.table.member_at(player)?)
    }
}

impl Endpoint for Room {
    fn receive(&mut self, now: Instant, from: SocketAddr, datagram: &mut [u8]) {
        self.now = now;
        self.listener.receive(now, from, datagram);
        self.listen();
    }

    fn advance(&mut self, now: Instant) {
        self.now = now;
        self.table.advance(now);
        while let Some((player, packet)) = self.table.poll_send() {
            if let Some(id) = self.connection_at(player) {
                self.listener.send(id, &talk::write(&Down::Game(self.table.number(), &packet)));
            }
        }
        while let Some((player, tell)) = self.table.poll_tell() {
            let Some(id) = self.connection_at(player) else { continue };
            let streams = self.connections.get_mut(&id).map(|connection| &mut connection.stream);
            if let Some(stream) = streams.filter(|stream| stream.backlog() < LONGEST_BACKLOG) {
                stream.push(&talk::write(&tell));
            }
            self.flush(id);
        }
        if now >= self.upkeep_at {
            self.upkeep_at = now + UPKEEP_EVERY;
            self.keep_up();
        }
    }

    fn poll_send(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.listener.poll_send()
    }

    fn next_wake(&self) -> Instant {
        self.table.next_wake().min(self.upkeep_at)
    }

    fn close(&mut self) {
        while let Some(id) = self.connections.keys().next().copied() {
            self.dismiss(id, Farewell::HostQuit);
        }
    }
}

impl GuestConnection {
    fn opened(now: Instant) -> Self {
        let stream = Stream::default();
        Self {
            opened_at: now,
            member: None,
            stream,
            has_roster: false,
            wants_file: None,
            pulse_at: now,
            round_trip_at: now,
        }
    }
}

fn plan(setup: &Setup, places: Option<u8>) -> HostChoices {
    let match_rules = setup.scenario.match_rules.as_ref();
    HostChoices {
        scenario: setup.scenario.name.clone(),
        map: setup.map.name.clone(),
        mode: match_rules.map(|match_rules| match_rules.mode.name().to_owned()),
        has_teams: match_rules.is_some_and(|match_rules| match_rules.mode.has_teams()),
        places: places.unwrap_or(match_rules.map_or(2, |match_rules| match_rules.players)),
    }
}
