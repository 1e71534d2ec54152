//! A library against the disk: opening, reloading, saving and recovering. Nothing here overwrites work unasked.

use std::io;
use std::path::{Path, PathBuf};

use hitlab_import::text::Decoded;
use hitlab_schema::Asset;
use hitlab_schema::document::named_kind;

use super::{Library, LibraryDialog};
use crate::editor::documents::document::{Document, DocumentId, OnDisk, Origin};
use crate::editor::documents::recovery::Unsaved;
use crate::editor::ui::Tone;
use crate::platform::disk::{self, DiskError, resolved};
use crate::platform::log::OrLog;

/// Whose version to keep when both changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptVersion {
    Editor,
    Disk,
}

impl<A: Asset> Library<A> {
    /// Opens a file, or lists a folder, and selects what was opened. A file that is not valid opens with its errors.
    pub fn open(&mut self, path: &Path) -> Result<(), DiskError> {
        let path = resolved(path);
        if path.is_dir() {
            self.list_folder(&path)?;
            self.arrange();
            let inside = |document: &&Document<A>| document.path().and_then(Path::parent) == Some(&path);
            match self.documents.iter().filter(inside).min_by_key(|document| document.value().is_none()) {
                Some(first) => self.selected = first.id(),
                None => self.notify(Tone::Info, format!("No {} is in {} yet", Self::noun(), path.display())),
            }
        } else if let Some(index) = self.index_of_file(&path) {
            self.selected = self.documents[index].id();
        } else {
            let content = disk::read_decoded(&path, A::MAX_BYTES)?;
            self.selected = self.push(Origin::File(path), content).id();
        }
        self.arrange();
        Ok(())
    }

    /// Takes the project's folder for this kind as its own: its files are listed, and stand in for the built-ins.
    pub fn open_project(&mut self, project: &Path) -> Result<(), DiskError> {
        let (home, shown) = (resolved(&project.join(A::FOLDER)), self.selected());
        let untouched = (shown.is_built_in() && !shown.is_edited()).then(|| home.join(format!("{}.ron", shown.name())));
        self.home = Some(home.clone());
        if home.is_dir() {
            self.list_folder(&home)?;
        }
        if let Some(index) = untouched.and_then(|own| self.index_of_file(&own)) {
            self.selected = self.documents[index].id();
        }
        self.arrange();
        Ok(())
    }

    /// Selects what [`Document::place`] gave, if it is still there. Recovered work stays selected.
    pub fn select_place(&mut self, place: &Path) {
        let built_in = self.documents.iter().find(|it| it.is_built_in() && place == it.name()).map(Document::id);
        match built_in {
            _ if self.selected().is_unsaved() => {}
            Some(id) => self.select(id),
            None if place.is_absolute() && place.is_file() => _ = self.open(place).or_log(),
            None => {}
        }
    }

