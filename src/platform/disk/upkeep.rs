//! Changes to the disk that write none of a user's work: renaming, removing, locking and logging.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use hitlab_import::shot_log::LONGEST_LOG_LINE;

use super::DiskError;
use super::names::refuse_unfit;

/// Never replaces another file.
pub fn rename(old: &Path, new: &Path) -> Result<(), DiskError> {
    // Where the disk ignores case, a change of case finds the file itself.
    let is_itself = || {
        let real = |path: &Path| path.canonicalize().ok().filter(|_| !path.is_symlink());
        real(new).is_some_and(|new| Some(new) == real(old))
    };
    refuse_unfit(new).map_err(DiskError::of("rename", old))?;
    if new.symlink_metadata().is_ok() && !is_itself() {
        let taken = format!("{} is already in that folder", new.file_name().unwrap_or_default().display());
        return Err(DiskError::of("rename", old)(io::Error::other(taken)));
    }
    fs::rename(old, new).map_err(DiskError::of("rename", old))
}

/// Moves a damaged file out of the way, beside any that were set aside before, and returns where it is now.
pub fn set_aside(path: &Path, extension: &str) -> Result<PathBuf, DiskError> {
    let mut aside = path.with_extension(extension);
    let mut count = 1;
    while aside.symlink_metadata().is_ok() {
        count += 1;
        aside = path.with_extension(format!("{count}.{extension}"));
    }
    rename(path, &aside).map(|()| aside)
}

pub fn make_folder(path: &Path) -> Result<(), DiskError> {
    fs::create_dir_all(path).map_err(DiskError::of("make", path))
}

pub fn remove(path: &Path) -> Result<(), DiskError> {
    fs::remove_file(path).map_err(DiskError::of("delete", path))
}

/// Adds to a log. One that would pass `limit` bytes first becomes `NAME.old.log`, in place of the last such file.
pub fn append_within(path: &Path, text: &str, limit: usize) -> Result<(), DiskError> {
    let append = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        if path.metadata().is_ok_and(|file| file.len() + text.len() as u64 > limit as u64) {
            fs::rename(path, path.with_extension("old.log"))?;
        }
        File::options().append(true).create(true).open(path)?.write_all(text.as_bytes())
    };
    append().map_err(DiskError::of("write", path))
}

/// JSON Lines that one process adds to while others read. Only the door opens one.
pub struct GrowingFile {
    file: File,
    length: u64,
}

impl GrowingFile {
    pub(super) fn open(path: &Path, keeps_lines: bool) -> io::Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut options = File::options();
        // A lock would keep readers out there, so the file is shared for reading only.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
        let mut grown =
            Self { file: options.read(true).write(true).create(true).truncate(false).open(path)?, length: 0 };
        if grown.file.metadata()?.is_file() {
            if cfg!(unix) && matches!(grown.file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                return Err(io::Error::other("another Hitlab is writing to it"));
            }
            if keeps_lines { grown.end_last_line()? } else { grown.cut_to(0)? }
        }
        Ok(grown)
    }

    /// A kill may have cut the last line short, and the next line must not run into it.
    fn end_last_line(&mut self) -> io::Result<()> {
        let (length, mut end) = (self.file.metadata()?.len(), Vec::new());
        self.file.seek(SeekFrom::Start(length.saturating_sub(LONGEST_LOG_LINE as u64 + 1)))?;
        self.file.read_to_end(&mut end)?;
        let last = &end[end.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1)..];
        if serde_json::from_slice::<serde::de::IgnoredAny>(last).is_ok() {
            self.length = length;
            self.add(b"\n")
        } else {
            self.cut_to(length - last.len() as u64)
        }
    }

    fn cut_to(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)?;
        self.length = self.file.seek(SeekFrom::Start(length))?;
        Ok(())
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Adds all of these lines or none. They outlive the process from then on.
    pub fn add(&mut self, lines: &[u8]) -> io::Result<()> {
        self.file.write_all(lines).or_else(|error| self.cut_to(self.length).and(Err(error)))?;
        self.length += lines.len() as u64;
        Ok(())
    }
}

/// An empty file that one process holds. The system lets go of it however that process ends.
pub struct LockFile {
    held: File,
    path: PathBuf,
}

impl LockFile {
    /// `None` if another process holds it.
    pub fn take(path: PathBuf) -> Option<Self> {
        // Windows locks no file that is open only for appending.
        let held = File::options().write(true).create(true).truncate(false).open(&path).ok()?;
        held.try_lock().ok().map(|()| Self { held, path })
    }

    /// One with a name of its own: `prefix`, a few letters and `.lock`.
    pub fn new_in(folder: &Path, prefix: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (held, path) = tempfile::Builder::new().prefix(prefix).suffix(".lock").tempfile_in(folder)?.keep()?;
        held.try_lock()?;
        Ok(Self { held, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn remove(self) -> Result<(), DiskError> {
        drop(self.held);
        remove(&self.path)
    }
}
