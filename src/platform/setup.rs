//! Reads a scenario and every file that it names.

use std::path::Path;
use std::sync::Arc;

use hitlab_import::pings::RecordingError;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::matches::{Armory, Shop};
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;

use super::disk;
use super::disk::{AssetSource, DiskError};

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Recording(#[from] RecordingError),
    #[error("the map {map} has no {lacks}, which {mode} needs")]
    Unplayable { map: String, lacks: &'static str, mode: &'static str },
}

/// `name` is a built-in scenario or a path.
pub fn load(name: impl AsRef<Path>) -> Result<Setup, LoadError> {
    let here = Path::new("");
    let source = disk::locate_typed::<Scenario>(name.as_ref())?;
    let folder = if let AssetSource::File(path) = &source { path.parent().unwrap_or(here) } else { here };
    resolve(disk::load(name)?, folder)
}

/// Reads what `scenario` names. Its paths start at `folder`.
pub fn resolve(scenario: Scenario, folder: &Path) -> Result<Setup, LoadError> {
    let map = disk::load_beside(folder, &scenario.map)?;
    check_playable(&scenario, &map)?;
    let mut setup = Setup {
        map,
        armory: scenario
            .match_rules
            .as_ref()
            .map(|match_rules| load_armory(folder, &match_rules.shop))
            .transpose()?
            .unwrap_or_default(),
        character: disk::load_beside(folder, &scenario.character)?,
        weapon: disk::load_beside(folder, &scenario.weapon)?,
        sidearm: scenario.sidearm.as_ref().map(|name| disk::load_beside(folder, name)).transpose()?,
        profile: disk::load_beside(folder, &scenario.profile)?,
        recordings: [recording_of(&scenario.shooter.link, folder)?, recording_of(&scenario.victim.link, folder)?],
        scenario,
    };
    setup.prefer_shop_weapon();
    Ok(setup)
}

/// Whether `map` has the places that the scenario's mode needs.
pub fn check_playable(scenario: &Scenario, map: &Map) -> Result<(), LoadError> {
    match scenario
        .match_rules
        .as_ref()
        .and_then(|match_rules| Some((match_rules.mode.name(), match_rules.mode.lacks(map)?)))
    {
        Some((mode, lacks)) => Err(LoadError::Unplayable { map: scenario.map.clone(), lacks, mode }),
        None => Ok(()),
    }
}

/// Reads the shop that `name` means from `folder`, and its weapons, whose paths start at the shop's own file.
pub fn load_armory(folder: &Path, name: &str) -> Result<Armory, LoadError> {
    let source = disk::locate::<Shop>(folder, Path::new(name))?;
    let shop: Shop = disk::load_beside(folder, name)?;
    let folder = if let AssetSource::File(path) = &source { path.parent().unwrap_or(folder) } else { folder };
    let weapons = shop.offers.iter().map(|offer| disk::load_beside(folder, &offer.weapon)).collect::<Result<_, _>>()?;
    Ok(Armory { shop, weapons })
}

fn recording_of(link: &Link, folder: &Path) -> Result<Option<Arc<Recording>>, LoadError> {
    let load = |path: &String| load_recording(&disk::beside(folder, path), link.column.as_deref()).map(Arc::new);
    link.recording.as_ref().map(load).transpose()
}

pub fn load_recording(path: &Path, column: Option<&str>) -> Result<Recording, LoadError> {
    Ok(hitlab_import::pings::parse(&disk::read_text(path)?, column).map_err(|error| error.in_file(path.display()))?)
}
