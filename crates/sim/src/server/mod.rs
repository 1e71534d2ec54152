//! The authority: it steps the world, checks and judges shots, and sends snapshots. It knows of its clients
//! only what their packets say, and of time only what it is told.

mod checks;
mod combat;
mod commands;
mod peer;
mod player;
mod referee;
mod seats;
mod socket;

use std::collections::VecDeque;
use std::sync::Arc;

use hitlab_rewind::geometry::Shape;
use peer::Peer;
pub use peer::PeerStats;
use player::Player;
use referee::{Books, Referee};
pub use seats::Entrant;
use seats::Seats;
use socket::ServerSocket;

use crate::assets::bundle::Bundle;
use crate::assets::pipeline::ServerPolling;
use crate::game::body::{PlayerId, Vitals, WorldState};
use crate::game::effect::{Blast, Kill};
use crate::game::matches::{Board, Decision, Phase};
use crate::game::posed_tick::PosedTick;
use crate::game::rules::Rules;
use crate::judge::record::Judged;
use crate::judge::{Judging, Past};
use crate::net::board;
use crate::net::delta::Baselines;
use crate::net::message::{self, Downstream, Upstream};
use crate::time::{Instant, Span, Tick, ms};

/// After a longer stall the server gives up the missed time rather than simulate it.
const LONGEST_CATCH_UP: Span = ms(10_000);

/// What the server tells whoever runs it.
#[derive(Debug)]
pub enum ServerReport {
    Tick(Arc<PosedTick>),
    Judged(Box<Judged>),
    Kill(Kill),
    Blast(Blast),
}

pub struct Server {
    rules: Arc<Rules>,
    /// The rules, as they are sent.
    bundle: Arc<Bundle>,
    past: Past,
    baselines: Baselines,
    tick: Tick,
    next_tick_at: Instant,
    /// Snapshots owed, in snapshots. It lets their rate be any share of the tick rate.
    snapshots_due: f64,
    seats: Seats,
    books: Books,
    /// Projectiles in flight.
    trials: Vec<Judging>,
    socket: ServerSocket,
    reports: VecDeque<ServerReport>,
}

impl Server {
    pub fn new(rules: Rules, now: Instant) -> Self {
        let rules = Arc::new(rules);
        let mut server = Self {
            past: Past::new(rules.clone()),
            books: Books::new(rules.seed),
            bundle: Arc::new(rules.to_bundle()),
            rules,
            baselines: Baselines::default(),
            tick: Tick(0),
            next_tick_at: now,
            snapshots_due: 1.0,
            seats: Seats::default(),
            trials: Vec::new(),
            socket: ServerSocket::default(),
            reports: VecDeque::new(),
        };
        server.restart_match(now);
        server
    }

    /// Returns the number that the player's packets are to be received under, or `None` if the server is full.
    pub fn seat(&mut self, entrant: Entrant) -> Option<PlayerId> {
        let id = self.seats.reserve(entrant)?;
        self.reconnect(id);
        Some(id)
    }

    /// Frees a player's number.
    pub fn unseat(&mut self, id: PlayerId) {
        self.suspend(id);
        self.seats.release(id);
        self.books.board.standings.get_mut(id.index()).map(Option::take);
    }

    /// Takes a player's body and connection away, and keeps their number, team, score and money.
    pub fn suspend(&mut self, id: PlayerId) {
        self.referee(self.last_tick_at()).into_iter().for_each(|mut referee| referee.withdraw(id));
        self.seats.vacate(id);
        self.trials.retain(|trial| trial.shooter() != id);
        self.socket.forget(id);
    }

    /// Gives a seated or suspended player a new life, and a connection for a client that starts from nothing.
    pub fn reconnect(&mut self, id: PlayerId) {
        self.suspend(id);
        let (rules, mut peer) = (&self.rules, Peer::default());
        peer.unconfirmed.add(&board::changes(&Board::default(), &self.books.published), id);
        if self.seats.occupy(id, |life| (Player::spawned(id, life, &rules.spawn(id), rules), peer)) {
            self.referee(self.last_tick_at()).into_iter().for_each(|mut referee| referee.admit(id));
        }
    }

