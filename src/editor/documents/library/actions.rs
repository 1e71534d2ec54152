//! What menus, shortcuts and buttons can ask of a library.

use std::path::Path;

use hitlab_import::text::Decoded;
use hitlab_schema::{Asset, Value, document};

use super::{KeptVersion, Library, LibraryDialog};
use crate::editor::documents::document::{Document, OnDisk, Origin};
use crate::editor::documents::history::Travel;
use crate::editor::documents::path_prompt::PathPrompt;
use crate::editor::documents::wording::spaced;
use crate::editor::ui::Icon;

/// All but the first three act on the selected document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LibraryAction {
    New,
    Open,
    OpenFolder,
    Save,
    SaveAs,
    Duplicate,
    Rename,
    Revert,
    Close,
    Undo,
    Redo,
}

impl LibraryAction {
    /// How it looks on a button or in a menu.
    pub fn face(self) -> (Icon, &'static str) {
        match self {
            Self::New => (Icon::FilePlus, "New"),
            Self::Open => (Icon::FileInput, "Open…"),
            Self::OpenFolder => (Icon::FolderOpen, "Open folder…"),
            Self::Save => (Icon::Save, "Save"),
            Self::SaveAs => (Icon::SaveAll, "Save as…"),
            Self::Duplicate => (Icon::Copy, "Duplicate"),
            Self::Rename => (Icon::PencilLine, "Rename…"),
            Self::Revert => (Icon::RotateCcw, "Revert to saved"),
            Self::Close => (Icon::X, "Close"),
            Self::Undo => (Icon::Undo2, "Undo"),
            Self::Redo => (Icon::Redo2, "Redo"),
        }
    }
}

impl<A: Asset> Library<A> {
    pub fn can(&self, action: LibraryAction) -> bool {
        let document = self.selected();
        let readable = !matches!(document.on_disk, OnDisk::Unreadable(_)) || document.is_edited();
        match action {
            LibraryAction::New | LibraryAction::Open | LibraryAction::OpenFolder => true,
            LibraryAction::Save => document.is_unsaved(),
            LibraryAction::SaveAs | LibraryAction::Duplicate => readable,
            LibraryAction::Rename => !document.is_built_in() && document.on_disk != OnDisk::Missing,
            LibraryAction::Revert => document.is_edited(),
            LibraryAction::Close => {
                !document.is_built_in() && (document.on_disk == OnDisk::Missing || !self.is_listed(document))
            }
            LibraryAction::Undo => document.history.stamp(Travel::Undo).is_some(),
            LibraryAction::Redo => document.history.stamp(Travel::Redo).is_some(),
        }
    }

    /// Does nothing unless [`Self::can`]. An action that needs a path or an answer opens a dialog.
    pub fn run(&mut self, action: LibraryAction) {
        if !self.can(action) {
            return;
        }
        let (id, noun) = (self.selected, Self::noun());
        match action {
            LibraryAction::New => self.create(),
            LibraryAction::Open => {
                self.dialog =
                    Some(LibraryDialog::Open(PathPrompt::open(&format!("Open {noun}"), &self.usual_folder(), &["ron"])))
            }
            LibraryAction::OpenFolder => {
                self.dialog = Some(LibraryDialog::Open(PathPrompt::folder("Open folder", &self.usual_folder())))
            }
            LibraryAction::Save => _ = self.save_or_ask(id),
            LibraryAction::SaveAs => self.ask_where_to_save(id),
            LibraryAction::Duplicate => self.duplicate(),
            LibraryAction::Rename => self.dialog = Some(LibraryDialog::rename(id, self.selected().name())),
            LibraryAction::Revert if self.selected().is_in_conflict() => self.resolve_conflict(id, KeptVersion::Disk),
            LibraryAction::Revert => {
                let saved = self.selected().saved_text().to_owned();
                self.selected_mut().replace_text(saved);
            }
            LibraryAction::Close if self.selected().is_unsaved() => self.dialog = Some(LibraryDialog::Close(id)),
            LibraryAction::Close => self.close(id),
            LibraryAction::Undo => self.travel(Travel::Undo),
            LibraryAction::Redo => self.travel(Travel::Redo),
        }
        self.publish();
    }

    /// Saves every unsaved document. It stops with `false` at one that needs a path or an answer, or fails.
    pub fn save_all(&mut self) -> bool {
        self.save_where(|_| true)
    }

    /// As [`Self::save_all`], for some of the documents.
    pub fn save_where(&mut self, is_wanted: impl Fn(&Document<A>) -> bool) -> bool {
        let unsaved: Vec<_> =
            self.documents.iter().filter(|it| it.is_unsaved() && is_wanted(it)).map(Document::id).collect();
        unsaved.into_iter().all(|id| self.save_or_ask(id))
    }

    /// The kind in running text: `aim profile`.
    pub fn noun() -> String {
        spaced(A::KIND).to_lowercase()
    }

    /// A new file names only its kind, and grows by the fields that are changed.
    fn create(&mut self) {
        let text = format!("{}(\n    format: {},\n)\n", A::KIND, A::FORMAT);
        let text = titled::<A>(text, |_| format!("New {}", Self::noun()));
        self.add_text(&format!("new-{}", Self::noun().replace(' ', "-")), Decoded { text, ..Decoded::default() });
    }

    fn duplicate(&mut self) {
        let original = self.selected();
        let text = titled::<A>(original.text_in(Path::new("")), |title| format!("{title} copy"));
        self.add_text(&format!("{}-copy", original.name()), Decoded { text, encoding: original.encoding });
    }

    /// Whether it is in an open folder, which would list it again.
    fn is_listed(&self, document: &Document<A>) -> bool {
        matches!(&document.origin, Origin::File(path) if self.lists(path))
    }
}

/// `text` with its `name` field changed, if it has one and can be read.
fn titled<A: Asset>(text: String, title: impl FnOnce(&str) -> String) -> String {
    let retitled = || {
        let mut draft = document::read::<A>(&text).draft?;
        let Value::Text(name) = draft.reach(A::SCHEMA, "name").ok()?.value else { return None };
        *name = title(name);
        document::patch_draft::<A>(&text, &draft).ok()
    };
    retitled().unwrap_or(text)
}
