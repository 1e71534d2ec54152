//! The libraries without their types, for what the editor does to all of them alike.

use std::path::{Path, PathBuf};

use hitlab_schema::Asset;

use crate::editor::documents::{DocumentId, Libraries, Library, LibraryAction};
use crate::editor::workspace::Tab;
use crate::platform::disk::DiskError;

pub trait AnyLibrary {
    fn kind(&self) -> &'static str;
    /// Where a project keeps this kind.
    fn folder(&self) -> &'static str;
    fn names(&self) -> Vec<(DocumentId, &str)>;
    fn select(&mut self, id: DocumentId);
    fn selected_place(&self) -> Option<&Path>;
    fn select_place(&mut self, place: &Path);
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

    fn selected_place(&self) -> Option<&Path> {
        self.selected().place()
    }

    fn select_place(&mut self, place: &Path) {
        Self::select_place(self, place);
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
    ($libraries:ident, $($borrow:tt)+) => {
        [
            (Tab::Range, $($borrow)+ $libraries.scenarios as $($borrow)+ dyn AnyLibrary),
            (Tab::Weapons, $($borrow)+ $libraries.weapons),
            (Tab::Weapons, $($borrow)+ $libraries.attachments),
            (Tab::Character, $($borrow)+ $libraries.characters),
            (Tab::Aim, $($borrow)+ $libraries.profiles),
            (Tab::Player, $($borrow)+ $libraries.loadouts),
            (Tab::Player, $($borrow)+ $libraries.huds),
            (Tab::Level, $($borrow)+ $libraries.maps),
            (Tab::Bench, $($borrow)+ $libraries.populations),
        ]
    };
}

impl Libraries {
    /// The selected documents and their paths.
    pub(super) fn selected_files(&self) -> [(DocumentId, Option<PathBuf>); 5] {
        fn file<A: Asset>(library: &Library<A>) -> (DocumentId, Option<PathBuf>) {
            (library.selected().id(), library.selected().path().map(Path::to_owned))
        }
        [file(&self.scenarios), file(&self.weapons), file(&self.characters), file(&self.profiles), file(&self.maps)]
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (Tab, &dyn AnyLibrary)> {
        listed!(self, &).into_iter()
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = (Tab, &mut dyn AnyLibrary)> {
        listed!(self, &mut).into_iter()
    }

    /// The first library that this workspace edits.
    pub(super) fn edited_in(&self, tab: Tab) -> Option<&dyn AnyLibrary> {
        self.all().find(|(own, _)| *own == tab).map(|(_, library)| library)
    }

    pub(super) fn edited_in_mut(&mut self, tab: Tab) -> Option<&mut dyn AnyLibrary> {
        self.all_mut().find(|(own, _)| *own == tab).map(|(_, library)| library)
    }
}
