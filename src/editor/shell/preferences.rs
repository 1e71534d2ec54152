//! How the window presents its frames, and how fast the mouse turns.

use std::ops::RangeInclusive;

use eframe::egui::Ui;
use serde::{Deserialize, Serialize};

use crate::editor::ui::{self, Number, Property};
use crate::editor::viewport::Controller;

const FRAME_CAPS: RangeInclusive<f64> = 15.0..=1000.0;
const SENSITIVITIES: RangeInclusive<f64> = 0.001..=1.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub vsync: bool,
    pub frame_cap_fps: Option<u32>,
    /// Degrees of turn for each count of the mouse.
    pub mouse_sensitivity: f64,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { vsync: true, frame_cap_fps: None, mouse_sensitivity: 0.06 }
    }
}

impl Preferences {
    pub(super) fn bounded(self) -> Self {
        let within = |value: f64, range: RangeInclusive<f64>| value.clamp(*range.start(), *range.end());
        Self {
            frame_cap_fps: self.frame_cap_fps.map(|fps| within(fps.into(), FRAME_CAPS) as u32),
            mouse_sensitivity: within(self.mouse_sensitivity, SENSITIVITIES),
            ..self
        }
    }

    pub(super) fn apply_to(self, controller: &mut Controller) {
        controller.sensitivity = self.mouse_sensitivity as f32;
    }

    /// Its property rows. Changes apply at once, and are kept.
    pub fn show(&mut self, ui: &mut Ui) {
        let help = "Waits for the display before showing a frame. Off, input shows sooner and the picture may tear.";
        Property::new("Vertical sync").help(help).show(ui, |ui| ui::toggle(ui, "Vertical sync", &mut self.vsync));
        let help =
            "The most frames a second that the window draws. Each simulated client keeps its scenario's frame rate.";
        Property::new("Frame cap").help(help).show(ui, |ui| {
            let mut capped = self.frame_cap_fps.is_some();
            if ui::toggle(ui, "Cap the frame rate", &mut capped).changed() {
                self.frame_cap_fps = capped.then_some(60);
            }
            if let Some(fps) = &mut self.frame_cap_fps {
                ui.add(Number::new("Frame cap", fps, FRAME_CAPS).unit("fps"));
            }
        });
        Property::new("Mouse sensitivity").help("How far the view turns for each count of the mouse.").show(ui, |ui| {
            ui.add(Number::new("Mouse sensitivity", &mut self.mouse_sensitivity, SENSITIVITIES).unit("°"));
        });
    }
}
