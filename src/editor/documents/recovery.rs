//! Unsaved text, kept on disk so that it comes back after a crash.
//!
//! Each running editor writes a journal of its own and holds a lock beside it. The system drops the lock however the
//! process ends, so a journal whose lock is free has lost its editor.

use std::fs;
use std::path::{Path, PathBuf};

use hitlab_import::text::Encoding;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::document::Origin;
use crate::platform::disk::{self, DiskError, LockFile};
use crate::platform::log::OrLog;

#[derive(Serialize, Deserialize)]
pub struct Unsaved {
    pub(super) origin: Origin,
    pub encoding: Encoding,
    /// What the edits started from, to tell whether the file changed in the meantime.
    pub saved: String,
    pub text: String,
}

pub struct Journal {
    folder: PathBuf,
    kind: &'static str,
    /// From the first write on.
    lock: Option<LockFile>,
    /// Journals of editors that are gone, locked so that no other editor takes them too. The first write removes them.
    adopted: Vec<LockFile>,
}

impl Journal {
    pub fn new(folder: &Path, kind: &'static str) -> Self {
        Self { folder: folder.to_owned(), kind, lock: None, adopted: Vec::new() }
    }

    /// The entries of each abandoned journal, or why it cannot be read. A damaged one is set aside, not removed.
    pub fn adopt_abandoned<T: DeserializeOwned>(&mut self) -> Vec<Result<Vec<T>, String>> {
        let prefix = format!("{}-", self.kind);
        let mut journals: Vec<PathBuf> = (fs::read_dir(&self.folder).into_iter().flatten().flatten())
            .filter(|entry| {
                entry.file_name().to_str().is_some_and(|name| name.starts_with(&prefix) && name.ends_with(".json"))
            })
            .map(|entry| entry.path())
            .collect();
        journals.sort();
        journals.iter().filter_map(|path| self.adopt(path)).collect()
    }

    fn adopt<T: DeserializeOwned>(&mut self, path: &Path) -> Option<Result<Vec<T>, String>> {
        let lock = LockFile::take(path.with_extension("lock"))?;
        Some(match serde_json::from_slice(&disk::read_bytes(path).ok()?) {
            Ok(entries) => {
                self.adopted.push(lock);
                Ok(entries)
            }
            Err(error) => {
                let kept = disk::set_aside(path, "damaged").unwrap_or_else(|_| path.to_owned());
                Err(format!("Unsaved edits in {} could not be recovered: {error}", kept.display()))
            }
        })
    }

    /// Replaces this editor's entries. With none, its journal is removed.
    pub fn write<T: Serialize>(&mut self, unsaved: &[T]) -> Result<(), DiskError> {
        if unsaved.is_empty() {
            self.adopted.extend(self.lock.take());
        } else {
            let path = self.locked_path().map_err(DiskError::of("keep unsaved edits", &self.folder))?;
            let bytes = serde_json::to_vec(unsaved).map_err(|error| DiskError::of("save", &path)(error.into()))?;
            disk::save_own(&path, bytes)?;
        }
        for lock in self.adopted.drain(..) {
            // A journal that cannot be removed is only offered once more.
            let removed = disk::remove(&lock.path().with_extension("json"));
            removed.or_else(|error| if error.is_missing() { Ok(()) } else { Err(error) }).or_log();
            lock.remove().or_log();
        }
        Ok(())
    }

    fn locked_path(&mut self) -> std::io::Result<PathBuf> {
        let lock = self.lock.take().map_or_else(|| LockFile::new_in(&self.folder, &format!("{}-", self.kind)), Ok)?;
        Ok(self.lock.insert(lock).path().with_extension("json"))
    }
}
