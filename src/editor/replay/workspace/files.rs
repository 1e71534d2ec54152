//! Opening, recovering, saving and closing clips.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hitlab_sim::replay::{Clip, file};

use super::recovery::{Edited, Recovery};
use super::saves::{ClipDialog, Save, Then};
use super::state::ReplayWorkspace;
use crate::editor::documents::{Journal, PathPrompt, Picked};
use crate::editor::replay::export::file_name;
use crate::editor::replay::library::{ItemId, OpenClip};
use crate::editor::ui;
use crate::editor::ui::{DialogAnswer, Tone};
use crate::editor::workspace::{Context, Job, file_stem};
use crate::platform::disk;

impl OpenClip {
    pub(super) fn name(&self) -> String {
        let fallback = || self.path.as_deref().map_or("Untitled".to_owned(), file_name);
        if self.clip.title.trim().is_empty() { fallback() } else { self.clip.title.clone() }
    }
}

pub fn read_clip(path: &Path) -> Result<Clip, String> {
    disk::load_clip(path).map(|(clip, _)| clip).map_err(|error| error.to_string())
}

impl ReplayWorkspace {
    pub(super) fn recover(&mut self, cx: &mut Context) {
        let Some(folder) = cx.data_folder else { return };
        let mut journal = Journal::new(&folder.join("recovery"), "Clip");
        for abandoned in journal.adopt_abandoned::<Edited>() {
            for Edited { path, file } in abandoned.map_err(|error| cx.notify(Tone::Error, error)).unwrap_or_default() {
                match file::read(&file) {
                    Ok(clip) => {
                        cx.notify(Tone::Info, format!("Recovered unsaved edits to {}", clip.title));
                        self.restore(clip, path);
                    }
                    Err(error) => cx.notify(Tone::Error, format!("An edited clip could not be recovered: {error}")),
                }
            }
        }
        self.recovery = Some(Recovery::new(journal));
    }

    /// The edits come back as one step on top of the saved file, if there still is one.
    fn restore(&mut self, edited: Clip, path: Option<PathBuf>) {
        let saved = path.as_deref().and_then(|path| read_clip(path).ok()).unwrap_or_else(|| edited.clone());
        let id = self.library.add(Arc::new(saved), path, true);
        if let Some(item) = self.library.get_mut(id) {
            item.edit(None, |clip| *clip = edited);
        }
        self.select(Some(id));
    }

    pub(super) fn open_file(&mut self, path: &Path) -> Result<(), String> {
        let id = self.library.add(Arc::new(read_clip(path)?), Some(path.to_owned()), true);
        self.select(Some(id));
        Ok(())
    }

    /// The selected clip's own file, or a name from its title beside the last clip that has one.
    pub(super) fn suggested_path(&self) -> PathBuf {
        let selected = self.library.selected();
        selected.and_then(|item| item.path.clone()).unwrap_or_else(|| {
            let stem = file_stem(&selected.map(OpenClip::name).unwrap_or_default(), "clip");
            let beside = self.library.items().iter().rev().find_map(|item| item.path.as_deref()?.parent());
            beside.unwrap_or(Path::new(".")).join(stem).with_extension(file::EXTENSION)
        })
    }

    pub(super) fn ask_where(&mut self, id: ItemId, then: Then) {
        if self.library.selected().is_none_or(|item| item.id != id) {
            self.select(Some(id));
        }
        self.dialog =
            Some(ClipDialog::SaveAs(id, then, Box::new(PathPrompt::save("Save clip", &self.suggested_path()))));
    }

    /// Returns false if it has no file yet, or one that someone else has written since, and asks where to save.
    pub(super) fn save(&mut self, id: ItemId, then: Then) -> bool {
        let is_stale = !self.saves.holds(id) && self.library.get_mut(id).is_some_and(|item| item.has_changed_on_disk());
        let path = self.library.get_mut(id).and_then(|item| item.path.clone()).filter(|_| !is_stale);
        match &path {
            Some(path) => self.queue_save(id, path.clone(), then),
            None => self.ask_where(id, then),
        }
        if is_stale && let Some(ClipDialog::SaveAs(_, _, prompt)) = &mut self.dialog {
            prompt.refuse("Another program has saved this clip since you opened it. Choose another name to keep both.");
        }
        path.is_some()
    }

