//! The open documents of one kind of asset, one of which is selected and feeds the game.

mod actions;
mod dialogs;
mod files;
mod question;
mod together;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use actions::LibraryAction;
use eframe::egui::Context;
pub use files::KeptVersion;
use hitlab_import::text::Decoded;
use hitlab_schema::{Asset, Value};
use question::LibraryDialog;

use super::document::{Document, DocumentId, Origin};
use super::recovery::{Journal, Unsaved};
use super::watcher::FileWatcher;
use crate::editor::ui::Tone;
use crate::platform::disk::OpenAttachments;

/// A pause in typing that ends an undo step.
const TYPING_PAUSE_S: f64 = 0.8;
const MAX_NOTICES: usize = 16;

/// Where a library looks on the disk. The default is nowhere.
#[derive(Clone, Debug, Default)]
pub struct LibraryFolders {
    /// The folder whose `weapons/` and `presets/` are listed, and offered when saving.
    pub project: Option<PathBuf>,
    /// Where unsaved edits are kept against a crash.
    pub recovery: Option<PathBuf>,
}

pub struct Library<A: Asset> {
    /// Never empty.
    documents: Vec<Document<A>>,
    selected: DocumentId,
    next_id: u32,
    /// Folders whose files are all listed.
    folders: Vec<PathBuf>,
    /// The project's folder for this kind, which may not exist yet. A file in it stands in for the built-in of its name.
    home: Option<PathBuf>,
    live: Arc<A>,
    revision: u64,
    dialog: Option<LibraryDialog>,
    notices: Vec<(Tone, String)>,
    watcher: FileWatcher,
    /// Whether anything changed that the watcher has not been told of.
    changed: bool,
    last_change_s: f64,
    attachments: Arc<OpenAttachments>,
}

impl<A: Asset> Library<A> {
    /// Lists the built-ins and the project's files, brings back edits lost in a crash, and selects `first` if it is there.
    pub fn new(places: &LibraryFolders, first: &str) -> Self {
        let mut journal = places.recovery.as_deref().map(|folder| Journal::new(folder, A::KIND));
        let abandoned = journal.as_mut().map(Journal::adopt_abandoned::<Unsaved>).unwrap_or_default();
        let mut library = Self {
            documents: Vec::new(),
            selected: DocumentId(0),
            next_id: 1,
            folders: Vec::new(),
            home: None,
            live: Arc::default(),
            revision: 0,
            dialog: None,
            notices: Vec::new(),
            watcher: FileWatcher::start(journal),
            changed: true,
            last_change_s: 0.0,
            attachments: Arc::default(),
        };
        library.arrange();
        if let Some(Err(error)) = places.project.as_deref().map(|project| library.open_project(project)) {
            library.notify(Tone::Error, error);
        }
        library.select_named(first);
        for entries in abandoned {
            match entries {
                Ok(entries) => entries.into_iter().for_each(|entry| library.recover(entry)),
                Err(error) => library.notify(Tone::Warning, error),
            }
        }
        library.arrange();
        library.tell_watcher();
        library
    }

    /// Call once a frame, before any panel. It ends undo steps, takes in changes on the disk and shows this library's dialogs.
    pub fn update(&mut self, context: &Context) {
        let (now_s, holding, pressed) = context.input(|input| {
            (input.time, input.pointer.any_down() || input.pointer.any_released(), input.pointer.any_pressed())
        });
        if self.changed {
            self.last_change_s = now_s;
        }
        let typing = context.text_edit_focused() && now_s - self.last_change_s < TYPING_PAUSE_S;
        if pressed || !(holding || typing) {
            self.end_step();
        }
        let (touched, journal_error) = {
            let mut shared = self.watcher.shared();
            shared.wake.get_or_insert_with(|| context.clone());
            (std::mem::take(&mut shared.touched), shared.journal_error.take())
        };
        if let Some(error) = journal_error {
            self.notify(Tone::Warning, format!("Unsaved edits would not survive a crash. {error}"));
        }
        self.take_in(&touched);
        self.show_dialog(context);
        self.tell_watcher();
    }

