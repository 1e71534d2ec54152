//! Reads a scenario and every file that it names.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitlab_import::pings::{self, RecordingAnswers, RecordingError, RecordingImport};
use hitlab_sim::assets::bundle::Bundled;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::matches::{Armory, Shop};
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::scenario::{Scenario, Seat};
use hitlab_sim::assets::setup::{SeatAssets, Setup};

use super::disk::{AssetSource, DiskError};
use super::{characters, disk, guns, levels};

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{}: this is no {kind} that Hitlab can read: {cause}", path.display())]
    Linked { path: PathBuf, kind: &'static str, cause: String },
    #[error("the map {0} does not have its model's triangles; how a model is read can be set only in the map's file")]
    NoLevel(String),
    #[error("{}", .0.with_advice(|key| format!("--trace-{}", key.replace('_', "-"))))]
    Recording(RecordingError),
    #[error("{}", .0.with_advice(|key| format!("the link's `{key}`")))]
    LinkRecording(RecordingError),
    #[error("{}", .0.with_advice(|key| format!("the group's `{key}`")))]
    GroupRecording(RecordingError),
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
    let map = load_linked(folder, &scenario.map)?;
    check_playable(&scenario, &map)?;
    let mut setup = Setup {
        map,
        armory: scenario
            .match_rules
            .as_ref()
            .map(|match_rules| load_armory(folder, &match_rules.shop))
            .transpose()?
            .unwrap_or_default(),
        character: load_linked(folder, &scenario.character)?,
        weapon: load_linked(folder, &scenario.weapon)?,
        sidearm: scenario.sidearm.as_ref().map(|name| load_linked(folder, name)).transpose()?,
        profile: disk::load_beside(folder, &scenario.profile)?,
        seats: [load_seat(&scenario.shooter, folder)?, load_seat(&scenario.victim, folder)?],
        recordings: [recording_of(&scenario.shooter.link, folder)?, recording_of(&scenario.victim.link, folder)?],
        scenario,
    };
    setup.prefer_shop_weapon();
    Ok(setup)
}

/// What a seat names in place of the scenario's.
pub fn load_seat(seat: &Seat, folder: &Path) -> Result<SeatAssets, LoadError> {
    fn own<A: Bundled>(folder: &Path, name: &Option<String>) -> Result<Option<A>, LoadError> {
        name.as_ref().map(|name| load_linked(folder, name)).transpose()
    }
    Ok(SeatAssets {
        character: own(folder, &seat.character)?,
        weapon: own(folder, &seat.weapon)?,
        profile: own(folder, &seat.profile)?,
    })
}

/// Reads the asset that `name` means from `folder`, and each large file that it names.
pub fn load_linked<A: Bundled>(folder: &Path, name: impl AsRef<Path>) -> Result<A, LoadError> {
    let source = disk::locate::<A>(folder, name.as_ref())?;
    let mut asset = disk::load_beside(folder, name)?;
    link(&mut asset, if let AssetSource::File(path) = &source { path.parent().unwrap_or(folder) } else { folder })?;
    Ok(asset)
}

/// As [`load_linked`], for a name that a user typed: see [`disk::locate_typed`].
pub fn load_typed<A: Bundled>(name: impl AsRef<Path>) -> Result<A, LoadError> {
    match disk::locate_typed::<A>(name.as_ref())? {
        AssetSource::File(path) => load_linked(Path::new(""), path),
        AssetSource::BuiltIn(_) => load_linked(Path::new(""), name),
    }
}

/// Reads each large file that `asset` names and does not hold yet. Its paths start at `folder`.
pub fn link(asset: &mut impl Bundled, folder: &Path) -> Result<(), LoadError> {
    if let Some(character) = (asset as &mut dyn Any).downcast_mut() {
        return Ok(characters::bake(character, folder)?);
    }
    if let Some(weapon) = (asset as &mut dyn Any).downcast_mut() {
        return Ok(guns::bake(weapon, folder)?);
    }
    if let Some(map) = (asset as &mut dyn Any).downcast_mut::<Map>().filter(|map| map.lacks_its_level()) {
        levels::read_model(map, folder)?;
    }
    for link in asset.links().into_iter().filter(|link| link.blob().is_none()) {
        let path = disk::beside(folder, link.name());
        let blob = disk::read_blob(&path)?;
        link.fill(blob).map_err(|cause| LoadError::Linked { path, kind: link.kind(), cause })?;
    }
    Ok(())
}

/// Whether `map` has the places that the scenario's mode needs.
pub fn check_playable(scenario: &Scenario, map: &Map) -> Result<(), LoadError> {
    if map.lacks_its_level() {
        return Err(LoadError::NoLevel(scenario.map.clone()));
    }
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
    let weapons = shop.offers.iter().map(|offer| load_linked(folder, &offer.weapon)).collect::<Result<_, _>>()?;
    Ok(Armory { shop, weapons })
}

fn recording_of(link: &Link, folder: &Path) -> Result<Option<Arc<Recording>>, LoadError> {
    let load =
        |path: &String| load_link_recording(&disk::beside(folder, path), &RecordingAnswers::of(link)).map(Arc::new);
    link.recording.as_ref().map(load).transpose()
}

/// The recording that a link names, with the answers that the link holds.
pub fn load_link_recording(path: &Path, answers: &RecordingAnswers) -> Result<Recording, LoadError> {
    let read = pings::read(&disk::read_text(path)?, answers);
    Ok(read.map_err(|error| LoadError::LinkRecording(error.in_file(path.display())))?.recording)
}

/// A recording that a benchmark is given by name.
pub fn load_recording(path: &Path, answers: &RecordingAnswers) -> Result<RecordingImport, LoadError> {
    pings::read(&disk::read_text(path)?, answers).map_err(|error| LoadError::Recording(error.in_file(path.display())))
}
