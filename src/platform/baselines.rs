//! A project's baselines: a file each, in its `baselines` folder.

use std::path::{Path, PathBuf};

use hitlab_import::weapon_table::{Filed, file_name};
use hitlab_lab::weapon::Baseline;
use hitlab_schema::document::suggestion;
use hitlab_schema::{Asset, Problem, Reflect};

use super::disk::{self, DiskDoor, DiskError, OutputKind};

pub const FOLDER: &str = "baselines";

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{}: no such file, and no baseline of that name in {}{hint}", typed.display(), folder.display())]
    Unknown { typed: PathBuf, folder: PathBuf, hint: String },
    #[error("{}", .0.cause)]
    Refused(Problem),
}

#[derive(Clone, Debug)]
pub struct KeptBaseline {
    pub path: PathBuf,
    pub baseline: Baseline,
}

impl KeptBaseline {
    /// Where a project keeps the baseline of this name.
    pub fn usual_path(project: &Path, name: &str) -> PathBuf {
        project.join(FOLDER).join(file_name(name)).with_added_extension("ron")
    }

    /// One that is yet to be saved. `folder` is compared with it, or without one the built-in weapons are.
    pub fn new(path: PathBuf, name: &str, folder: Option<&Path>, weapons: Vec<Filed>) -> Result<Self, BaselineError> {
        let folder = folder.map(|folder| disk::name_from(path.parent().unwrap_or(&path), folder));
        let baseline = Baseline::of(name, folder, weapons);
        match baseline.problems().first() {
            Some(problem) => Err(BaselineError::Refused(problem.clone())),
            None => Ok(Self { path, baseline }),
        }
    }

    pub fn read(path: &Path) -> Result<Self, DiskError> {
        Ok(Self { path: path.to_owned(), baseline: disk::load_file(path)? })
    }

    pub fn all(project: &Path) -> Vec<Result<Self, DiskError>> {
        disk::files_if_any(&project.join(FOLDER)).iter().map(|path| Self::read(path)).collect()
    }

    /// By its file, or by its name in the project.
    pub fn find(project: &Path, typed: &Path) -> Result<Self, BaselineError> {
        let name = typed.to_string_lossy();
        if let Some(path) = [typed.to_owned(), Self::usual_path(project, &name)].iter().find(|path| path.is_file()) {
            return Ok(Self::read(path)?);
        }
        let all: Vec<Self> = Self::all(project).into_iter().flatten().collect();
        let hint = suggestion(&name, all.iter().map(|it| it.baseline.name.as_str()));
        let named = all.into_iter().find(|it| it.baseline.name.to_lowercase() == name.trim().to_lowercase());
        named.ok_or_else(|| BaselineError::Unknown { typed: typed.to_owned(), folder: project.join(FOLDER), hint })
    }

    /// The folder that is compared with it. `None` for the built-in weapons.
    pub fn folder(&self) -> Option<PathBuf> {
        Some(disk::resolved(&disk::beside(self.path.parent()?, self.baseline.folder.as_ref()?)))
    }

    pub fn save(&self, door: &mut DiskDoor) -> Result<(), DiskError> {
        door.claim(&self.path, OutputKind::Work)?.save(self.baseline.to_text())
    }
}