    /// The last valid value of the selected document. One that was never valid leaves the value before it in place.
    pub fn value(&self) -> &Arc<A> {
        &self.live
    }

    /// Changes whenever [`Self::value`] does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Untitled documents, then files by path, then built-ins.
    pub fn documents(&self) -> &[Document<A>] {
        &self.documents
    }

    /// Where a document is from, if another has its name or the same `title`. Otherwise nothing.
    pub fn distinction(&self, document: &Document<A>, title: impl Fn(&A) -> &str) -> Option<String> {
        let titles =
            |other: &Document<A>| other.value().zip(document.value()).is_some_and(|(a, b)| title(a) == title(b));
        let mut others = self.documents.iter().filter(|other| other.id() != document.id());
        others.any(|other| other.name() == document.name() || titles(other)).then(|| match document.path() {
            Some(path) => crate::platform::disk::short_path(path),
            None if document.is_built_in() => "built-in".to_owned(),
            None => document.name().to_owned(),
        })
    }

    pub fn selected(&self) -> &Document<A> {
        &self.documents[self.index_of(self.selected).unwrap_or(0)]
    }

    pub fn select(&mut self, id: DocumentId) {
        if self.index_of(id).is_some() {
            self.end_step();
            self.selected = id;
            self.publish();
        }
    }

    pub fn project(&self) -> Option<&Path> {
        self.home.as_deref()?.ancestors().nth(Path::new(A::FOLDER).iter().count())
    }

    /// Where the paths in the selected document start.
    pub fn base_folder(&self) -> &Path {
        self.selected().folder()
    }

    /// Selects the first document called `name`, and says whether there is one.
    pub fn select_named(&mut self, name: &str) -> bool {
        let id = self.documents.iter().find(|document| document.name() == name).map(Document::id);
        id.map(|id| self.select(id)).is_some()
    }

    /// Changes the selected document's last valid value, and patches its text to match. Edits made during one drag are
    /// one undo step. A result that breaks a rule is shown with its error, and does not reach [`Self::value`].
    pub fn edit(&mut self, change: impl FnOnce(&mut A)) {
        let Some(before) = self.selected().value() else { return self.refuse_edit() };
        let mut asset = A::clone(before);
        change(&mut asset);
        if asset != **before {
            self.set_draft(&asset.to_value());
        }
    }

    /// Replaces the selected document's text, as typing does.
    pub fn set_text(&mut self, text: String) {
        self.selected_mut().type_text(text);
        self.publish();
    }

    /// Makes the next edit an undo step of its own. [`Self::update`] does this when a gesture ends.
    pub fn end_step(&mut self) {
        self.documents.iter_mut().for_each(|document| document.history.end_step());
    }

    /// Adds an untitled document and selects it.
    pub fn add(&mut self, name: &str, asset: &A) -> DocumentId {
        self.add_text(name, Decoded { text: asset.to_text(), ..Decoded::default() })
    }

    /// The names of the documents that have unsaved work.
    pub fn unsaved(&self) -> Vec<String> {
        self.documents
            .iter()
            .filter(|document| document.is_unsaved())
            .map(|document| document.name().to_owned())
            .collect()
    }

    /// Drops all unsaved work, so that it is not offered again at the next start.
    pub fn discard_unsaved(&mut self) {
        self.documents.retain(|document| !document.is_unsaved());
        self.arrange();
        self.rescan();
    }

    /// What happened since the last call that the user should be told of.
    pub fn take_notices(&mut self) -> Vec<(Tone, String)> {
        std::mem::take(&mut self.notices)
    }

    /// Has its guns follow these shared attachments, in place of their files.
    pub(super) fn follow_attachments(&mut self, attachments: Arc<OpenAttachments>) {
        self.documents.iter_mut().for_each(|document| document.read_with(attachments.clone()));
        self.attachments = attachments;
        // A gun that is not selected may be in play too.
        self.revision += 1;
        self.publish();
    }

    pub(super) fn set_draft(&mut self, draft: &Value) {
        match self.selected_mut().set_draft(draft) {
            Ok(()) => self.publish(),
            Err(_) if self.selected().draft().is_none() => self.refuse_edit(),
            Err(error) => self.notify(Tone::Error, format!("The edit was not made: {}", error.faults[0].cause)),
        }
    }

