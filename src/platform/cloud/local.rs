//! The files of a folder of cloud saves. No symbolic link is followed, so nothing outside it is read or written.

use std::path::{Path, PathBuf};
use std::{fs, io};

use hitlab_online::hub::limits::{MAX_SAVES, MAX_UPLOAD_BYTES};
use hitlab_online::hub::{HubInvite, SaveName};
use hitlab_online::transport::{Identity, Invite};
use serde::Serialize;

use crate::platform::disk::{self, DiskError, FileStamp};

const NOT_PLAIN: &str = "it is a symbolic link or a device, or lies behind one";
/// Far longer than an identity or an invite.
const LONGEST_SECRET: usize = 4096;

#[derive(Debug, Serialize)]
pub struct SkippedSave {
    pub file: String,
    pub cause: String,
}

pub struct LocalSave {
    path: PathBuf,
    stamp: Option<FileStamp>,
    /// `None` if there is no such file.
    pub bytes: Option<Vec<u8>>,
}

impl LocalSave {
    pub fn read(folder: &Path, within: &str, name: &SaveName) -> Result<Self, DiskError> {
        let refuse = |cause| Err(DiskError::of("read", folder)(io::Error::other(cause)));
        if cfg!(windows) && !name.suits_windows() {
            return refuse("Windows does not allow that name");
        }
        let mut path = folder.to_owned();
        for part in name.parts().skip(within.matches('/').count()) {
            path.push(part);
            if path.symlink_metadata().is_ok_and(|there| !there.is_file() && !there.is_dir()) {
                return refuse(NOT_PLAIN);
            }
        }
        let stamp = FileStamp::of(&path);
        let bytes = stamp.map(|_| disk::read_up_to(&path, MAX_UPLOAD_BYTES)).transpose()?;
        Ok(Self { path, stamp, bytes })
    }

    pub fn replace(self, bytes: &[u8]) -> Result<(), DiskError> {
        disk::save_if_unchanged(&self.path, self.stamp, bytes)
    }
}

pub fn holds_secret(bytes: &[u8]) -> bool {
    let is_secret = |text: &str| {
        text.parse::<Identity>().is_ok()
            || text.parse::<HubInvite>().is_ok_and(|invite| invite.admits_newcomers())
            || Invite::is_meant_by(text) && text.parse::<Invite>().is_ok()
    };
    bytes.len() <= LONGEST_SECRET && disk::as_text(Path::new(""), bytes).is_ok_and(|read| is_secret(&read.text))
}

/// The files that can be saves, and those that cannot. It stops soon after there are too many.
pub fn walk(folder: &Path, within: &str, memory: &Path) -> Result<(Vec<SaveName>, Vec<SkippedSave>), DiskError> {
    let (mut names, mut skipped, memory) = (Vec::new(), Vec::new(), disk::resolved(memory));
    let mut folders = vec![(folder.to_owned(), within.to_owned())];
    while let Some((inner, prefix)) = folders.pop().filter(|_| names.len() <= MAX_SAVES as usize) {
        let entries = fs::read_dir(&inner).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.map_err(DiskError::of("read", &inner))? {
            let own = entry.file_name();
            let file = format!("{prefix}{}", own.display());
            let kind = entry.file_type().map_err(DiskError::of("read", &entry.path()))?;
            if own == ".git" || disk::is_staged(&own) || kind.is_dir() && disk::resolved(&entry.path()) == memory {
                continue;
            }
            match SaveName::try_from(file.clone()) {
                _ if own.to_str().is_none() => {
                    skipped.push(SkippedSave { file, cause: "its name is not Unicode".into() })
                }
                Err(why) => skipped.push(SkippedSave { file, cause: why.to_string() }),
                Ok(_) if kind.is_dir() => folders.push((entry.path(), file + "/")),
                Ok(name) => names.push(name),
            }
        }
    }
    names.sort();
    Ok((names, skipped))
}
