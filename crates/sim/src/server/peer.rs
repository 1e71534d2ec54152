//! What the server knows of one connection: what has been acknowledged, and what is still to be said.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;

use super::checks::{Acknowledged, ShotChecker};
use super::commands::Commands;
use super::player::Player;
use crate::assets::bundle::Bundle;
use crate::game::arms::WeaponAction;
use crate::game::body::{PlayerId, WorldState};
use crate::game::input::MoveCommand;
use crate::game::matches::Board;
use crate::game::rules::Rules;
use crate::judge::Past;
use crate::judge::record::Refusal;
use crate::net::board::Unconfirmed;
use crate::net::delta::Baselines;
use crate::net::message::{Gunfire, MAX_GUNFIRE, Notice, Pong, Snapshot, Upstream};
use crate::net::ordered::{Inbox, OrderedBatch, Outbox, WINDOW};
use crate::net::revision;
use crate::net::revision::RevisionChunk;
use crate::time::{Instant, Span, Tick, ms};

/// The weight of a new sample in the round-trip estimate, as TCP has it.
const SMOOTHING: f64 = 0.125;
/// The most of a snapshot that a match's board may take, so that verdicts still find room.
const BOARD_BYTES: usize = 600;
const CHUNKS_AT_ONCE: usize = 32;
/// How many revisions of the rules a shot on its way can still name.
const REVISIONS_KEPT: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct PeerStats {
    pub ticks: u64,
    /// Ticks whose input had not arrived.
    pub starved: u64,
    /// How much input is waiting for its tick.
    pub input_margin: Span,
    /// In the order of [`Refusal::ALL`].
    pub refusals: [u32; Refusal::ALL.len()],
}

#[derive(Default)]
pub struct Peer {
    pub commands: Commands,
    /// Each with the time of its first arrival.
    pub actions: Inbox<(WeaponAction, Instant)>,
    pub notices: Outbox<Notice>,
    pub unconfirmed: Unconfirmed,
    pub inspector: ShotChecker,
    pub acknowledged: Acknowledged,
    pub round_trip: Option<Span>,
    pub latest_round_trip: Span,
    pub hurt_from: Option<Vec3>,
    /// Verdicts that will need room among the notices.
    pub in_flight: usize,
    gunfire: Vec<Gunfire>,
    heard: bool,
    /// The newest snapshot that the client is known to have.
    baseline: Option<Tick>,
    /// The latest packet's own time, and its arrival.
    ping: Option<(Instant, Instant)>,
    /// The revisions that the client has held, oldest first.
    held: VecDeque<Arc<Rules>>,
    /// The bundle of the newest of them.
    held_bundle: Arc<Bundle>,
    transfer: Option<Transfer>,
}

/// Rules on their way. Later edits wait for it, so a drag costs one transfer for each round trip.
struct Transfer {
    rules: Arc<Rules>,
    bundle: Arc<Bundle>,
    chunks: Vec<RevisionChunk>,
    first_missing: usize,
    again_at: Instant,
}

impl Peer {
    /// The ping that the server measures includes the wait from `arrived_at` to `now`, as an engine's does.
    pub fn receive(&mut self, now: Instant, arrived_at: Instant, packet: Upstream, past: &Past) {
        (self.heard, self.ping) = (true, Some((packet.sent_at, arrived_at)));
        if let Some((sent, waited)) = packet.snapshot.and_then(|(tick, waited)| Some((past.state(tick)?.time, waited)))
        {
            let sample = (now - sent - waited.max(Span::ZERO)).max(Span::ZERO);
            self.latest_round_trip = sample;
            self.round_trip = Some(self.round_trip.map_or(sample, |old| old + (sample - old).scaled(SMOOTHING)));
        }
        if let Some(transfer) = self.transfer.take_if(|transfer| transfer.rules.revision == packet.revision) {
            if self.held.len() == REVISIONS_KEPT {
                self.held.pop_front();
            }
            self.held.push_back(transfer.rules);
            self.held_bundle = transfer.bundle;
        }
        if let Some(transfer) =
            self.transfer.as_mut().filter(|transfer| transfer.rules.revision == packet.wanted_chunk.0)
        {
            transfer.first_missing =
                transfer.first_missing.max(packet.wanted_chunk.1.into()).min(transfer.chunks.len());
        }
        // Every action still to come was made after a packet that had none to add, and so knew what that knew.
        if packet.actions.made <= self.actions.count() {
            self.acknowledged.raise(packet.snapshot.map(|(tick, _)| tick), packet.revision);
        }
        self.baseline = self.baseline.max(packet.snapshot.map(|(tick, _)| tick));
        packet.snapshot.into_iter().for_each(|(tick, _)| self.unconfirmed.acknowledge(tick));
        self.notices.acknowledge(packet.notices_received);
        self.commands.receive(now, packet.sent_at, packet.tick, &packet.commands);
        self.actions.receive(packet.actions.items.into_iter().map(|(number, action)| (number, (action, arrived_at))));
    }

