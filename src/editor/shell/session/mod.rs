//! The live game and the open documents that it is played with.

mod parts;

use std::path::Path;
use std::sync::Arc;

use eframe::egui;

use self::parts::Parts;
use crate::assets::aim_profile::AimProfile;
use crate::assets::scenario::Scenario;
use crate::assets::setup::Setup;
use crate::assets::weapon::Weapon;
use crate::editor::documents::{Library, Places};
use crate::editor::ui::Tone;

pub const SPEEDS: [f32; 7] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0];

/// The selected document of each library is what the game is played with, from the frame after any edit.
pub struct Session {
    pub weapons: Library<Weapon>,
    pub profiles: Library<AimProfile>,
    pub scenarios: Library<Scenario>,
    setup: Setup,
    setup_revision: u64,
    /// The revisions of the three libraries that `setup` was made from.
    made_from: Option<[u64; 3]>,
    parts: Parts,
    stand_in_profile: Option<Arc<AimProfile>>,
    paused: bool,
    speed: f32,
}

impl Session {
    pub fn new(places: &Places) -> Self {
        let mut session = Self {
            weapons: Library::new(places, "carbine"),
            profiles: Library::new(places, "default"),
            scenarios: Library::new(places, "default"),
            setup: Setup::standard(),
            setup_revision: 0,
            made_from: None,
            parts: Parts::default(),
            stand_in_profile: None,
            paused: false,
            speed: 1.0,
        };
        session.follow_documents();
        session
    }

    /// The selected scenario with its files, the selected weapon, and the aim profile in play.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Changes whenever [`Self::setup`] may have.
    pub fn setup_revision(&self) -> u64 {
        self.setup_revision
    }

    /// Why files that the scenario names could not be read.
    pub fn problems(&self) -> impl Iterator<Item = &str> {
        self.parts.problems()
    }

    /// Where the paths in the selected scenario start.
    pub fn scenario_folder(&self) -> &Path {
        self.scenarios.selected().path().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Plays with this aim profile in place of the selected one, until it is given `None`.
    pub fn play_with(&mut self, profile: Option<Arc<AimProfile>>) {
        if profile != self.stand_in_profile {
            (self.stand_in_profile, self.made_from) = (profile, None);
        }
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn is_controlled(&self) -> bool {
        false
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    pub(super) fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    pub(super) fn step(&mut self, _ticks: u32) {
        self.paused = true;
    }

    pub(super) fn restart(&mut self) {
        self.parts.forget_files();
        self.made_from = None;
    }

    pub(super) fn update(&mut self, context: &egui::Context) -> Vec<(Tone, String)> {
        self.weapons.update(context);
        self.profiles.update(context);
        self.scenarios.update(context);
        self.follow_documents();
        [self.weapons.take_notices(), self.profiles.take_notices(), self.scenarios.take_notices()].concat()
    }

    fn revisions(&self) -> Option<[u64; 3]> {
        Some([self.scenarios.revision(), self.weapons.revision(), self.profiles.revision()])
    }

    /// Returns whether the setup was made anew.
    fn follow_documents(&mut self) -> bool {
        if self.made_from == self.revisions() {
            return false;
        }
        let folder = self.scenario_folder().to_owned();
        self.setup.scenario = Scenario::clone(self.scenarios.value());
        self.parts.read(&mut self.setup, &folder);
        self.parts.select(&self.setup, &folder, &mut self.weapons, &mut self.profiles);
        self.setup.weapon = Weapon::clone(self.weapons.value());
        self.setup.profile = AimProfile::clone(self.stand_in_profile.as_ref().unwrap_or(self.profiles.value()));
        (self.made_from, self.setup_revision) = (self.revisions(), self.setup_revision + 1);
        true
    }
}
