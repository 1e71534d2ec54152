//! The questions that a library asks, one at a time.

use eframe::egui::{Align, Context, Key, Layout};
use hitlab_schema::Asset;

use super::{KeptVersion, Library, LibraryDialog};
use crate::editor::documents::document::DocumentId;
use crate::editor::documents::path_prompt::{PathPrompt, Picked, focus_and_select};
use crate::editor::ui as widgets;
use crate::editor::ui::{Button, DialogAnswer, space};

impl<A: Asset> Library<A> {
    /// Whether a dialog waits for the user.
    #[cfg(test)]
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub(super) fn ask_where_to_save(&mut self, id: DocumentId) {
        self.select(id);
        let path = self.usual_folder().join(format!("{}.ron", self.selected().name()));
        self.dialog = Some(LibraryDialog::SaveAs(id, PathPrompt::save(&format!("Save {} as", Self::noun()), &path)));
    }

    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let done = match &mut dialog {
            LibraryDialog::Open(prompt) => pick(context, prompt, |path| self.open(path)),
            LibraryDialog::SaveAs(id, prompt) => pick(context, prompt, |path| self.save_as(*id, path)),
            LibraryDialog::Rename { id, name, error, fresh } => {
                self.ask_name(context, *id, name, error, std::mem::take(fresh))
            }
            LibraryDialog::Conflict(id) => self.ask_about_conflict(context, *id, false),
            LibraryDialog::Overwrite(id) => self.ask_about_conflict(context, *id, true),
            LibraryDialog::Close(id) => self.ask_before_closing(context, *id),
        };
        if done {
            context.request_repaint();
        } else {
            self.dialog = Some(dialog);
        }
    }

    fn ask_name(
        &mut self,
        context: &Context,
        id: DocumentId,
        name: &mut String,
        error: &mut Option<String>,
        fresh: bool,
    ) -> bool {
        let ((accepted, cancelled), dismissed) =
            widgets::dialog(context, &format!("Rename {}", Self::noun()), 360.0, |ui| {
                let field = widgets::text_field(ui, "File name", name, "File name");
                let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if fresh || entered {
                    focus_and_select(&field, 0..name.chars().count());
                }
                if let Some(error) = error {
                    widgets::inline_error(ui, error);
                }
                ui.add_space(space::GAP);
                let buttons = |ui: &mut eframe::egui::Ui| {
                    (
                        ui.add(Button::new("Rename").primary()).clicked() || entered,
                        ui.add(Button::new("Cancel").quiet()).clicked(),
                    )
                };
                ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
            });
        if accepted {
            *error = self.rename(id, name).err();
        }
        cancelled || dismissed || (accepted && error.is_none())
    }

    fn ask_about_conflict(&mut self, context: &Context, id: DocumentId, saving: bool) -> bool {
        let in_conflict = self.documents.iter().find(|document| document.id() == id && document.is_in_conflict());
        let Some(document) = in_conflict else { return true };
        let title = format!("{} changed on disk", document.name());
        let body = "Another program saved this file while it had unsaved edits here. If you load the file, Undo brings your edits back.";
        let choices = [if saving { "Overwrite the file" } else { "Keep my edits" }, "Load the file", "Save mine as…"];
        match widgets::question(context, &title, body, &choices) {
            None => return false,
            Some(DialogAnswer::Chose(0)) => {
                self.resolve_conflict(id, KeptVersion::Editor);
                if saving {
                    self.save_or_ask(id);
                }
            }
            Some(DialogAnswer::Chose(1)) => self.resolve_conflict(id, KeptVersion::Disk),
            Some(DialogAnswer::Chose(_)) => self.ask_where_to_save(id),
            Some(DialogAnswer::Cancelled) => {}
        }
        true
    }

    fn ask_before_closing(&mut self, context: &Context, id: DocumentId) -> bool {
        let Some(index) = self.index_of(id) else { return true };
        let title = format!("Close {}?", self.documents[index].name());
        match widgets::question(context, &title, "It has work that is not saved.", &["Save", "Discard"]) {
            None => return false,
            Some(DialogAnswer::Chose(0)) if !self.save_or_ask(id) => {}
            Some(DialogAnswer::Chose(_)) => self.close(id),
            Some(DialogAnswer::Cancelled) => {}
        }
        true
    }
}

/// Shows a prompt, and says whether it is done with. A path that `use_path` fails on keeps it open, with the error.
fn pick<E: ToString>(
    context: &Context,
    prompt: &mut PathPrompt,
    use_path: impl FnOnce(&std::path::Path) -> Result<(), E>,
) -> bool {
    match prompt.show(context) {
        Some(Picked::Path(path)) => use_path(&path).map_err(|error| prompt.refuse(error)).is_ok(),
        picked => picked.is_some(),
    }
}
