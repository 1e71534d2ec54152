//! One player's machine on a real network: a connection, a place in the lobby, and a client for each game.

mod cable;
mod details;
mod playing;

use core::net::SocketAddr;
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

use super::talk::{Ask, Down, Farewell, GOODBYES, GameSeat, PULSE_EVERY, Pulse, Tell, Up};
use super::{Endpoint, Rushes, SeatRecording, ShotCounts, talk};
use crate::files::{Downloads, FileRequest};
use crate::lobby::{LobbyRequest, MemberId, PlayerName, Roster, Ticket};
use crate::transport::{DialError, Dialer, InviteKey, Stream, unguessable};

/// The handshake and the stream are looked after this often.
const LONGEST_REST: Span = ms(25);
/// With this many segments unconfirmed, nothing more is asked of the room.
const LONGEST_BACKLOG: usize = 1024;

/// Who is joining, and how they play.
pub struct Visitor {
    pub name: PlayerName,
    pub ticket: Ticket,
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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    #[error(transparent)]
    Fault(DialError),
    #[error(transparent)]
    Farewell(Farewell),
    #[error("You left the server.")]
    Left,
    #[error("The connection stopped on an internal error.")]
    Crashed,
}

pub struct Guest {
    server: SocketAddr,
    visitor: Visitor,
    now: Instant,
    cable: Cable,
    dialer: Dialer,
    stream: Stream,
    presence: Presence,
    playing: Option<GuestGame>,
    downloads: Downloads,
    games: u32,
    pulse_at: Instant,
    pulse: Pulse,
    /// The losses, up and down, that the timeline has been told of.
    losses_marked: [u64; 2],
    tally: ShotCounts,
}

