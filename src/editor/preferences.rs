//! How the window presents its frames, how the game sounds, and how the user's hands work it.

use std::net::SocketAddr;
use std::ops::RangeInclusive;

use eframe::egui::{self, Align, Layout, Ui, vec2};
use hitlab_online::live_link::USUAL_LINK_ADDRESS;
use serde::{Deserialize, Serialize};

use crate::editor::ui;
use crate::editor::ui::{Icon, NumberField, Property, Tone, space};
use crate::editor::viewport::{self, Bindings, Controller, Rebinding};
use crate::platform::sound::{Sound, SoundCue, Speaker};

pub const ZOOM: RangeInclusive<f32> = 0.6..=2.5;
const FRAME_CAPS: RangeInclusive<f64> = 15.0..=1000.0;
const SENSITIVITIES: RangeInclusive<f64> = 0.001..=1.0;
const FIELDS_OF_VIEW: RangeInclusive<f64> = 60.0..=130.0;
const VOLUMES: RangeInclusive<f64> = 0.0..=100.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub vsync: bool,
    pub frame_cap_fps: Option<u32>,
    /// Degrees of turn for each count of the mouse.
    pub mouse_sensitivity: f64,
    pub invert_mouse: bool,
    pub invert_stick: bool,
    /// Of the screen that the user plays on, in place of the scenario's.
    pub fov_deg: Option<f64>,
    pub volume_percent: f64,
    pub bindings: Bindings,
    pub link: LinkChoice,
}

/// Whether the live link's port is open. It is the user's own choice, so no project holds it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkChoice {
    pub listens: bool,
    pub address: SocketAddr,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            vsync: true,
            frame_cap_fps: None,
            mouse_sensitivity: 0.06,
            invert_mouse: false,
            invert_stick: false,
            fov_deg: None,
            volume_percent: 60.0,
            bindings: Bindings::default(),
            link: LinkChoice { listens: false, address: USUAL_LINK_ADDRESS.parse().expect("it is an address") },
        }
    }
}

impl Preferences {
    pub fn bounded(self) -> Self {
        let within = |value: f64, range: RangeInclusive<f64>| value.clamp(*range.start(), *range.end());
        Self {
            frame_cap_fps: self.frame_cap_fps.map(|fps| within(fps.into(), FRAME_CAPS) as u32),
            mouse_sensitivity: within(self.mouse_sensitivity, SENSITIVITIES),
            fov_deg: self.fov_deg.map(|deg| within(deg, FIELDS_OF_VIEW)),
            volume_percent: within(self.volume_percent, VOLUMES),
            ..self
        }
    }

    pub fn apply_to(self, controller: &mut Controller) {
        controller.sensitivity = self.mouse_sensitivity as f32;
        (controller.invert_mouse, controller.invert_stick) = (self.invert_mouse, self.invert_stick);
        controller.bindings = self.bindings;
    }

    /// What a sound is multiplied by. The square makes equal steps of the volume sound about equal.
    pub fn gain(&self) -> f32 {
        (self.volume_percent / 100.0).powi(2) as f32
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
                ui.add(NumberField::new("Frame cap", fps, FRAME_CAPS).unit("fps"));
            }
        });
        Property::new("Mouse sensitivity").help("How far the view turns for each count of the mouse.").show(ui, |ui| {
            ui.add(NumberField::new("Mouse sensitivity", &mut self.mouse_sensitivity, SENSITIVITIES).unit("°"));
        });
        for (name, help, inverted) in [
            ("Invert the mouse", "Pushing the mouse away looks down.", &mut self.invert_mouse),
            ("Invert the stick", "Pushing a gamepad's look stick up looks down.", &mut self.invert_stick),
        ] {
            Property::new(name).help(help).show(ui, |ui| ui::toggle(ui, name, inverted));
        }
        let help = "Across a 16:9 screen, while you play. Off, it is the scenario's, as it always is in a replay.";
        Property::new("Field of view").help(help).show(ui, |ui| {
            let mut own = self.fov_deg.is_some();
            if ui::toggle(ui, "Use my own field of view", &mut own).changed() {
                self.fov_deg = own.then_some(90.0);
            }
            match &mut self.fov_deg {
                Some(deg) => ui.add(NumberField::new("Field of view", deg, FIELDS_OF_VIEW).whole(true).unit("°")),
                None => ui::hint(ui, "The scenario's"),
            };
        });
    }

    fn show_volume(&mut self, ui: &mut Ui, speaker: &mut Speaker) {
        Property::new("Volume").help("The game is heard only while you play.").show(ui, |ui| {
            if ui::icon_button(ui, Icon::Volume2, "Play a test sound").clicked() {
                speaker.try_again();
                speaker.play(vec![SoundCue::own(Sound::Chime).scaled(self.gain())]);
            }
            ui.add(NumberField::new("Volume", &mut self.volume_percent, VOLUMES).whole(true).unit("%"));
        });
        if let Some(silence) = speaker.silence() {
            ui::banner(ui, Tone::Warning, &silence.to_string(), &[]);
        } else if speaker.is_open() {
            ui.ctx().request_repaint_after_secs(0.3);
        }
    }
}

/// Returns whether the dialog is still open. `zoom` is the scale of the whole interface.
pub fn dialog(
    context: &egui::Context,
    preferences: &mut Preferences,
    rebinding: &mut Rebinding,
    speaker: &mut Speaker,
    zoom: &mut f32,
) -> bool {
    let height = (context.content_rect().height() - 230.0).clamp(96.0, 600.0);
    let (closed, dismissed) = ui::dialog(context, "Preferences", 900.0, |ui| {
        ui.horizontal_top(|ui| {
            let column = Layout::top_down(Align::Min);
            ui.allocate_ui_with_layout(vec2(ui.available_width() * 0.37, 0.0), column, |ui| {
                ui::heading(ui, "Display, aim and sound");
                show_zoom(ui, zoom);
                preferences.show(ui);
                preferences.show_volume(ui, speaker);
            });
            ui.add_space(space::PAD);
            ui.vertical(|ui| viewport::bindings_table(ui, rebinding, &mut preferences.bindings, height));
        });
        ui::close_button(ui)
    });
    !(closed || dismissed)
}

/// A list, because a dragged field would move from under the pointer as it grew.
fn show_zoom(ui: &mut Ui, zoom: &mut f32) {
    let percent = |zoom: f32| format!("{:.0}%", zoom * 100.0);
    Property::new("Interface scale").help("The size of panels, text and the HUD.").show(ui, |ui| {
        ui::dropdown(ui, "Interface scale", &percent(*zoom), |ui| {
            for step in [*ZOOM.start(), 0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, *ZOOM.end()] {
                if ui::menu_item(ui, (step == *zoom).then_some(Icon::Check), &percent(step), "").clicked() {
                    *zoom = step;
                    ui.ctx().set_zoom_factor(step);
                }
            }
        });
    });
}
