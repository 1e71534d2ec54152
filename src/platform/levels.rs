//! A map's level from the disk: its model is read and baked each time, so a map follows every new export.

use std::io;
use std::path::{Path, PathBuf};

use hitlab_import::level::{LevelError, follow};
use hitlab_sim::assets::bundle::AnyLinked;
use hitlab_sim::assets::map::Map;

use super::disk::{self, DiskError};
use super::models::{ModelFile, load_model};

/// Gives `map`, whose file is in `folder`, the triangles that its model has now. `None` if it names no model.
pub fn read_model(map: &mut Map, folder: &Path) -> Result<Option<ModelFile>, DiskError> {
    let Some(path) = model_path(map, folder) else { return Ok(None) };
    let file = load_model(&path)?;
    follow(map, &file.model).map_err(refusal(&path))?;
    Ok(Some(file))
}

pub fn model_path(map: &Map, folder: &Path) -> Option<PathBuf> {
    Some(disk::beside(folder, map.model.as_ref()?.file.name()))
}

/// For `map_err`: names the model.
pub fn refusal(model: &Path) -> impl Fn(LevelError) -> DiskError {
    move |error| DiskError::of("make a level of", model)(io::Error::other(error))
}
