//! An imported character's model and clip files, read and baked whenever the character is.

use std::io;
use std::path::{Path, PathBuf};

use hitlab_import::character::{CharacterError, ClipFile, ImportedCharacter, bake_rig, check_bones, import_character};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::rig::{ModelLinks, RigSource};

use super::disk::{self, DiskError};
use super::models::{ModelFile, load_model};

/// A character's model and then its clip files, as they are on the disk.
pub struct RigFiles {
    read: Vec<(String, ModelFile)>,
}

impl RigFiles {
    fn read(paths: impl IntoIterator<Item = PathBuf>) -> Result<Self, DiskError> {
        let read = |path: PathBuf| {
            Ok((path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), load_model(&path)?))
        };
        Ok(Self { read: paths.into_iter().map(read).collect::<Result<_, DiskError>>()? })
    }

    pub fn of(model: &Path, clips: &[PathBuf]) -> Result<Self, DiskError> {
        Self::read([model.to_owned()].into_iter().chain(clips.iter().cloned()))
    }

    /// The files that `source` names from `folder`.
    pub fn named_by(source: &RigSource, folder: &Path) -> Result<Self, DiskError> {
        let names = [source.model.path()].into_iter().chain(source.clip_files.iter().map(String::as_str));
        Self::read(names.map(|name| disk::beside(folder, name)))
    }

    pub fn clip_files(&self) -> Vec<ClipFile<'_>> {
        self.read.iter().map(|(stem, file)| ClipFile { stem, model: &file.model }).collect()
    }

    fn refusal(&self, error: CharacterError) -> DiskError {
        DiskError::of("use it as a character", &self.read[0].1.files[0])(io::Error::other(error))
    }

    /// A new character, for a file that will lie in `folder`.
    pub fn import(&self, height_m: Option<f32>, folder: &Path) -> Result<ImportedCharacter, DiskError> {
        let names: Vec<String> = self.read.iter().map(|(_, file)| disk::name_from(folder, &file.files[0])).collect();
        let (model, clip_files) = (ModelLinks::named(&names[0]), names[1..].to_vec());
        let source = RigSource { model, clip_files, height_m, ..RigSource::default() };
        let mut imported = import_character(source, &self.clip_files()).map_err(|error| self.refusal(error))?;
        imported.notes.extend(self.read[0].1.notes.iter().cloned());
        Ok(imported)
    }
}

/// Bakes the character's rig, unless it holds one. Its paths start at `folder`.
pub fn bake(character: &mut Character, folder: &Path) -> Result<(), DiskError> {
    let Some(source) = &mut character.rig else { return Ok(()) };
    let path = disk::beside(folder, source.model.path());
    if source.model.rig.get().is_none() {
        let files = RigFiles::named_by(source, folder)?;
        source.model = bake_rig(source, &files.clip_files()).map_err(|error| files.refusal(error))?;
    }
    check_bones(character).map_err(|error| DiskError::of("use it as a character", &path)(io::Error::other(error)))
}