    fn queue_save(&mut self, id: ItemId, path: PathBuf, then: Then) {
        let save = |item: &mut OpenClip| Save { id, path, clip: Arc::clone(&item.clip), then };
        self.saves.queue.extend(self.library.get_mut(id).map(save));
    }

    /// Takes in a finished save and starts the next. Returns false if one failed.
    pub(super) fn advance_saves(&mut self, cx: &mut Context) -> bool {
        let finished =
            Job::finish(&mut self.saves.job).and_then(|result| Some((result, self.saves.queue.pop_front()?)));
        let went_well = finished
            .is_none_or(|(result, save)| self.end_save(save, result.map_err(|panic| panic.to_string()).flatten(), cx));
        if let Some(Save { path, clip, .. }) = self.saves.queue.front().filter(|_| self.saves.job.is_none()) {
            let (path, clip) = (path.clone(), Arc::clone(clip));
            self.saves.job = Some(cx.spawn(format!("Saving {}", file_name(&path)), move |_| {
                disk::save_own(&path, file::write(&clip)).map_err(|error| error.to_string())
            }));
        }
        went_well
    }

    /// For an editor that is about to close. Returns whether all went well.
    pub(super) fn wait_for_saves(&mut self, cx: &mut Context) -> bool {
        let mut went_well = true;
        while !self.saves.queue.is_empty() {
            went_well &= self.advance_saves(cx);
            std::thread::sleep(Duration::from_millis(2));
        }
        went_well
    }

    fn end_save(&mut self, Save { id, path, clip, then }: Save, result: Result<(), String>, cx: &mut Context) -> bool {
        if let Err(error) = result {
            let mut prompt = PathPrompt::save("Save clip", &path);
            if self.dialog.is_none() && self.library.get_mut(id).is_some() {
                prompt.refuse(error);
                self.dialog = Some(ClipDialog::SaveAs(id, then, Box::new(prompt)));
            } else {
                cx.notify(Tone::Error, error);
            }
            return false;
        }
        self.library.get_mut(id).into_iter().for_each(|item| item.mark_saved(&path, Arc::clone(&clip)));
        cx.notify(Tone::Success, format!("Saved {}", file_name(&path)));
        cx.remember(path);
        if then == Then::Close {
            self.close(id);
        }
        true
    }

    pub(super) fn close(&mut self, id: ItemId) {
        if self.library.get_mut(id).is_some_and(|item| item.is_edited()) {
            self.dialog = Some(ClipDialog::Close(id));
        } else {
            self.discard(id);
        }
    }

    fn discard(&mut self, id: ItemId) {
        self.library.remove(id);
        if self.library.selected().is_none() {
            self.select(self.library.items().last().map(|item| item.id));
        }
    }

    pub(super) fn show_dialog(&mut self, cx: &mut Context) {
        match self.dialog.take() {
            Some(ClipDialog::SaveAs(id, then, mut prompt)) => match prompt.show(cx.egui) {
                Some(Picked::Path(path)) => self.queue_save(id, path, then),
                Some(Picked::Cancelled) => {}
                None => self.dialog = Some(ClipDialog::SaveAs(id, then, prompt)),
            },
            Some(ClipDialog::Close(id)) => {
                let body = "Its notes, title or trim will be lost unless it is saved.";
                match ui::question(
                    cx.egui,
                    "Save this clip before closing it?",
                    body,
                    &["Save", "Close without saving"],
                ) {
                    None => self.dialog = Some(ClipDialog::Close(id)),
                    Some(DialogAnswer::Cancelled) => {}
                    Some(DialogAnswer::Chose(0)) => drop(self.save(id, Then::Close)),
                    Some(DialogAnswer::Chose(_)) => self.discard(id),
                }
            }
            None => {}
        }
    }
}
