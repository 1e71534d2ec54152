//! The weapon files that a name on the command line stands for.

use std::path::{Path, PathBuf};

use crate::platform::disk::{self, DiskError};

pub fn files_of(name: &Path) -> Result<Vec<PathBuf>, DiskError> {
    if name.is_dir() { disk::list_files(name) } else { Ok(vec![name.to_owned()]) }
}