impl Visitor {
    /// One who stands still, on the bare connection.
    pub fn new(name: PlayerName, preferences: ClientPreferences) -> Self {
        let pilot = Box::new(|| Box::new(|_: &View| Input::default()) as Box<dyn Pilot>);
        Self {
            name,
            ticket: Ticket(u64::from_le_bytes(unguessable())),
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
    pub fn new(server: SocketAddr, key: Option<InviteKey>, mut visitor: Visitor) -> Self {
        let (mut cable, mut stream) = (Cable::new(Seed(u64::from_le_bytes(unguessable()))), Stream::default());
        cable.configure(visitor.link.as_ref(), visitor.recording.as_ref());
        stream.push(&talk::write(&Ask::Enter(visitor.ticket, visitor.name.clone())));
        let downloads = Downloads::beside(std::mem::take(&mut visitor.files));
        Self {
            server,
            visitor,
            now: Instant::ZERO,
            cable,
            dialer: Dialer::new(key, Instant::ZERO),
            stream,
            presence: Presence::Connecting,
            playing: None,
            downloads,
            games: 0,
            pulse_at: Instant::ZERO,
            pulse: Pulse::default(),
            losses_marked: [0; 2],
            tally: ShotCounts::default(),
        }
    }

    /// The same person on a new connection, whom the lobby will recognize.
    pub fn successor(&self, preferences: ClientPreferences) -> Visitor {
        let Visitor { name, ticket, details, .. } = &self.visitor;
        let files = self.downloads.cache.clone();
        Visitor { ticket: *ticket, details: *details, files, ..Visitor::new(name.clone(), preferences) }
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

    /// Bytes are those of whole datagrams. Nobody here knows the true time, so the clock's error reads zero.
    pub fn net(&self) -> NetStats {
        let client = self.playing.as_ref().map(|playing| playing.node.client.stats()).unwrap_or_default();
        let up = Traffic { lost: self.pulse.packets_lost, ..self.dialer.sent() };
        NetStats::of(client, self.pulse.stats, [up, self.dialer.received()], Span::ZERO)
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

    /// Adds to [`Visitor::files`].
    pub fn supply(&mut self, files: impl IntoIterator<Item = Blob>) {
        self.downloads.cache.extend(files);
        self.playing.iter_mut().for_each(|playing| playing.node.client.supply(self.downloads.cache.blobs()));
    }

    /// Only one request is ever on its way, so none is held back.
    fn ask_for_file(&mut self, request: Option<FileRequest>) {
        request.into_iter().for_each(|request| self.stream.push(&talk::write(&Ask::File(request))));
    }

    fn has_ended(&self) -> bool {
        matches!(self.presence, Presence::Ended(_))
    }

    fn ask(&mut self, ask: &Ask) {
        if self.stream.backlog() < LONGEST_BACKLOG {
            self.stream.push(&talk::write(ask));
        }
    }

    /// Each datagram is read at the time at which it was due, however late this thread woke.
    fn read_arrivals(&mut self, now: Instant) {
        while !self.has_ended() && self.cable.down.next_arrival() <= now {
            self.now = self.now.max(self.cable.down.next_arrival());
            let payload =
                self.cable.down.take(now).and_then(|mut datagram| self.dialer.receive(self.now, &mut datagram));
            match payload.as_deref().and_then(talk::read) {
                Some(Down::Game(game, packet)) => {
                    if let Some(playing) = self.playing.as_mut().filter(|playing| playing.seat.game == game) {
                        playing.node.receive(self.now, packet);
                    }
                }
                Some(Down::Piece(piece)) => {
                    let messages = self.stream.receive(piece);
                    messages.iter().filter_map(|message| talk::read(message)).for_each(|tell| self.hear(tell));
                }
                Some(Down::Pulse(pulse)) => self.pulse = pulse,
                Some(Down::Farewell(farewell)) => self.presence = Presence::Ended(Ending::Farewell(farewell)),
                None => {}
            }
        }
        self.now = now;
    }

    fn hear(&mut self, tell: Tell) {
        match (tell, &mut self.playing) {
            (Tell::Roster { you, seat, roster }, _) => {
                self.presence = Presence::Present { me: you, roster: Arc::new(roster) };
                self.sit(seat);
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
        let asks = playing.advance(self.now, &mut self.tally, self.visitor.details);
        while let Some(packet) = playing.node.poll_send() {
            self.dialer.send(&talk::write(&Up::Game(playing.seat.game, &packet)));
        }
        let request = self.downloads.start(playing.node.client.lacking());
        self.ask_for_file(request);
        asks.iter().for_each(|ask| self.ask(ask));
    }

    fn beat(&mut self) {
        let NetStats { round_trip, up, down, .. } = self.net();
        self.pulse_at = self.now + PULSE_EVERY;
        self.dialer.send(&talk::write(&Up::Pulse { round_trip }));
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
    fn receive(&mut self, now: Instant, from: SocketAddr, datagram: &mut [u8]) {
        if from == self.server && !self.has_ended() {
            cable::put(&mut self.cable.down, now, datagram.to_vec());
        }
    }

    fn advance(&mut self, now: Instant) {
        self.read_arrivals(now);
        if self.has_ended() {
            return;
        }
        self.play();
        if self.dialer.is_connected() {
            while let Some(piece) = self.stream.poll(now) {
                self.dialer.send(&talk::write(&Up::Piece(piece)));
            }
            if now >= self.pulse_at {
                self.beat();
            }
        }
        self.dialer.advance(now);
        while let Some(datagram) = self.dialer.poll_send() {
            cable::put(&mut self.cable.up, now, datagram);
        }
        if let Some(fault) = self.dialer.fault() {
            tracing::info!(%fault, "the connection failed");
            self.presence = Presence::Ended(Ending::Fault(fault.clone()));
        }
    }

    fn poll_send(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        // Only a goodbye is left in the dialer, and that cannot wait for the simulated link.
        Some((self.server, self.cable.up.take(self.now).or_else(|| self.dialer.poll_send())?))
    }

    fn next_wake(&self) -> Instant {
        if self.has_ended() {
            return Instant::NEVER;
        }
        let frame = self.playing.as_ref().map_or(Instant::NEVER, |playing| playing.node.next_wake());
        frame.min(self.cable.next_arrival()).min(self.now + LONGEST_REST)
    }

    fn close(&mut self) {
        if !self.has_ended() {
            (0..GOODBYES).for_each(|_| self.dialer.send(&talk::write(&Up::Leave)));
            self.presence = Presence::Ended(Ending::Left);
        }
    }
}
