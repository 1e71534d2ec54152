//! One open document: its text, what that text reads as, and what is on the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitlab_import::text::{Decoded, Encoding};
use hitlab_schema::document::{DocumentError, Fault};
use hitlab_schema::{Asset, Value, document};
use serde::{Deserialize, Serialize};

use super::history::{StepStamp, Travel, UndoHistory};
use crate::platform::disk::{self, OpenAttachments};

/// Stays the same through a rename or a save under another name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Origin {
    BuiltIn(String),
    /// An absolute path.
    File(PathBuf),
    /// Never saved.
    Untitled(String),
}

impl Origin {
    /// Where its paths start. Without a file, that is the working directory.
    fn folder(&self) -> &Path {
        if let Self::File(path) = self { path.parent() } else { None }.unwrap_or(Path::new(""))
    }
}

/// How the file stands to the text that was last loaded or saved.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum OnDisk {
    Same,
    /// Another program changed it while this document had unsaved edits.
    Changed(Decoded),
    Missing,
    Unreadable(String),
}

pub struct Document<A> {
    id: DocumentId,
    pub(super) origin: Origin,
    pub(super) encoding: Encoding,
    pub(super) on_disk: OnDisk,
    pub(super) history: UndoHistory,
    text: String,
    /// What the text reads as, in range or not. `None` while it has the wrong shape.
    draft: Option<Value>,
    faults: Vec<Fault>,
    last_valid: Option<Arc<A>>,
    saved: Saved<A>,
    /// Whether the text was typed in since it was saved, as opposed to only patched.
    typed_in: bool,
    attachments: Arc<OpenAttachments>,
}

struct Saved<A> {
    text: String,
    draft: Option<Value>,
    value: Option<A>,
}

impl<A: Asset> Saved<A> {
    fn new(text: String, origin: &Origin) -> Self {
        let reading = disk::read_in::<A>(&text, origin.folder(), &[]);
        Self { text, draft: reading.draft, value: reading.asset.ok() }
    }
}

impl<A: Asset> Document<A> {
    pub(super) fn new(id: DocumentId, origin: Origin, content: Decoded, attachments: Arc<OpenAttachments>) -> Self {
        let Decoded { text, encoding } = content;
        let mut document = Self {
            id,
            saved: Saved::new(text.clone(), &origin),
            attachments,
            origin,
            encoding,
            on_disk: OnDisk::Same,
            history: UndoHistory::default(),
            text: String::new(),
            draft: None,
            faults: Vec::new(),
            last_valid: None,
            typed_in: false,
        };
        document.read(text);
        document
    }

    pub fn id(&self) -> DocumentId {
        self.id
    }

    /// The built-in's name, or the file's without its extension.
    pub fn name(&self) -> &str {
        match &self.origin {
            Origin::BuiltIn(name) | Origin::Untitled(name) => name,
            Origin::File(path) => path.file_stem().and_then(|stem| stem.to_str()).unwrap_or("?"),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.origin, Origin::BuiltIn(_))
    }

    /// What the user's settings know it by: its file, or its name if it is built in.
    pub fn place(&self) -> Option<&Path> {
        self.path().or(self.is_built_in().then(|| Path::new(self.name())))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text for a copy in `folder`, naming the same files.
    pub(super) fn text_in(&self, folder: &Path) -> String {
        disk::moved::<A>(&self.text, self.folder(), folder)
    }

    /// Where its paths start.
    pub fn folder(&self) -> &Path {
        self.origin.folder()
    }

    /// The last value that was valid. `None` for a file that has been broken since it was opened.
    pub fn value(&self) -> Option<&Arc<A>> {
        self.last_valid.as_ref()
    }

    pub fn saved_value(&self) -> Option<&A> {
        self.saved.value.as_ref()
    }

    /// What is wrong with the text as it stands.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Whether closing it would lose anything.
    pub fn is_unsaved(&self) -> bool {
        self.is_edited() || matches!(self.origin, Origin::Untitled(_)) || self.on_disk == OnDisk::Missing
    }

    /// Whether both this document and its file changed.
    pub fn is_in_conflict(&self) -> bool {
        matches!(self.on_disk, OnDisk::Changed(_))
    }

    pub(super) fn is_edited(&self) -> bool {
        self.text != self.saved.text
    }

    pub(super) fn saved_text(&self) -> &str {
        &self.saved.text
    }

    pub(super) fn draft(&self) -> Option<&Value> {
        self.draft.as_ref()
    }

    pub(super) fn saved_draft(&self) -> Option<&Value> {
        self.saved.draft.as_ref()
    }

    fn read(&mut self, text: String) {
        let reading = disk::read_in::<A>(&text, self.folder(), &self.attachments);
        (self.text, self.draft, self.faults) = (text, reading.draft, Vec::new());
        match reading.asset {
            Ok(asset) if self.last_valid.as_deref() == Some(&asset) => {}
            Ok(asset) => self.last_valid = Some(Arc::new(asset)),
            Err(error) => self.faults = error.faults,
        }
    }

    /// Reads the text again, since the files that it names may be others or have changed.
    pub(super) fn read_with(&mut self, attachments: Arc<OpenAttachments>) {
        self.attachments = attachments;
        self.saved = Saved::new(std::mem::take(&mut self.saved.text), &self.origin);
        self.read(self.text.clone());
    }

    fn change(&mut self, text: String) {
        if text != self.text {
            self.history.record(&self.text, &text);
            self.read(text);
        }
    }

    pub(super) fn type_text(&mut self, text: String) {
        self.change(text);
        self.typed_in = self.is_edited();
    }

    /// Replaces the text in an undo step of its own.
    pub(super) fn replace_text(&mut self, text: String) {
        self.history.end_step();
        self.type_text(text);
        self.history.end_step();
    }

    pub(super) fn set_draft(&mut self, draft: &Value) -> Result<(), DocumentError> {
        let patch = |text| document::patch_draft::<A>(text, draft);
        // Patching from an older text leaves no trace of a value that was changed and changed back.
        let patched = match self.history.step_start() {
            _ if !self.typed_in && self.draft.is_some() && self.saved_draft() == Some(draft) => self.saved.text.clone(),
            Some(start) if !self.typed_in => patch(start).or_else(|_| patch(&self.text))?,
            _ => patch(&self.text)?,
        };
        self.change(patched);
        Ok(())
    }

    pub(super) fn travel(&mut self, way: Travel, stamp: StepStamp) {
        if let Some(text) = self.history.travel(way, &self.text, stamp) {
            self.read(text);
            self.typed_in = self.is_edited();
        }
    }

    /// Notes that the file now holds `text`.
    pub(super) fn set_saved(&mut self, text: String) {
        self.saved = Saved::new(text, &self.origin);
        self.on_disk = OnDisk::Same;
        self.typed_in = self.is_edited();
        self.history.end_step();
    }

    /// Takes the file's content. Undo brings back what was here.
    pub(super) fn load(&mut self, Decoded { text, encoding }: Decoded) {
        self.encoding = encoding;
        self.set_saved(text.clone());
        self.replace_text(text);
    }
}
