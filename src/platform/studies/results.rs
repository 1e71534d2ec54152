//! Testers' results on disk.

use std::io;
use std::path::Path;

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

/// Adds a result, or each one in a folder. The study itself may lie among them.
pub fn pool_results(pool: &mut StudyPool, place: &Path) -> Result<(), StudyResultsError> {
    let refusal = |cause: &str| DiskError::of("read", place)(io::Error::other(cause));
    let mut found = false;
    for path in if place.is_dir() { disk::list_files(place)? } else { vec![place.to_owned()] } {
        let text = disk::read_decoded(&path, StudyFile::MAX_BYTES)?.text;
        if named_kind(&text) != Some(StudyFile::KIND) {
            let result =
                StudyResult::from_text(&text).map_err(|error| DiskError::from(error.in_file(path.display())))?;
            pool.add(path.display().to_string(), result)?;
            found = true;
        }
    }
    match (found, place.is_dir()) {
        (true, _) => Ok(()),
        (false, true) => Err(refusal("this folder holds no result of a study").into()),
        (false, false) => Err(refusal("this is the study itself; give the results that its testers saved").into()),
    }
}
