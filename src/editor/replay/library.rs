//! The open clips: which is selected, where each is saved, and the edits that can be undone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitlab_sim::replay::Clip;

use crate::platform::disk::FileStamp;

/// Of the clips that arrived by themselves and were never touched, only this many of the newest stay.
const MAX_UNTOUCHED: usize = 40;
const MAX_UNDO: usize = 64;

#[derive(Default)]
pub struct ClipLibrary {
    /// Oldest first.
    items: Vec<OpenClip>,
    selected: Option<ItemId>,
    next_id: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(u64);

pub struct OpenClip {
    pub id: ItemId,
    pub clip: Arc<Clip>,
    pub path: Option<PathBuf>,
    /// Of its file, when that was last read or written here.
    stamp: Option<FileStamp>,
    /// As it arrived, or as it was last saved.
    clean: Arc<Clip>,
    /// The user asked for it, so it never makes room for newer clips.
    kept: bool,
    undo: Vec<Arc<Clip>>,
    redo: Vec<Arc<Clip>>,
    /// The field that the last edit typed into. More typing there is part of the same step.
    typing: Option<usize>,
}

impl ClipLibrary {
    pub fn items(&self) -> &[OpenClip] {
        &self.items
    }

    pub fn get_mut(&mut self, id: ItemId) -> Option<&mut OpenClip> {
        self.items.iter_mut().find(|item| item.id == id)
    }

    pub fn selected(&self) -> Option<&OpenClip> {
        self.items.iter().find(|item| Some(item.id) == self.selected)
    }

    pub fn selected_mut(&mut self) -> Option<&mut OpenClip> {
        self.get_mut(self.selected?)
    }

    pub fn select(&mut self, id: Option<ItemId>) {
        self.selected = id;
    }

    /// A clip that is already here is not added again.
    pub fn add(&mut self, clip: Arc<Clip>, path: Option<PathBuf>, kept: bool) -> ItemId {
        let stamp = path.as_deref().and_then(FileStamp::of);
        let is_same = |item: &&mut OpenClip| match &path {
            Some(path) => item.path.as_ref() == Some(path) && item.clean == clip,
            None => Arc::ptr_eq(&item.clean, &clip),
        };
        if let Some(known) = self.items.iter_mut().find(is_same) {
            (known.kept, known.stamp) = (known.kept | kept, stamp);
            return known.id;
        }
        let id = ItemId(self.next_id);
        self.next_id += 1;
        let clean = Arc::clone(&clip);
        self.items.push(OpenClip {
            id,
            clip,
            path,
            stamp,
            clean,
            kept,
            undo: Vec::new(),
            redo: Vec::new(),
            typing: None,
        });
        let untouched: Vec<ItemId> =
            self.items.iter().filter(|item| !item.kept && Some(item.id) != self.selected).map(|item| item.id).collect();
        if untouched.len() > MAX_UNTOUCHED {
            self.remove(untouched[0]);
        }
        id
    }

    pub fn remove(&mut self, id: ItemId) {
        self.items.retain(|item| item.id != id);
    }
}

impl OpenClip {
    pub fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.clip, &self.clean)
    }

    /// `written` may be older than the clip, if that was edited while it was being saved.
    pub fn mark_saved(&mut self, path: &Path, written: Arc<Clip>) {
        (self.path, self.clean, self.kept) = (Some(path.to_owned()), written, true);
        (self.typing, self.stamp) = (None, FileStamp::of(path));
    }

    /// Whether another program has written its file since it was opened or saved.
    pub fn has_changed_on_disk(&self) -> bool {
        self.path.as_deref().and_then(FileStamp::of).is_some_and(|now| Some(now) != self.stamp)
    }

    /// One undo step, unless it goes on with typing in the same field.
    pub fn edit(&mut self, typing: Option<usize>, change: impl FnOnce(&mut Clip)) {
        if typing.is_none() || typing != self.typing {
            if self.undo.len() == MAX_UNDO {
                self.undo.remove(0);
            }
            self.undo.push(Arc::clone(&self.clip));
        }
        (self.typing, self.kept) = (typing, true);
        self.redo.clear();
        change(Arc::make_mut(&mut self.clip));
    }

    pub fn revert(&mut self) {
        let clean = Arc::clone(&self.clean);
        self.edit(None, |_| ());
        self.clip = clean;
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        self.typing = None;
        self.redo.extend(self.undo.pop().map(|earlier| std::mem::replace(&mut self.clip, earlier)));
    }

    pub fn redo(&mut self) {
        self.undo.extend(self.redo.pop().map(|later| std::mem::replace(&mut self.clip, later)));
    }
}
