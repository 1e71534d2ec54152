//! The authority: it steps the world, checks and judges shots, and sends snapshots. It knows of its clients
//! only what their packets say, and of time only what it is told.

mod checks;
mod combat;
mod commands;
mod peer;
mod player;

use std::collections::VecDeque;
use std::sync::Arc;

use crate::game::body::{PlayerId, WorldState};
use crate::game::effect::Kill;
use crate::game::rules::Rules;
use crate::geometry::Shape;
use crate::judge::record::Judged;
use crate::judge::{Past, Trial};
use crate::net::delta::Baselines;
use crate::net::message::{self, Downstream, Upstream};
use crate::time::{Instant, Span, Tick, ms};
use peer::Peer;
use player::Player;

pub use peer::PeerStats;

/// After a longer stall the server gives up the missed time rather than simulate it.
const LONGEST_CATCH_UP: Span = ms(10_000);

/// What the server tells whoever runs it.
#[derive(Debug)]
pub enum Report {
    Tick(WorldState),
    Judged(Box<Judged>),
    Kill(Kill),
}

pub struct Server {
    rules: Arc<Rules>,
    past: Past,
    baselines: Baselines,
    tick: Tick,
    next_tick_at: Instant,
    /// Snapshots owed, in snapshots. It lets their rate be any share of the tick rate.
    snapshots_due: f64,
    /// By player number.
    seats: Vec<(Player, Peer)>,
    /// Projectiles in flight.
    trials: Vec<Trial>,
    outgoing: VecDeque<(PlayerId, Vec<u8>)>,
    reports: VecDeque<Report>,
}

impl Server {
    pub fn new(rules: Rules, now: Instant) -> Self {
        let rules = Arc::new(rules);
        Self {
            past: Past::new(rules.clone()),
            rules,
            baselines: Baselines::default(),
            tick: Tick(0),
            next_tick_at: now,
            snapshots_due: 1.0,
            seats: Vec::new(),
            trials: Vec::new(),
            outgoing: VecDeque::new(),
            reports: VecDeque::new(),
        }
    }

    /// Seats the next player, and returns the number that their packets are to be received under.
    pub fn seat(&mut self) -> PlayerId {
        let id = PlayerId(self.seats.len() as u8);
        self.seats.push((Player::spawned(id, 0, &self.rules), Peer::default()));
        id
    }

    /// Replaces the rules. A client's shots are judged by its old weapon until it has the new one.
    pub fn edit(&mut self, mut rules: Rules, now: Instant) {
        rules.revision = self.rules.revision;
        if rules == *self.rules {
            return;
        }
        rules.revision += 1;
        let old = std::mem::replace(&mut self.rules, Arc::new(rules));
        self.past.set_rules(self.rules.clone());
        for (player, peer) in &mut self.seats {
            player.follow_edit(&old, &self.rules);
            peer.commands.cast_doubt(now);
        }
    }

    /// A packet that cannot be read is dropped, as if the link had lost it.
    pub fn receive(&mut self, now: Instant, from: PlayerId, bytes: &[u8]) {
        self.advance(now);
        let (Ok(packet), Some((_, peer))) = (message::decode::<Upstream>(bytes), self.seats.get_mut(from.index()))
        else {
            return;
        };
        peer.receive(now, packet, &self.past);
        self.act(now, from);
        self.send_rules(now, from);
    }

    pub fn advance(&mut self, now: Instant) {
        if now - self.next_tick_at > LONGEST_CATCH_UP {
            self.next_tick_at = now;
        }
        while self.next_wake() <= now {
            if self.next_tick_at <= self.next_trial_step() {
                self.step(now);
            } else {
                self.step_trial();
            }
        }
    }

    pub fn poll_send(&mut self) -> Option<(PlayerId, Vec<u8>)> {
        self.outgoing.pop_front()
    }

    pub fn poll_report(&mut self) -> Option<Report> {
        self.reports.pop_front()
    }

    pub fn next_wake(&self) -> Instant {
        self.next_tick_at.min(self.next_trial_step())
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The newest tick.
    pub fn world(&self) -> Option<&WorldState> {
        self.past.newest()
    }

    pub fn history_bounds(&self) -> Vec<Shape> {
        self.past.bounds()
    }

    pub fn stats(&self, player: PlayerId) -> PeerStats {
        self.seats.get(player.index()).map(|(_, peer)| peer.stats(&self.rules)).unwrap_or_default()
    }

    fn step(&mut self, now: Instant) {
        let time = self.next_tick_at;
        self.tick = self.tick.next();
        self.next_tick_at += self.rules.netcode.tick();
        for (player, peer) in &mut self.seats {
            if peer.revision() != self.rules.revision {
                peer.commands.cast_doubt(time);
            }
            peer.commands.watch_pace(time, &self.rules.netcode);
            player.step(peer.commands.take(self.tick, time), &self.rules, time);
        }
        let netcode = &self.rules.netcode;
        self.snapshots_due += f64::from(netcode.snapshot_rate()) / f64::from(netcode.tick_hz);
        // Of the ticks that catch up after a stall, only the last is worth sending.
        let sent = self.snapshots_due >= 1.0 - 1e-9 && self.next_tick_at > now;
        let bodies = self.seats.iter().map(|(player, _)| player.body).collect();
        let state = WorldState { tick: self.tick, time, sent, bodies };
        if sent {
            self.snapshots_due = (self.snapshots_due + 1e-9).fract();
            self.send_snapshots(now, &state);
        }
        self.past.record(state.clone());
        self.reports.push_back(Report::Tick(state));
        if self.rules.netcode.flaws.shots_wait_for_input {
            (0..self.seats.len()).for_each(|seat| self.act(time, PlayerId(seat as u8)));
        }
    }

    fn send_snapshots(&mut self, now: Instant, state: &WorldState) {
        self.baselines.record(state);
        for (player, peer) in &mut self.seats {
            if let Some(snapshot) = peer.snapshot(now, state, &self.baselines, player) {
                self.outgoing.push_back((player.body.key.player, snapshot.encode()));
            }
        }
    }

    fn send_rules(&mut self, now: Instant, to: PlayerId) {
        for chunk in self.seats[to.index()].1.rules_due(now, &self.rules) {
            self.outgoing.push_back((to, message::encode(&Downstream::Rules(chunk.clone()))));
        }
    }
}
