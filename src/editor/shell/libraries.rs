//! The session's libraries without their types, for what the editor does to all of them alike.

use std::path::{Path, PathBuf};

use hitlab_schema::Asset;

use super::{Session, Tab};
use crate::editor::documents::{DocumentId, Library, LibraryAction};
use crate::platform::disk::DiskError;

pub trait AnyLibrary {
    fn kind(&self) -> &'static str;
    /// Where a project keeps this kind.
    fn folder(&self) -> &'static str;
    fn names(&self) -> Vec<(DocumentId, &str)>;
    fn select(&mut self, id: DocumentId);
    fn open(&mut self, path: &Path) -> Result<(), DiskError>;
    fn open_project(&mut self, project: &Path) -> Result<(), DiskError>;
    fn create(&mut self);
    fn added_folders(&self) -> Vec<PathBuf>;
    fn add_folders(&mut self, folders: &[PathBuf]);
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

    fn create(&mut self) {
        self.run(LibraryAction::New);
    }

    fn added_folders(&self) -> Vec<PathBuf> {
        Self::added_folders(self)
    }

    fn add_folders(&mut self, folders: &[PathBuf]) {
        Self::add_folders(self, folders);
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

/// Each library with the workspace that edits it, borrowed as `&` or `&mut`.
macro_rules! listed {
    ($session:ident, $($borrow:tt)+) => {
        [
            (Tab::Range, $($borrow)+ $session.scenarios as $($borrow)+ dyn AnyLibrary),
            (Tab::Weapons, $($borrow)+ $session.weapons),
            (Tab::Character, $($borrow)+ $session.characters),
            (Tab::Aim, $($borrow)+ $session.profiles),
            (Tab::Player, $($borrow)+ $session.loadouts),
            (Tab::Player, $($borrow)+ $session.huds),
        ]
    };
}

impl Session {
    pub(super) fn libraries(&self) -> impl Iterator<Item = (Tab, &dyn AnyLibrary)> {
        listed!(self, &).into_iter()
    }

    pub(super) fn libraries_mut(&mut self) -> impl Iterator<Item = (Tab, &mut dyn AnyLibrary)> {
        listed!(self, &mut).into_iter()
    }

    /// The first library that this workspace edits.
    pub(super) fn library(&self, tab: Tab) -> Option<&dyn AnyLibrary> {
        self.libraries().find(|(own, _)| *own == tab).map(|(_, library)| library)
    }

    pub(super) fn library_mut(&mut self, tab: Tab) -> Option<&mut dyn AnyLibrary> {
        self.libraries_mut().find(|(own, _)| *own == tab).map(|(_, library)| library)
    }
}
