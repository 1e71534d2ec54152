//! A weapon's own model, read and baked whenever the weapon is.

use std::io;
use std::path::Path;

use hitlab_import::gun::bake_gun;
use hitlab_sim::assets::bundle::AnyLinked;
use hitlab_sim::assets::weapon::Weapon;

use super::disk::{self, DiskError};
use super::models::load_model;

/// Bakes the weapon's model, unless it holds one. Its path starts at `folder`.
pub fn bake(weapon: &mut Weapon, folder: &Path) -> Result<(), DiskError> {
    let Some(file) = weapon.model.file.as_mut().filter(|file| file.get().is_none()) else { return Ok(()) };
    let path = disk::beside(folder, file.name());
    let baked = bake_gun(load_model(&path)?.model, weapon.model.barrel).map_err(|error| error.to_string());
    let filled = baked.and_then(|mesh| file.fill(disk::remember(mesh.to_blob())));
    filled.map_err(|cause| DiskError::of("use it as a gun", &path)(io::Error::other(cause)))
}
