//! Opening, saving and closing clips.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Replay;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::replay::export::file_name;
use crate::editor::replay::shelf::{Item, ItemId};
use crate::editor::shell::Context;
use crate::editor::ui::{self, Answer, Tone};
use crate::platform::disk::{self, DiskError};
use crate::replay::{Clip, file};

pub enum Dialog {
    SaveAs(ItemId, Box<PathPrompt>),
    Close(ItemId),
}

impl Item {
    pub(super) fn name(&self) -> String {
        let fallback = || self.path.as_deref().map_or("Untitled".to_owned(), file_name);
        if self.clip.title.trim().is_empty() { fallback() } else { self.clip.title.clone() }
    }
}

pub fn read_clip(path: &Path) -> Result<Clip, String> {
    let bytes = disk::read_bytes(path).map_err(|error| error.to_string())?;
    file::read(&bytes).map_err(|error| format!("{}: {error}", path.display()))
}

impl Replay {
    pub(super) fn open_file(&mut self, path: &Path) -> Result<(), String> {
        let id = self.shelf.add(Arc::new(read_clip(path)?), Some(path.to_owned()), true);
        self.select(Some(id));
        Ok(())
    }

    /// The selected clip's own file, or a name from its title beside the last clip that has one.
    pub(super) fn suggested_path(&self) -> PathBuf {
        let selected = self.shelf.selected();
        selected.and_then(|item| item.path.clone()).unwrap_or_else(|| {
            let title = selected.map(Item::name).unwrap_or_default().to_lowercase();
            let words: Vec<&str> =
                title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
            let stem = if words.is_empty() { "clip".to_owned() } else { words.join("-") };
            let beside = self.shelf.items().iter().rev().find_map(|item| item.path.as_deref()?.parent());
            let folder = beside.map(Path::to_owned).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
            folder.join(stem).with_extension(file::EXTENSION)
        })
    }

    pub(super) fn ask_where(&mut self, id: ItemId) {
        if self.shelf.selected().is_none_or(|item| item.id != id) {
            self.select(Some(id));
        }
        self.dialog = Some(Dialog::SaveAs(id, Box::new(PathPrompt::save("Save clip", &self.suggested_path()))));
    }

    /// Returns whether it is saved now. If it has no file yet, this asks for one.
    pub(super) fn save(&mut self, id: ItemId, cx: &mut Context) -> bool {
        let Some(path) = self.shelf.get_mut(id).and_then(|item| item.path.clone()) else {
            self.ask_where(id);
            return false;
        };
        self.write(id, &path, cx).map_err(|error| cx.notify(Tone::Error, error)).is_ok()
    }

    fn write(&mut self, id: ItemId, path: &Path, cx: &mut Context) -> Result<(), DiskError> {
        let Some(item) = self.shelf.get_mut(id) else { return Ok(()) };
        disk::save(path, file::write(&item.clip))?;
        item.mark_saved(path);
        cx.remember(path);
        cx.notify(Tone::Success, format!("Saved {}", file_name(path)));
        Ok(())
    }

    pub(super) fn close(&mut self, id: ItemId) {
        if self.shelf.get_mut(id).is_some_and(|item| item.is_edited()) {
            self.dialog = Some(Dialog::Close(id));
        } else {
            self.discard(id);
        }
    }

    fn discard(&mut self, id: ItemId) {
        self.shelf.remove(id);
        if self.shelf.selected().is_none() {
            self.select(self.shelf.items().last().map(|item| item.id));
        }
    }

    pub(super) fn show_dialog(&mut self, cx: &mut Context) {
        match self.dialog.take() {
            Some(Dialog::SaveAs(id, mut prompt)) => {
                let stays = match prompt.show(cx.egui) {
                    Some(Picked::Path(path)) => {
                        self.write(id, &path, cx).map_err(|error| prompt.refuse(error)).is_err()
                    }
                    picked => picked.is_none(),
                };
                self.dialog = stays.then_some(Dialog::SaveAs(id, prompt));
            }
            Some(Dialog::Close(id)) => {
                let body = "Its notes, title or trim will be lost unless it is saved.";
                match ui::question(
                    cx.egui,
                    "Save this clip before closing it?",
                    body,
                    &["Save", "Close without saving"],
                ) {
                    None => self.dialog = Some(Dialog::Close(id)),
                    Some(Answer::Cancelled) => {}
                    Some(Answer::Chose(choice)) => {
                        if choice == 1 || self.save(id, cx) {
                            self.discard(id);
                        }
                    }
                }
            }
            None => {}
        }
    }
}
