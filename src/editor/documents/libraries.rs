//! The open documents of every kind.

use eframe::egui;
use hitlab_aim::settings::AimProfile;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::matches::Loadout;
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::weapon::{SharedAttachment, Weapon};

use super::library::{Library, LibraryFolders};
use super::sharing::Sharing;
use crate::editor::ui::Tone;

/// The selected document of each library is what the game is played with, from the frame after any edit.
pub struct Libraries {
    pub weapons: Library<Weapon>,
    /// Those that guns share. They reach the game by way of the guns that name them.
    pub attachments: Library<SharedAttachment>,
    sharing: Sharing,
    pub characters: Library<Character>,
    pub profiles: Library<AimProfile>,
    pub scenarios: Library<Scenario>,
    pub maps: Library<Map>,
    /// These two are the player's own, and no part of the setup.
    pub huds: Library<Hud>,
    pub loadouts: Library<Loadout>,
    /// Only benchmarks play these.
    pub populations: Library<Population>,
}

impl Libraries {
    pub fn new(folders: &LibraryFolders) -> Self {
        Self {
            weapons: Library::new(folders, "carbine"),
            attachments: Library::new(folders, "foregrip"),
            sharing: Sharing::default(),
            characters: Library::new(folders, "soldier"),
            profiles: Library::new(folders, "default"),
            scenarios: Library::new(folders, "default"),
            maps: Library::new(folders, "range"),
            huds: Library::new(folders, "default"),
            loadouts: Library::new(folders, "assault"),
            populations: Library::new(folders, "regional"),
        }
    }

    /// Follows changes on disk, and shows any open dialog.
    pub fn update(&mut self, context: &egui::Context) {
        self.weapons.update(context);
        self.attachments.update(context);
        self.sharing.update(&mut self.weapons, &mut self.attachments);
        self.characters.update(context);
        self.profiles.update(context);
        self.scenarios.update(context);
        self.maps.update(context);
        self.huds.update(context);
        self.loadouts.update(context);
        self.populations.update(context);
    }

    pub fn take_notices(&mut self) -> Vec<(Tone, String)> {
        [
            self.weapons.take_notices(),
            self.attachments.take_notices(),
            self.characters.take_notices(),
            self.profiles.take_notices(),
            self.scenarios.take_notices(),
            self.maps.take_notices(),
            self.huds.take_notices(),
            self.loadouts.take_notices(),
            self.populations.take_notices(),
        ]
        .concat()
    }
}
