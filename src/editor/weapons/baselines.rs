//! What the weapons are compared with: one of the project's named baselines, or else the files as they were opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_import::weapon_table::Filed;
use hitlab_sim::assets::weapon::Weapon;

use super::new_baseline::{BaselineDialog, BaselineOutcome};
use super::weapon_set::{WeaponSet, folder_of, is_new};
use crate::editor::documents::{Document, DocumentId, Library, WatchedFiles};
use crate::editor::ui::{self, Icon, Tone};
use crate::editor::workspace::Context;
use crate::platform::baselines::KeptBaseline;
use crate::platform::disk;

const AS_OPENED: &str = "files as opened";

/// How a weapon stands to the baseline.
#[derive(Clone)]
pub enum WeaponPast {
    Was(Arc<Weapon>),
    Added,
    /// The baseline is of another folder.
    Uncompared,
}

struct ChosenBaseline {
    path: PathBuf,
    name: String,
    set: WeaponSet,
    by_file: BTreeMap<String, Arc<Weapon>>,
    by_name: BTreeMap<String, Arc<Weapon>>,
}

#[derive(Default)]
pub struct BaselineChoice {
    chosen: Option<ChosenBaseline>,
    /// A teammate may change the chosen one's file.
    watched: WatchedFiles,
    /// Saving leaves these alone, so that it loses no note.
    opened: BTreeMap<DocumentId, WeaponPast>,
    /// The project's baselines while their menu is open, or why one cannot be read.
    listed: Option<Vec<Result<KeptBaseline, String>>>,
    dialog: Option<BaselineDialog>,
}

impl BaselineChoice {
    pub fn name(&self) -> &str {
        self.chosen.as_ref().map_or(AS_OPENED, |chosen| &chosen.name)
    }

    pub fn path(&self) -> Option<&Path> {
        self.chosen.as_ref().map(|chosen| chosen.path.as_path())
    }

    /// Weapons are paired as in patch notes: by name, and a renamed one by its file.
    pub fn past(&self, document: &Document<Weapon>, library: &Library<Weapon>) -> WeaponPast {
        let Some(chosen) = &self.chosen else {
            return self.opened.get(&document.id()).cloned().unwrap_or(WeaponPast::Uncompared);
        };
        let Some(weapon) = document.value().filter(|_| chosen.set.holds(document, library)) else {
            return WeaponPast::Uncompared;
        };
        let filed = chosen.by_file.get(document.name());
        let old = filed.filter(|old| old.name == weapon.name).or(chosen.by_name.get(&weapon.name)).or(filed);
        old.cloned().map_or(WeaponPast::Added, WeaponPast::Was)
    }

    /// The weapons before and after. With no named baseline, they are those of `set` as they were opened.
    pub fn sides(&self, set: &WeaponSet, library: &Library<Weapon>) -> [Vec<Filed>; 2] {
        let filed = |file: &str, weapon: &Weapon| (file.to_owned(), weapon.clone());
        let set = self.chosen.as_ref().map_or(set, |chosen| &chosen.set);
        let now = set.weapons(library);
        let before = match &self.chosen {
            Some(chosen) => {
                // A file that is broken has not been removed.
                let broken: Vec<&str> =
                    set.documents(library).filter(|it| it.value().is_none()).map(Document::name).collect();
                let whole = chosen.by_file.iter().filter(|(file, _)| !broken.contains(&file.as_str()));
                whole.map(|(file, weapon)| filed(file, weapon)).collect()
            }
            None => (now.iter())
                .filter_map(|(document, weapon)| match self.past(document, library) {
                    WeaponPast::Was(old) => Some(filed(document.name(), &old)),
                    WeaponPast::Uncompared => Some(filed(document.name(), weapon)),
                    WeaponPast::Added => None,
                })
                .collect(),
        };
        [before, now.iter().map(|(document, weapon)| filed(document.name(), weapon)).collect()]
    }

    /// Compares with the baseline in this file, and opens the folder that it is of. `None` goes back to the files as opened.
    pub fn read(&mut self, path: Option<&Path>, library: &mut Library<Weapon>, cx: &mut Context) {
        match path.map(KeptBaseline::read).transpose() {
            Ok(Some(kept)) => self.take(&kept, library),
            Ok(None) => self.chosen = None,
            Err(error) => {
                self.chosen = None;
                cx.notify(Tone::Warning, format!("The weapons are compared with the {AS_OPENED}. {error}"));
            }
        }
    }

