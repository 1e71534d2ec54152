//! Bytes and text, to and from a path.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

use super::DiskError;
use crate::assets::text::{Decoded, decode};

/// For a kind of file that has no lower limit of its own.
pub const MAX_BYTES: usize = 256 << 20;
/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// Enough of a file's metadata to notice that it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    /// `None` when there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self { modified: metadata.modified().ok(), length: metadata.len() })
    }
}

pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>, DiskError> {
    read_up_to(path.as_ref(), MAX_BYTES)
}

/// The text in any encoding that [`decode`] knows, with its line ends as they are.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, DiskError> {
    Ok(read_decoded(path.as_ref(), MAX_BYTES)?.text)
}

pub fn read_decoded(path: &Path, max_bytes: usize) -> Result<Decoded, DiskError> {
    as_text(path, &read_up_to(path, max_bytes)?)
}

/// Decodes the bytes that were read from `path`, unless they are no text.
pub fn as_text(path: &Path, bytes: &[u8]) -> Result<Decoded, DiskError> {
    Some(decode(bytes))
        .filter(|decoded| !decoded.is_binary())
        .ok_or_else(|| DiskError::of("read", path)(io::Error::other("it is not a text file")))
}

/// Refuses a longer file unread.
pub fn read_up_to(path: &Path, max_bytes: usize) -> Result<Vec<u8>, DiskError> {
    let read = || {
        let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", max_bytes >> 20));
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::Error::other("it is a folder, not a file"));
        } else if metadata.len() > max_bytes as u64 {
            return Err(too_large());
        }
        // A pipe has no length to check beforehand.
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > max_bytes { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(DiskError::of("read", path))
}

/// Replaces a file in one step, so that a failure or a kill leaves the old one whole. The file keeps its permissions,
/// a symbolic link keeps pointing at it, and missing folders are made.
pub fn save(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), DiskError> {
    replace(path.as_ref(), bytes.as_ref()).map_err(DiskError::of("save", path.as_ref()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(metadata) if metadata.is_dir() => return Err(io::Error::other("it is a folder, not a file")),
        // A device or a pipe is written to, never replaced.
        Some(metadata) if !metadata.is_file() => return fs::write(path, bytes),
        // Version control such as Perforce marks files that are not checked out this way.
        Some(metadata) if metadata.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
        _ => {}
    }
    let target = follow_links(path)?;
    staged(&target, bytes, existing.map(|metadata| metadata.permissions()))?.persist(&target)?;
    Ok(())
}

/// Makes a whole new file in one step. Returns false, and leaves it alone, if anything is at `path` already.
pub fn create(path: &Path, bytes: impl AsRef<[u8]>) -> Result<bool, DiskError> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let failed = DiskError::of("create", path);
    staged(path, bytes.as_ref(), None).map_err(&failed)?.persist_noclobber(path).map_err(|error| failed(error.error))?;
    Ok(true)
}

/// A hidden file beside `target` with all of `bytes` on the disk. Dropping it removes it.
fn staged(target: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<NamedTempFile> {
    let folder = target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made as any new file is, so that it has the user's usual permissions.
    let temporary =
        tempfile::Builder::new().prefix(".hitlab-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    let mut file = temporary.as_file();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(temporary)
}

/// The path at the end of any symbolic links, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
