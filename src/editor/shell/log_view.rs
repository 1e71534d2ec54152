//! The dialog that shows the log, to be read or copied into a bug report.

use std::path::Path;

use eframe::egui::{self, Label, RichText, ScrollArea};

use crate::editor::ui::{self, Button, Icon, font, space};
use crate::platform::log;

/// Laying out a whole log would stall the window.
const LINES_SHOWN: usize = 400;

pub struct LogView {
    path: String,
    text: Result<String, String>,
}

impl LogView {
    pub fn read(data_folder: Option<&Path>) -> Self {
        match data_folder {
            Some(folder) => Self {
                path: log::path(folder).display().to_string(),
                text: log::read(folder).map_err(|error| error.to_string()),
            },
            None => Self { path: String::new(), text: Err("This system gives Hitlab no folder for a log.".to_owned()) },
        }
    }

    /// Returns whether it is still open.
    pub fn show(&self, context: &egui::Context) -> bool {
        let (closed, dismissed) = ui::dialog(context, "Log", 940.0, |ui| {
            match &self.text {
                Ok(text) => self.contents(ui, text),
                Err(error) => {
                    ui::inline_error(ui, error);
                }
            }
            ui::close_button(ui)
        });
        !(closed || dismissed)
    }

    fn contents(&self, ui: &mut egui::Ui, text: &str) {
        ui.horizontal(|ui| {
            for (name, copied) in [("Copy the log", text), ("Copy its path", &self.path)] {
                if ui.add(Button::new(name).icon(Icon::Copy)).clicked() {
                    ui.ctx().copy_text(copied.to_owned());
                }
            }
            ui.add(Label::new(&self.path).truncate());
        });
        ui.add_space(space::GAP);
        let start = text.rmatch_indices('\n').nth(LINES_SHOWN).map_or(0, |(at, _)| at + 1);
        let shown = if text.is_empty() { "Nothing has been logged." } else { text[start..].trim_end() };
        let height = (ui.ctx().content_rect().height() - 240.0).max(80.0);
        ScrollArea::vertical().max_height(height).auto_shrink([false, true]).stick_to_bottom(true).show(ui, |ui| {
            ui.add(Label::new(RichText::new(shown).font(font::small_figure())).wrap().selectable(true));
        });
    }
}
