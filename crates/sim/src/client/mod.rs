//! One player's machine: `Input` in, `View` out. It knows the server only through packets, and every time that
//! it is given is on its own clock.

pub mod aiming;
mod attendance;
mod bystanders;
mod cheat;
mod clocks;
mod commons;
mod flaws;
mod game;
mod gunnery;
mod interface;
mod pacing;
mod prediction;
mod sampling;
mod snapshots;

use std::collections::VecDeque;
use std::sync::Arc;

use cheat::Cheater;
use clocks::LinkTiming;
pub use commons::Commons;
use game::ClientGame;
pub use interface::{ClientPreferences, ClientReport, ClientStats};
use pacing::Pacing;
use snapshots::Snapshots;

use crate::assets::bundle::{Blob, BundleEntry};
use crate::assets::pipeline::ClientPolling;
use crate::game::arms::WeaponAction;
use crate::game::input::Input;
use crate::game::rules::Rules;
use crate::game::view::View;
use crate::net::clock::Steady;
use crate::net::delta::Baselines;
use crate::net::message::{self, Downstream, Notice, Snapshot, Upstream};
use crate::net::ordered::{Inbox, OrderedBatch, Outbox, WINDOW};
use crate::net::revision::Assembly;
use crate::time::{Instant, Tick};

/// Past this many packets that wait for a frame, the oldest are dropped.
const MOST_UNREAD: usize = 1024;

pub struct Client {
    preferences: ClientPreferences,
    rules: Option<Arc<Rules>>,
    cheater: Cheater,
    assembly: Assembly,
    clock: Steady,
    timing: LinkTiming,
    baselines: Baselines,
    commons: Commons,
    snapshots: Snapshots,
    /// The newest snapshot's tick, and when it came.
    newest: Option<(Tick, Instant)>,
    commands_received: Tick,
    actions: Outbox<WeaponAction>,
    notices: Inbox<Notice>,
    /// `None` until the rules have come and the clocks are set.
    game: Option<ClientGame>,
    pacing: Pacing,
    unread: VecDeque<Vec<u8>>,
    outgoing: VecDeque<Vec<u8>>,
    reports: VecDeque<ClientReport>,
}

impl Client {
    pub fn new(preferences: ClientPreferences) -> Self {
        Self {
            preferences,
            rules: None,
            cheater: Cheater::default(),
            assembly: Assembly::default(),
            clock: Steady::default(),
            timing: LinkTiming::default(),
            baselines: Baselines::default(),
            commons: Commons::default(),
            snapshots: Snapshots::default(),
            newest: None,
            commands_received: Tick(0),
            actions: Outbox::default(),
            notices: Inbox::default(),
            game: None,
            pacing: Pacing::default(),
            unread: VecDeque::new(),
            outgoing: VecDeque::new(),
            reports: VecDeque::new(),
        }
    }

    /// Spares it the work that another client with the same commons has done.
    pub fn share(&mut self, commons: Commons) {
        self.commons = commons;
    }

    pub fn set_preferences(&mut self, preferences: ClientPreferences) {
        self.preferences = preferences;
    }

    /// A packet that cannot be read is dropped, as if the link had lost it.
    pub fn receive(&mut self, now: Instant, bytes: &[u8]) {
        if self.rules.as_ref().is_none_or(|rules| rules.netcode.pipeline.client_reads == ClientPolling::OnArrival) {
            return self.read(now, bytes);
        }
        if self.unread.len() == MOST_UNREAD {
            self.unread.pop_front();
        }
        self.unread.push_back(bytes.to_vec());
    }

    /// Hands over large files that the rules name, or may name later. Packets carry only their hashes.
    pub fn supply(&mut self, blobs: impl IntoIterator<Item = Blob>) {
        let rules = self.assembly.supply(blobs);
        self.adopt(rules);
    }

    /// The large files that the server's rules name and that have not been supplied. The rules wait for all but models.
    pub fn lacking(&self) -> impl Iterator<Item = &BundleEntry> {
        self.assembly.lacking()
    }

    /// Runs one frame. `play` is shown the frame before it turns and fires, so a shot is traced against what it saw.
    pub fn frame(&mut self, now: Instant, play: impl FnOnce(&View) -> Input) {
        while let Some(bytes) = self.unread.pop_front() {
            self.read(now, &bytes);
        }
        let now = self.clock.read(now);
        let (mut has_news, room) = (false, self.actions.room());
        if let Some(rules) = &self.rules {
            let rules = &*self.cheater.rules(self.preferences.cheat, rules);
            if self.game.is_none() {
                self.game = ClientGame::join(now, rules, &self.timing, &self.snapshots, &self.preferences);
            }
            if let Some(game) = &mut self.game {
                has_news = game.begin_frame(now, rules, &self.timing, &self.snapshots, &self.preferences);
                let input = play(game.view());
                game.finish_frame(&input, &mut self.snapshots, &self.preferences, &mut self.actions, &mut self.reports);
                let made = room - self.actions.room();
                self.cheater.forge(&mut self.actions, made, rules, self.snapshots.me());
            }
        }
        let netcode = self.rules.as_ref().map(|rules| &rules.netcode);
        if self.pacing.sends(now, netcode, has_news, self.actions.room() != room) {
            self.send(now);
        }
    }

