//! Asks where an engine's logger goes, and writes it there.

use std::path::Path;

use eframe::egui::{Popup, Ui};
use hitlab_sdk::{KITS, LoggerKit};

use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{self, Icon, Tone};
use crate::editor::workspace::{Context, MenuEntry};
use crate::platform::disk::{Consent, DiskDoor, DiskError};
use crate::platform::sdk::write_kit;

const EDITED: &str =
    "This folder has a logger that was edited, or is of another release. Move it away to write this one.";

#[derive(Default)]
pub struct LoggerWriter(Option<(PathPrompt, &'static LoggerKit)>);

impl LoggerWriter {
    pub fn entries() -> impl Iterator<Item = MenuEntry<&'static LoggerKit>> {
        KITS.iter().enumerate().map(|(index, kit)| {
            let entry = MenuEntry::new(format!("Write the logger for {}…", kit.label), kit);
            if index == 0 { entry.starts_group() } else { entry }
        })
    }

    pub fn button(&mut self, ui: &mut Ui) {
        let button = ui::icon_button(ui, Icon::Plug, "Write the logger for your engine…");
        Popup::menu(&button).accessible_name("Engine").show(|ui| {
            for kit in KITS {
                if ui::menu_item(ui, None, kit.label, "").clicked() {
                    self.begin(kit);
                }
            }
        });
    }

    pub fn begin(&mut self, kit: &'static LoggerKit) {
        let title = format!("Logger for {}: choose {}", kit.label, kit.home);
        self.0 = Some((PathPrompt::folder(&title, Path::new(".")), kit));
    }

    /// Returns the kit that it has just written.
    pub fn update(&mut self, cx: &mut Context) -> Option<&'static LoggerKit> {
        let (prompt, kit) = self.0.as_mut()?;
        let Picked::Path(folder) = prompt.show(cx.egui)? else {
            self.0 = None;
            return None;
        };
        // The prompt has asked about a folder, and about no file in it.
        match write_kit(kit, &folder, DiskDoor::of_command(Consent::Ask(|_| false))) {
            Ok(_) => {
                cx.notify(Tone::Success, format!("Wrote the logger in {}. {}", folder.display(), kit.next));
                return self.0.take().map(|(_, kit)| kit);
            }
            Err(DiskError::NotAgreed) => prompt.refuse(EDITED),
            Err(error) => prompt.refuse(error),
        }
        None
    }
}
