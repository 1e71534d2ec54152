//! Benchmark runs on disk, and the files that a plan's axes name.

use std::path::Path;

use hitlab_aim::settings::AimProfile;
use hitlab_lab::harness::{About, AxisFile, AxisFileKind, AxisValues, NO_RECORDING, Plan, Run};
use hitlab_schema::Asset;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::weapon::Weapon;

use super::disk;
use super::disk::{AssetSource, DiskError};
use super::setup::{LoadError, load_recording};

pub fn load(path: &Path) -> Result<Run, DiskError> {
    Ok(Run::from_file(disk::load_file(path)?).map_err(|error| error.in_file(path.display()))?)
}

/// Reads into the plan each file that its axes name and that it does not hold yet. `column` is for recordings.
pub fn embed_files(about: &About, plan: &mut Plan, column: Option<&str>) -> Result<(), LoadError> {
    for axis in &plan.axes {
        let Some(AxisValues::Files(kind)) = about.axis(&axis.key).map(|known| known.takes) else { continue };
        for name in axis.values.iter().filter(|name| kind != AxisFileKind::Recording || *name != NO_RECORDING) {
            if !plan.files.iter().any(|file| file.axis == axis.key && file.name == *name) {
                let (text, recording) = read(kind, Path::new(name), column)?;
                plan.files.push(AxisFile { axis: axis.key.clone(), name: name.clone(), text, recording });
            }
        }
    }
    Ok(())
}

fn read(kind: AxisFileKind, name: &Path, column: Option<&str>) -> Result<(String, Option<String>), LoadError> {
    Ok(match kind {
        AxisFileKind::Recording => (load_recording(name, column)?.to_text(), None),
        AxisFileKind::Weapon => (disk::load::<Weapon>(name)?.to_text(), None),
        AxisFileKind::Character => (disk::load::<Character>(name)?.to_text(), None),
        AxisFileKind::Profile => (disk::load::<AimProfile>(name)?.to_text(), None),
        AxisFileKind::Link => {
            let link: Link = disk::load(name)?;
            let beside = match disk::locate_typed::<Link>(name)? {
                AssetSource::File(path) => path,
                AssetSource::BuiltIn(_) => name.to_owned(),
            };
            let folder = beside.parent().unwrap_or(Path::new(""));
            let replayed =
                link.recording.as_ref().map(|path| load_recording(&disk::beside(folder, path), link.column.as_deref()));
            (link.to_text(), replayed.transpose()?.map(|recording| recording.to_text()))
        }
    })
}
