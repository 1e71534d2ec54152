//! A server on a real network: its connections, the lobby that lasts, and the game of the moment.

mod admission;
mod archive;
mod connections;
mod hosted_game;
mod playtest;

use admission::Doorman;
pub use admission::{Admission, ExpectedPlayer};
use connections::GuestConnections;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Instant, Span, ms};
pub use hosted_game::HostedGame;

use crate::endpoint::Endpoint;
use crate::files::Offerings;
use crate::lobby::{Departure, HostChoices, Lobby, LobbyPhase, MemberId, Roster};
use crate::playtest::Collector;
use crate::talk::{self, Ask, Down, Knock, PULSE_EVERY, Pulse, Speech, Tell, Up};
use crate::transport::{
    ConnectionEvent, ConnectionId, Ending, Farewell, InviteKey, InviteSecret, Outbound, PlayerKey, TIMEOUT, Version,
};
use crate::voice::LONGEST_VOICE_PACKET;

/// A speaker is forwarded at twice the rate of speech at most, with this much allowed at once.
const VOICE_EVERY: Span = ms(10);
const VOICE_BURST: Span = ms(200);
const UPKEEP_EVERY: Span = ms(50);
/// Each new round trip sends everyone the roster.
const ROUND_TRIP_EVERY: Span = ms(2000);

#[derive(Clone)]
pub struct Hosting {
    pub admission: Admission,
    /// The key of the host's own player, if there is one.
    pub host: Option<PlayerKey>,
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
    /// Also bans their key for as long as the room lasts, and renews the invite.
    Remove(MemberId),
}

pub struct Room {
    setup: Setup,
    places: Option<u8>,
    seed: Seed,
    now: Instant,
    version: Version,
    doorman: Doorman,
    connections: GuestConnections,
    lobby: Lobby,
    /// The roster as guests are being told it.
    published: Roster,
    table: HostedGame,
    offerings: Offerings,
    /// `None` unless a playtest is being recorded.
    collector: Option<Collector>,
    upkeep_at: Instant,
}

