//! What is kept of where the user left off in a project. It is personal, so it is a file in the user's settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::settings::load_or_set_aside;
use crate::editor::workspace::WorkspaceMemory;
use crate::platform::user_folders::project_key;

const FOLDER: &str = "projects";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredMemory {
    format: u32,
    /// For people who look through the folder.
    project: String,
    pub editor: WorkspaceMemory,
    pub workspaces: BTreeMap<String, WorkspaceMemory>,
}

#[derive(Default)]
pub struct ProjectMemory {
    /// `None` if the editor has no project, or nowhere to keep settings.
    pub file: Option<PathBuf>,
    pub stored: StoredMemory,
    /// When it was last brought up to date.
    pub looked_s: f64,
}

impl ProjectMemory {
    /// With the reason, if its file could not be read and has been set aside.
    pub fn of(settings: &Path, project: &Path) -> (Self, Option<String>) {
        let file = settings.join(FOLDER).join(project_key(project) + ".json");
        let (stored, error) =
            load_or_set_aside(&file).map_or_else(|error| (None, Some(error)), |stored| (stored, None));
        let stored =
            StoredMemory { format: FORMAT, project: project.display().to_string(), ..stored.unwrap_or_default() };
        (Self { file: Some(file), stored, looked_s: 0.0 }, error)
    }
}
