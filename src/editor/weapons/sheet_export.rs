//! The dialog that merges a folder of weapons into its studio's table, and shows each cell that will change first.

use std::path::{Path, PathBuf};

use eframe::egui::{ScrollArea, Ui};
use hitlab_import::weapon_table::{Resolutions, TableFormat};
use hitlab_sim::assets::weapon::Weapon;

use super::merge_view::{self, from_the_right};
use super::weapon_set::{WeaponSet, folder_of};
use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::ui::{self, Button, Tone, space};
use crate::editor::workspace::Context;
use crate::platform::disk::DiskDoor;
use crate::platform::weapon_tables::{ExchangeError, ExportPlan, PreviewList, WeaponFolder};

#[derive(Default)]
pub struct SheetExporter(Option<SheetExportDraft>);

struct SheetExportDraft {
    /// With the editor's unsaved edits.
    folder: WeaponFolder,
    /// The weapons that have such edits. They are saved with the export, or the next one would take the edits back.
    unsaved: Vec<String>,
    resolutions: Resolutions,
    plan: Option<(ExportPlan, Vec<PreviewList>)>,
    prompt: Option<PathPrompt>,
    error: Option<String>,
}

enum SheetExportStep {
    Write,
    Cancel,
}

impl SheetExporter {
    /// The selected weapon's folder, or else any open one, into the table that it was imported from.
    pub fn begin(&mut self, library: &Library<Weapon>, cx: &mut Context) -> Result<(), ExchangeError> {
        let mut folders = std::iter::once(library.selected()).chain(library.documents()).filter_map(folder_of);
        let Some(path) = folders.find(|path| WeaponFolder::at(path).mapping_path().exists()) else {
            cx.notify(Tone::Info, "Import a table first. Its weapons can then be exported in its layout.");
            return Ok(());
        };
        let folder = WeaponFolder::read(path)?;
        let table = folder.imported_from().filter(|table| TableFormat::named_by(table) != TableFormat::Ods);
        let (unsaved, resolutions) = Default::default();
        let mut draft = SheetExportDraft { folder, unsaved, resolutions, plan: None, prompt: None, error: None };
        draft.take_weapons(library);
        match table {
            Some(table) => draft.plan(&table)?,
            None => {
                let extension = draft.folder.layout(&draft.folder.mapping()?)?.sheet.extension();
                draft.ask_where(&path.with_added_extension(extension));
            }
        }
        self.0 = Some(draft);
        Ok(())
    }

    pub fn update(&mut self, library: &mut Library<Weapon>, cx: &mut Context) {
        let Some(draft) = &mut self.0 else { return };
        let is_over = match draft.prompt.take() {
            Some(prompt) => draft.show_prompt(prompt, cx),
            None => match ui::dialog(cx.egui, "Export into the table", 720.0, |ui| draft.contents(ui)) {
                (Some(SheetExportStep::Write), _) => draft.write(library, cx).unwrap_or_else(|error| {
                    draft.error = Some(error.to_string());
                    false
                }),
                (step, dismissed) => step.is_some() || dismissed,
            },
        };
        self.0.take_if(|_| is_over);
    }
}

impl SheetExportDraft {
    /// Returns whether they differ from those that it had.
    fn take_weapons(&mut self, library: &Library<Weapon>) -> bool {
        let path = Some(self.folder.path.as_path());
        let unsaved = library.documents().iter().filter(|it| folder_of(it) == path && it.is_unsaved());
        self.unsaved = unsaved.map(|it| it.name().to_owned()).collect();
        let weapons = WeaponSet::of_folder(path).filed(library);
        let differ = weapons != self.folder.files.weapons;
        self.folder.files.weapons = weapons;
        differ
    }

    /// The error says why the table must wait.
    fn save_weapons(&self, library: &mut Library<Weapon>) -> Result<(), String> {
        let path = Some(self.folder.path.as_path());
        let mut unsaved = library.documents().iter().filter(|it| folder_of(it) == path && it.is_unsaved());
        if let Some(faulty) = unsaved.find(|it| !it.faults().is_empty()) {
            return Err(format!("Nothing was written: {} has errors. Mend them or undo.", faulty.name()));
        }
        let saved = library.save_where(|it| folder_of(it) == path);
        if saved { Ok(()) } else { Err("The table was not written, because a weapon could not be saved.".to_owned()) }
    }

