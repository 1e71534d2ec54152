//! An imported character's model and clip files, read and baked whenever the character is.

use std::io;
use std::path::{Path, PathBuf};

use hitlab_import::character::{
    CharacterError, ClipFile, ImportedCharacter, bake_rig, check_bones, clip_labels, describe_rig, import_character,
    node_labels,
};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::rig::{ModelLinks, RigSource, StanceClips};

use super::disk::{self, DiskError};
use super::models::{ModelFile, load_model};

/// A character's model and then its clip files, as they are on the disk.
pub struct RigFiles {
    read: Vec<(String, ModelFile)>,
}

/// What a character's file can choose from.
pub struct RigContents {
    pub triangles: usize,
    pub joints: Vec<String>,
    pub clips: Vec<String>,
    /// All that were read, with buffers and textures.
    pub files: Vec<PathBuf>,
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

    pub fn contents(&self) -> RigContents {
        let model = &self.read[0].1.model;
        let labels = node_labels(model);
        // A figure of rigid parts has no skin to name its joints.
        let has_joints = model.joints().next().is_some();
        let joints = labels.into_iter().zip(&model.nodes).filter(|(_, node)| node.is_joint || !has_joints);
        RigContents {
            triangles: model.triangle_count(),
            joints: joints.map(|(label, _)| label).collect(),
            clips: clip_labels(&self.clip_files()),
            files: self.read.iter().flat_map(|(_, file)| file.files.clone()).collect(),
        }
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

/// `source` with other clip files. A stance keeps its clip, and takes a new file's only if it has none.
pub fn with_clip_files(source: &RigSource, clip_files: Vec<String>, folder: &Path) -> Result<RigSource, DiskError> {
    let kept = clip_files.iter().take_while(|name| source.clip_files.contains(name)).count();
    let changed = RigSource { clip_files, ..source.clone() };
    let read = RigFiles::named_by(&changed, folder)?;
    let files = read.clip_files();
    let described = describe_rig(changed.clone(), &files).map_err(|error| read.refusal(error))?;
    let (guessed, known) =
        (described.character.rig.expect("it has a model").clips.names(), clip_labels(&files[..=kept]));
    let mut names = source.clips.names();
    for (name, guess) in names.iter_mut().zip(guessed) {
        if !known.contains(if name.is_empty() { &guess } else { &*name }) {
            *name = guess;
        }
    }
    Ok(RigSource { clips: StanceClips::new(names), ..changed })
}
