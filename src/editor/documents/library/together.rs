//! One action that changes several documents, and is undone in all of them at once.

use hitlab_schema::Asset;

use super::{Library, LibraryAction};
use crate::editor::documents::document::DocumentId;
use crate::editor::documents::history::{StepStamp, Travel};

impl<A: Asset> Library<A> {
    /// Gives each document its value, in one undo step. The selection stays.
    pub fn edit_together(&mut self, values: impl IntoIterator<Item = (DocumentId, A)>) {
        let (selected, action) = (self.selected, StepStamp::next());
        self.end_step();
        for (id, value) in values {
            if self.index_of(id).is_some() {
                self.selected = id;
                self.edit(|asset| *asset = value);
                self.selected_mut().history.end_step_of(action);
            }
        }
        self.select(selected);
    }

    /// For Undo and Redo: a document that the library's latest step is in. It is the selected one if that will do.
    pub fn latest_step(&self, action: LibraryAction) -> Option<DocumentId> {
        let way = match action {
            LibraryAction::Undo => Travel::Undo,
            LibraryAction::Redo => Travel::Redo,
            _ => return None,
        };
        let steps = self.documents.iter().rev().filter_map(|it| Some((it.history.stamp(way)?, it.id())));
        steps.max_by_key(|(stamp, id)| (*stamp, *id == self.selected)).map(|(_, id)| id)
    }

    /// Takes the selected document's step, and that of each other document which the same action changed.
    pub(super) fn travel(&mut self, way: Travel) {
        let (step, back) = (self.selected().history.stamp(way), StepStamp::next());
        for document in self.documents.iter_mut().filter(|document| document.history.stamp(way) == step) {
            document.travel(way, back);
        }
    }
}