    /// The newest revision that the client is known to have, or 0.
    pub fn revision(&self) -> u32 {
        self.held.back().map_or(0, |rules| rules.revision)
    }

    pub fn rules_of(&self, revision: u32) -> Option<&Arc<Rules>> {
        self.held.iter().rfind(|rules| rules.revision == revision)
    }

    /// The chunks to send now.
    pub fn rules_due(&mut self, now: Instant, rules: &Arc<Rules>, bundle: &Arc<Bundle>) -> &[RevisionChunk] {
        if self.transfer.is_none() && self.revision() != rules.revision {
            let chunks = revision::chunks(&self.held_bundle, bundle, rules);
            let (rules, bundle) = (rules.clone(), bundle.clone());
            self.transfer = Some(Transfer { rules, bundle, chunks, first_missing: 0, again_at: now });
        }
        let Some(transfer) = self.transfer.as_mut().filter(|transfer| transfer.again_at <= now) else { return &[] };
        transfer.again_at = now + self.round_trip.unwrap_or(ms(100)).min(ms(500)) + ms(40);
        let missing = &transfer.chunks[transfer.first_missing..];
        &missing[..missing.len().min(CHUNKS_AT_ONCE)]
    }

    /// The input for `tick`, held to what a match allows: no step while frozen, and only a weapon that is carried.
    pub fn command(&mut self, id: PlayerId, board: &Board, tick: Tick, time: Instant) -> Option<MoveCommand> {
        let mut command = self.commands.take(tick, time)?;
        let Some(own) = board.standing(id) else { return Some(command) };
        if own.inventory.slot_of(command.slot()).is_none() {
            self.commands.cast_doubt(time);
            command = command.with_slot(own.inventory.items().next().map_or(0, |item| item.weapon));
        }
        Some(if time < board.flow.frozen_until() { command.rooted() } else { command })
    }

    /// For news that can be done without: a client that has been silent for hundreds of them loses some.
    pub fn notify(&mut self, notice: Notice) {
        if self.notices.room() > self.in_flight {
            self.notices.push(notice);
        }
    }

    pub fn longest_queue(&self) -> usize {
        (WINDOW - self.notices.room()).max(self.gunfire.len()).max(self.held.len())
    }

    pub fn tell_of(&mut self, gunfire: Gunfire) {
        if self.gunfire.len() < MAX_GUNFIRE {
            self.gunfire.push(gunfire);
        }
    }

    /// Nothing is sent to an address that has not spoken.
    pub fn snapshot(
        &mut self,
        leaves_at: Instant,
        state: &WorldState,
        baselines: &mut Baselines,
        player: &Player,
        board: &Board,
    ) -> Option<Snapshot> {
        let mut snapshot = self.heard.then(|| Snapshot {
            tick: state.tick,
            time: state.time,
            you: player.body.key.player,
            echo: self.ping.take().map(|(sent_at, arrived)| Pong {
                sent_at,
                held: state.time - arrived,
                late: leaves_at - state.time,
            }),
            commands_received: self.commands.received(),
            actions_received: self.actions.count(),
            bodies: baselines.encode(self.baseline),
            vitals: player.vitals,
            hurt_from: self.hurt_from.take(),
            gunfire: Vec::new(),
            notices: OrderedBatch { made: u32::MAX, items: Vec::new() },
            board: Vec::new(),
        })?;
        // The room is measured before what can be shed is added.
        if !self.unconfirmed.is_empty() {
            snapshot.board = self.unconfirmed.due(board, state.tick, snapshot.room().min(BOARD_BYTES));
        }
        Some(Snapshot { gunfire: std::mem::take(&mut self.gunfire), notices: self.notices.batch(), ..snapshot })
    }

    pub fn stats(&self, rules: &Rules) -> PeerStats {
        let mut refusals = self.inspector.refusals;
        refusals[Refusal::Speed as usize] = self.commands.hurried_s;
        PeerStats {
            ticks: self.commands.ticks,
            starved: self.commands.starved,
            input_margin: rules.netcode.tick() * self.commands.buffered(),
            refusals,
        }
    }
}
