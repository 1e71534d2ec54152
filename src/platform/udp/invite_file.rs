//! The one place on disk for an invite: a file that only its owner can read, for as long as its server runs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hitlab_online::transport::Invite;

use crate::platform::disk::{self, DiskError};

/// Dropping it removes the file.
pub struct InviteFile(PathBuf);

impl InviteFile {
    /// Replaces an older invite, and nothing else.
    pub fn write(path: &Path, invite: &Invite) -> Result<Self, DiskError> {
        let write = || {
            let is_spare = |text: String| text.is_empty() || text.parse::<Invite>().is_ok();
            if path.exists() && !(path.is_file() && disk::read_text(path).is_ok_and(is_spare)) {
                return Err(io::Error::other("something other than an invite is there"));
            }
            let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
            // A temporary file is private from the moment that it is made.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            writeln!(file, "{}", invite.reveal())?;
            file.persist(path)?;
            Ok(Self(path.to_owned()))
        };
        write().map_err(DiskError::of("write", path))
    }
}

impl Drop for InviteFile {
    fn drop(&mut self) {
        // With its server gone, an invite that stays behind opens nothing.
        let _ = std::fs::remove_file(&self.0);
    }
}
