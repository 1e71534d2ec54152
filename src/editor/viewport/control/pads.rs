//! The gamepads that are plugged in, which of them is listened to, and the user's own mappings for them.

use std::path::PathBuf;

use eframe::egui::{Context, Ui};

use super::remapping::{RemapDialog, keep_mapping};
use crate::editor::ui::{self, Button, Icon, Tone};
use crate::platform::gamepad::{Gamepads, MappedBy, Pad, PadBook, PadId};

#[derive(Default)]
pub struct PadShelf {
    /// Where the user's own mappings are kept.
    pub folder: Option<PathBuf>,
    /// Started by the first read, which has a window to wake.
    pub(super) gamepads: Option<Gamepads>,
    pub(super) all: Vec<Pad>,
    pub(super) source: PadSource,
    dialog: Option<RemapDialog>,
    error: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PadSource {
    #[default]
    First,
    Pad(PadId),
    None,
}

impl PadShelf {
    pub(super) fn read(&mut self, context: &Context) {
        let gamepads = self.gamepads.get_or_insert_with(|| {
            let context = context.clone();
            Gamepads::watch(PadBook::of_user(self.folder.as_deref()), move || context.request_repaint())
        });
        self.all = gamepads.read();
    }

    /// A chosen pad that was unplugged gives way to the first that works.
    pub fn chosen(&self) -> Option<&Pad> {
        let chosen = self.all.iter().find(|pad| self.source == PadSource::Pad(pad.id));
        let first = self.all.iter().min_by_key(|pad| pad.mapped_by == MappedBy::Nothing);
        chosen.or(first).filter(|_| self.source != PadSource::None)
    }

    pub(super) fn is_remapping(&self) -> bool {
        self.dialog.is_some()
    }

    /// How the chosen pad is mapped, and the way to change that.
    pub fn show_mapping(&mut self, ui: &mut Ui) {
        let (Some(gamepads), pad) = (&self.gamepads, self.chosen().cloned()) else { return };
        gamepads.faults().iter().take(3).chain(&self.error).for_each(|fault| ui::inline_error(ui, fault));
        let Some(pad) = pad else { return };
        let how = match pad.mapped_by {
            MappedBy::OwnFile => "Mapped by you.",
            MappedBy::Variable => "Mapped by SDL_GAMECONTROLLERCONFIG.",
            MappedBy::Database => "Mapped by its id.",
            MappedBy::Convention => "Read as a standard pad. Remap it if a control is wrong.",
            MappedBy::Nothing => {
                let unknown = "This pad is not known, so its controls do nothing yet.";
                if ui::banner(ui, Tone::Warning, unknown, &["Remap…"]).is_some() {
                    self.dialog = Some(RemapDialog::new(&pad));
                }
                return;
            }
        };
        ui::hint(ui, how).on_hover_text(format!("Its id is {}", pad.guid));
        ui.horizontal_wrapped(|ui| {
            if ui.add(Button::new("Remap…").icon(Icon::Gamepad2)).clicked() {
                self.dialog = Some(RemapDialog::new(&pad));
            }
            if pad.mapped_by == MappedBy::OwnFile && ui::button(ui, "Forget my mapping").clicked() {
                self.error = keep_mapping(gamepads, &pad, None);
            }
        });
    }

    /// Call it in every frame.
    pub fn show_dialog(&mut self, context: &Context) {
        if let Some(gamepads) = &self.gamepads {
            self.dialog.take_if(|dialog| !dialog.show(context, &self.all, gamepads));
        }
    }
}
