//! Benchmark runs on disk, and the files that a plan's axes name.

use std::path::Path;

use hitlab_aim::settings::AimProfile;
use hitlab_import::pings::RecordingAnswers;
use hitlab_lab::calibration::Measurements;
use hitlab_lab::harness::{About, AxisFile, AxisFileKind, AxisValues, Plan, Run};
use hitlab_lab::netcode;
use hitlab_sim::assets::bundle::Bundle;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;

use super::disk::{AssetSource, DiskError};
use super::setup::{LoadError, load_link_recording, load_recording, load_typed};
use super::{disk, populations};

pub fn load(path: &Path) -> Result<Run, DiskError> {
    Ok(Run::from_file(disk::load_file(path)?).map_err(|error| error.in_file(path.display()))?)
}

/// Reads into the plan each file that its axes name and that it does not hold yet. Returns how each recording was read.
pub fn embed_files(about: &About, plan: &mut Plan, answers: &RecordingAnswers) -> Result<Vec<String>, LoadError> {
    let mut notes = Vec::new();
    for axis in &plan.axes {
        let Some(AxisValues::Files(kind)) = about.axis(&axis.key).map(|known| known.takes) else { continue };
        for name in axis.values.iter().filter(|name| !kind.is_none(name)) {
            if !plan.files.iter().any(|file| file.axis == axis.key && file.name == *name) {
                plan.files.push(read(kind, &axis.key, name, answers, &mut notes)?);
            }
        }
    }
    Ok(notes)
}

/// As [`embed_files`], for the files that the columns of a table name.
pub fn embed_measured_files(about: &About, plan: &mut Plan, measurements: &Measurements) -> Result<(), LoadError> {
    let own = std::mem::replace(&mut plan.axes, measurements.axes());
    let embedded = embed_files(about, plan, &RecordingAnswers::default());
    plan.axes = own;
    embedded.map(drop)
}

fn read(
    kind: AxisFileKind,
    axis: &str,
    typed: &str,
    answers: &RecordingAnswers,
    notes: &mut Vec<String>,
) -> Result<AxisFile, LoadError> {
    let name = Path::new(typed);
    let file = |contents| AxisFile::new(axis, typed, contents);
    Ok(match kind {
        AxisFileKind::Recording => {
            let read = load_recording(name, answers)?;
            notes.extend(read.notes.iter().map(|note| format!("{typed}: {note}")));
            file(Bundle::default()).with_recording(&read.recording)
        }
        AxisFileKind::Weapon => file(Bundle::holding(&load_typed::<Weapon>(name)?)),
        AxisFileKind::Character => file(Bundle::holding(&load_typed::<Character>(name)?)),
        AxisFileKind::Profile => file(Bundle::holding(&load_typed::<AimProfile>(name)?)),
        AxisFileKind::Population => file(populations::load(name)?.to_bundle()),
        AxisFileKind::Link => {
            let link: Link = disk::load(name)?;
            let beside = match disk::locate_typed::<Link>(name)? {
                AssetSource::File(path) => path,
                AssetSource::BuiltIn(_) => name.to_owned(),
            };
            let folder = beside.parent().unwrap_or(Path::new(""));
            let replayed = link
                .recording
                .as_ref()
                .map(|path| load_link_recording(&disk::beside(folder, path), &RecordingAnswers::of(&link)));
            replayed.transpose()?.iter().fold(file(Bundle::holding(&link)), AxisFile::with_recording)
        }
    })
}

/// A table to calibrate to, with the benchmark whose result it has.
pub fn read_measurements(path: &Path, setup: &Setup) -> Result<(&'static About, Measurements), String> {
    let text = disk::read_decoded(path, Measurements::MAX_BYTES).map_err(|error| error.to_string())?.text;
    let abouts = netcode::EXPERIMENTS.iter().map(|experiment| experiment.about());
    let about = abouts.rev().max_by_key(|about| Measurements::known_headings(&text, about, setup));
    let about = about.expect("there are netcode benchmarks");
    Ok((about, Measurements::read(&text, about, setup).map_err(|error| format!("{}: {error}", path.display()))?))
}
