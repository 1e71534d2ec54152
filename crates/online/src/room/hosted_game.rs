//! One game in a room: a server, who sits where, and the bots in the empty places. They are ordinary clients, whose
//! packets never leave the machine.

use std::collections::{BTreeMap, VecDeque};

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::effect::Kill;
use hitlab_sim::game::matches::Team;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::shot::ShotId;
use hitlab_sim::node;
use hitlab_sim::node::Seated;
use hitlab_sim::server::{Entrant, Server};
use hitlab_sim::time::Instant;

use super::archive::Archive;
use crate::lobby::{Filler, LobbyPhase, Member, MemberId, PlayerName, Roster};
use crate::seat_recording::{SeatRecording, ShotCounts};
use crate::talk::{GameSeat, Tell};

pub struct HostedGame {
    number: u8,
    seed: Seed,
    /// On the room's clock. The game's own starts at zero, as a simulation's does.
    began: Instant,
    server: Server,
    people: BTreeMap<MemberId, SeatedPerson>,
    bots: Vec<HostedBot>,
    archive: Archive,
    /// When the last scores have been shown long enough, and the result in words.
    over: Option<(Instant, String)>,
    outgoing: VecDeque<(PlayerId, Vec<u8>)>,
}

struct SeatedPerson {
    player: PlayerId,
    is_suspended: bool,
}

struct HostedBot {
    filler: Filler,
    node: Seated,
    film: SeatRecording,
}

impl HostedGame {
    pub(super) fn new(number: u8, setup: &Setup, is_match: bool, seed: Seed, now: Instant) -> Self {
        let seed = seed.nth(number.into());
        Self {
            number,
            seed,
            began: now,
            server: Server::new(rules(setup, is_match, seed), Instant::ZERO),
            people: BTreeMap::new(),
            bots: Vec::new(),
            archive: Archive::default(),
            over: None,
            outgoing: VecDeque::new(),
        }
    }

    pub fn server(&self) -> &Server {
        &self.server
    }

    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    pub(super) fn number(&self) -> u8 {
        self.number
    }

    pub(super) fn is_match(&self) -> bool {
        self.server.rules().match_rules.is_some()
    }

    pub(super) fn seat_of(&self, member: MemberId) -> Option<GameSeat> {
        self.people.get(&member).map(|person| GameSeat { game: self.number, player: person.player })
    }

    pub(super) fn member_at(&self, player: PlayerId) -> Option<MemberId> {
        self.people.iter().find(|(_, person)| person.player == player).map(|(member, _)| *member)
    }

    pub(super) fn fillers(&self) -> Vec<Filler> {
        self.bots.iter().map(|bot| bot.filler.clone()).collect()
    }

    pub(super) fn edit(&mut self, setup: &Setup, now: Instant) {
        self.server.edit(rules(setup, self.is_match(), self.seed), self.clock(now));
        self.bots.iter_mut().for_each(|bot| bot.node.client.supply(self.server.bundle().linked()));
    }

    /// Brings the seats in line with the lobby. Bots make way first, so that there is room.
    pub(super) fn seat(&mut self, roster: &Roster, setup: &Setup, now: Instant) {
        // Bots wait for the first person, who gets the first seat, and do not shoot at those who are sorting out teams.
        let is_on = !roster.members.is_empty() && matches!(roster.stage, LobbyPhase::FreePlay | LobbyPhase::Playing);
        let wanted = if is_on { roster.bots_wanted() } else { [0, 0] };
        let count = |bots: &[HostedBot], team| bots.iter().filter(|bot| bot.filler.team == team).count();
        for (team, wanted) in Team::ALL.into_iter().zip(wanted) {
            while count(&self.bots, team) > wanted
                && let Some(last) = self.bots.iter().rposition(|bot| bot.filler.team == team)
            {
                self.server.unseat(self.bots.remove(last).filler.player);
            }
        }
        for (_, person) in self.people.extract_if(.., |member, _| roster.member(*member).is_none()) {
            self.server.unseat(person.player);
        }
        roster.members.iter().for_each(|member| self.seat_person(member, roster));
        for (team, wanted) in Team::ALL.into_iter().zip(wanted) {
            (count(&self.bots, team)..wanted).for_each(|_| self.seat_bot(team, roster, setup, now));
        }
    }

    /// The member has a new client.
    pub(super) fn reconnect(&mut self, member: MemberId) {
        if let Some(person) = self.people.get_mut(&member) {
            let player = person.player;
            person.is_suspended = false;
            self.server.reconnect(player);
            self.clear(player);
        }
    }

    pub(super) fn receive(&mut self, now: Instant, from: MemberId, game: u8, packet: &[u8]) {
        if let Some(seat) = self.seat_of(from).filter(|seat| seat.game == game) {
            self.server.receive(self.clock(now), seat.player, packet);
        }
    }

