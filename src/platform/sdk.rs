//! Writes an engine's logger into a game's project.

use std::path::{Path, PathBuf};

use hitlab_sdk::LoggerKit;

use super::disk::{DiskDoor, DiskError, OutputKind};

/// Returns the files. If one of them may not be replaced, none is written.
pub fn write_kit(kit: &LoggerKit, folder: &Path, mut door: DiskDoor) -> Result<Vec<PathBuf>, DiskError> {
    let paths: Vec<PathBuf> = kit.files.iter().map(|(name, _)| folder.join(name).components().collect()).collect();
    let claims = paths.iter().map(|path| door.claim(path, OutputKind::Sdk)).collect::<Result<Vec<_>, _>>()?;
    claims.into_iter().zip(kit.files).try_for_each(|(claim, (_, text))| claim.save(text))?;
    Ok(paths)
}
