//! Which question a library is waiting to have answered.

use crate::editor::documents::document::DocumentId;
use crate::editor::documents::path_prompt::PathPrompt;

pub enum LibraryDialog {
    Open(PathPrompt),
    SaveAs(DocumentId, PathPrompt),
    Rename {
        id: DocumentId,
        name: String,
        error: Option<String>,
        fresh: bool,
    },
    /// Both sides changed.
    Conflict(DocumentId),
    /// Both sides changed, and the user asked to save.
    Overwrite(DocumentId),
    Close(DocumentId),
}

impl LibraryDialog {
    pub fn rename(id: DocumentId, name: &str) -> Self {
        Self::Rename { id, name: name.to_owned(), error: None, fresh: true }
    }
}