    pub(super) fn advance(&mut self, now: Instant) {
        let now = self.clock(now);
        self.server.advance(now);
        self.deliver(now);
        for HostedBot { filler, node, film } in &mut self.bots {
            if node.advance(now) {
                film.take_reports(&mut node.client, &mut ShotCounts::default(), |_, _| ());
                film.take_frame(&node.client);
            }
            while let Some(packet) = node.poll_send() {
                self.server.receive(now, filler.player, &packet);
            }
        }
        self.deliver(now);
        while let Some(report) = self.server.poll_report() {
            self.archive.record(now, &self.server, report);
        }
        let film_of = |player| self.bots.iter().find(|bot| bot.filler.player == player).map(|bot| &bot.film);
        self.archive.send_kill_cams(now, film_of);
        if let Some(decision) = self.server.outcome().filter(|_| self.over.is_none()) {
            let board = self.server.board();
            let winner = decision
                .winner
                .map_or("The match was drawn".to_owned(), |party| format!("{} won", board.name_of(party)));
            self.over = Some((board.flow.until, format!("{winner}. {}", decision.reason.name())));
        }
    }

    pub(super) fn next_wake(&self) -> Instant {
        let wake = self.bots.iter().map(|bot| bot.node.next_wake()).fold(self.server.next_wake(), Instant::min);
        self.began + (wake - Instant::ZERO)
    }

    /// How the match ended, once it is time to go back to the lobby.
    pub(super) fn result(&self, now: Instant) -> Option<String> {
        self.over.as_ref().filter(|(until, _)| self.clock(now) >= *until).map(|(_, result)| result.clone())
    }

    pub(super) fn want_kill_cam(&mut self, member: MemberId, kill: Kill) {
        let Some(GameSeat { player, .. }) = self.seat_of(member) else { return };
        let is_present = |other| self.people.values().any(|person| person.player == other && !person.is_suspended);
        self.archive.want_kill_cam(player, kill, is_present);
    }

    pub(super) fn pass_screen(&mut self, member: MemberId, kill: Kill, clip: Vec<u8>) {
        if let Some(seat) = self.seat_of(member) {
            self.archive.pass_screen(seat.player, kill, clip);
        }
    }

    pub(super) fn want_judgment(&mut self, member: MemberId, game: u8, number: u32) {
        if let Some(seat) = self.seat_of(member).filter(|seat| seat.game == game) {
            self.archive.want_judgment(game, ShotId { player: seat.player, number });
        }
    }

    pub(super) fn poll_send(&mut self) -> Option<(PlayerId, Vec<u8>)> {
        self.outgoing.pop_front()
    }

    pub(super) fn poll_tell(&mut self) -> Option<(PlayerId, Tell)> {
        self.archive.poll_tell()
    }

    fn clock(&self, now: Instant) -> Instant {
        Instant::ZERO + (now - self.began)
    }

    fn seat_person(&mut self, member: &Member, roster: &Roster) {
        match self.people.get_mut(&member.id) {
            Some(person) if member.is_away && !person.is_suspended => {
                person.is_suspended = true;
                self.server.suspend(person.player);
            }
            Some(person) if !member.is_away && person.is_suspended => self.reconnect(member.id),
            None if !member.is_away => {
                let seated = self.admit(&member.name, member.team, roster);
                self.people.extend(seated.map(|player| (member.id, SeatedPerson { player, is_suspended: false })));
            }
            _ => {}
        }
    }

    fn seat_bot(&mut self, team: Team, roster: &Roster, setup: &Setup, now: Instant) {
        let mut names = (1..).map(|number| PlayerName::new(&format!("Bot {number}")));
        let name = names.find(|name| self.bots.iter().all(|bot| bot.filler.name != *name));
        let name = name.expect("there are more numbers than bots");
        let Some(player) = self.admit(&name, team, roster) else { return };
        // The scenario's first seat is the one for a person.
        let index = player.index().max(1);
        let (preferences, seed) = (node::preferences(setup, index), self.seed.nth(player.0.into()));
        // Frames fall together, so that one wake of the thread serves every bot.
        let first_frame = self.bots.first().map_or(self.clock(now), |bot| bot.node.next_wake());
        let mut node = Seated::new(preferences, node::pilot(setup, seed, index), first_frame);
        node.client.supply(self.server.bundle().linked());
        self.bots.push(HostedBot { filler: Filler { name, team, player }, node, film: SeatRecording::new(player) });
    }

    fn admit(&mut self, name: &PlayerName, team: Team, roster: &Roster) -> Option<PlayerId> {
        let player =
            self.server.seat(Entrant { name: name.to_string(), team: roster.plan.has_teams.then_some(team) })?;
        self.clear(player);
        Some(player)
    }

    /// What was meant for a seat's last client would confuse its next.
    fn clear(&mut self, player: PlayerId) {
        self.outgoing.extend(std::iter::from_fn(|| self.server.poll_send()));
        self.outgoing.retain(|(to, _)| *to != player);
        self.archive.forget(player);
    }

    fn deliver(&mut self, now: Instant) {
        self.outgoing.extend(std::iter::from_fn(|| self.server.poll_send()));
        self.outgoing.retain(|(to, packet)| {
            let bot = self.bots.iter_mut().find(|bot| bot.filler.player == *to);
            bot.map(|bot| bot.node.receive(now, packet)).is_none()
        });
    }
}

/// Outside a match, its map is played freely.
fn rules(setup: &Setup, is_match: bool, seed: Seed) -> Rules {
    let mut setup = setup.clone();
    if !is_match && setup.scenario.match_rules.take().is_some() {
        setup.scenario.play.endless_reserve = true;
    }
    Rules::new(&setup, seed.named("shots"))
}