    fn refuse_edit(&mut self) {
        self.notify(Tone::Warning, format!("Mend the text of {} first, or undo", self.selected().name()));
    }

    fn notify(&mut self, tone: Tone, message: impl ToString) {
        let notice = (tone, message.to_string());
        if self.notices.len() < MAX_NOTICES && !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    fn index_of(&self, id: DocumentId) -> Option<usize> {
        self.documents.iter().position(|document| document.id() == id)
    }

    fn selected_mut(&mut self) -> &mut Document<A> {
        let index = self.index_of(self.selected).unwrap_or(0);
        &mut self.documents[index]
    }

    fn push(&mut self, origin: Origin, content: Decoded) -> &mut Document<A> {
        self.next_id += 1;
        self.documents.push_mut(Document::new(DocumentId(self.next_id), origin, content, self.attachments.clone()))
    }

    fn add_text(&mut self, name: &str, content: Decoded) -> DocumentId {
        let name = self.free_name(name);
        self.selected = self.push(Origin::Untitled(name), content).id();
        self.arrange();
        self.selected
    }

    /// `name`, or with the first number that no document has.
    fn free_name(&self, name: &str) -> String {
        let candidates = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
        candidates
            .into_iter()
            .find(|name| self.documents.iter().all(|document| document.name() != name))
            .unwrap_or_default()
    }

    /// Lists each built-in that no file stands in for, sorts, and keeps the selection on a document.
    fn arrange(&mut self) {
        for (name, text) in A::BUILT_IN {
            let origin = Origin::BuiltIn((*name).to_owned());
            let own = self.home.as_ref().map(|home| Origin::File(home.join(format!("{name}.ron"))));
            let replaced = self.documents.iter().any(|document| own.as_ref() == Some(&document.origin));
            match self.documents.iter().position(|document| document.origin == origin) {
                None if !replaced => {
                    self.push(origin, Decoded { text: (*text).to_owned(), ..Decoded::default() });
                }
                Some(index)
                    if replaced
                        && !self.documents[index].is_edited()
                        && self.documents[index].id() != self.selected =>
                {
                    self.documents.remove(index);
                }
                _ => {}
            }
        }
        if self.documents.is_empty() {
            self.push(
                Origin::Untitled("untitled".to_owned()),
                Decoded { text: A::default().to_text(), ..Decoded::default() },
            );
        }
        self.documents.sort_by_cached_key(|document| match &document.origin {
            Origin::Untitled(_) => (0, None, 0, String::new()),
            Origin::File(path) => (1, path.parent().map(PathBuf::from), 0, document.name().to_lowercase()),
            Origin::BuiltIn(name) => {
                (2, None, A::BUILT_IN.iter().take_while(|(other, _)| other != name).count(), String::new())
            }
        });
        self.selected = self.selected().id();
        self.publish();
    }

    /// Call after any change to the documents.
    fn publish(&mut self) {
        self.changed = true;
        if let Some(value) = self.selected().value().filter(|value| !Arc::ptr_eq(value, &self.live)) {
            self.live = Arc::clone(value);
            self.revision += 1;
        }
        // The next frame hands the change to the watcher, even if the editor is otherwise idle.
        let wake = self.watcher.shared().wake.clone();
        wake.inspect(|context| context.request_repaint());
    }

    fn tell_watcher(&mut self) {
        if !std::mem::take(&mut self.changed) {
            return;
        }
        let unsaved = self.documents.iter().filter(|document| document.is_unsaved()).map(|document| Unsaved {
            origin: document.origin.clone(),
            encoding: document.encoding,
            saved: document.saved_text().to_owned(),
            text: document.text().to_owned(),
        });
        let mut shared = self.watcher.shared();
        shared.unsaved = Some(unsaved.collect());
        shared.files = self.documents.iter().filter_map(Document::path).map(PathBuf::from).collect();
        shared.folders.clone_from(&self.folders);
    }
}

impl<A: Asset> Drop for Library<A> {
    fn drop(&mut self) {
        self.tell_watcher();
    }
}