    fn take(&mut self, kept: &KeptBaseline, library: &mut Library<Weapon>) {
        let folder = kept.folder();
        if library.documents().iter().all(|document| folder_of(document) != folder.as_deref()) {
            library.add_folders(folder.as_slice());
        }
        let weapons = kept.baseline.filed().into_iter().map(|(file, weapon)| (file, Arc::new(weapon)));
        let by_file: BTreeMap<_, _> = weapons.collect();
        self.chosen = Some(ChosenBaseline {
            path: disk::resolved(&kept.path),
            name: kept.baseline.name.clone(),
            set: WeaponSet::of_folder(folder.as_deref()),
            by_name: by_file.values().map(|weapon| (weapon.name.clone(), weapon.clone())).collect(),
            by_file,
        });
    }

    /// Selects one of the weapons that the chosen baseline is of.
    pub fn enter(&self, library: &mut Library<Weapon>) {
        self.chosen.iter().for_each(|chosen| chosen.set.enter(library));
    }

    /// Of the weapons in `set`, or in the selected weapon's folder where `set` spans several.
    pub fn ask_for_name(&mut self, set: &WeaponSet, library: &Library<Weapon>) {
        self.dialog = Some(BaselineDialog::of_open(own_set(set, library)));
    }

    pub fn ask_for_folder(&mut self, set: &WeaponSet, library: &Library<Weapon>) {
        self.dialog = Some(BaselineDialog::of_another_folder(own_set(set, library)));
    }

    pub fn update(&mut self, library: &mut Library<Weapon>, cx: &mut Context) {
        for document in library.documents() {
            let saved = || document.saved_value().filter(|_| !is_new(document)).cloned().map(Arc::new);
            self.opened.entry(document.id()).or_insert_with(|| saved().map_or(WeaponPast::Added, WeaponPast::Was));
        }
        let path = self.path().map(Path::to_owned);
        self.watched.watch(path.iter().cloned().collect());
        if self.watched.changed(cx.egui) {
            self.read(path.as_deref(), library, cx);
        }
        if let Some(outcome) = self.dialog.as_mut().and_then(|dialog| dialog.show(library, cx.egui)) {
            self.dialog = None;
            if let BaselineOutcome::Saved(kept) = outcome {
                cx.notify(Tone::Success, format!("Saved the baseline {}", disk::short_path(&kept.path)));
                self.take(&kept, library);
            }
        }
    }

    pub fn choose(&mut self, ui: &mut Ui, set: &WeaponSet, library: &mut Library<Weapon>) {
        let listed = self.listed.take();
        let shown = ui::dropdown(ui, "Baseline", &format!("Against {}", self.name()), |ui| {
            let all = || library.project().map(KeptBaseline::all).into_iter().flatten();
            let listed = listed.unwrap_or_else(|| all().map(|kept| kept.map_err(|error| error.to_string())).collect());
            let check = |is_chosen: bool| is_chosen.then_some(Icon::Check);
            if ui::menu_item(ui, check(self.chosen.is_none()), "The files as they were opened", "").clicked() {
                self.chosen = None;
            }
            for kept in listed.iter().flatten() {
                let (mark, of) =
                    (check(self.path() == Some(&kept.path)), WeaponSet::of_folder(kept.folder().as_deref()));
                if ui::menu_item(ui, mark, &kept.baseline.name, &of.label()).clicked() {
                    self.take(kept, library);
                    self.enter(library);
                }
            }
            listed.iter().filter_map(|kept| kept.as_ref().err()).for_each(|error| ui::inline_error(ui, error));
            ui.separator();
            if ui::menu_item(ui, Some(Icon::Pin), "New baseline…", "").clicked() {
                self.ask_for_name(set, library);
            }
            if ui::menu_item(ui, Some(Icon::FolderOpen), "New baseline from another folder…", "").clicked() {
                self.ask_for_folder(set, library);
            }
            listed
        });
        self.listed = shown.inner;
        shown.response.on_hover_text("What the grid's colors and the patch notes compare with");
    }
}

fn own_set(set: &WeaponSet, library: &Library<Weapon>) -> WeaponSet {
    if *set == WeaponSet::All { WeaponSet::of_folder(folder_of(library.selected())) } else { set.clone() }
}
