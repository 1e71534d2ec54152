//! The state that outlives any one workspace. Only the shell and a workspace's root hold it whole: they lend each pane
//! the parts that it reads.

use eframe::egui;
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::assets::matches::Loadout;
use hitlab_sim::time::Span;

use super::documents::{Libraries, Library, LibraryFolders};
use super::hub_login::HubLogin;
use super::live_game::LiveGame;
use super::preferences::Preferences;
use super::ui::Tone;
use crate::platform::sound::Speaker;

pub struct Session {
    pub libraries: Libraries,
    pub game: LiveGame,
    pub hub: HubLogin,
    pub speaker: Speaker,
    pub preferences: Preferences,
}

/// What a pane needs for the user to play in it.
pub struct PlayParts<'a> {
    pub game: &'a mut LiveGame,
    pub hud: &'a Hud,
    pub loadouts: &'a Library<Loadout>,
    pub speaker: &'a mut Speaker,
    pub preferences: &'a Preferences,
}

impl Session {
    pub fn new(folders: &LibraryFolders, preferences: Preferences) -> Self {
        let mut libraries = Libraries::new(folders);
        let game = LiveGame::new(&mut libraries);
        let speaker = Speaker::default().with_voices(game.voice.chat().clone());
        Self { game, libraries, hub: HubLogin::default(), speaker, preferences }
    }

    pub fn play_parts(&mut self) -> PlayParts<'_> {
        let Self { libraries, game, speaker, preferences, .. } = self;
        PlayParts { game, hud: libraries.huds.value(), loadouts: &libraries.loadouts, speaker, preferences }
    }

    /// Brings the game in line with the documents. Returns what the user should be told.
    pub fn update(&mut self, context: &egui::Context) -> Vec<(Tone, String)> {
        self.libraries.update(context);
        let from_the_hub = self.hub.update(&mut self.game, &mut self.libraries);
        self.game.pace_edits(context);
        self.game.update(&mut self.libraries);
        let fault = self.game.voice.update(context, &self.game.controller, &mut self.speaker);
        let fault = fault.map(|fault| (Tone::Warning, fault.to_string())).into_iter().collect();
        [self.libraries.take_notices(), self.game.take_notices(), from_the_hub, fault].concat()
    }

    /// Runs the game on at once, paused or not, with the documents as they are now.
    pub fn run_for(&mut self, span: Span) {
        self.game.run_for(span, &mut self.libraries);
    }
}
