//! The live game and the open documents that it is played with.

use eframe::egui;

use crate::assets::aim_profile::AimProfile;
use crate::assets::weapon::Weapon;
use crate::editor::documents::{Library, Places};
use crate::editor::ui::Tone;

pub const SPEEDS: [f32; 7] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0];

/// The selected document of each library is what the game is played with, from the frame after any edit.
pub struct Session {
    pub weapons: Library<Weapon>,
    pub profiles: Library<AimProfile>,
    pub scenarios: Library<AimProfile>,
    paused: bool,
    speed: f32,
}

impl Session {
    pub fn new(places: &Places) -> Self {
        Self {
            weapons: Library::new(places, "carbine"),
            profiles: Library::new(places, "default"),
            scenarios: Library::new(places, "default"),
            paused: false,
            speed: 1.0,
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

    pub(super) fn restart(&mut self) {}

    pub(super) fn update(&mut self, context: &egui::Context) -> Vec<(Tone, String)> {
        self.weapons.update(context);
        self.profiles.update(context);
        self.scenarios.update(context);
        [self.weapons.take_notices(), self.profiles.take_notices(), self.scenarios.take_notices()].concat()
    }
}
