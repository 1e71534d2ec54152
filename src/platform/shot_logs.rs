//! Shot logs on disk.

use std::path::PathBuf;

use hitlab_import::shot_log::{LogFileError, ShotLog};

use super::disk::{self, DiskError};

#[derive(Debug, thiserror::Error)]
pub enum ShotLogsError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Log(#[from] LogFileError),
}

/// Reads the logs as one, joining their halves.
pub fn load_shot_logs(paths: &[PathBuf]) -> Result<ShotLog, ShotLogsError> {
    let read = |path: &PathBuf| Ok((path.display().to_string(), disk::read_text(path)?));
    let files = paths.iter().map(read).collect::<Result<Vec<_>, DiskError>>()?;
    Ok(ShotLog::read(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())?)
}
