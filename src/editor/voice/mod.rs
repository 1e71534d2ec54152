//! Voice chat in the editor: the microphone's switch, push to talk, and who is in the party and the team.

mod speakers;
mod widgets;

use std::collections::BTreeMap;
use std::time::Duration;

use eframe::egui::Context;
use hitlab_online::lobby::PlayerName;
use hitlab_online::station::{PartyVoice, Station};
use hitlab_online::transport::PlayerKey;
use hitlab_online::voice::{VoiceChat, VoiceRoute};
pub use speakers::paint_speakers;
pub use widgets::{controls, person, status};

use crate::editor::viewport::{Control, Controller};
use crate::platform::sound::{InputSoundDevice, Microphone, MicrophoneFault, SYSTEM_MICROPHONE, Silence, Speaker};

/// For the meter and the speaking marks.
const REPAINT_EVERY: Duration = Duration::from_millis(100);

pub struct VoiceControls {
    chat: VoiceChat,
    pub device: InputSoundDevice,
    /// `None` until the user turns it on.
    microphone: Option<Microphone>,
    fault: Option<MicrophoneFault>,
    silence: Option<Silence>,
    party: Option<PartyVoice>,
    /// Of the mates on each route. `None` while the user is in no party, or in no game.
    names: [Option<BTreeMap<PlayerKey, PlayerName>>; 2],
    /// Whether the button on the screen was held in the last frame.
    is_button_held: bool,
    talk_key: Option<&'static str>,
}

impl Default for VoiceControls {
    fn default() -> Self {
        Self {
            chat: VoiceChat::default(),
            device: SYSTEM_MICROPHONE,
            microphone: None,
            fault: None,
            silence: None,
            party: None,
            names: [None, None],
            is_button_held: false,
            talk_key: None,
        }
    }
}

impl VoiceControls {
    pub fn chat(&self) -> &VoiceChat {
        &self.chat
    }

    /// Call it in every frame, with the hub's station and the party's members, or with `None` while in no party.
    pub fn follow_party(&mut self, party: Option<(&Station, BTreeMap<PlayerKey, PlayerName>)>) {
        self.party.take_if(|voice| party.as_ref().is_none_or(|(station, _)| !voice.is_on(station)));
        if let Some((station, names)) = &party {
            let voice = self.party.get_or_insert_with(|| PartyVoice::start(Station::clone(station), self.chat.clone()));
            voice.follow(&names.keys().map(|key| (*key, None)).collect());
        }
        self.name(VoiceRoute::Party, party.map(|(_, names)| names));
    }

    /// Call it in every frame, with the names in the lobby, or with `None` while the user is in none.
    pub fn follow_game(&mut self, names: Option<BTreeMap<PlayerKey, PlayerName>>) {
        if names.is_none() {
            self.chat.connect(VoiceRoute::Team, None);
        }
        self.name(VoiceRoute::Team, names);
    }

    /// The microphone does not stay on from one company to the next.
    fn name(&mut self, route: VoiceRoute, names: Option<BTreeMap<PlayerKey, PlayerName>>) {
        let had_company = self.has_company();
        self.names[route as usize] = names;
        if had_company && !self.has_company() {
            self.switch(false);
        }
    }

    /// Call it in every frame. Returns a fault of the microphone when it happens.
    pub fn update(
        &mut self,
        context: &Context,
        controller: &Controller,
        speaker: &mut Speaker,
    ) -> Option<MicrophoneFault> {
        self.chat.hold(std::mem::take(&mut self.is_button_held) || controller.wants_to_talk());
        self.talk_key = controller.label(Control::Talk);
        let has_mates = self.chat.has_mates();
        if has_mates {
            self.silence = speaker.silence().cloned();
            speaker.play(Vec::new());
        }
        if !speaker.is_open() {
            self.chat.hush();
        }
        if has_mates || self.microphone.is_some() {
            context.request_repaint_after(REPAINT_EVERY);
        }
        let fault = self.microphone.take()?.working().map(|microphone| self.microphone = Some(microphone)).err();
        self.fault.clone_from(&fault);
        fault
    }

    fn has_company(&self) -> bool {
        self.names.iter().any(Option::is_some)
    }

    fn switch(&mut self, on: bool) {
        (self.microphone, self.fault) = match on.then(|| Microphone::open(self.device, self.chat.clone())) {
            Some(Err(fault)) => (None, Some(fault)),
            opened => (opened.and_then(Result::ok), None),
        };
    }

    /// Everyone who can be heard, once each.
    fn mates(&self) -> BTreeMap<PlayerKey, &str> {
        let named = self.names.iter().flatten().flatten().filter(|(key, _)| self.chat.is_mate(**key));
        named.map(|(key, name)| (*key, name.as_str())).collect()
    }

    /// Whether a party member's connection is still being made.
    fn is_calling(&self, key: PlayerKey) -> bool {
        self.chat.mates(VoiceRoute::Party).contains(&key)
            && self.party.as_ref().is_some_and(|party| !party.reaches(key))
    }
}