    /// The files of the open documents, which no export may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        self.documents.iter().filter_map(Document::path).map(PathBuf::from).collect()
    }

    /// The listed folders other than the project's own.
    pub fn added_folders(&self) -> Vec<PathBuf> {
        self.folders.iter().filter(|folder| Some(*folder) != self.home.as_ref()).cloned().collect()
    }

    /// Lists these folders too, and keeps the selection.
    pub fn add_folders(&mut self, folders: &[PathBuf]) {
        for folder in folders {
            if let Err(error) = self.list_folder(&resolved(folder)) {
                self.notify(Tone::Warning, format!("A folder that was open last time is left out. {error}"));
            }
        }
        self.arrange();
    }

    /// Stops listing a folder. Its documents with unsaved work stay open.
    pub fn close_folder(&mut self, folder: &Path) {
        self.folders.retain(|other| other != folder);
        self.documents
            .retain(|document| document.is_unsaved() || document.path().and_then(Path::parent) != Some(folder));
        self.arrange();
    }

    /// Looks at the disk now, without waiting for the watcher.
    pub fn rescan(&mut self) {
        let listed = self.folders.iter().flat_map(|folder| disk::files_if_any(folder));
        let paths: Vec<PathBuf> =
            self.documents.iter().filter_map(Document::path).map(PathBuf::from).chain(listed).collect();
        self.take_in(&paths);
    }

    pub fn resolve_conflict(&mut self, id: DocumentId, keep: KeptVersion) {
        let Some(document) = self.documents.iter_mut().find(|document| document.id() == id) else { return };
        match (&document.on_disk, keep) {
            (OnDisk::Changed(theirs), KeptVersion::Disk) => document.load(theirs.clone()),
            (OnDisk::Changed(theirs), KeptVersion::Editor) => document.set_saved(theirs.text.clone()),
            _ => {}
        }
        self.publish();
    }

    /// Writes a document to `path`, which it belongs to from then on. The caller has asked before replacing a file.
    pub fn save_as(&mut self, id: DocumentId, path: &Path) -> Result<(), DiskError> {
        let (path, Some(index)) = (resolved(path), self.index_of(id)) else { return Ok(()) };
        let other = self.index_of_file(&path).filter(|other| *other != index);
        if other.is_some_and(|other| self.documents[other].is_edited()) {
            return Err(DiskError::of("save", &path)(io::Error::other(
                "it is open here with unsaved edits of its own",
            )));
        }
        let document = &mut self.documents[index];
        let text = document.text_in(path.parent().unwrap_or(&path));
        disk::save_own(&path, document.encoding.encode(&text))?;
        document.replace_text(text);
        let former = std::mem::replace(&mut document.origin, Origin::File(path.clone()));
        document.set_saved(document.text().to_owned());
        document.read_with(self.attachments.clone());
        let (name, broken) = (document.name().to_owned(), !document.faults().is_empty());
        other.map(|other| self.documents.remove(other));
        if let Some(home) = self.home.clone().filter(|home| path.parent() == Some(home) && !self.folders.contains(home))
        {
            self.list_folder(&home)?;
        }
        if let Origin::File(former) = former {
            self.take_in(&[former]);
        }
        match broken {
            true => self.notify(Tone::Warning, format!("Saved {name}, with its errors")),
            false => self.notify(Tone::Success, format!("Saved {name}")),
        }
        self.arrange();
        Ok(())
    }

    /// Renames an untitled document, or a file within its folder. The error is a cause for users.
    pub fn rename(&mut self, id: DocumentId, name: &str) -> Result<(), String> {
        let name = name.trim().trim_end_matches(".ron");
        if name.is_empty()
            || name.starts_with('.')
            || name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
        {
            return Err(r#"A name may not be empty, start with a dot, or hold any of / \ : * ? " < > |"#.to_owned());
        }
        let Some(index) = self.index_of(id).filter(|index| self.documents[*index].name() != name) else {
            return Ok(());
        };
        self.documents[index].origin = match &self.documents[index].origin {
            Origin::BuiltIn(_) => return Err("A built-in keeps its name. Duplicate it first.".to_owned()),
            Origin::Untitled(_) => Origin::Untitled(self.free_name(name)),
            Origin::File(old) => {
                let new = old.with_file_name(format!("{name}.ron"));
                if self.index_of_file(&new).is_some() {
                    return Err(format!("{name}.ron is already in that folder."));
                }
                disk::rename(old, &new).map_err(|error| error.to_string())?;
                Origin::File(new)
            }
        };
        self.arrange();
        Ok(())
    }

    /// Whether it was saved. If not, a dialog or a notice says why.
    pub(super) fn save_or_ask(&mut self, id: DocumentId) -> bool {
        let path = self.index_of(id).and_then(|index| self.documents[index].path()).map(PathBuf::from);
        let Some(path) = path else {
            self.ask_where_to_save(id);
            return false;
        };
        // The watcher may not have seen a write that came a moment ago.
        self.take_in(std::slice::from_ref(&path));
        match self.index_of(id).map(|index| &self.documents[index].on_disk) {
            Some(OnDisk::Changed(_)) => self.dialog = Some(LibraryDialog::Overwrite(id)),
            Some(OnDisk::Unreadable(_)) => self.ask_where_to_save(id),
            _ => match self.save_as(id, &path) {
                Ok(()) => return true,
                Err(error) => self.notify(Tone::Error, error),
            },
        }
        false
    }

    pub(super) fn close(&mut self, id: DocumentId) {
        let Some(index) = self.index_of(id) else { return };
        self.documents.remove(index);
        if let Some(neighbor) = self.documents.get(index).or(self.documents.last()).filter(|_| self.selected == id) {
            self.selected = neighbor.id();
        }
        self.arrange();
    }

    /// Where a dialog starts: beside the selected file, or else in the folder opened last.
    pub(super) fn usual_folder(&self) -> PathBuf {
        let beside = self.selected().path().and_then(Path::parent).map(PathBuf::from);
        beside.or(self.folders.last().cloned()).or(self.home.clone()).unwrap_or_else(|| resolved(Path::new(".")))
    }

    pub(super) fn lists(&self, file: &Path) -> bool {
        self.folders.iter().any(|folder| file.parent() == Some(folder))
    }

    pub(super) fn list_folder(&mut self, folder: &Path) -> Result<(), DiskError> {
        let files = disk::list_files(folder)?;
        self.folders.retain(|other| other != folder);
        self.folders.push(folder.to_owned());
        for path in &files {
            self.look_at(path);
        }
        Ok(())
    }

    /// Brings the documents in line with these files.
    pub(super) fn take_in(&mut self, paths: &[PathBuf]) {
        if paths.iter().filter(|path| self.look_at(path)).count() > 0 {
            self.arrange();
        }
    }

    /// Returns whether anything changed.
    fn look_at(&mut self, path: &Path) -> bool {
        let Some(index) = self.index_of_file(path) else { return self.lists(path) && self.discover(path) };
        let document = &mut self.documents[index];
        let (id, name) = (document.id(), document.name().to_owned());
        let on_disk = match disk::read_decoded(path, A::MAX_BYTES) {
            Ok(content) if content.text == document.saved_text() => {
                document.encoding = content.encoding;
                OnDisk::Same
            }
            Ok(content) if document.is_edited() && content.text != document.text() => OnDisk::Changed(content),
            Ok(content) => {
                document.load(content);
                if id == self.selected {
                    self.notify(Tone::Info, format!("Reloaded {name}"));
                }
                return true;
            }
            Err(error) if !error.is_missing() || path.is_symlink() => OnDisk::Unreadable(error.to_string()),
            Err(_) if document.is_unsaved() || id == self.selected => OnDisk::Missing,
            Err(_) => {
                self.documents.remove(index);
                return true;
            }
        };
        let changed = document.on_disk != on_disk;
        document.on_disk = on_disk;
        if changed && document.is_in_conflict() {
            self.dialog.get_or_insert(LibraryDialog::Conflict(id));
        }
        changed
    }

    /// Lists a file of an open folder, unless it plainly holds another kind of asset.
    fn discover(&mut self, path: &Path) -> bool {
        let is_other =
            |kind: &str| strsim::normalized_damerau_levenshtein(&kind.to_lowercase(), &A::KIND.to_lowercase()) < 0.6;
        let origin = Origin::File(path.to_owned());
        match disk::read_decoded(path, A::MAX_BYTES) {
            Ok(content) if named_kind(&content.text).is_some_and(is_other) => return false,
            Ok(content) => _ = self.push(origin, content),
            Err(error) if error.is_missing() && !path.is_symlink() => return false,
            Err(error) => self.push(origin, Decoded::default()).on_disk = OnDisk::Unreadable(error.to_string()),
        }
        true
    }

    pub(super) fn recover(&mut self, Unsaved { origin, encoding, saved, text }: Unsaved) {
        let twin = self.documents.iter().position(|document| document.origin == origin);
        // Two editors that crashed may each hold edits to one file.
        let origin = match twin.map(|index| &self.documents[index]).filter(|twin| twin.is_unsaved()) {
            Some(twin) if twin.text() == text => return,
            Some(twin) => Origin::Untitled(self.free_name(twin.name())),
            None => twin.map(|index| self.documents.remove(index).origin).unwrap_or(origin),
        };
        let document = self.push(origin, Decoded { text: saved, encoding });
        document.replace_text(text);
        let (id, name, path) = (document.id(), document.name().to_owned(), document.path().map(PathBuf::from));
        self.selected = id;
        self.notify(Tone::Warning, format!("Recovered unsaved edits to {name}"));
        self.take_in(path.as_slice());
    }

    fn index_of_file(&self, path: &Path) -> Option<usize> {
        self.documents.iter().position(|document| document.path() == Some(path))
    }
}
