//! One player's machine on a real network: a connection, a place in the lobby, and a client for each game.

mod cable;
mod details;
mod playing;
mod team_voice;

use std::sync::Arc;

use cable::Cable;
pub use details::Details;
use hitlab_sim::assets::bundle::{Blob, Cache};
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::bots::Pilot;
use hitlab_sim::client::ClientPreferences;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::net::link::Traffic;
use hitlab_sim::node::Seated;
use hitlab_sim::replay::{Loss, RoundTrip};
use hitlab_sim::sim::NetStats;
use hitlab_sim::time::{Instant, Span, ms};
use playing::GuestGame;
use team_voice::TeamVoice;

use crate::endpoint::Endpoint;
use crate::files::{Downloads, FileRequest};
use crate::lobby::{LobbyRequest, MemberId, PlayerName, Roster};
use crate::seat_recording::{Rushes, SeatRecording, ShotCounts};
use crate::talk::{self, Ask, Down, GameSeat, Knock, PULSE_EVERY, Pulse, Tell, Up};
use crate::transport::{
    ConnectionEvent, ConnectionId, Ending, Farewell, InviteKey, NetPath, Outbound, Packetizer, TIMEOUT, Version,
    unguessable,
};
use crate::voice::VoiceChat;

/// With voice, the longest that a packet of speech waits here.
const VOICE_REST: Span = ms(5);
/// What the user has asked for is sent, and silence is noticed, at least this often.
const LONGEST_REST: Span = ms(25);

/// Who is joining, and how they play.
pub struct Visitor {
    pub name: PlayerName,
    pub preferences: ClientPreferences,
    /// Makes whoever plays each game, until [`Guest::control`] takes over.
    pub pilot: Box<dyn FnMut() -> Box<dyn Pilot> + Send>,
    pub details: Details,
    /// Added to the real connection, with the recording that it replays.
    pub link: Option<Link>,
    pub recording: Option<Arc<Recording>>,
    /// The rigs, levels and models that this machine has, which the host need not send.
    pub files: Cache,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Connecting,
    Present { me: MemberId, roster: Arc<Roster> },
    Ended(Ending),
}

pub struct Guest {
    /// `None` until it is open.
    connection: Option<ConnectionId>,
    invite: Option<InviteKey>,
    visitor: Visitor,
    now: Instant,
    heard_at: Instant,
    cable: Cable,
    packetizer: Packetizer,
    /// It cannot wait for the simulated link.
    goodbye: Option<Farewell>,
    presence: Presence,
    playing: Option<GuestGame>,
    downloads: Downloads,
    games: u32,
    pulse_at: Instant,
    pulse: Pulse,
    /// The losses, up and down, that the timeline has been told of.
    losses_marked: [u64; 2],
    tally: ShotCounts,
    voice: Option<TeamVoice>,
}

impl Visitor {
    /// One who stands still, on the bare connection.
    pub fn new(name: PlayerName, preferences: ClientPreferences) -> Self {
        let pilot = Box::new(|| Box::new(|_: &View| Input::default()) as Box<dyn Pilot>);
        Self {
            name,
            preferences,
            pilot,
            details: Details::Disputed,
            link: None,
            recording: None,
            files: Cache::default(),
        }
    }
}

impl Guest {
    /// It waits for its one connection to open.
    pub fn new(invite: Option<InviteKey>, mut visitor: Visitor) -> Self {
        let mut cable = Cable::new(Seed(u64::from_le_bytes(unguessable())));
        cable.configure(visitor.link.as_ref(), visitor.recording.as_ref());
        let downloads = Downloads::beside(std::mem::take(&mut visitor.files));
        Self {
            connection: None,
            invite,
            visitor,
            now: Instant::ZERO,
            heard_at: Instant::ZERO,
            cable,
            packetizer: Packetizer::default(),
            goodbye: None,
            presence: Presence::Connecting,
            playing: None,
            downloads,
            games: 0,
            pulse_at: Instant::ZERO,
            pulse: Pulse::default(),
            losses_marked: [0; 2],
            tally: ShotCounts::default(),
            voice: None,
        }
    }

    /// The same person, for a new connection. The lobby will know them by their key.
    pub fn successor(&self, preferences: ClientPreferences) -> Self {
        let Visitor { name, details, .. } = &self.visitor;
        let files = self.downloads.cache.clone();
        Self::new(self.invite.clone(), Visitor { details: *details, files, ..Visitor::new(name.clone(), preferences) })
    }

    /// The one that it came with, as the room has since renewed it.
    pub fn invite_key(&self) -> Option<&InviteKey> {
        self.invite.as_ref()
    }

    pub fn path(&self) -> NetPath {
        self.packetizer.path()
    }

    pub fn presence(&self) -> &Presence {
        &self.presence
    }

    /// How many games it has had a seat in. The server's clock starts over with each.
    pub fn games(&self) -> u32 {
        self.games
    }

    pub fn player(&self) -> Option<PlayerId> {
        self.playing.as_ref().map(|playing| playing.seat.player)
    }

    /// The last frame, or `None` while it joins a game.
    pub fn view(&self) -> Option<&View> {
        self.playing.as_ref()?.node.client.view()
    }

