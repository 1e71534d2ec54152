//! Writing a file so that a failure or a kill at any moment leaves the old one whole. Only the door calls this.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::names::refuse_unfit;
use super::{DiskError, resolved};
use crate::platform::log::OrLog;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;
const HIDDEN_PREFIX: &str = ".hitlab-";
const HIDDEN_SUFFIX: &str = ".tmp";
/// A hidden file that nobody has locked or written to for this long has lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);
/// How long a save waits for another program to let go of the file.
const HELD_FOR: Duration = Duration::from_secs(1);

/// Where a write lands.
#[derive(Clone)]
pub(super) struct Destination {
    /// For messages.
    pub typed: PathBuf,
    /// At the end of any symbolic links.
    pub file: PathBuf,
    /// A device or a pipe is written to, never replaced.
    is_stream: bool,
}

impl Destination {
    pub fn of(path: &Path) -> Result<Self, DiskError> {
        // Windows reports its null device as a plain file.
        if cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("NUL") {
            return Ok(Self { typed: path.to_owned(), file: path.to_owned(), is_stream: true });
        } else if cfg!(windows) {
            refuse_unfit(path).map_err(DiskError::of("save", path))?;
        }
        let plain = resolved(path);
        let existing = fs::metadata(&plain).ok();
        let is_folder =
            existing.as_ref().is_some_and(fs::Metadata::is_dir) || path.to_string_lossy().ends_with(is_separator);
        let is_stream = existing.is_some_and(|existing| !existing.is_file());
        let file = match (is_folder, is_stream) {
            (true, _) => Err(io::Error::other("it is a folder, not a file")),
            (false, true) => Ok(plain),
            (false, false) => follow_links(plain),
        };
        Ok(Self { typed: path.to_owned(), file: file.map_err(DiskError::of("save", path))?, is_stream })
    }

    /// Whether `other` is this file under any name, hard links included. Neither need exist.
    pub fn is(&self, other: &Path) -> bool {
        match (self.is_stream, self.file.is_file(), other.is_file()) {
            (true, ..) => false,
            (false, true, true) => same_file::is_same_file(&self.file, other).unwrap_or(false),
            (false, false, false) if cfg!(any(windows, target_os = "macos")) => {
                resolved(other).as_os_str().eq_ignore_ascii_case(&self.file)
            }
            (false, false, false) => resolved(other) == self.file,
            _ => false,
        }
    }

    /// Finds now what would stop the write later, and leaves nothing behind.
    pub fn check_writable(&self) -> Result<(), DiskError> {
        let check = || {
            // Version control such as Perforce marks files that are not checked out this way.
            if fs::metadata(&self.file).is_ok_and(|existing| existing.permissions().readonly()) {
                return Err(io::Error::other("the file is read-only"));
            }
            #[cfg(windows)]
            if self.file.is_file() {
                use std::os::windows::fs::OpenOptionsExt;
                let to_replace = windows_sys::Win32::Storage::FileSystem::DELETE;
                when_let_go(|| File::options().access_mode(to_replace).open(&self.file))?;
            }
            let nearest = self.file.ancestors().skip(1).find(|folder| folder.exists());
            nearest.map_or(Ok(()), |folder| hidden_in(folder, Access::Usual).map(drop))
        };
        if self.is_stream { Ok(()) } else { check().map_err(DiskError::of("save", &self.typed)) }
    }
}

/// The path at the end of any symbolic links, whether or not a file is there yet.
fn follow_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path = resolved(&path.join(link));
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Who may read a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// Whoever could before, or can read any new file of this user's.
    Usual,
    Owner,
}

/// The file keeps its permissions, a symbolic link keeps pointing at it, and missing folders are made.
pub(super) struct Replacement {
    writer: BufWriter<File>,
    /// The hidden file being written, and the one that it becomes.
    staged: Option<(TempPath, PathBuf)>,
}

impl Replacement {
    pub fn begin(destination: &Destination, access: Access) -> Result<Self, DiskError> {
        let target = &destination.file;
        let begin = || {
            let Some(folder) = target.parent().filter(|_| !destination.is_stream) else {
                // Windows refuses to truncate a device.
                return Ok(Self { writer: BufWriter::new(File::options().write(true).open(target)?), staged: None });
            };
            fs::create_dir_all(folder)?;
            clear_abandoned(folder);
            let (file, hidden) = hidden_in(folder, access)?;
            if let (Ok(existing), Access::Usual) = (fs::metadata(target), access) {
                file.set_permissions(existing.permissions())?;
            }
            // Where the disk has no locks, its age alone protects the file.
            file.try_lock().or_log();
            Ok(Self { writer: BufWriter::new(file), staged: Some((hidden, target.clone())) })
        };
        begin().map_err(DiskError::of("save", &destination.typed))
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    pub fn finish(self) -> io::Result<()> {
        let file = self.writer.into_inner()?;
        let Some((mut hidden, target)) = self.staged else { return Ok(()) };
        file.sync_all()?;
        drop(file);
        // Unlike `TempPath::persist`, this can replace a file that Windows has open for a reader.
        when_let_go(|| fs::rename(&hidden, &target)).map(|()| hidden.disable_cleanup(true))
    }
}

/// On Windows a program can hold a file against all others. A virus scanner lets go in a moment; a spreadsheet does not.
fn when_let_go<T>(act: impl Fn() -> io::Result<T>) -> io::Result<T> {
    const DENIED: i32 = 5;
    const IN_USE: i32 = 32;
    let start = Instant::now();
    loop {
        let outcome = act();
        match outcome.as_ref().err().and_then(io::Error::raw_os_error).filter(|_| cfg!(windows)) {
            Some(DENIED | IN_USE) if start.elapsed() < HELD_FOR => std::thread::sleep(HELD_FOR / 50),
            Some(IN_USE) => return Err(io::Error::other("another program has it open; close it there and try again")),
            _ => return outcome,
        }
    }
}

fn hidden_in(folder: &Path, access: Access) -> io::Result<(File, TempPath)> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(HIDDEN_PREFIX).suffix(HIDDEN_SUFFIX);
    let hidden = match access {
        Access::Usual => builder.make_in(folder, |path| File::create_new(path)),
        // Private from the moment that it is made.
        #[cfg(not(windows))]
        Access::Owner => builder.tempfile_in(folder),
        #[cfg(windows)]
        Access::Owner => builder.make_in(folder, crate::platform::windows::private_file::create),
    };
    Ok(hidden?.into_parts())
}

/// Whether a file of this name is a save on its way, or what a killed one has left.
pub fn is_staged(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| name.starts_with(HIDDEN_PREFIX) && name.ends_with(HIDDEN_SUFFIX))
}

/// Removes what killed saves have left in a folder, the first time that this process writes there.
fn clear_abandoned(folder: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !CLEARED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = is_staged(&entry.file_name());
        let age = || entry.metadata().ok().filter(fs::Metadata::is_file)?.modified().ok()?.elapsed().ok();
        let is_held =
            || File::open(entry.path()).is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)));
        if is_ours && age().is_some_and(|age| age > ABANDONED_AFTER) && !is_held() {
            // One that cannot be removed does no harm.
            fs::remove_file(entry.path()).or_log();
        }
    }
}
