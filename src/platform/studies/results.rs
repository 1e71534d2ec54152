//! Testers' results on disk.

use std::io;
use std::path::{Path, PathBuf};

use hitlab_lab::study::{OtherStudy, StudyFile, StudyPool, StudyResult};
use hitlab_schema::Asset;
use hitlab_schema::document::named_kind;

use crate::platform::disk::{self, DiskError};

#[derive(Debug, thiserror::Error)]
pub enum StudyResultsError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Other(#[from] OtherStudy),
}

fn text_of(path: &Path) -> Result<String, DiskError> {
    Ok(disk::read_decoded(path, StudyFile::MAX_BYTES)?.text)
}

/// Adds results, and those in folders. The study itself may be among them, but there must be a result.
pub fn pool_results(pool: &mut StudyPool, places: &[PathBuf]) -> Result<(), StudyResultsError> {
    let mut found = false;
    for place in places {
        for path in if place.is_dir() { disk::list_files(place)? } else { vec![place.clone()] } {
            let text = text_of(&path)?;
            if named_kind(&text) != Some(StudyFile::KIND) {
                let result =
                    StudyResult::from_text(&text).map_err(|error| DiskError::from(error.in_file(path.display())))?;
                pool.add(path.display().to_string(), result)?;
                found = true;
            }
        }
    }
    let Some(place) = places.first().filter(|_| !found) else { return Ok(()) };
    let cause = match place.is_dir() {
        true => "this folder holds no result of a study",
        false => "this is the study itself; give the results that its testers saved",
    };
    Err(DiskError::of("read", place)(io::Error::other(cause)).into())
}

/// Goes by the folder's first two files, of which one may be the study.
pub fn holds_results(folder: &Path) -> bool {
    let is_one = |path: &PathBuf| text_of(path).is_ok_and(|text| named_kind(&text) == Some(StudyResult::KIND));
    disk::files_if_any(folder).iter().take(2).any(is_one)
}