    pub fn film(&self) -> Option<&SeatRecording> {
        self.playing.as_ref().map(|playing| &playing.film)
    }

    /// Over all its games.
    pub fn tally(&self) -> ShotCounts {
        self.tally
    }

    /// Bytes are those of whole UDP datagrams. Nobody here knows the true time, so the clock's error reads zero.
    pub fn net(&self) -> NetStats {
        let client = self.playing.as_ref().map(|playing| playing.node.client.stats()).unwrap_or_default();
        let up = Traffic { lost: self.pulse.packets_lost, ..self.packetizer.sent() };
        NetStats::of(client, self.pulse.stats, [up, self.packetizer.received()], Span::ZERO)
    }

    /// The kill cams that have been completed since the last call.
    pub fn take_rushes(&mut self) -> Vec<Rushes> {
        let finished = self.playing.iter_mut().flat_map(|playing| playing.finished.drain(..));
        finished.map(|rushes| Rushes { files: self.downloads.cache.clone(), ..rushes }).collect()
    }

    pub fn request(&mut self, request: LobbyRequest) {
        self.ask(&Ask::Lobby(request));
    }

    /// Asks for the server's half of one of its own shots, which then joins that shot's record.
    pub fn request_judgment(&mut self, shot: u32) {
        if let Some(game) = self.playing.as_ref().map(|playing| playing.seat.game) {
            self.ask(&Ask::Judgment { game, shot });
        }
    }

    /// `None` hands the controls back to the pilot.
    pub fn control(&mut self, input: Option<Input>) {
        self.playing.iter_mut().for_each(|playing| playing.node.control(input));
    }

    pub fn set_preferences(&mut self, preferences: ClientPreferences) {
        self.playing.iter_mut().for_each(|playing| playing.node.set_preferences(preferences.clone()));
        self.visitor.preferences = preferences;
    }

    pub fn set_link(&mut self, link: Option<&Link>, recording: Option<&Arc<Recording>>) {
        self.cable.configure(link, recording);
    }

    /// Becomes this chat's route to the team, unless it carries one already. Whoever calls it closes the route.
    pub fn carry_voice(&mut self, chat: &VoiceChat) {
        if self.voice.is_none() {
            self.voice = Some(TeamVoice::new(chat.clone()));
            self.seat_voice();
        }
    }

    fn seat_voice(&mut self) {
        if let (Some(voice), Presence::Present { me, roster }) = (&mut self.voice, &self.presence) {
            voice.follow(*me, roster);
        }
    }

    /// Adds to [`Visitor::files`].
    pub fn supply(&mut self, files: impl IntoIterator<Item = Blob>) {
        self.downloads.cache.extend(files);
        self.playing.iter_mut().for_each(|playing| playing.node.client.supply(self.downloads.cache.blobs()));
    }

    /// Only one request is ever on its way, so none is held back.
    fn ask_for_file(&mut self, request: Option<FileRequest>) {
        request.into_iter().for_each(|request| self.say(talk::write(&Ask::File(request))));
    }

    fn has_ended(&self) -> bool {
        matches!(self.presence, Presence::Ended(_))
    }

    fn end(&mut self, ending: Ending, goodbye: Option<Farewell>) {
        tracing::info!(%ending, "the connection ended");
        (self.presence, self.goodbye) = (Presence::Ended(ending), goodbye);
    }

    /// Before the connection is open, there is nothing to ask about.
    fn ask(&mut self, ask: &Ask) {
        if self.connection.is_some() && !self.packetizer.is_backed_up() {
            self.say(talk::write(ask));
        }
    }

    fn say(&mut self, message: Vec<u8>) {
        self.packetizer.message(message).into_iter().for_each(|message| self.cable.send(self.now, message));
    }

    fn send(&mut self, up: &Up) {
        self.packetizer
            .datagrams(&talk::write(up))
            .into_iter()
            .for_each(|datagram| self.cable.send(self.now, datagram));
    }

    /// Each is read at the time at which it was due, however late this thread woke.
    fn read_arrivals(&mut self, now: Instant) {
        while let Some((due, event)) = self.cable.poll_arrival(now) {
            self.now = self.now.max(due);
            match self.packetizer.follow(event) {
                Some(ConnectionEvent::Datagram(payload)) => self.read(&payload),
                Some(ConnectionEvent::Message(message)) => {
                    talk::read(&message).into_iter().for_each(|tell| self.hear(tell));
                }
                _ => {}
            }
        }
        self.now = now;
    }

    fn read(&mut self, payload: &[u8]) {
        self.heard_at = self.now;
        match talk::read(payload) {
            Some(Down::Game(game, packet)) => {
                if let Some(playing) = self.playing.as_mut().filter(|playing| playing.seat.game == game) {
                    playing.node.receive(self.now, packet);
                }
            }
            Some(Down::Pulse(pulse)) => self.pulse = pulse,
            Some(Down::Voice(from, packet)) => self.voice.iter().for_each(|voice| voice.hear(from, packet)),
            Some(Down::Probe(number)) => self.send(&Up::Echo(number)),
            None => {}
        }
    }

