//! The editor's connection to a hub, which outlasts its games. It signs in again at the next start.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui;
use hitlab_online::hub::{HubClient, HubEvent, HubInvite, HubLink, HubRequest, HubRole, HubSnapshot, HubVisit};
use hitlab_online::lobby::PlayerName;
use serde::{Deserialize, Serialize};

use super::documents::Libraries;
use super::live_game::LiveGame;
use super::ui::{Tone, sentence};
use super::voice::VoiceControls;
use crate::platform::disk::{self, DiskError};
use crate::platform::identity;
use crate::platform::log::OrLog;

const FILE: &str = "hub.json";

#[derive(Default)]
pub struct HubLogin {
    data_folder: Option<PathBuf>,
    client: Option<Arc<HubClient>>,
    /// As of this frame.
    snapshot: HubSnapshot,
    /// The hub that is or was last signed in to, without the secret that admits newcomers.
    known: Option<HubInvite>,
    /// The hub that is being tried, until it has let this machine in.
    trying: Option<HubInvite>,
}

#[derive(Serialize, Deserialize)]
struct HubMembership {
    format: u32,
    hub: String,
    is_signed_in: bool,
}

impl HubLogin {
    /// Signs in to the hub that the user was signed in to when the editor closed.
    pub fn resume(data_folder: Option<PathBuf>, context: &egui::Context) -> Self {
        let file = data_folder.as_ref().map(|folder| folder.join(FILE)).filter(|file| file.exists());
        let kept =
            file.and_then(|file| serde_json::from_str::<HubMembership>(&disk::read_text(file).or_log()?).or_log());
        let known = kept.as_ref().and_then(|kept| kept.hub.parse::<HubInvite>().or_log());
        let mut login = Self { data_folder, known: known.clone(), ..Self::default() };
        if let Some(invite) = known.filter(|_| kept.is_some_and(|kept| kept.is_signed_in)) {
            login.sign_in(invite, None, context).or_log();
        }
        login
    }

    /// Without a `name`, the one that the hub knows stays.
    pub fn sign_in(
        &mut self,
        invite: HubInvite,
        name: Option<PlayerName>,
        context: &egui::Context,
    ) -> Result<(), DiskError> {
        let (identity, context) = (identity::own(self.data_folder.as_deref())?, context.clone());
        (self.client, self.snapshot, self.trying) = (None, HubSnapshot::default(), Some(invite.for_members()));
        let visit = HubVisit { name, ..HubVisit::of(HubRole::Player) };
        self.client = Some(Arc::new(HubClient::connect(identity, invite, visit, move || context.request_repaint())));
        Ok(())
    }

    pub fn sign_out(&mut self) {
        (self.client, self.snapshot, self.trying) = Default::default();
        self.remember();
    }

    pub fn client(&self) -> Option<&Arc<HubClient>> {
        self.client.as_ref()
    }

    pub fn snapshot(&self) -> &HubSnapshot {
        &self.snapshot
    }

    /// Whether the hub has let this machine in. It may be out of reach for the moment.
    pub fn is_signed_in(&self) -> bool {
        self.client.is_some() && self.trying.is_none() && !matches!(self.snapshot.link, HubLink::Refused(_))
    }

    pub fn known(&self) -> Option<&HubInvite> {
        self.known.as_ref()
    }

    /// A refusal comes as a notice.
    pub fn send(&self, request: impl Into<HubRequest>) {
        if let Some(client) = &self.client {
            client.send(request);
        }
    }

    /// Takes the game where the hub sends it. Returns what the user should be told.
    pub fn update(&mut self, game: &mut LiveGame, libraries: &mut Libraries) -> Vec<(Tone, String)> {
        let Some(client) = self.client.clone() else {
            game.voice.follow_party(None);
            return Vec::new();
        };
        let (before, events) = (std::mem::replace(&mut self.snapshot, client.snapshot()).link, client.take_events());
        if self.snapshot.link == HubLink::Online && self.trying.is_some() {
            self.known = self.trying.take();
            self.remember();
        }
        self.lead_voice(&client, &mut game.voice);
        game.follow_hub(&client, &events, libraries);
        let news = events.into_iter().filter_map(|event| match event {
            HubEvent::FriendRequest(person) => Some((Tone::Info, format!("{person} asks to be your friend."))),
            HubEvent::Refused(why) => Some((Tone::Warning, sentence(why))),
            HubEvent::Host(_) | HubEvent::Admit(_) | HubEvent::Join(_) | HubEvent::Invited(_) => None,
        });
        let parted = match (before, self.snapshot.link) {
            (HubLink::Online, HubLink::Refused(why)) => Some((Tone::Warning, sentence(why))),
            _ => None,
        };
        news.chain(parted).collect()
    }

    /// A party goes on talking while the hub is out of reach, and those who were blocked stay so.
    fn lead_voice(&self, client: &HubClient, voice: &mut VoiceControls) {
        let view = &self.snapshot.view;
        if self.snapshot.link == HubLink::Online {
            voice.chat().set_blocked(view.blocked_keys.iter().copied());
        }
        let members = view.party.as_ref().filter(|_| self.is_signed_in()).map(|party| party.members.iter());
        let names = members.map(|members| members.map(|mate| (mate.key, mate.person.name.clone())).collect());
        voice.follow_party(client.station().zip(names));
    }

    fn remember(&self) {
        let Some((folder, hub)) = self.data_folder.as_ref().zip(self.known.as_ref()) else { return };
        let kept = HubMembership { format: 1, hub: hub.reveal(), is_signed_in: self.client.is_some() };
        disk::save_own(folder.join(FILE), serde_json::to_string_pretty(&kept).expect("it is plain data")).or_log();
    }
}
