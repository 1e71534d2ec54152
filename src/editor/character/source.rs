//! What the selected character's model and clip files hold, kept up with the disk.

use std::path::PathBuf;

use hitlab_sim::assets::character::Character;

use crate::editor::documents::{Library, WatchedFiles};
use crate::editor::workspace::{Context, Following};
use crate::platform::characters::{RigContents, RigFiles};
use crate::platform::disk;

#[derive(Default)]
pub struct ModelSource {
    /// The model and then its clip files, and how often any was written.
    named: (Vec<PathBuf>, u32),
    contents: Following<(Vec<PathBuf>, u32), Option<RigContents>>,
    /// The named ones, and their buffers and textures.
    pub files: Vec<PathBuf>,
    watched: WatchedFiles,
}

impl ModelSource {
    /// Returns whether a file was written, so that the character must be baked again.
    pub fn update(&mut self, library: &Library<Character>, cx: &mut Context) -> bool {
        let rig = library.value().rig.iter();
        let names = rig.flat_map(|rig| [rig.model.path()].into_iter().chain(rig.clip_files.iter().map(String::as_str)));
        let named: Vec<PathBuf> = names.map(|name| disk::beside(library.base_folder(), name)).collect();
        if named != self.named.0 {
            (self.files, self.named.0) = (named.clone(), named);
        }
        // A file that is half written names no others. Those of the last good reading stay watched.
        if let Some(contents) = self.contents() {
            self.files = contents.files.clone();
        }
        self.watched.watch(self.files.clone());
        let changed = self.watched.changed(cx.egui);
        self.named.1 += u32::from(changed);
        if !self.named.0.is_empty() {
            // Baking reads the same files, and says why it cannot.
            self.contents.follow(cx, "Listing the model's joints and clips", &self.named, |(paths, _)| {
                RigFiles::of(&paths[0], &paths[1..]).ok().map(|files| files.contents())
            });
        }
        changed
    }

    pub fn contents(&self) -> Option<&RigContents> {
        self.contents.result_for(&self.named)?.as_ref()
    }
}
