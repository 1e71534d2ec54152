//! A map's level from the disk: its model is read and baked each time, so a map follows every new export.

use std::io;
use std::path::{Path, PathBuf};

use hitlab_import::level::{LevelError, follow};
use hitlab_sim::assets::bundle::Bundled;
use hitlab_sim::assets::map::Map;

use super::disk::{self, DiskError};
use super::models::{ModelFile, load_model};

/// Gives `map`, whose file is in `folder`, the triangles that its model has now. `None` if it names no model.
pub fn read_model(map: &mut Map, folder: &Path) -> Result<Option<ModelFile>, DiskError> {
    let Some(path) = model_path(map, folder) else { return Ok(None) };
    let file = load_model(&path)?;
    follow(map, &file.model).map_err(refusal(&path))?;
    remember(map);
    Ok(Some(file))
}

/// Lets a clip that only names this level find it.
fn remember(map: &mut Map) {
    map.links().iter().filter_map(|link| link.blob()).for_each(|baked| drop(disk::remember(baked.clone())));
}

/// A map with its model as that was read, so that an edit of the map need not read it again.
pub struct BakedMap {
    folder: PathBuf,
    written: Map,
    baked: Map,
    /// The model, and the files that it names.
    pub files: Vec<PathBuf>,
}

impl BakedMap {
    pub fn read(written: &Map, folder: &Path) -> Result<Self, DiskError> {
        let mut baked = written.clone();
        let files = read_model(&mut baked, folder)?.map(|file| file.files).unwrap_or_default();
        Ok(Self { folder: folder.to_owned(), written: written.clone(), baked, files })
    }

    /// One that has no file yet, so that its paths start at the working directory.
    pub fn imported(mut baked: Map, files: Vec<PathBuf>) -> Self {
        remember(&mut baked);
        Self { folder: PathBuf::new(), written: baked.clone(), baked, files }
    }

    /// `edited` with this model. `None` if it names another, or has it read in another way.
    pub fn applied_to(&self, edited: &Map, folder: &Path) -> Option<Map> {
        let (mut map, Self { written, baked, .. }) = (edited.clone(), self);
        map.relink(baked.clone());
        if (&edited.spawns, &edited.bases, &edited.sites) == (&written.spawns, &written.bases, &written.sites) {
            map.take_places_of(baked);
        }
        (folder == self.folder && !map.lacks_its_level() && map.model.is_some() == baked.model.is_some()).then_some(map)
    }
}

pub fn model_path(map: &Map, folder: &Path) -> Option<PathBuf> {
    Some(disk::beside(folder, map.model.as_ref()?.file.path()))
}

/// For `map_err`: names the model.
pub fn refusal(model: &Path) -> impl Fn(LevelError) -> DiskError {
    move |error| DiskError::of("import", model)(io::Error::other(error))
}