impl Hosting {
    /// Open to anyone, with no bots and no player of its own.
    pub fn open(seed: Seed) -> Self {
        Self {
            admission: Admission::Open,
            host: None,
            places: Some(0),
            shares_models: false,
            seed,
            version: Version::current(),
        }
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
            version: hosting.version,
            doorman: Doorman::new(hosting.admission, hosting.host),
            connections: GuestConnections::default(),
            published: lobby.roster().clone(),
            lobby,
            table: HostedGame::new(0, setup, false, hosting.seed, Instant::ZERO),
            offerings: Offerings::default(),
            collector: None,
            upkeep_at: Instant::ZERO,
        };
        room.offerings.shares_models = hosting.shares_models;
        room.offerings.follow(room.table.server().bundle());
        room
    }

    pub fn roster(&self) -> &Roster {
        self.lobby.roster()
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// It changes when a player is removed.
    pub fn invite_key(&self) -> Option<&InviteKey> {
        self.doorman.invite()
    }

    /// Takes the players whom the hub sends, in place of those that it named before. They need no invite.
    pub fn expect(&mut self, players: Vec<ExpectedPlayer>) {
        self.doorman.expected = players;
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
                if shares {
                    self.connections.tell_each(&Tell::SharesModels, |connection| connection.member.is_some());
                }
            }
            HostOrder::Balance => self.lobby.balance(),
            HostOrder::ReadyCheck => self.lobby.call_ready_check(self.now),
            HostOrder::Start => self.lobby.start_match(),
            HostOrder::EndMatch => self.lobby.end_match("The host ended the match".to_owned()),
            HostOrder::Remove(member) => self.remove(member),
        }
        self.follow_lobby();
    }

    fn remove(&mut self, member: MemberId) {
        let Some(key) = self.roster().member(member).map(|member| member.key) else { return };
        self.connections.of(member).into_iter().for_each(|id| self.connections.dismiss(id, Farewell::Removed));
        self.lobby.depart(member, Departure::Removed, self.now);
        if let Some(secret) = self.doorman.ban(key) {
            self.connections.tell_each(&Tell::Invite(secret), |connection| connection.has_invite);
        }
    }

    /// Until it is in the lobby, nothing but a knock keeps a connection alive.
    fn read(&mut self, id: ConnectionId, up: Up) {
        let Some(connection) = self.connections.get(id) else { return };
        let Some(member) = connection.member else { return };
        connection.heard_at = self.now;
        match up {
            Up::Game(game, packet) => self.table.receive(self.now, member, game, packet),
            Up::Pulse { round_trip } if self.now >= connection.round_trip_at && round_trip > Span::ZERO => {
                connection.round_trip_at = self.now + ROUND_TRIP_EVERY;
                self.lobby.show_round_trip(member, round_trip);
            }
            Up::Voice(speech) if connection.voice_paid_at < self.now + VOICE_BURST => {
                connection.voice_paid_at = connection.voice_paid_at.max(self.now) + VOICE_EVERY;
                self.forward(member, &speech);
            }
            Up::Echo(number) => self.hear_echo(member, number),
            Up::Pulse { .. } | Up::Voice(_) => {}
        }
    }

    fn forward(&mut self, from: MemberId, Speech { to, packet }: &Speech) {
        let mates = self.lobby.roster().voice_mates(from).filter(|mate| to.contains(&mate.id));
        for mate in mates.filter(|_| packet.len() <= LONGEST_VOICE_PACKET) {
            self.connections
                .of(mate.id)
                .into_iter()
                .for_each(|id| self.connections.send(id, &Down::Voice(from, packet)));
        }
    }

    fn answer(&mut self, id: ConnectionId, message: &[u8]) {
        let Some(connection) = self.connections.get(id) else { return };
        let key = connection.key;
        let Some(member) = connection.member else { return self.greet(id, key, message) };
        match talk::read(message) {
            Some(Ask::Lobby(request)) => self.lobby.request(member, request),
            Some(Ask::KillCam(kill)) => self.table.want_kill_cam(member, kill),
            Some(Ask::Screen(kill, clip)) => self.table.pass_screen(member, kill, clip),
            Some(Ask::Judgment { game, shot }) => self.table.want_judgment(member, game, shot),
            Some(Ask::File(request)) => connection.wants_file = Some(request),
            Some(Ask::OwnHalf { game, record }) => self.hear_half(member, game, &record),
            None => {}
        }
    }

    /// Lets a connection in or turns it away, by its first message.
    fn greet(&mut self, id: ConnectionId, key: PlayerKey, message: &[u8]) {
        let Some((guest, secret)) = talk::read::<(Version, Option<InviteSecret>)>(message) else {
            return self.connections.dismiss(id, Farewell::BadMessage);
        };
        let has_place = self.roster().member_by_key(key).is_some();
        let verdict = self.doorman.check(key, secret.as_ref(), has_place);
        if guest.protocol != self.version.protocol {
            // A stranger gets no say in the news.
            if verdict.is_ok() {
                self.lobby.announce(format!("A player with {guest} could not join: this is {}", self.version));
            }
            return self.connections.dismiss(id, Farewell::OtherVersion { server: self.version.clone(), guest });
        }
        let knock = verdict.and_then(|()| talk::read::<Knock>(message).ok_or(Farewell::BadMessage));
        match knock.and_then(|knock| self.lobby.enter(key, &knock.name).ok_or(Farewell::Full)) {
            Ok(member) => {
                if !has_place {
                    let (mates, team) = self.doorman.company_of(key);
                    self.lobby.place(member, &mates, team);
                }
                self.welcome(id, member, self.doorman.is_invite(secret.as_ref()));
            }
            Err(why) => self.connections.dismiss(id, why),
        }
    }

    fn welcome(&mut self, id: ConnectionId, member: MemberId, has_invite: bool) {
        if let Some(older) = self.connections.of(member) {
            self.connections.dismiss(older, Farewell::Replaced);
            self.table.reconnect(member);
        }
        self.probe_anew(member);
        tracing::info!(?member, "a guest entered the lobby");
        if let Some(connection) = self.connections.get(id) {
            (connection.member, connection.has_invite, connection.heard_at) = (Some(member), has_invite, self.now);
        }
        self.follow_lobby();
    }

    fn see_off(&mut self, member: Option<MemberId>, why: Departure) {
        if let Some(member) = member {
            self.lobby.depart(member, why, self.now);
            self.follow_lobby();
        }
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
            self.connections.each().for_each(|connection| connection.has_roster = false);
        }
    }

    fn keep_up(&mut self) {
        for id in self.connections.ids() {
            self.check_on(id);
        }
        self.hand_over_playtest();
        self.lobby.advance(self.now);
        if let Some(result) = self.table.result(self.now) {
            self.lobby.end_match(result);
        }
        self.follow_lobby();
        for id in self.connections.ids() {
            self.look_after(id);
        }
    }

    fn check_on(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get(id) else { return };
        match connection.member {
            member if self.now - connection.heard_at > TIMEOUT => {
                self.connections.dismiss(id, Farewell::TimedOut);
                self.see_off(member, Departure::TimedOut);
            }
            Some(member) => self.lobby.show_path(member, connection.packetizer.path()),
            None => {}
        }
    }

    fn look_after(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get(id) else { return };
        let Some(you) = connection.member else { return };
        let seat = self.table.seat_of(you);
        // Rosters that wait would only be out of date by the time they were sent.
        let is_owed = !connection.packetizer.is_backed_up() && !std::mem::replace(&mut connection.has_roster, true);
        if self.now >= connection.pulse_at {
            connection.pulse_at = self.now + PULSE_EVERY;
            let stats = seat.map(|seat| self.table.server().stats(seat.player)).unwrap_or_default();
            let pulse = Pulse { stats, packets_lost: connection.packetizer.received().lost };
            self.connections.send(id, &Down::Pulse(pulse));
        }
        if is_owed {
            self.connections.tell(id, &Tell::Roster { you, seat, roster: self.published.clone() });
        }
        self.probe(id, you);
    }

    fn send_file(&mut self, id: ConnectionId) {
        let connection = self.connections.get(id).filter(|connection| !connection.packetizer.is_backed_up());
        if let Some(request) = connection.and_then(|connection| connection.wants_file.take()) {
            self.connections.tell(id, &Tell::File(self.offerings.part(request)));
        }
    }

    fn connection_at(&self, player: PlayerId) -> Option<ConnectionId> {
        self.connections.of(self.table.member_at(player)?)
    }
}

