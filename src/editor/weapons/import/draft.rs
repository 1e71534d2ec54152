//! A table on its way in: its mapping, where it is to go, and what would come of it.

use std::path::{Path, PathBuf};

use hitlab_import::weapon_table::{DefaultUsed, GuessedMapping, Resolutions, TableError, TableMapping};

use crate::editor::weapons::merge_view::are_settled;
use crate::platform::disk::DiskDoor;
use crate::platform::weapon_tables::{ExchangeError, ImportPlan, PreviewList, TableSource, WeaponFolder};

pub struct ImportDraft {
    pub source: TableSource,
    pub guess: GuessedMapping,
    pub resolutions: Resolutions,
    /// As typed.
    pub destination: String,
    folder: WeaponFolder,
    pub plan: Result<ImportPlan, ImportBlock>,
    /// What the plan does to weapons that are there, and the defaults that it gives new ones.
    pub changes: Vec<PreviewList>,
    pub defaults: Vec<PreviewList>,
    /// The files that the user has been asked about.
    pub endangered: Vec<PathBuf>,
}

/// Why no row can be imported.
pub struct ImportBlock {
    pub message: String,
    /// The field that no column holds, if that is the cause.
    pub missing: Option<&'static str>,
}

impl From<String> for ImportBlock {
    fn from(message: String) -> Self {
        Self { message, missing: None }
    }
}

impl ImportDraft {
    pub fn new(source: TableSource, destination: &Path) -> Self {
        let mut draft = Self {
            guess: GuessedMapping::new(&source.sheet, &TableMapping::default()),
            source,
            resolutions: Resolutions::default(),
            destination: destination.display().to_string(),
            folder: WeaponFolder::default(),
            plan: Err(String::new().into()),
            changes: Vec::new(),
            defaults: Vec::new(),
            endangered: Vec::new(),
        };
        draft.look_at_destination();
        draft
    }

    /// Reads the table again under a saved mapping, which may know its headings. `sheet` is the one to read.
    pub fn remap(&mut self, saved: &TableMapping, sheet: Option<&str>) -> Result<(), ExchangeError> {
        let sheet = sheet.or(self.source.sheet.name()).unwrap_or_default().to_owned();
        let saved = TableMapping { sheet, ..saved.clone() };
        self.source = TableSource::new(self.source.path.clone(), self.source.bytes.clone(), &saved)?;
        (self.guess, self.resolutions) = (GuessedMapping::new(&self.source.sheet, &saved), Resolutions::default());
        Ok(())
    }

    /// Reads the folder again. On coming to a new one, it takes the mapping that is saved there.
    pub fn look_at_destination(&mut self) {
        self.plan = match self.destination.trim().trim_matches('"').to_owned() {
            typed if typed.is_empty() => Err("Name the folder that the weapons go to.".to_owned().into()),
            typed => self.plan_into(&std::path::absolute(typed).unwrap_or_default()).map_err(|error| match error {
                ExchangeError::Table { cause, .. } => ImportBlock {
                    missing: if let TableError::NoColumn { field, .. } = cause { Some(field) } else { None },
                    message: format!("Nothing can be imported: {cause}."),
                },
                error => error.to_string().into(),
            }),
        };
        self.changes = self.plan.iter().flat_map(ImportPlan::preview).collect();
        let defaults = self.plan.iter().map(|plan| DefaultUsed::in_words(&plan.import.defaults));
        self.defaults = defaults.map(|lines| ("What new weapons get where the table says nothing", lines)).collect();
    }

    fn plan_into(&mut self, path: &Path) -> Result<ImportPlan, ExchangeError> {
        let folder = WeaponFolder::read_or_new(path)?;
        let saved = folder.mapping()?;
        if path != self.folder.path {
            self.resolutions = Resolutions::default();
            if !saved.columns.is_empty() {
                self.remap(&saved, None)?;
            }
        }
        self.folder = folder;
        self.folder.plan_import(&self.source, &self.guess, &self.resolutions, false)
    }

    pub fn weapons(&self) -> usize {
        self.plan.iter().map(|plan| plan.import.weapons().count()).sum()
    }

    /// Whether there is a weapon to import, and no question is open.
    pub fn is_ready(&self) -> bool {
        let is_settled = self.plan.as_ref().is_ok_and(|plan| are_settled(&plan.import.conflicts));
        is_settled && self.weapons() > 0 && self.guess.doubts.iter().all(|doubt| !doubt.blocks)
    }

    /// The folder once it is written, or `None` while there are files that the user has yet to give up.
    pub fn import(&mut self) -> Result<Option<PathBuf>, String> {
        self.look_at_destination();
        let Some(plan) = self.plan.as_ref().ok().filter(|_| self.is_ready()) else { return Ok(None) };
        if !plan.endangered.iter().all(|file| self.endangered.contains(file)) {
            self.endangered.clone_from(&plan.endangered);
            return Ok(None);
        }
        let door = &mut DiskDoor::of_editor(&self.source.path);
        self.folder.import(door, plan, &self.source).map_err(|error| error.to_string())?;
        Ok(Some(self.folder.path.clone()))
    }
}