    fn plan(&mut self, out: &Path) -> Result<(), ExchangeError> {
        let plan = self.folder.plan_export(None, out, &self.folder.mapping()?, &self.resolutions)?;
        let mut preview = plan.preview();
        preview.insert(0, ("Unsaved weapons, which are saved with the export", self.unsaved.clone()));
        (self.plan, self.error) = (Some((plan, preview)), None);
        Ok(())
    }

    fn ask_where(&mut self, suggestion: &Path) {
        self.prompt = Some(PathPrompt::save("Export in the table's own layout", suggestion));
    }

    /// Returns whether the export is given up.
    fn show_prompt(&mut self, mut prompt: PathPrompt, cx: &mut Context) -> bool {
        match prompt.show(cx.egui) {
            None => {}
            Some(Picked::Cancelled) => return self.plan.is_none(),
            Some(Picked::Path(path)) => {
                self.resolutions = Resolutions::default();
                match self.plan(&path) {
                    Ok(()) => return false,
                    Err(error) => prompt.refuse(error),
                }
            }
        }
        self.prompt = Some(prompt);
        false
    }

    fn contents(&mut self, ui: &mut Ui) -> Option<SheetExportStep> {
        let (plan, preview) = self.plan.as_ref()?;
        let (export, out): (_, PathBuf) = (&plan.export, plan.out.clone());
        let how = if plan.is_in_place { "All else in it stays" } else { "It is made from the last imported table" };
        ui::hint(ui, format!("{}. {how}.", out.display()));
        ui.add_space(space::GAP);
        let chose = merge_view::ask_about(ui, &export.conflicts, &mut self.resolutions);
        let height = (ui.ctx().content_rect().height() - 320.0).max(120.0);
        ScrollArea::vertical()
            .max_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| merge_view::lists(ui, preview));
        let (is_settled, is_empty) =
            (merge_view::are_settled(&export.conflicts), export.changes.len() + export.added.len() == 0);
        if is_settled && is_empty {
            ui.label("No cell changes.");
        }
        self.error.iter().for_each(|error| ui::inline_error(ui, error));
        ui.add_space(space::GAP);
        let step = from_the_right(ui, |ui| {
            let writes = ui.add_enabled(is_settled, Button::new("Write the table").primary()).clicked();
            let cancels = ui.add(Button::new("Cancel").quiet()).clicked();
            if ui.add(Button::new("Another file…").quiet()).clicked() {
                self.ask_where(&out);
            }
            writes.then_some(SheetExportStep::Write).or(cancels.then_some(SheetExportStep::Cancel))
        });
        if chose {
            self.error = self.plan(&out).err().map(|error| error.to_string());
        }
        step
    }

    /// Returns false if a weapon cannot be saved, or if either side has changed since the preview, which is then renewed.
    fn write(&mut self, library: &mut Library<Weapon>, cx: &mut Context) -> Result<bool, ExchangeError> {
        let Some((shown, _)) = &self.plan else { return Ok(false) };
        let (out, seen) = (shown.out.clone(), shown.source.bytes.clone());
        library.rescan();
        let have_changed = self.take_weapons(library);
        let plan = self.folder.plan_export(None, &out, &self.folder.mapping()?, &self.resolutions)?;
        if have_changed || plan.source.bytes != seen || !merge_view::are_settled(&plan.export.conflicts) {
            self.resolutions = Resolutions::default();
            self.plan(&out)?;
            self.error = Some("The table or a weapon has just changed. Look at the changes again.".to_owned());
            return Ok(false);
        }
        if let Err(error) = self.save_weapons(library) {
            self.error = Some(error);
            return Ok(false);
        }
        let forgotten = self.folder.export(&mut DiskDoor::of_editor([&self.folder.path]), &plan, None)?;
        forgotten.iter().for_each(|error| cx.notify(Tone::Warning, error));
        let (cells, rows) = (plan.export.changes.len(), plan.export.added.len());
        let counts = format!("Cells changed: {cells}; rows added: {rows}; weapons saved: {}", self.unsaved.len());
        cx.notify(Tone::Success, format!("Exported {}. {counts}", out.display()));
        Ok(true)
    }
}
