//! The connections that carry a party's voice, one between each two members. No game is needed.

use core::net::SocketAddr;
use core::time::Duration;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use iroh::endpoint::Connection;
use tokio::task::{AbortHandle, JoinSet};

use super::endpoint::{Station, lock};
use super::runtime::runtime;
use super::urgency::Urgency;
use crate::transport::PlayerKey;
use crate::voice::{VoiceChat, VoiceRoute};

const SERVICE: &[u8] = b"hitlab/voice/1";
const PATIENCE: Duration = Duration::from_secs(5);
/// Two members hear of their party at slightly different times, so the first try is often refused.
const REDIAL_AFTER: Duration = Duration::from_millis(500);

/// Dropping it hangs up.
pub struct PartyVoice {
    station: Station,
    lines: VoiceLines,
    answering: AbortHandle,
    dialing: BTreeMap<PlayerKey, AbortHandle>,
}

#[derive(Clone)]
struct VoiceLines {
    chat: VoiceChat,
    open: Arc<Mutex<BTreeMap<PlayerKey, Connection>>>,
}

impl PartyVoice {
    pub fn start(station: Station, chat: VoiceChat) -> Self {
        let lines = VoiceLines { chat, open: Arc::default() };
        let open = Arc::clone(&lines.open);
        let outlet = move |to: &[PlayerKey], packet: &[u8]| {
            let open = lock(&open);
            // Speech that cannot go now is of no use later.
            to.iter()
                .filter_map(|key| open.get(key))
                .for_each(|line| drop(line.send_datagram(Bytes::copy_from_slice(packet))));
        };
        lines.chat.connect(VoiceRoute::Party, Some(Arc::new(outlet)));
        let (mut callers, answerer) = (station.listen(SERVICE), lines.clone());
        let answering = runtime().spawn(async move {
            let mut calls = JoinSet::new();
            while let Some(line) = callers.recv().await {
                while calls.try_join_next().is_some() {}
                calls.spawn(answerer.clone().carry(line));
            }
        });
        Self { station, lines, answering: answering.abort_handle(), dialing: BTreeMap::new() }
    }

    pub fn is_on(&self, station: &Station) -> bool {
        (self.station.key(), self.station.address()) == (station.key(), station.address())
    }

    /// The party, with or without the user. A member with no address is found through the relay. Call it again after
    /// a change of who is blocked.
    pub fn follow(&mut self, members: &BTreeMap<PlayerKey, Option<SocketAddr>>) {
        let own = self.station.key();
        self.lines.chat.set_mates(VoiceRoute::Party, members.keys().copied().filter(|key| *key != own));
        let mates = self.lines.chat.mates(VoiceRoute::Party);
        self.keep_only(&mates);
        // Of each two, the lesser key dials.
        for key in mates.into_iter().filter(|key| own < *key) {
            let dial = || self.lines.clone().keep_dialing(self.station.clone(), key, members[&key]);
            self.dialing.entry(key).or_insert_with(|| runtime().spawn(dial()).abort_handle());
        }
    }

    pub fn reaches(&self, key: PlayerKey) -> bool {
        lock(&self.lines.open).get(&key).is_some_and(|line| line.close_reason().is_none())
    }

    fn keep_only(&mut self, mates: &BTreeSet<PlayerKey>) {
        self.dialing.extract_if(.., |key, _| !mates.contains(key)).for_each(|(_, task)| task.abort());
        lock(&self.lines.open).extract_if(.., |key, _| !mates.contains(key)).for_each(|(_, line)| hang_up(&line));
    }
}

impl Drop for PartyVoice {
    fn drop(&mut self) {
        self.lines.chat.connect(VoiceRoute::Party, None);
        self.answering.abort();
        self.keep_only(&BTreeSet::new());
    }
}

impl VoiceLines {
    async fn keep_dialing(self, station: Station, key: PlayerKey, address: Option<SocketAddr>) {
        loop {
            if let Ok(line) = station.dial(key, address, SERVICE, Urgency::Realtime, PATIENCE).await {
                self.clone().carry(line).await;
            }
            tokio::time::sleep(REDIAL_AFTER).await;
        }
    }

    /// Until the line closes. A stranger's is closed at once.
    async fn carry(self, line: Connection) {
        let key = PlayerKey::from(line.remote_id());
        if !self.chat.mates(VoiceRoute::Party).contains(&key) {
            return hang_up(&line);
        }
        lock(&self.open).insert(key, line.clone()).iter().for_each(hang_up);
        while let Ok(packet) = line.read_datagram().await {
            self.chat.receive(VoiceRoute::Party, key, &packet);
        }
    }
}

fn hang_up(line: &Connection) {
    line.close(0_u32.into(), b"");
}
