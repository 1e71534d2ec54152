//! Keeps the list of clips over a restart. One that has no file of its own gets one in the user's data folder, for as
//! long as it is in the list.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use hitlab_sim::replay::{Clip, file};

use crate::editor::replay::library::{ClipLibrary, ItemId};
use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Job, WorkspaceMemory};
use crate::platform::disk::{self, DiskError};
use crate::platform::log::OrLog;
use crate::platform::user_folders::project_key;

#[derive(Default)]
pub struct ClipShelf {
    folder: Option<PathBuf>,
    files: Vec<(ItemId, PathBuf)>,
    reading: Option<Job<Vec<(PathBuf, Clip)>>>,
    /// The file of the clip to select once they are read.
    selected: Option<PathBuf>,
    writing: Option<Job<Result<(), DiskError>>>,
    has_warned: bool,
}

impl ClipShelf {
    pub fn recall(
        &mut self,
        memory: &WorkspaceMemory,
        project: Option<&Path>,
        library: &mut ClipLibrary,
        cx: &mut Context,
    ) {
        // Those of the project before stay on its own shelf.
        for (id, _) in self.files.drain(..) {
            if library.get_mut(id).is_some_and(|item| !item.is_edited()) {
                library.remove(id);
            }
        }
        self.folder = cx.data_folder.zip(project).map(|(data, project)| data.join("clips").join(project_key(project)));
        let shelved = self.folder.iter().filter_map(|folder| std::fs::read_dir(folder).ok()).flatten().flatten();
        let mut paths: Vec<PathBuf> = shelved.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == file::EXTENSION));
        paths.sort();
        paths.extend(memory.get::<Vec<PathBuf>>("open").into_iter().flatten());
        paths.retain(|path| library.items().iter().all(|item| item.path.as_ref() != Some(path)));
        self.selected = memory.get("selected");
        self.reading = (!paths.is_empty()).then(|| {
            let read = |path: PathBuf| disk::load_clip(&path).or_log().map(|(clip, _)| (path, clip));
            cx.spawn("Reading the clips of last time", move |_| paths.into_iter().filter_map(read).collect())
        });
    }

    pub fn remember(&self, memory: &mut WorkspaceMemory, library: &ClipLibrary) {
        if self.reading.is_none() {
            memory.put("open", library.items().iter().filter_map(|item| item.path.as_ref()).collect::<Vec<_>>());
            memory.put("selected", library.selected().and_then(|item| item.path.as_ref().or(self.file_of(item.id))));
        }
    }

    fn file_of(&self, id: ItemId) -> Option<&PathBuf> {
        self.files.iter().find(|(own, _)| *own == id).map(|(_, path)| path)
    }

    /// Returns the clip to select, when those of last time have just been read.
    pub fn update(&mut self, library: &mut ClipLibrary, cx: &mut Context) -> Option<ItemId> {
        let written = Job::finish(&mut self.writing).and_then(|outcome| outcome.or_log());
        if let Some(Err(error)) = written
            && !std::mem::replace(&mut self.has_warned, true)
        {
            cx.notify(Tone::Warning, format!("Kill cams will not be there after a restart. {error}"));
        }
        if self.writing.is_none() {
            self.follow(library, cx);
        }
        let (mut last, mut as_left) = (None, None);
        for (path, clip) in Job::finish(&mut self.reading)?.or_log()? {
            let (is_shelved, asked_for) = (path.parent() == self.folder.as_deref(), clip.kill.is_none());
            let id = library.add(Arc::new(clip), (!is_shelved).then(|| path.clone()), asked_for || !is_shelved);
            (last, as_left) = (Some(id), as_left.or((Some(&path) == self.selected.as_ref()).then_some(id)));
            self.files.extend(is_shelved.then_some((id, path)));
        }
        as_left.or(last)
    }

    /// Writes the clips that have come, and removes those that have been closed or saved.
    fn follow(&mut self, library: &ClipLibrary, cx: &mut Context) {
        let Some(folder) = &self.folder else { return };
        let unfiled = || library.items().iter().filter(|item| item.path.is_none());
        let gone = self.files.extract_if(.., |(id, _)| unfiled().all(|item| item.id != *id));
        let gone: Vec<PathBuf> = gone.map(|(_, path)| path).collect();
        // The names sort by age, and two editors do not pick the same.
        let now_us = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros());
        let mut come = Vec::new();
        for item in unfiled() {
            // Edits are the user's to save or give up.
            if self.file_of(item.id).is_none() && !item.is_edited() {
                let path = folder.join(format!("{now_us:020}-{:03}", come.len())).with_extension(file::EXTENSION);
                self.files.push((item.id, path.clone()));
                come.push((path, Arc::clone(&item.clip)));
            }
        }
        if !(gone.is_empty() && come.is_empty()) {
            self.writing = Some(cx.spawn("Keeping a clip", move |_| {
                gone.iter().filter(|path| path.exists()).for_each(|path| _ = disk::remove(path).or_log());
                come.iter().try_for_each(|(path, clip)| disk::save_own(path, file::write(clip)))
            }));
        }
    }
}

impl Drop for ClipShelf {
    fn drop(&mut self) {
        while self.writing.as_mut().is_some_and(|job| job.poll().is_none()) {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
