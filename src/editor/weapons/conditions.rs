//! Who is shot and how the shooter stands: the settings that every plot of the workspace shares.

use eframe::egui::Ui;
use hitlab_lab::weapon::{KillTarget, Victim};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun::Posture;
use serde::{Deserialize, Serialize};

use crate::editor::ui;
use crate::editor::ui::{Button, Icon, NumberField};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FiringStance {
    Standing,
    Crouched,
    Running,
    Airborne,
}

pub const STANCES: [(FiringStance, &str); 4] = [
    (FiringStance::Standing, "Standing"),
    (FiringStance::Crouched, "Crouched"),
    (FiringStance::Running, "Running"),
    (FiringStance::Airborne, "In the air"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeaponConditions {
    pub target: KillTarget,
    pub ads: bool,
    pub stance: FiringStance,
    /// The scenario's tick rate, if it rounds fire to ticks.
    pub round_to_tick_hz: Option<f64>,
}

impl Default for WeaponConditions {
    fn default() -> Self {
        let target = KillTarget { range_m: 20.0, zone: Zone::Chest, health: 100.0, shield: 0.0, armored: false };
        Self { target, ads: true, stance: FiringStance::Standing, round_to_tick_hz: None }
    }
}

impl WeaponConditions {
    /// The shooter's posture, where running means `run_mps`.
    pub fn posture(&self, run_mps: f32) -> Posture {
        Posture {
            ads: self.ads.into(),
            crouch: (self.stance == FiringStance::Crouched).into(),
            speed_mps: if self.stance == FiringStance::Running { run_mps } else { 0.0 },
            airborne: self.stance == FiringStance::Airborne,
        }
    }

    pub fn victim(&self) -> Victim {
        let KillTarget { health, shield, armored, .. } = self.target;
        Victim { health, shield, armor: armored, ads: self.ads, round_to_tick_hz: self.round_to_tick_hz }
    }

    pub fn in_words(&self, with_range: bool) -> String {
        let range = if with_range { format!(" at {}", ui::quantity(self.target.range_m, "m")) } else { String::new() };
        format!(
            "To the {}{range}, against {}. The Time to kill pane sets these.",
            self.target.zone.name(),
            self.victim()
        )
    }

    pub fn hold(&self) -> &'static str {
        if self.ads { "in ADS" } else { "from the hip" }
    }

    pub fn target_controls(&mut self, ui: &mut Ui) {
        let zones: Vec<(Zone, &str)> =
            Zone::ALL.into_iter().zip(["Head", "Chest", "Stomach", "Arms", "Legs"]).collect();
        ui::select(ui, "Zone", &mut self.target.zone, &zones).on_hover_text("Where the shots are aimed");
        self.body_controls(ui);
    }

    pub fn body_controls(&mut self, ui: &mut Ui) {
        ui.add(
            NumberField::new("Target's health", &mut self.target.health, 1.0..=100_000.0)
                .whole(true)
                .unit("HP")
                .width(66.0),
        )
        .on_hover_text("The target's health");
        let shield = NumberField::new("Target's shield", &mut self.target.shield, 0.0..=100_000.0);
        ui.add(shield.whole(true).unit("shield").width(72.0))
            .on_hover_text("The target's shield, on top of its health");
        ui::icon_toggle(ui, Icon::Shield, "Armor, which covers all but the legs", &mut self.target.armored);
    }

    pub fn range_control(&mut self, ui: &mut Ui) {
        ui.add(NumberField::new("Range", &mut self.target.range_m, 0.5..=500.0).unit("m").width(58.0))
            .on_hover_text("The distance to the target");
    }

    pub fn ads_control(&mut self, ui: &mut Ui) {
        let button = ui.add(Button::new("ADS").selected(self.ads));
        self.ads ^= button.on_hover_text("Measure in ADS, or from the hip").clicked();
    }

    pub fn stance_control(&mut self, ui: &mut Ui) {
        ui::select(ui, "Stance", &mut self.stance, &STANCES).on_hover_text("What the shooter is doing");
    }
}
