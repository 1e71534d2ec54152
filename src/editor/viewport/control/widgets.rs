//! The controls for choosing and checking a stick.

use eframe::egui::{self, CursorIcon, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use glam::{Vec2, Vec3};

use super::Controller;
use super::drift::Drift;
use super::pads::PadSource;
use crate::editor::ui::{self, Button, Icon, color};
use crate::platform::gamepad::DriftMeter;

/// How long a stick is watched at rest.
const DRIFT_S: f64 = 3.0;

/// Lists the gamepads that are plugged in now, and the on-screen stick.
pub fn device_picker(ui: &mut Ui, controller: &mut Controller) {
    const ON_SCREEN: &str = "On-screen stick and keys";
    let mut source = controller.pads.chosen().map_or(PadSource::None, |pad| PadSource::Pad(pad.id));
    let pads = controller.pads.all.iter().map(|pad| (PadSource::Pad(pad.id), pad.name.as_str()));
    let options: Vec<_> = pads.chain([(PadSource::None, ON_SCREEN)]).collect();
    let picker = ui::select(ui, "Input device", &mut source, &options);
    if picker.changed() {
        (controller.pads.source, controller.drift) = (source, Drift::Unmeasured);
        controller.gyro.bias_dps = Vec3::ZERO;
    }
    if controller.pads.all.is_empty() {
        ui::hint(ui, "No gamepad was found. Plug one in to aim with it, or to remap it.");
    }
}

/// A look stick to drag, which also shows where a pad or the arrow keys hold it. It springs back when let go.
pub fn on_screen_stick(ui: &mut Ui, controller: &mut Controller, side: f32) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(side), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "On-screen stick"));
    let (center, knob) = (rect.center(), side * 0.15);
    let travel = side / 2.0 - knob - 1.0;
    if let Some(pointer) = response.interact_pointer_pos() {
        let tilt = (pointer - center) / travel;
        controller.dragged = Some(Vec2::new(tilt.x, -tilt.y).clamp_length_max(1.0));
        controller.play_with_stick();
        ui.ctx().request_repaint();
    }
    let (painter, line) = (ui.painter(), Stroke::new(1.0, color::PRESSED));
    painter.circle(center, side / 2.0 - 1.0, color::WELL, line);
    painter.circle_stroke(center, travel, Stroke::new(1.0, color::LINE));
    for axis in [egui::Vec2::X, egui::Vec2::Y] {
        painter.line_segment([center - axis * travel, center + axis * travel], Stroke::new(1.0, color::LINE));
    }
    let stick = controller.dragged.unwrap_or(controller.stick).clamp_length_max(1.0);
    let at = center + vec2(stick.x, -stick.y) * travel;
    let fill = if controller.is_playing() {
        color::ACCENT
    } else if response.hovered() {
        color::TEXT_FAINT
    } else {
        color::PRESSED
    };
    painter.circle_filled(at, knob, fill);
    ui::paint_icon(painter, at, Icon::Move, knob.round(), color::TEXT_STRONG);
    response
        .on_hover_cursor(CursorIcon::Grab)
        .on_hover_text("Drag to aim. Then the arrows aim too, WASD moves and F fires.")
}

/// Measures how far the look stick strays at rest. Returns an inner dead zone when the user accepts it.
pub fn drift_meter(ui: &mut Ui, controller: &mut Controller) -> Option<f32> {
    let (now_s, stick) = (ui.input(|input| input.time), controller.pads.chosen().map(|pad| pad.state.right));
    if let Drift::Measuring { meter, until_s } = &mut controller.drift {
        stick.into_iter().for_each(|stick| meter.add(stick));
        let motion = controller.pads.chosen().and_then(|pad| pad.motion);
        motion.into_iter().for_each(|motion| meter.add_turn(motion.rate_dps.into()));
        let left_s = *until_s - now_s;
        ui.ctx().request_repaint();
        if ui::progress(ui, "Leave the sticks alone", Some((1.0 - left_s / DRIFT_S) as f32)) || stick.is_none() {
            controller.drift = Drift::Unmeasured;
        } else if left_s <= 0.0 {
            controller.gyro.bias_dps = meter.gyro_bias_dps().unwrap_or(controller.gyro.bias_dps);
            controller.drift = meter.resting().map_or(Drift::Touched, Drift::Measured);
        }
        return None;
    }
    let button = ui.add_enabled(stick.is_some(), Button::new("Measure drift").icon(Icon::Crosshair));
    let help = "Watches the look stick at rest for three seconds, and suggests a dead zone.";
    if button
        .on_hover_text(help)
        .on_disabled_hover_text("Plug in a gamepad: the on-screen stick does not drift.")
        .clicked()
    {
        controller.drift = Drift::Measuring { meter: DriftMeter::default(), until_s: now_s + DRIFT_S };
    }
    match controller.drift {
        Drift::Measured(resting) => {
            ui::fact(ui, "Rests off center by", &format!("{:.1} %", resting.offset * 100.0));
            ui::fact(ui, "Strays as far as", &format!("{:.1} %", resting.farthest * 100.0));
            let label = format!("Use a dead zone of {:.0} %", resting.dead_zone * 100.0);
            ui::primary_button(ui, Icon::Check, &label).clicked().then_some(resting.dead_zone)
        }
        Drift::Touched => {
            ui::inline_error(ui, "The stick moved too far to be at rest. Let go of it and measure again.");
            None
        }
        Drift::Unmeasured | Drift::Measuring { .. } => None,
    }
}
