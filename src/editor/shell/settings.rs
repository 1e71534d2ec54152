//! What the editor remembers between runs: layouts, open folders, recent files and preferences.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hitlab_online::voice::VoiceChoices;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::editor::preferences::{Preferences, ZOOM};
use crate::editor::workspace::DockLayout;
use crate::platform::disk::{self, DiskError};

const FILE: &str = "settings.json";
const FORMAT: u32 = 1;
const MOST_RECENT: usize = 12;
/// The panes that a saved layout may know by an earlier title, with the title that they have now.
const RENAMED_PANES: [(&str, &str); 4] =
    [("Hit shapes", "Hitboxes"), ("Shape", "Hitbox"), ("Shooter", "Blue"), ("Victim", "Red")];
/// The panes that a saved layout may lack: each with its workspace, and the pane whose tabs it joins.
const ADDED_PANES: &[(&str, &str, &str)] = &[
    ("Weapons", "Model", "Viewport"),
    ("Weapons", "Matchups", "Viewport"),
    ("Weapons", "A against B", "Time to kill"),
    ("Weapons", "Solve", "Properties"),
    ("Weapons", "Attachments", "Properties"),
    ("Range", "Waterfall", "Blue"),
    ("Bench", "Calibrate", "Plots"),
    ("Bench", "Requirements", "Benchmark"),
    ("Bench", "Players", "Benchmark"),
    ("Bench", "Advice", "Plots"),
    ("Bench", "Alternatives", "Results"),
    ("Shots", "Kill cam", "Diagnosis"),
    ("Shots", "Compare", "Diagnosis"),
    ("Shots", "Live link", "Logs"),
    ("Character", "Model", "Properties"),
    ("Character", "Coverage", "How often it is hit"),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: u32,
    pub zoom: f32,
    pub preferences: Preferences,
    pub voice: VoiceChoices,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recent_projects: Vec<PathBuf>,
    /// By kind of file, the listed folders other than the project's.
    pub folders: BTreeMap<String, Vec<PathBuf>>,
    /// By workspace, for those that the user has rearranged.
    pub layouts: BTreeMap<String, DockLayout>,
    /// What a later release wrote, kept for it.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            zoom: 1.0,
            preferences: Preferences::default(),
            voice: VoiceChoices::default(),
            recent: Vec::new(),
            recent_projects: Vec::new(),
            folders: BTreeMap::new(),
            layouts: BTreeMap::new(),
            unknown: Default::default(),
        }
    }
}

impl Settings {
    pub fn load(folder: &Path) -> Result<Self, String> {
        let read = load_or_set_aside(&folder.join(FILE));
        let mut settings: Self =
            read.map_err(|error| format!("The default settings are in use. {error}"))?.unwrap_or_default();
        settings.zoom = settings.zoom.clamp(*ZOOM.start(), *ZOOM.end());
        settings.preferences = settings.preferences.bounded();
        settings.recent.truncate(MOST_RECENT);
        for (workspace, layout) in &mut settings.layouts {
            RENAMED_PANES.iter().for_each(|(old, new)| layout.rename(old, new));
            for (_, title, anchor) in ADDED_PANES.iter().filter(|(own, ..)| *own == workspace.as_str()) {
                layout.add_beside(title, anchor);
            }
        }
        Ok(settings)
    }

    pub fn save(&self, folder: &Path) -> Result<(), DiskError> {
        save_json(&folder.join(FILE), self)
    }

    pub fn remember_folders(&mut self, kind: &str, mut folders: Vec<PathBuf>) {
        folders.retain(|folder| fits_json(folder));
        if folders.is_empty() {
            self.folders.remove(kind);
        } else {
            self.folders.insert(kind.to_owned(), folders);
        }
    }

    pub fn remember(&mut self, path: &Path) {
        put_first(&mut self.recent, path);
    }

    pub fn remember_project(&mut self, path: &Path) {
        put_first(&mut self.recent_projects, path);
    }
}

fn put_first(recent: &mut Vec<PathBuf>, path: &Path) {
    if let Some(path) = std::path::absolute(path).ok().filter(|path| fits_json(path)) {
        recent.retain(|other| *other != path);
        recent.insert(0, path);
        recent.truncate(MOST_RECENT);
    }
}

/// `None` if there is no file. One that cannot be read is set aside, so that saving does not destroy it, and the error says so.
pub fn load_or_set_aside<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    let cause = match disk::read_text(path).map(|text| serde_json::from_str(&text)) {
        Ok(Ok(read)) => return Ok(Some(read)),
        Err(error) if error.is_missing() => return Ok(None),
        Err(error) => error.to_string(),
        Ok(Err(error)) => format!("{}: {error}", path.display()),
    };
    let kept_as = |aside: PathBuf| format!(" The file is kept as {}.", aside.file_name().unwrap_or_default().display());
    let kept = disk::set_aside(path, "json.bad").map_or(String::new(), kept_as);
    Err(format!("{cause}.{kept}"))
}

pub fn save_json(path: &Path, value: &impl Serialize) -> Result<(), DiskError> {
    let text =
        serde_json::to_string_pretty(value).map_err(std::io::Error::from).map_err(DiskError::of("write", path))?;
    disk::save_own(path, text)
}

/// JSON cannot hold a path that is not Unicode.
fn fits_json(path: &Path) -> bool {
    path.to_str().is_some()
}