    fn hear(&mut self, tell: Tell) {
        match (tell, &mut self.playing) {
            (Tell::Roster { you, seat, roster }, _) => {
                self.presence = Presence::Present { me: you, roster: Arc::new(roster) };
                self.sit(seat);
                self.seat_voice();
            }
            (Tell::WantsScreen(kill), Some(playing)) => playing.owe(kill),
            (Tell::Screen(kill, clip), Some(playing)) => playing.collect(kill, 0, clip),
            (Tell::Truth(kill, clip), Some(playing)) => playing.collect(kill, 1, clip),
            (Tell::Judgment { game, record }, Some(playing)) if playing.seat.game == game => {
                playing.add_judgment(&record)
            }
            (Tell::File(part), _) => {
                let next = self.downloads.add(part);
                self.ask_for_file(next);
                self.supply([]);
            }
            (Tell::SharesModels, _) => self.downloads.forget_refusals(),
            (Tell::Invite(secret), _) => self.invite.iter_mut().for_each(|invite| invite.renew(secret)),
            _ => {}
        }
    }

    fn sit(&mut self, seat: Option<GameSeat>) {
        if seat != self.playing.as_ref().map(|playing| playing.seat) {
            let Visitor { preferences, pilot, .. } = &mut self.visitor;
            self.playing = seat.map(|seat| GuestGame::new(seat, Seated::new(preferences.clone(), pilot(), self.now)));
            self.supply([]);
            self.games += u32::from(seat.is_some());
            self.pulse.stats = Default::default();
        }
    }

    fn play(&mut self) {
        let Some(playing) = &mut self.playing else { return };
        let is_recorded = matches!(&self.presence, Presence::Present { roster, .. } if roster.is_recorded);
        let asks = playing.advance(self.now, &mut self.tally, self.visitor.details, is_recorded);
        let (game, packets) = (playing.seat.game, Vec::from_iter(std::iter::from_fn(|| playing.node.poll_send())));
        let request = self.downloads.start(playing.node.client.lacking());
        packets.iter().for_each(|packet| self.send(&Up::Game(game, packet)));
        self.ask_for_file(request);
        asks.iter().for_each(|ask| self.ask(ask));
    }

    fn beat(&mut self) {
        let NetStats { round_trip, up, down, .. } = self.net();
        self.pulse_at = self.now + PULSE_EVERY;
        self.send(&Up::Pulse { round_trip });
        let marked = std::mem::replace(&mut self.losses_marked, [up.lost, down.lost]);
        let Some((at, playing)) = self.view().map(|view| view.time).zip(self.playing.as_mut()) else { return };
        let (player, events) = (playing.seat.player, &mut playing.film.events);
        events.add_round_trip(RoundTrip { at, player, took: round_trip });
        for (uplink, has_lost) in [(true, up.lost > marked[0]), (false, down.lost > marked[1])] {
            if has_lost {
                events.add_loss(Loss { at, player, uplink });
            }
        }
    }
}

impl Endpoint for Guest {
    fn receive(&mut self, now: Instant, from: ConnectionId, event: ConnectionEvent) {
        match event {
            _ if self.has_ended() => {}
            ConnectionEvent::Opened(_) => {
                (self.connection, self.now, self.heard_at) = (Some(from), now, now);
                let (secret, name) = (self.invite.as_ref().map(InviteKey::secret), self.visitor.name.clone());
                self.say(talk::write(&Knock { version: Version::current(), secret, name }));
            }
            ConnectionEvent::Closed(ending) => self.end(ending, None),
            ConnectionEvent::Datagram(datagram) => self.cable.down.put_datagram(now, datagram),
            ConnectionEvent::Message(message) => self.cable.down.put_message(now, message),
            ConnectionEvent::Status(_) | ConnectionEvent::Written(_) => drop(self.packetizer.follow(event)),
        }
    }

    fn advance(&mut self, now: Instant) {
        if self.has_ended() || self.connection.is_none() {
            self.now = now;
            return;
        }
        self.read_arrivals(now);
        self.play();
        while let Some(speech) = self.voice.as_ref().and_then(TeamVoice::poll_speech) {
            self.send(&Up::Voice(speech));
        }
        if now >= self.pulse_at {
            self.beat();
        }
        if now - self.heard_at > TIMEOUT {
            self.end(Ending::TimedOut, Some(Farewell::TimedOut));
        }
    }

    fn poll_send(&mut self) -> Option<(ConnectionId, Outbound)> {
        let to = self.connection?;
        let next =
            if self.has_ended() { self.goodbye.take().map(Outbound::Close) } else { self.cable.poll_send(self.now) };
        Some((to, next?))
    }

    fn next_wake(&self) -> Instant {
        if self.has_ended() {
            return Instant::NEVER;
        }
        let frame = self.playing.as_ref().map_or(Instant::NEVER, |playing| playing.node.next_wake());
        frame.min(self.cable.next_wake()).min(self.now + if self.voice.is_some() { VOICE_REST } else { LONGEST_REST })
    }

    fn close(&mut self) {
        if !self.has_ended() {
            self.end(Ending::Left, Some(Farewell::Quit));
        }
    }
}
