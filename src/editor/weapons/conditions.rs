//! Who is shot and how the shooter stands: the settings that every plot of the workspace shares.

use eframe::egui::Ui;

use crate::assets::zone::Zone;
use crate::bench::weapon::Target;
use crate::editor::ui::{self, Button, Icon, Number};
use crate::game::gun::Posture;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Standing,
    Crouched,
    Running,
    Airborne,
}

pub const STANCES: [(Stance, &str); 4] = [
    (Stance::Standing, "Standing"),
    (Stance::Crouched, "Crouched"),
    (Stance::Running, "Running"),
    (Stance::Airborne, "In the air"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    pub target: Target,
    pub sights: bool,
    pub stance: Stance,
}

impl Default for Conditions {
    fn default() -> Self {
        let target = Target { range_m: 20.0, zone: Zone::Chest, health: 100.0, armored: false };
        Self { target, sights: true, stance: Stance::Standing }
    }
}

impl Conditions {
    /// The shooter's posture, where running means `run_mps`.
    pub fn posture(&self, run_mps: f32) -> Posture {
        Posture {
            sights: self.sights.into(),
            crouch: (self.stance == Stance::Crouched).into(),
            speed_mps: if self.stance == Stance::Running { run_mps } else { 0.0 },
            airborne: self.stance == Stance::Airborne,
        }
    }

    pub fn hold(&self) -> &'static str {
        if self.sights { "in sights" } else { "from the hip" }
    }

    pub fn target_controls(&mut self, ui: &mut Ui) {
        let zones: Vec<(Zone, &str)> =
            Zone::ALL.into_iter().zip(["Head", "Chest", "Stomach", "Arms", "Legs"]).collect();
        ui::select(ui, "Zone", &mut self.target.zone, &zones).on_hover_text("Where the shots are aimed");
        self.body_controls(ui);
    }

    pub fn body_controls(&mut self, ui: &mut Ui) {
        ui.add(
            Number::new("Target's health", &mut self.target.health, 1.0..=100_000.0).whole(true).unit("HP").width(66.0),
        )
        .on_hover_text("The target's health, with any shield");
        ui::icon_toggle(ui, Icon::Shield, "Armor, which covers all but the legs", &mut self.target.armored);
    }

    pub fn range_control(&mut self, ui: &mut Ui) {
        ui.add(Number::new("Range", &mut self.target.range_m, 0.5..=500.0).unit("m").width(58.0))
            .on_hover_text("The distance to the target");
    }

    pub fn sights_control(&mut self, ui: &mut Ui) {
        let button = ui.add(Button::new("Sights").selected(self.sights));
        self.sights ^= button.on_hover_text("Measure in sights, or from the hip").clicked();
    }

    pub fn stance_control(&mut self, ui: &mut Ui) {
        ui::select(ui, "Stance", &mut self.stance, &STANCES).on_hover_text("What the shooter is doing");
    }
}
