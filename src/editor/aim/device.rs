//! The Device pane: which pad aims, how it is mapped, and where the gyro's motion comes from.

use std::path::Path;

use eframe::egui::{Context, Ui};
use hitlab_aim::settings::AimProfile;

use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::preferences::Preferences;
use crate::editor::ui::{self as widgets, Button, Icon, Tone};
use crate::editor::viewport::{self, Controller, RecordedMotion};

#[derive(Default)]
pub struct DevicePane {
    prompt: Option<PathPrompt>,
}

impl DevicePane {
    fn ask_for_motion(&mut self) {
        self.prompt = Some(PathPrompt::open("Open recorded motion", Path::new("."), &["csv", "tsv", "txt"]));
    }

    pub fn update(&mut self, context: &Context, controller: &mut Controller) {
        let Some(prompt) = &mut self.prompt else { return };
        match prompt.show(context) {
            Some(Picked::Path(path)) => match RecordedMotion::open(&path) {
                Ok(recorded) => (controller.gyro.recorded, self.prompt) = (Some(recorded), None),
                Err(error) => prompt.refuse(error),
            },
            Some(Picked::Cancelled) => self.prompt = None,
            None => {}
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        controller: &mut Controller,
        profiles: &mut Library<AimProfile>,
        preferences: &mut Preferences,
    ) {
        viewport::device_picker(ui, controller);
        controller.pads.show_mapping(ui);
        if let Some(inner) = viewport::drift_meter(ui, controller) {
            profiles.edit(|profile| (profile.dead_zone.enabled, profile.dead_zone.inner) = (true, inner.min(0.6)));
        }
        widgets::heading(ui, "Gyro");
        self.motion(ui, controller);
        let has_motion = controller.gyro.recorded.is_some() || has_sensors(controller);
        let is_off = has_motion && !profiles.value().gyro.enabled;
        if is_off && widgets::banner(ui, Tone::Info, "This profile's gyro stage is off.", &["Turn it on"]).is_some() {
            profiles.edit(|profile| profile.gyro.enabled = true);
        }
        widgets::heading(ui, "Display and mouse");
        preferences.show(ui);
    }

    fn motion(&mut self, ui: &mut Ui, controller: &mut Controller) {
        let Some(RecordedMotion { name, recording, played_s }) = &controller.gyro.recorded else {
            let source = if has_sensors(controller) {
                "The pad's motion sensors are in use. Measure drift also zeroes them."
            } else {
                "No motion sensors were found. A recording can stand in for them."
            };
            widgets::hint(ui, source);
            if ui.add(Button::new("Open recorded motion…").icon(Icon::Upload)).clicked() {
                self.ask_for_motion();
            }
            return;
        };
        widgets::fact(ui, name, &format!("{played_s:.1} of {:.1} s", recording.duration_s()));
        ui.horizontal_wrapped(|ui| {
            let play = ui.add_enabled(!controller.is_playing(), Button::new("Play the motion").icon(Icon::Play));
            if play.on_hover_text("It turns the view in a loop, until Esc.").clicked() {
                controller.play_with_stick();
            }
            if widgets::button(ui, "Close the recording").clicked() {
                controller.gyro.recorded = None;
                controller.release(ui.ctx());
            }
        });
    }
}

fn has_sensors(controller: &Controller) -> bool {
    controller.pads.chosen().is_some_and(|pad| pad.motion.is_some())
}
