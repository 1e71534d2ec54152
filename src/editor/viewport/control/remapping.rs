//! The screen that maps a pad: one control after another, with each shown live once it is known.

use eframe::egui::{Align, Context, Layout, Rect, RichText, Sense, Ui, vec2};

use crate::editor::ui::{self, Button, Icon, color, font, space};
use crate::platform::disk;
use crate::platform::gamepad::{Gamepads, Pad, PadButton, PadControl, PadId, PadMapping, PadState, Remapping};

pub struct RemapDialog {
    pad: PadId,
    remapping: Remapping,
    /// Why it could not be saved.
    error: Option<String>,
}

impl RemapDialog {
    pub fn new(pad: &Pad) -> Self {
        Self { pad: pad.id, remapping: Remapping::new(pad.raw.clone()), error: None }
    }

    /// Returns whether it is still open. It closes if its pad is unplugged.
    pub fn show(&mut self, context: &Context, pads: &[Pad], gamepads: &Gamepads) -> bool {
        let Some(pad) = pads.iter().find(|pad| pad.id == self.pad) else { return false };
        self.remapping.watch(&pad.raw);
        context.request_repaint();
        let (is_done, dismissed) = ui::dialog(context, &format!("Remap {}", pad.name), 600.0, |ui| {
            self.prompt(ui);
            ui.add_space(space::GAP);
            let (state, half) = (self.remapping.mapping("").apply(&pad.raw), PadControl::ALL.len() / 2);
            ui.columns(2, |columns| {
                for (column, ui) in columns.iter_mut().enumerate() {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    (column * half..(column + 1) * half).for_each(|index| self.row(ui, index, &state));
                }
            });
            ui.add_space(space::GAP);
            self.error.iter().for_each(|error| ui::inline_error(ui, error));
            let size = vec2(ui.available_width(), space::CONTROL);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| self.buttons(ui, pad, gamepads))
                .inner
        });
        !(is_done || dismissed)
    }

    fn prompt(&self, ui: &mut Ui) {
        let (task, aside) = match self.remapping.wanted() {
            None => ("Try each control, then save".to_owned(), "It is kept for every pad of this model."),
            Some(wanted) if self.remapping.is_held() => (task(wanted), "Now let go."),
            Some(wanted) => (task(wanted), "Then let go. If this pad has no such control, skip it."),
        };
        ui::card(ui, |ui| {
            ui.label(RichText::new(task).font(font::title()).color(color::TEXT_STRONG));
            match self.remapping.refusal.as_ref().filter(|_| !self.remapping.is_held()) {
                Some(refusal) => ui.colored_label(color::WARN, refusal.as_str()),
                None => ui.colored_label(color::TEXT_WEAK, aside),
            };
        });
    }

    fn row(&self, ui: &mut Ui, index: usize, state: &PadState) {
        let ((control, _, label), answers) = (PadControl::ALL[index], self.remapping.answers());
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), space::ROW), Sense::hover());
        let (painter, inside) = (ui.painter(), row.shrink2(vec2(space::GAP, 0.0)));
        if index == answers.len() {
            painter.rect_filled(row, space::RADIUS, color::SELECTED);
        }
        let ink = if index <= answers.len() { color::TEXT } else { color::TEXT_WEAK };
        ui::paint_text(painter, inside, Align::Min, label, font::body(), ink);
        let Some(answer) = answers.get(index) else { return };
        let Some(wire) = answer else {
            ui::paint_text(painter, inside, Align::Max, "skipped", font::small(), color::TEXT_WEAK);
            return;
        };
        let track = Rect::from_center_size(inside.right_center() - vec2(28.0, 0.0), vec2(56.0, 6.0));
        let source = inside.with_max_x(track.left() - space::GAP);
        ui::paint_text(painter, source, Align::Max, &wire.source(), font::small_figure(), color::TEXT_WEAK);
        painter.rect_filled(track, 2.0, color::PRESSED);
        let from = if control.is_stick() { track.center().x } else { track.left() };
        let to = from + (track.right() - from) * control.value_in(state);
        painter.rect_filled(Rect::from_x_y_ranges(from.min(to)..=from.max(to), track.y_range()), 2.0, color::GOOD);
    }

    /// Returns whether the dialog is done.
    fn buttons(&mut self, ui: &mut Ui, pad: &Pad, gamepads: &Gamepads) -> bool {
        let (mapping, is_complete) = (self.remapping.mapping(&pad.name), self.remapping.wanted().is_none());
        let save = Button::new("Save mapping").icon(Icon::Check).primary();
        let saves = ui.add_enabled(is_complete && !mapping.wires.is_empty(), save).clicked();
        if saves {
            self.error = keep_mapping(gamepads, pad, Some(mapping));
        }
        let is_cancelled = ui::button(ui, "Cancel").clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if ui.add_enabled(!self.remapping.answers().is_empty(), Button::new("Back")).clicked() {
                self.remapping.back();
            }
            if ui.add_enabled(!is_complete, Button::new("Skip")).clicked() {
                self.remapping.skip();
            }
        });
        is_cancelled || (saves && self.error.is_none())
    }
}

/// `None` forgets the user's own. Returns why the file could not be written.
pub fn keep_mapping(gamepads: &Gamepads, pad: &Pad, mapping: Option<PadMapping>) -> Option<String> {
    gamepads.remap(pad.guid, mapping, |file, text| disk::save_own(file, text)).err().map(|error| error.to_string())
}

fn task(control: PadControl) -> String {
    let face = |place| format!("Press the {place} one of the four face buttons");
    let arrow = |way| format!("Press {way} on the D-pad");
    match control {
        PadControl::LeftX => "Push the left stick fully to the right".to_owned(),
        PadControl::LeftY => "Pull the left stick fully down, toward you".to_owned(),
        PadControl::RightX => "Push the right stick fully to the right".to_owned(),
        PadControl::RightY => "Pull the right stick fully down, toward you".to_owned(),
        PadControl::LeftTrigger => "Pull the left trigger all the way".to_owned(),
        PadControl::RightTrigger => "Pull the right trigger all the way".to_owned(),
        PadControl::Button(button) => match button {
            PadButton::South => face("bottom"),
            PadButton::East => face("right"),
            PadButton::West => face("left"),
            PadButton::North => face("top"),
            PadButton::Up => arrow("up"),
            PadButton::Down => arrow("down"),
            PadButton::Left => arrow("left"),
            PadButton::Right => arrow("right"),
            PadButton::LeftShoulder => "Press the left shoulder button".to_owned(),
            PadButton::RightShoulder => "Press the right shoulder button".to_owned(),
            PadButton::LeftStick => "Press the left stick in".to_owned(),
            PadButton::RightStick => "Press the right stick in".to_owned(),
            PadButton::Select => "Press Select, View or Share".to_owned(),
            PadButton::Start => "Press Start, Menu or Options".to_owned(),
        },
    }
}
