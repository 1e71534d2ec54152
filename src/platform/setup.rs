//! Reads a scenario and every file that it names.

use std::path::Path;
use std::sync::Arc;

use super::disk::{self, DiskError, Source};
use crate::assets::link::Link;
use crate::assets::recording::{Recording, RecordingError};
use crate::assets::scenario::Scenario;
use crate::assets::setup::Setup;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Recording(#[from] RecordingError),
}

/// `name` is a built-in scenario or a path.
pub fn load(name: impl AsRef<Path>) -> Result<Setup, LoadError> {
    let here = Path::new("");
    let source = disk::locate::<Scenario>(here, name.as_ref())?;
    let folder = if let Source::File(path) = &source { path.parent().unwrap_or(here) } else { here };
    resolve(disk::load(name)?, folder)
}

/// Reads what `scenario` names. Its paths start at `folder`.
pub fn resolve(scenario: Scenario, folder: &Path) -> Result<Setup, LoadError> {
    Ok(Setup {
        map: disk::load_beside(folder, &scenario.map)?,
        character: disk::load_beside(folder, &scenario.character)?,
        weapon: disk::load_beside(folder, &scenario.weapon)?,
        sidearm: scenario.sidearm.as_ref().map(|name| disk::load_beside(folder, name)).transpose()?,
        profile: disk::load_beside(folder, &scenario.profile)?,
        recordings: [recording_of(&scenario.shooter.link, folder)?, recording_of(&scenario.victim.link, folder)?],
        scenario,
    })
}

fn recording_of(link: &Link, folder: &Path) -> Result<Option<Arc<Recording>>, LoadError> {
    let load = |path: &String| load_recording(&folder.join(path), link.column.as_deref()).map(Arc::new);
    link.recording.as_ref().map(load).transpose()
}

pub fn load_recording(path: &Path, column: Option<&str>) -> Result<Recording, LoadError> {
    Ok(Recording::parse(&disk::read_text(path)?, column).map_err(|error| error.in_file(path.display()))?)
}
