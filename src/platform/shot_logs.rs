//! Shot logs on disk.

use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use hitlab_import::shot_log::{self, LogFileError, LogText, ShotLog};
use hitlab_import::text;

use super::disk::{self, DiskError};

pub const LONGEST_LOG: u64 = 4 << 30;

#[derive(Debug, thiserror::Error)]
pub enum ShotLogsError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Log(#[from] LogFileError),
}

/// Reads the logs as one, joining their halves. A folder stands for the logs in it.
pub fn load_shot_logs(places: &[PathBuf]) -> Result<ShotLog, ShotLogsError> {
    let mut paths: Vec<PathBuf> = Vec::new();
    for place in places {
        for path in logs_at(place).map_err(DiskError::of("read", place))? {
            // One that is named twice would repeat every id.
            if !paths.iter().any(|known| disk::resolved(known) == disk::resolved(&path)) {
                paths.push(path);
            }
        }
    }
    let read = |path: &PathBuf| (!is_long(path)).then(|| disk::read_text(path)).transpose();
    let wholes = paths.iter().map(read).collect::<Result<Vec<_>, DiskError>>()?;
    let mut files = Vec::new();
    for (path, whole) in paths.iter().zip(&wholes) {
        let text = whole.as_deref().map_or_else(|| lines_of(path), |text| Ok(LogText::Whole(text)));
        files.push((path.display().to_string(), text.map_err(DiskError::of("read", path))?));
    }
    Ok(ShotLog::read_texts(files)?)
}

/// Whether it is a shot log, or a folder that holds some.
pub fn holds_logs(place: &Path) -> bool {
    let mut head = Vec::new();
    if place.is_file() && disk::open(place).and_then(|file| file.take(1 << 16).read_to_end(&mut head)).is_ok() {
        shot_log::is_one(place, &text::preview(&head))
    } else {
        place.is_dir() && logs_at(place).is_ok()
    }
}

fn logs_at(place: &Path) -> io::Result<Vec<PathBuf>> {
    if !place.is_dir() {
        return Ok(vec![place.to_owned()]);
    }
    let mut logs = place.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
    logs.retain(|path| shot_log::is_one(path, "") && path.is_file());
    logs.sort();
    if logs.is_empty() { Err(io::Error::other("this folder holds no .jsonl file")) } else { Ok(logs) }
}

/// Whether it is too long to hold whole.
fn is_long(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > disk::MAX_BYTES as u64)
}

fn lines_of<'a>(path: &Path) -> io::Result<LogText<'a>> {
    let length = path.metadata()?.len();
    if length > LONGEST_LOG {
        return Err(io::Error::other(format!("it is larger than the limit of {} GiB", LONGEST_LOG >> 30)));
    }
    // A log that grows as fast as it is read would have no end.
    Ok(LogText::Lines(Box::new(BufReader::with_capacity(1 << 16, disk::open(path)?.take(length)))))
}
