//! Bytes and text from a path, up to a limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use hitlab_import::text::{Decoded, decode};

use super::{DiskError, command};

/// For a kind of file that has no lower limit of its own.
pub const MAX_BYTES: usize = 256 << 20;

/// Enough of a file's metadata to notice that it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl FileStamp {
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
    decode(bytes).map_err(|cause| DiskError::of("read", path)(io::Error::other(cause)))
}

/// Every read starts here, which is how the door knows a command's inputs.
pub fn open(path: &Path) -> io::Result<File> {
    File::open(path).inspect(|_| command::note_read(path))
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
        open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > max_bytes { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(DiskError::of("read", path))
}
