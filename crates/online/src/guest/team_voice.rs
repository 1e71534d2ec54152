//! A guest's part in team voice: it keeps a chat's team in line with the roster, and carries its packets.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use crate::lobby::{MemberId, Roster};
use crate::talk::Speech;
use crate::transport::PlayerKey;
use crate::voice::{VoiceChat, VoiceRoute};

/// Later packets are dropped while this many wait to be sent.
const MOST_WAITING: usize = 16;

pub struct TeamVoice {
    chat: VoiceChat,
    mates: Vec<(MemberId, PlayerKey)>,
    spoken: Receiver<(Vec<PlayerKey>, Vec<u8>)>,
}

impl TeamVoice {
    pub fn new(chat: VoiceChat) -> Self {
        let (sender, spoken) = sync_channel(MOST_WAITING);
        let outlet = move |to: &[PlayerKey], packet: &[u8]| drop(sender.try_send((to.to_vec(), packet.to_vec())));
        chat.connect(VoiceRoute::Team, Some(Arc::new(outlet)));
        Self { chat, mates: Vec::new(), spoken }
    }

    pub fn follow(&mut self, me: MemberId, roster: &Roster) {
        self.mates = roster.voice_mates(me).map(|mate| (mate.id, mate.key)).collect();
        self.chat.set_mates(VoiceRoute::Team, self.mates.iter().map(|(_, key)| *key));
    }

    pub fn hear(&self, from: MemberId, packet: &[u8]) {
        if let Some((_, key)) = self.mates.iter().find(|(id, _)| *id == from) {
            self.chat.receive(VoiceRoute::Team, *key, packet);
        }
    }

    pub fn poll_speech(&self) -> Option<Speech> {
        let (keys, packet) = self.spoken.try_recv().ok()?;
        Some(Speech {
            to: self.mates.iter().filter(|(_, key)| keys.contains(key)).map(|(id, _)| *id).collect(),
            packet,
        })
    }
}