    /// Replaces the rules. A client's shots are judged by its old weapon until it has the new one. Another
    /// mode, map or list of weapons starts a match again.
    pub fn edit(&mut self, mut rules: Rules, now: Instant) {
        rules.revision = self.rules.revision;
        if rules == *self.rules {
            return;
        }
        rules.revision += 1;
        tracing::debug!(revision = rules.revision, "the rules changed");
        self.bundle = Arc::new(rules.to_bundle());
        let old = std::mem::replace(&mut self.rules, Arc::new(rules));
        self.past.set_rules(self.rules.clone());
        for (player, peer) in self.seats.iter_mut() {
            player.follow_edit(&old, &self.rules);
            peer.commands.cast_doubt(now);
        }
        if !is_same_match(&old, &self.rules) {
            self.restart_match(now);
        }
    }

    /// A packet that cannot be read is dropped, as if the link had lost it.
    pub fn receive(&mut self, now: Instant, from: PlayerId, bytes: &[u8]) {
        self.advance(now);
        let packet = message::decode::<Upstream>(bytes);
        let packet =
            packet.inspect_err(|error| tracing::debug!(player = from.0, %error, "the server dropped a packet"));
        let (Ok(packet), Some(_)) = (packet, self.seats.get(from)) else { return };
        match self.rules.netcode.pipeline.server_reads {
            ServerPolling::OnArrival => self.read(now, now, from, packet),
            ServerPolling::EachTick => self.socket.keep_unread(from, packet),
        }
    }

    pub fn advance(&mut self, now: Instant) {
        self.socket.advance(now);
        if now - self.next_tick_at > LONGEST_CATCH_UP {
            tracing::warn!(
                ms = (now - self.next_tick_at).ms(),
                "the server stalled, and skips the time that it missed"
            );
            self.next_tick_at = now;
        }
        while self.next_tick_at.min(self.next_trial_step()) <= now {
            if self.next_tick_at <= self.next_trial_step() {
                self.step(now);
            } else {
                self.step_trial();
            }
        }
    }

    pub fn poll_send(&mut self) -> Option<(PlayerId, Vec<u8>)> {
        self.socket.poll_send()
    }

    pub fn poll_report(&mut self) -> Option<ServerReport> {
        self.reports.pop_front()
    }

    pub fn next_wake(&self) -> Instant {
        self.next_tick_at.min(self.next_trial_step()).min(self.socket.next_wake())
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The rules as clients get them. Its large files reach a client by [`crate::client::Client::supply`].
    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    /// The newest tick.
    pub fn world(&self) -> Option<&WorldState> {
        self.past.newest()
    }

    pub fn history_bounds(&self) -> Vec<Shape> {
        self.past.bounds()
    }

    pub fn stats(&self, player: PlayerId) -> PeerStats {
        self.seats.get(player).map(|(_, peer)| peer.stats(&self.rules)).unwrap_or_default()
    }

    /// The match as of the newest tick. On the range it is empty.
    pub fn board(&self) -> &Arc<Board> {
        &self.books.published
    }

    /// `Some` from a match's end until the next one warms up.
    pub fn outcome(&self) -> Option<Decision> {
        self.board().flow.result.filter(|_| self.board().flow.phase == Phase::MatchEnd)
    }

    pub fn vitals(&self, player: PlayerId) -> Option<Vitals> {
        self.seats.get(player).map(|(player, _)| player.vitals)
    }

    /// The length of the longest list that play can make grow.
    pub fn longest_queue(&self) -> usize {
        let own = [self.trials.len(), self.socket.longest_queue(), self.reports.len(), self.books.board.props.len()];
        own.into_iter().chain(self.seats.iter().map(|(_, peer)| peer.longest_queue())).max().unwrap_or(0)
    }

    fn last_tick_at(&self) -> Instant {
        self.world().map_or(self.next_tick_at, |world| world.time)
    }

    /// `None` on the range.
    fn referee(&mut self, now: Instant) -> Option<Referee<'_>> {
        let Self { books, seats, rules, past, tick, .. } = self;
        Some(Referee { match_rules: rules.match_rules.as_ref()?, books, seats, rules, past, now, tick: *tick })
    }

