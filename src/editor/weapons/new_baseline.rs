//! The dialog that names a new baseline, and writes it into the project.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Key};
use hitlab_import::weapon_table::Filed;
use hitlab_sim::assets::weapon::Weapon;

use super::merge_view::from_the_right;
use super::weapon_set::WeaponSet;
use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::ui::{self, Button, Tone, space};
use crate::platform::baselines::KeptBaseline;
use crate::platform::disk::{self, DiskDoor};
use crate::platform::weapon_tables::WeaponFolder;

pub struct BaselineDialog {
    /// The weapons that will be compared with it.
    set: WeaponSet,
    /// While the user picks another folder to take the weapons from.
    prompt: Option<PathPrompt>,
    /// The weapons of that folder.
    taken: Option<Vec<Filed>>,
    name: String,
    /// A file that is in the way, once the user has been told of it.
    in_the_way: Option<PathBuf>,
    error: Option<String>,
}

pub enum BaselineOutcome {
    Saved(KeptBaseline),
    Cancelled,
}

impl BaselineDialog {
    pub fn of_open(set: WeaponSet) -> Self {
        Self { set, prompt: None, taken: None, name: String::new(), in_the_way: None, error: None }
    }

    pub fn of_another_folder(set: WeaponSet) -> Self {
        let prompt = PathPrompt::folder("The weapons as they were", set.folder().unwrap_or(Path::new(".")));
        Self { prompt: Some(prompt), ..Self::of_open(set) }
    }

    pub fn show(&mut self, library: &Library<Weapon>, context: &egui::Context) -> Option<BaselineOutcome> {
        if let Some(mut prompt) = self.prompt.take() {
            match prompt.show(context) {
                Some(Picked::Cancelled) => return Some(BaselineOutcome::Cancelled),
                Some(Picked::Path(path)) => match self.take_folder(&path) {
                    Ok(()) => return None,
                    Err(error) => prompt.refuse(error),
                },
                None => {}
            }
            self.prompt = Some(prompt);
            return None;
        }
        let ([accepted, cancelled], dismissed) =
            ui::dialog(context, "New baseline", 420.0, |ui| self.contents(ui, library));
        match accepted.then(|| self.save(library)) {
            Some(Ok(Some(kept))) => return Some(BaselineOutcome::Saved(kept)),
            Some(outcome) => self.error = outcome.err(),
            None => {}
        }
        (cancelled || dismissed).then_some(BaselineOutcome::Cancelled)
    }

    fn take_folder(&mut self, path: &Path) -> Result<(), String> {
        let files = WeaponFolder::read(path).map_err(|error| error.to_string())?.files;
        if let Some((_, error)) = files.broken.into_iter().next() {
            return Err(error);
        } else if files.weapons.is_empty() {
            return Err("There is no weapon in this folder.".to_owned());
        }
        (self.name, self.taken) = (path.file_name().unwrap_or_default().display().to_string(), Some(files.weapons));
        Ok(())
    }

    /// Returns whether it was accepted, and whether it was cancelled.
    fn contents(&mut self, ui: &mut egui::Ui, library: &Library<Weapon>) -> [bool; 2] {
        let set = self.set.label();
        let what = match &self.taken {
            Some(weapons) => format!("Keeps that folder's weapons ({}), to compare {set} with.", weapons.len()),
            None => format!("Keeps the weapons of {set} ({}) as they are now.", self.set.filed(library).len()),
        };
        ui::hint(ui, format!("{what} It is a text file in the project's baselines folder, for the whole team."));
        let field = ui::text_field(ui, "Baseline name", &mut self.name, "Such as Season 3");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if field.changed() {
            (self.in_the_way, self.error) = (None, None);
        }
        if let Some(path) = &self.in_the_way {
            ui::banner(ui, Tone::Warning, &format!("{} is there already.", disk::short_path(path)), &[]);
        }
        self.error.iter().for_each(|error| ui::inline_error(ui, error));
        ui.add_space(space::GAP);
        from_the_right(ui, |ui| {
            let label = if self.in_the_way.is_some() { "Replace it" } else { "Save the baseline" };
            let clicked = ui.add(Button::new(label).primary()).clicked();
            [clicked || (entered && self.in_the_way.is_none()), ui.add(Button::new("Cancel").quiet()).clicked()]
        })
    }

    /// `None` while there is a file that the user has yet to give up.
    fn save(&mut self, library: &Library<Weapon>) -> Result<Option<KeptBaseline>, String> {
        let project = library.project().ok_or("Open a project's folder first.")?;
        let faulty = self.set.documents(library).find(|it| !it.faults().is_empty());
        if let Some(faulty) = faulty.filter(|_| self.taken.is_none()) {
            return Err(format!("{} has errors. Mend them first, or undo.", faulty.name()));
        }
        let weapons = self.taken.clone().unwrap_or_else(|| self.set.filed(library));
        let path = KeptBaseline::usual_path(project, &self.name);
        let kept =
            KeptBaseline::new(path, &self.name, self.set.folder(), weapons).map_err(|error| error.to_string())?;
        if kept.path.exists() && self.in_the_way.replace(kept.path.clone()).is_none() {
            return Ok(None);
        }
        kept.save(&mut DiskDoor::of_editor(library.files())).map_err(|error| error.to_string())?;
        Ok(Some(kept))
    }
}
