//! Who is spoken to and who is heard. The microphone, the network, the sound device and the window each hold a clone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::choices::VoiceChoices;
use super::packet::VoicePacket;
use super::playout::{Playout, VoiceTally};
use super::samples_in;
use crate::transport::PlayerKey;

/// One word that the key is held counts for this long, so a window that stops drawing cannot leave it held.
const HELD_FOR: i64 = samples_in(1000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VoiceRoute {
    /// Straight between the members of a hub's party.
    Party,
    /// Through the room of a game.
    Team,
}

/// Sends a packet to these people. It is called on the microphone's thread, and must not wait.
pub type VoiceOutlet = Arc<dyn Fn(&[PlayerKey], &[u8]) + Send + Sync>;

#[derive(Clone, Default)]
pub struct VoiceChat(Arc<Mutex<ChatState>>);

#[derive(Default)]
struct ChatState {
    routes: [RouteState; 2],
    blocked: BTreeSet<PlayerKey>,
    choices: VoiceChoices,
    speakers: BTreeMap<PlayerKey, Playout>,
    /// Samples played so far, and how many the device last took at once.
    played: i64,
    block: i64,
    /// Recorded samples for which the key still counts as held.
    held: i64,
    spurts: u16,
    input_level: f32,
    is_talking: bool,
}

#[derive(Default)]
struct RouteState {
    mates: BTreeSet<PlayerKey>,
    outlet: Option<VoiceOutlet>,
}

/// What a mouth may do with a frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TalkLeave {
    Silent,
    Talk,
    TalkIfLoud,
}

impl VoiceChat {
    fn state(&self) -> MutexGuard<'_, ChatState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` closes the route, and leaves it with no mates.
    pub fn connect(&self, route: VoiceRoute, outlet: Option<VoiceOutlet>) {
        if outlet.is_none() {
            self.set_mates(route, []);
        }
        let before = std::mem::replace(&mut self.state().routes[route as usize].outlet, outlet);
        // It may own a connection, whose end must not wait for the lock.
        drop(before);
    }

    /// The others on a route, without the user.
    pub fn set_mates(&self, route: VoiceRoute, mates: impl IntoIterator<Item = PlayerKey>) {
        let mut state = self.state();
        state.routes[route as usize].mates = mates.into_iter().collect();
        state.forget_strangers();
    }

    /// They are neither heard nor spoken to.
    pub fn set_blocked(&self, blocked: impl IntoIterator<Item = PlayerKey>) {
        let mut state = self.state();
        state.blocked = blocked.into_iter().collect();
        state.forget_strangers();
    }

    /// Without those who are blocked.
    pub fn mates(&self, route: VoiceRoute) -> BTreeSet<PlayerKey> {
        self.state().mates(route).collect()
    }

    pub fn has_mates(&self) -> bool {
        self.state().has_mates()
    }

    pub fn is_mate(&self, key: PlayerKey) -> bool {
        self.state().is_mate(key)
    }

    pub fn choices(&self) -> VoiceChoices {
        self.state().choices.clone()
    }

    pub fn set_choices(&self, choices: VoiceChoices) {
        let mut state = self.state();
        state.speakers.iter_mut().filter(|(key, _)| choices.level(**key).muted).for_each(|(_, playout)| playout.hush());
        state.choices = choices;
    }

    /// Push to talk. Call it in every frame of the window.
    pub fn hold(&self, is_held: bool) {
        self.state().held = if is_held { HELD_FOR } else { 0 };
    }

    /// The loudness of the microphone's last frames, from 0 to 1.
    pub fn input_level(&self) -> f32 {
        self.state().input_level
    }

    /// Whether the user is being sent.
    pub fn is_talking(&self) -> bool {
        self.state().is_talking
    }

    pub fn is_speaking(&self, key: PlayerKey) -> bool {
        self.state().speakers.get(&key).is_some_and(Playout::is_speaking)
    }

    pub fn tally(&self, key: PlayerKey) -> VoiceTally {
        self.state().speakers.get(&key).map(|playout| playout.tally).unwrap_or_default()
    }

    /// `from` must be vouched for by the connection or by the room.
    pub fn receive(&self, route: VoiceRoute, from: PlayerKey, bytes: &[u8]) {
        let mut state = self.state();
        let is_heard = state.mates(route).any(|mate| mate == from) && !state.choices.level(from).muted;
        if let Some(packet) = VoicePacket::read(bytes).filter(|_| is_heard) {
            // It can be played no sooner than in the device's next block, and may be wanted at that block's end.
            let now = state.played + state.block;
            state.speakers.entry(from).or_default().receive(now, &packet);
        }
    }

    /// Adds everyone's next samples.
    pub fn add_to(&self, samples: &mut [f32]) {
        let ChatState { speakers, choices, played, block, .. } = &mut *self.state();
        speakers.iter_mut().for_each(|(key, playout)| playout.add_to(*played, choices.level(*key).gain(), samples));
        *block = samples.len() as i64;
        *played += *block;
    }

    /// Drops the speech that waits, as when there is no device to play it.
    pub fn hush(&self) {
        self.state().speakers.values_mut().for_each(Playout::hush);
    }

    /// Spends this many samples of a press of the key.
    pub(super) fn leave_for(&self, samples: usize) -> TalkLeave {
        let mut state = self.state();
        let was_held = state.held > 0;
        state.held = (state.held - samples as i64).max(0);
        match state.audience() {
            [party, team] if party.is_empty() && team.is_empty() => TalkLeave::Silent,
            _ if was_held => TalkLeave::Talk,
            _ if state.choices.open_mic => TalkLeave::TalkIfLoud,
            _ => TalkLeave::Silent,
        }
    }

    pub(super) fn show_input(&self, level: f32, is_talking: bool) {
        let mut state = self.state();
        (state.input_level, state.is_talking) = (level, is_talking);
    }

    pub(super) fn next_spurt(&self) -> u16 {
        let mut state = self.state();
        state.spurts = state.spurts.wrapping_add(1);
        state.spurts
    }

    /// To everyone who may hear the user.
    pub fn send(&self, packet: &[u8]) {
        let (audience, outlets) = {
            let state = self.state();
            (state.audience(), state.routes.each_ref().map(|route| route.outlet.clone()))
        };
        for (to, outlet) in audience.iter().zip(outlets).filter(|(to, _)| !to.is_empty()) {
            outlet.into_iter().for_each(|outlet| outlet(to, packet));
        }
    }
}

impl ChatState {
    fn mates(&self, route: VoiceRoute) -> impl Iterator<Item = PlayerKey> {
        self.routes[route as usize].mates.difference(&self.blocked).copied()
    }

    fn has_mates(&self) -> bool {
        self.mates(VoiceRoute::Party).chain(self.mates(VoiceRoute::Team)).next().is_some()
    }

    fn is_mate(&self, key: PlayerKey) -> bool {
        self.routes.iter().any(|route| route.mates.contains(&key)) && !self.blocked.contains(&key)
    }

    /// For each route. Someone who is on both is sent to once, and not by way of the game's host.
    fn audience(&self) -> [Vec<PlayerKey>; 2] {
        let party: Vec<_> = self.mates(VoiceRoute::Party).collect();
        let team =
            self.mates(VoiceRoute::Team).filter(|mate| !self.choices.party_only && !party.contains(mate)).collect();
        [party, team]
    }

    fn forget_strangers(&mut self) {
        let mut speakers = std::mem::take(&mut self.speakers);
        speakers.retain(|key, _| self.is_mate(*key));
        self.speakers = speakers;
    }
}
