//! A table on its way in: its mapping, where it is to go, and what would come of it.

use std::path::{Path, PathBuf};

use hitlab_import::weapon_table::{ImportedRow, TableMapping};

use crate::platform::disk::Door;
use crate::platform::weapon_tables::{ExchangeError, TableSource, WeaponFolder};

pub struct ImportDraft {
    pub source: TableSource,
    pub mapping: TableMapping,
    /// As typed.
    pub destination: String,
    folder: WeaponFolder,
    /// The error says why no row can be imported.
    pub lines: Result<Vec<ImportedRow>, String>,
    /// The files that the user has been asked about.
    pub endangered: Vec<PathBuf>,
}

impl ImportDraft {
    pub fn new(source: TableSource, destination: &Path) -> Self {
        let mut draft = Self {
            mapping: TableMapping::default().completed(&source.sheet),
            source,
            destination: destination.display().to_string(),
            folder: WeaponFolder::default(),
            lines: Ok(Vec::new()),
            endangered: Vec::new(),
        };
        draft.look_at_destination();
        draft
    }

    /// Reads the folder again. On coming to a new one, it takes the mapping that is saved there.
    pub fn look_at_destination(&mut self) {
        let typed = self.destination.trim().trim_matches('"');
        let path = std::path::absolute(typed).unwrap_or_default();
        let is_new = path != self.folder.path;
        match WeaponFolder::read_or_new(&path).and_then(|folder| Ok((folder.mapping()?, folder))) {
            _ if typed.is_empty() => self.lines = Err("Name the folder that the weapons go to.".to_owned()),
            Ok((saved, folder)) => {
                if is_new && !saved.columns.is_empty() {
                    self.mapping = saved.completed(&self.source.sheet);
                }
                self.folder = folder;
                self.preview();
            }
            Err(error) => self.lines = Err(error.to_string()),
        }
    }

    fn preview(&mut self) {
        self.lines = match self.source.bind(&self.mapping) {
            Ok(binding) => Ok(binding.import(&self.folder.weapons)),
            Err(ExchangeError::Table { cause, .. }) => Err(format!("Nothing can be imported: {cause}.")),
            Err(error) => Err(error.to_string()),
        };
    }

    pub fn weapons(&self) -> usize {
        self.lines.iter().flatten().filter_map(ImportedRow::imported).count()
    }

    /// The folder once it is written, or `None` while there are files that the user has yet to give up.
    pub fn import(&mut self) -> Result<Option<PathBuf>, String> {
        self.look_at_destination();
        let lines = self.lines.as_ref()?;
        let endangered = self.folder.endangered(lines, &self.source, &self.mapping);
        if !endangered.iter().all(|file| self.endangered.contains(file)) {
            self.endangered = endangered;
            return Ok(None);
        }
        let door = &mut Door::of_editor([&self.source.name]);
        self.folder.import(door, lines, &self.source, &self.mapping).map_err(|error| error.to_string())?;
        Ok(Some(self.folder.path.clone()))
    }
}
