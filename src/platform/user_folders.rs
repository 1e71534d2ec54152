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

/// What a project's part of these folders is called: its own name, and enough to tell it from a namesake.
#[cfg(feature = "editor")]
pub fn project_key(project: &std::path::Path) -> String {
    let project = super::disk::resolved(project);
    let name = hitlab_import::weapon_table::file_name(&project.file_name().unwrap_or_default().to_string_lossy());
    format!("{name}-{}", &blake3::hash(project.as_os_str().as_encoded_bytes()).to_hex()[..12])
}
