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

/// A double click starts a program in its own folder, which an upgrade replaces, and the Start menu may start it in the
/// system's. Neither is a place for a project, so this moves on to `Documents\Hitlab`.
#[cfg(all(windows, feature = "editor"))]
pub fn leave_program_folder() {
    use super::disk::{make_folder, resolved};
    use super::log::OrLog;

    let here = resolved(".".as_ref());
    let is_own = std::env::current_exe().is_ok_and(|program| resolved(&program).parent() == Some(&here));
    let is_system = std::env::var_os("SystemRoot").is_some_and(|system| here.starts_with(resolved(system.as_ref())));
    let project = directories::UserDirs::new().and_then(|user| Some(user.document_dir()?.join("Hitlab")));
    if let Some(project) = project.filter(|_| is_own || is_system)
        && make_folder(&project).or_log().is_some()
    {
        std::env::set_current_dir(project).or_log();
    }
}