    /// The last frame.
    pub fn view(&self) -> Option<&View> {
        self.game.as_ref().map(ClientGame::view)
    }

    /// The newest tick that this client has stepped its own player through.
    pub fn predicted_tick(&self) -> Option<Tick> {
        self.game.as_ref().map(ClientGame::predicted_tick)
    }

    pub fn poll_send(&mut self) -> Option<Vec<u8>> {
        self.outgoing.pop_front()
    }

    pub fn poll_report(&mut self) -> Option<ClientReport> {
        self.reports.pop_front()
    }

    pub fn stats(&self) -> ClientStats {
        let round_trip = self.timing.round_trip();
        ClientStats { round_trip, ..self.game.as_ref().map(ClientGame::stats).unwrap_or_default() }
    }

    /// The length of the longest list that play can make grow.
    pub fn longest_queue(&self) -> usize {
        let own = [self.outgoing.len(), self.reports.len(), WINDOW - self.actions.room(), self.snapshots.count()];
        own.into_iter().chain(self.game.as_ref().map(ClientGame::longest_queue)).max().unwrap_or(0)
    }

    fn read(&mut self, now: Instant, bytes: &[u8]) {
        let now = self.clock.read(now);
        match &mut message::decode(bytes) {
            Ok(Downstream::Snapshot(snapshot)) => self.receive_snapshot(now, snapshot),
            Ok(Downstream::Notices(notices)) => self.receive_notices(now, notices),
            Ok(Downstream::Rules(chunk)) => {
                let rules = self.assembly.add(chunk.clone());
                self.adopt(rules);
            }
            Err(error) => tracing::debug!(%error, "a client dropped a packet"),
        }
    }

    fn adopt(&mut self, rules: Option<Rules>) {
        if let Some(rules) = rules {
            self.rules = Some(self.commons.lock().adopt(rules));
        }
    }

    fn receive_snapshot(&mut self, now: Instant, snapshot: &mut Snapshot) {
        let Snapshot { tick, time, bodies, .. } = &*snapshot;
        let state = self.baselines.decode(*tick, *time, bodies, &mut self.commons.lock().snapshots);
        let Some(mut state) = state else { return };
        if let Some(rules) = &self.rules {
            flaws::coarsen(&mut state, snapshot.you, &rules.netcode.flaws);
        }
        if !self.snapshots.insert(state, snapshot.you, snapshot.vitals) {
            return;
        }
        let now = self.timing.due(snapshot.time).map_or(now, |due| self.clock.vouch(now, due));
        self.timing.add(now, snapshot);
        self.actions.acknowledge(snapshot.actions_received);
        if self.newest.is_none_or(|(newest, _)| snapshot.tick > newest) {
            (self.newest, self.commands_received) = (Some((snapshot.tick, now)), snapshot.commands_received);
            self.snapshots.update_board(std::mem::take(&mut snapshot.board));
        }
        if let Some(game) = &mut self.game {
            game.hear(snapshot);
        }
        self.receive_notices(now, &mut snapshot.notices);
    }

    fn receive_notices(&mut self, now: Instant, notices: &mut OrderedBatch<Notice>) {
        self.notices.receive(notices.items.drain(..));
        while let Some(notice) = self.notices.take() {
            if let Some(answer) = self.game.as_mut().and_then(|game| game.notice(now, notice)) {
                self.reports.push_back(ClientReport::Answered(answer));
            }
        }
    }

    fn send(&mut self, now: Instant) {
        let (tick, commands) =
            self.game.as_ref().map(|game| game.commands_after(self.commands_received)).unwrap_or_default();
        let mut packet = Upstream {
            sent_at: now,
            snapshot: self.newest.map(|(tick, arrived)| (tick, now - arrived)),
            revision: self.rules.as_ref().map_or(0, |rules| rules.revision),
            wanted_chunk: self.assembly.wanted(),
            notices_received: self.notices.count(),
            tick,
            commands,
            actions: self.actions.batch(),
        };
        self.cheater.hurry(&mut packet);
        self.outgoing.push_back(message::encode(&packet));
    }
}