impl Endpoint for Room {
    fn receive(&mut self, now: Instant, from: ConnectionId, event: ConnectionEvent) {
        self.now = now;
        if let ConnectionEvent::Opened(key) = event {
            return self.connections.open(now, from, key);
        }
        match self.connections.get(from).and_then(|connection| connection.packetizer.follow(event)) {
            Some(ConnectionEvent::Datagram(payload)) => {
                talk::read(&payload).into_iter().for_each(|up| self.read(from, up));
            }
            Some(ConnectionEvent::Message(message)) => self.answer(from, &message),
            Some(ConnectionEvent::Closed(ending)) => {
                let why =
                    if ending == Ending::Farewell(Farewell::Quit) { Departure::Left } else { Departure::TimedOut };
                let member = self.connections.forget(from);
                self.see_off(member, why);
            }
            _ => {}
        }
        self.send_file(from);
    }

    fn advance(&mut self, now: Instant) {
        self.now = now;
        self.table.advance(now);
        while let Some((player, packet)) = self.table.poll_send() {
            if let Some(id) = self.connection_at(player) {
                self.connections.send(id, &Down::Game(self.table.number(), &packet));
            }
        }
        while let Some((player, tell)) = self.table.poll_tell() {
            if let Some(id) = self.connection_at(player) {
                self.connections.tell_unless_backed_up(id, &tell);
            }
        }
        if now >= self.upkeep_at {
            self.upkeep_at = now + UPKEEP_EVERY;
            self.keep_up();
        }
    }

    fn poll_send(&mut self) -> Option<(ConnectionId, Outbound)> {
        self.connections.poll_send()
    }

    fn next_wake(&self) -> Instant {
        self.table.next_wake().min(self.upkeep_at)
    }

    fn close(&mut self) {
        self.record(None);
        for id in self.connections.ids() {
            self.connections.dismiss(id, Farewell::Quit);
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
