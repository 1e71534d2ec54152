//! Files that a document names, such as a model, watched for a new export.

use std::path::PathBuf;

use eframe::egui::Context;

use super::watcher::FileWatcher;
use crate::platform::disk::FileStamp;

#[derive(Default)]
pub struct WatchedFiles {
    /// Started for the first file.
    watcher: Option<FileWatcher>,
    stamps: Vec<(PathBuf, Option<FileStamp>)>,
}

impl WatchedFiles {
    /// A file that was not watched before counts as read just now.
    pub fn watch(&mut self, files: Vec<PathBuf>) {
        if self.stamps.iter().map(|(path, _)| path).eq(&files) {
            return;
        }
        let known = |path: &PathBuf| self.stamps.iter().find(|(other, _)| other == path).cloned();
        let stamps = files.iter().map(|path| known(path).unwrap_or_else(|| (path.clone(), FileStamp::of(path))));
        self.stamps = stamps.collect();
        self.watcher.get_or_insert_with(|| FileWatcher::start(None)).shared().files = files;
    }

    /// Call each frame. Returns whether any was written or removed since the last call.
    pub fn changed(&mut self, context: &Context) -> bool {
        let Some(watcher) = &self.watcher else { return false };
        let touched = {
            let mut shared = watcher.shared();
            shared.wake.get_or_insert_with(|| context.clone());
            std::mem::take(&mut shared.touched)
        };
        let mut changed = false;
        for (path, stamp) in self.stamps.iter_mut().filter(|(path, _)| touched.contains(path)) {
            let now = FileStamp::of(path);
            changed |= std::mem::replace(stamp, now) != now;
        }
        changed
    }
}