    fn restart_match(&mut self, now: Instant) {
        self.books.clear();
        self.referee(now).into_iter().for_each(|mut referee| referee.warm_up());
    }

    fn read(&mut self, now: Instant, arrived_at: Instant, from: PlayerId, packet: Upstream) {
        let Some((_, peer)) = self.seats.get_mut(from) else { return };
        peer.receive(now, arrived_at, packet, &self.past);
        self.act(now, from);
        self.send_rules(now, from);
    }

    fn step(&mut self, now: Instant) {
        let time = self.next_tick_at;
        while let Some((arrived_at, from, packet)) = self.socket.read() {
            self.read(time, arrived_at, from, packet);
        }
        self.tick = self.tick.next();
        self.next_tick_at += self.rules.netcode.tick();
        for (player, peer) in self.seats.iter_mut() {
            if peer.revision() != self.rules.revision {
                peer.commands.cast_doubt(time);
            }
            peer.commands.watch_pace(time, &self.rules.netcode);
            player.step(peer.command(player.id(), &self.books.board, self.tick, time), &self.rules, time);
        }
        self.referee(time).into_iter().for_each(|mut referee| referee.step());
        self.reports.extend(self.books.blasts.drain(..).map(ServerReport::Blast));
        std::mem::take(&mut self.books.kills).into_iter().for_each(|kill| self.announce(kill));
        self.books.publish(&mut self.seats);
        let netcode = &self.rules.netcode;
        self.snapshots_due += f64::from(netcode.snapshot_rate()) / f64::from(netcode.tick_hz);
        // Of the ticks that catch up after a stall, only the last is worth sending.
        let sent = self.snapshots_due >= 1.0 - 1e-9 && self.next_tick_at > now;
        let bodies = self.seats.iter().map(|(player, _)| player.body).collect();
        let state = PosedTick::new(WorldState { tick: self.tick, time, sent, bodies });
        if sent {
            self.snapshots_due = (self.snapshots_due + 1e-9).fract();
            self.send_snapshots(now, &state);
        }
        self.past.record(state.clone());
        self.reports.push_back(ServerReport::Tick(state));
        if self.rules.netcode.shots_wait_for_their_tick() {
            self.seats.ids().into_iter().for_each(|id| self.act(time, id));
        }
    }

    fn send_snapshots(&mut self, now: Instant, state: &WorldState) {
        self.baselines.record(state);
        let wait = self.rules.netcode.snapshot_wait();
        for (player, peer) in self.seats.iter_mut() {
            if let Some(snapshot) = peer.snapshot(now + wait, state, &mut self.baselines, player, &self.books.published)
            {
                self.socket.send_after(wait, player.body.key.player, snapshot.encode());
            }
        }
    }

    fn send_rules(&mut self, now: Instant, to: PlayerId) {
        let Some((_, peer)) = self.seats.get_mut(to) else { return };
        for chunk in peer.rules_due(now, &self.rules, &self.bundle) {
            self.socket.send_after(Span::ZERO, to, message::encode(&Downstream::Rules(chunk.clone())));
        }
    }
}

/// Whether a match can go on under edited rules.
fn is_same_match(old: &Rules, new: &Rules) -> bool {
    let [old_mode, new_mode] = [old, new].map(|rules| rules.match_rules.as_ref().map(|match_rules| match_rules.mode));
    let [old_offers, new_offers] =
        [old, new].map(|rules| rules.armory.shop.offers.iter().map(|offer| (&offer.weapon, offer.slot)));
    old_mode == new_mode && old.map == new.map && old_offers.eq(new_offers)
}
