//! Writing a file so that a failure or a kill at any moment leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::DiskError;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// A file's next content, which takes its place in one step on [`Self::finish`] and is gone if dropped before. The file
/// keeps its permissions, a symbolic link keeps pointing at it, and missing folders are made.
pub struct Replacement {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The hidden file being written, and the one that it becomes. A device or a pipe is written to, never replaced.
    staged: Option<(TempPath, PathBuf)>,
}

impl Replacement {
    pub fn begin(path: &Path) -> Result<Self, DiskError> {
        let (file, staged) = match fs::metadata(path).ok() {
            Some(existing) if existing.is_dir() => Err(io::Error::other("it is a folder, not a file")),
            Some(existing) if !existing.is_file() => File::create(path).map(|file| (file, None)),
            // Version control such as Perforce marks files that are not checked out this way.
            Some(existing) if existing.permissions().readonly() => Err(io::Error::other("the file is read-only")),
            existing => follow_links(path).and_then(|target| {
                let (file, hidden) = hidden_beside(&target)?;
                existing.map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))?;
                Ok((file, Some((hidden, target))))
            }),
        }
        .map_err(DiskError::of("save", path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(file), staged })
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), DiskError> {
        self.writer.write_all(bytes.as_ref()).map_err(DiskError::of("save", &self.path))
    }

    pub fn finish(self) -> Result<(), DiskError> {
        let Self { path, writer, staged } = self;
        let finish = || {
            let file = writer.into_inner()?;
            let Some((hidden, target)) = staged else { return Ok(()) };
            file.sync_all()?;
            drop(file);
            Ok(hidden.persist(target)?)
        };
        finish().map_err(DiskError::of("save", &path))
    }
}

pub fn save(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), DiskError> {
    let mut replacement = Replacement::begin(path.as_ref())?;
    replacement.write(bytes)?;
    replacement.finish()
}

/// Makes a whole new file in one step. Returns false, and leaves it alone, if anything is at `path` already.
pub fn create(path: &Path, bytes: impl AsRef<[u8]>) -> Result<bool, DiskError> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let create = || {
        let (mut file, hidden) = hidden_beside(path)?;
        file.write_all(bytes.as_ref())?;
        drop(file);
        Ok(hidden.persist_noclobber(path)?)
    };
    create().map(|()| true).map_err(DiskError::of("create", path))
}

fn hidden_beside(target: &Path) -> io::Result<(File, TempPath)> {
    let folder = target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made as any new file is, so that it has the user's usual permissions.
    let hidden =
        tempfile::Builder::new().prefix(".hitlab-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    Ok(hidden.into_parts())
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
