//! The folders that the system gives this user for Hitlab's own files.

use std::path::PathBuf;

use directories::ProjectDirs;

#[cfg(feature = "editor")]
pub fn settings() -> Option<PathBuf> {
    ProjectDirs::from("", "", "hitlab").map(|folders| folders.config_dir().to_owned())
}

/// For saved runs, edits kept against a crash, and the log.
pub fn data() -> Option<PathBuf> {
    ProjectDirs::from("", "", "hitlab").map(|folders| folders.data_local_dir().to_owned())
}
