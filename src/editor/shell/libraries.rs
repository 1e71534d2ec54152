//! The session's libraries without their types, for what the editor does to all of them alike.

use std::path::Path;

use super::{Session, Tab};
use crate::assets::schema::Asset;
use crate::editor::documents::{DocumentId, Library};
use crate::platform::disk::DiskError;

pub trait AnyLibrary {
    fn kind(&self) -> &'static str;
    /// Where a project keeps this kind.
    fn folder(&self) -> &'static str;
    fn names(&self) -> Vec<(DocumentId, &str)>;
    fn select(&mut self, id: DocumentId);
    fn open(&mut self, path: &Path) -> Result<(), DiskError>;
    fn open_project(&mut self, project: &Path) -> Result<(), DiskError>;
    fn unsaved(&self) -> Vec<String>;
    fn save_all(&mut self) -> bool;
    fn discard_unsaved(&mut self);
}

impl<A: Asset> AnyLibrary for Library<A> {
    fn kind(&self) -> &'static str {
        A::KIND
    }

    fn folder(&self) -> &'static str {
        A::FOLDER
    }

    fn names(&self) -> Vec<(DocumentId, &str)> {
        self.documents().iter().map(|document| (document.id(), document.name())).collect()
    }

    fn select(&mut self, id: DocumentId) {
        Self::select(self, id);
    }

    fn open(&mut self, path: &Path) -> Result<(), DiskError> {
        Self::open(self, path)
    }

    fn open_project(&mut self, project: &Path) -> Result<(), DiskError> {
        Self::open_project(self, project)
    }

    fn unsaved(&self) -> Vec<String> {
        Self::unsaved(self)
    }

    fn save_all(&mut self) -> bool {
        Self::save_all(self)
    }

    fn discard_unsaved(&mut self) {
        Self::discard_unsaved(self);
    }
}

impl Session {
    /// The library that this workspace edits.
    pub(super) fn library(&self, tab: Tab) -> Option<&dyn AnyLibrary> {
        match tab {
            Tab::Range => Some(&self.scenarios),
            Tab::Weapons => Some(&self.weapons),
            Tab::Character => Some(&self.characters),
            Tab::Aim => Some(&self.profiles),
            _ => None,
        }
    }

    pub(super) fn libraries_mut(&mut self) -> impl Iterator<Item = (Tab, &mut dyn AnyLibrary)> {
        let libraries: [(Tab, &mut dyn AnyLibrary); 4] = [
            (Tab::Range, &mut self.scenarios),
            (Tab::Weapons, &mut self.weapons),
            (Tab::Character, &mut self.characters),
            (Tab::Aim, &mut self.profiles),
        ];
        libraries.into_iter()
    }
}
