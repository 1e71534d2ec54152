//! Which of the open weapons are balanced against each other: all, the built-in ones, or those of one folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_import::weapon_table::Filed;
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use serde::{Deserialize, Serialize};

use crate::editor::documents::{Document, Library};
use crate::editor::ui::{self, Icon};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum WeaponSet {
    #[default]
    All,
    /// With the project's files that stand in for them.
    BuiltIn,
    Folder(PathBuf),
}

pub fn folder_of(document: &Document<Weapon>) -> Option<&Path> {
    document.path()?.parent()
}

pub fn is_new(document: &Document<Weapon>) -> bool {
    document.path().is_none() && !document.is_built_in()
}

impl WeaponSet {
    pub fn of_folder(folder: Option<&Path>) -> Self {
        folder.map_or(Self::BuiltIn, |folder| Self::Folder(folder.to_owned()))
    }

    pub fn folder(&self) -> Option<&Path> {
        if let Self::Folder(folder) = self { Some(folder) } else { None }
    }

    pub fn label(&self) -> String {
        match self {
            Self::All => "All open".to_owned(),
            Self::BuiltIn => "Built in".to_owned(),
            Self::Folder(folder) => format!("{}/", folder.file_name().unwrap_or_default().display()),
        }
    }

    /// A weapon that has no file yet is in every set.
    pub fn holds(&self, document: &Document<Weapon>, library: &Library<Weapon>) -> bool {
        let stands_in = || {
            Weapon::built_in_text(document.name()).is_some()
                && folder_of(document) == library.project().map(|project| project.join(Weapon::FOLDER)).as_deref()
        };
        match self {
            _ if is_new(document) => true,
            Self::All => true,
            Self::BuiltIn => document.is_built_in() || stands_in(),
            Self::Folder(folder) => folder_of(document) == Some(folder),
        }
    }

    pub fn documents<'a>(&self, library: &'a Library<Weapon>) -> impl Iterator<Item = &'a Document<Weapon>> {
        library.documents().iter().filter(move |document| self.holds(document, library))
    }

    /// All but those that were never valid, with their unsaved edits.
    pub fn weapons<'a>(&self, library: &'a Library<Weapon>) -> Vec<(&'a Document<Weapon>, &'a Arc<Weapon>)> {
        self.documents(library).filter_map(|document| Some((document, document.value()?))).collect()
    }

    /// Those that have a file or are built in.
    pub fn filed(&self, library: &Library<Weapon>) -> Vec<Filed> {
        let weapons = self.weapons(library).into_iter().filter(|(document, _)| !is_new(document));
        weapons.map(|(document, weapon)| (document.name().to_owned(), Weapon::clone(weapon))).collect()
    }

    /// It always holds the selected weapon.
    pub fn follow(&mut self, library: &Library<Weapon>) {
        if !self.holds(library.selected(), library) {
            *self = Self::of_folder(folder_of(library.selected()));
        }
    }

    /// Selects one of its weapons, unless one is selected.
    pub fn enter(&self, library: &mut Library<Weapon>) {
        let first = self.documents(library).find(|document| !is_new(document)).map(Document::id);
        if let Some(first) = first.filter(|_| !self.holds(library.selected(), library)) {
            library.select(first);
        }
    }

    pub fn choose(&mut self, ui: &mut Ui, library: &mut Library<Weapon>) {
        let shown = ui::dropdown(ui, "Weapons to balance", &self.label(), |ui| {
            let filed = library.documents().iter().filter(|document| !is_new(document));
            let mut sets: Vec<Self> = filed.map(|document| Self::of_folder(folder_of(document))).collect();
            sets.dedup();
            for set in std::iter::once(Self::All).chain(sets) {
                let count = set.weapons(library).len().to_string();
                if ui::menu_item(ui, (set == *self).then_some(Icon::Check), &set.label(), &count).clicked() {
                    set.enter(library);
                    *self = set;
                }
            }
        });
        shown.response.on_hover_text("The weapons in the grid and in the matchups");
    }
}
