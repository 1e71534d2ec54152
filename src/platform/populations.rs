//! Reads a population, and the links and recordings that it names.

use std::path::Path;
use std::sync::Arc;

use hitlab_import::pings::population::{self as table, PopulationError, PopulationImport, PopulationOptions};
use hitlab_import::pings::{self, RecordingAnswers};
use hitlab_lab::harness::LoadedPopulation;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::population::Population;

use super::disk;
use super::setup::{LoadError, load_link_recording};

/// `name` is a built-in population or a path, as a user typed it.
pub fn load(name: &Path) -> Result<LoadedPopulation, LoadError> {
    let source = disk::locate_typed::<Population>(name)?;
    resolve(disk::load(name)?, source.folder())
}

/// The paths in `population` start at `folder`, and those in a link's file at that file.
pub fn resolve(population: Population, folder: &Path) -> Result<LoadedPopulation, LoadError> {
    LoadedPopulation::new(population, |_, group| {
        let source = group.link.as_ref().map(|name| disk::locate::<Link>(folder, Path::new(name))).transpose()?;
        let named = group.link.as_ref().map(|name| disk::load_beside(folder, name)).transpose()?;
        let link = group.applied_to(named.unwrap_or_default());
        let (Some(name), answers) = (&link.recording, RecordingAnswers::of(&link)) else { return Ok((link, None)) };
        let recording = match source.filter(|_| group.recording.is_none()) {
            Some(link_file) => load_link_recording(&disk::beside(link_file.folder(), name), &answers)?,
            None => {
                let path = disk::beside(folder, name);
                let read = pings::read(&disk::read_text(&path)?, &answers);
                read.map_err(|error| LoadError::GroupRecording(error.in_file(path.display())))?.recording
            }
        };
        Ok((link, Some(Arc::new(recording))))
    })
}

/// A table of players' pings, as a population that is named after the file.
pub fn import(
    path: &Path,
    options: &PopulationOptions,
) -> Result<Result<PopulationImport, PopulationError>, disk::DiskError> {
    Ok(table::read(&path.file_stem().unwrap_or_default().to_string_lossy(), &disk::read_bytes(path)?, options))
}
