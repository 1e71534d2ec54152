//! A table on disk or pasted, and why it cannot be used.

use std::path::{Path, PathBuf};

use hitlab_import::weapon_table::{Binding, ImportedRow, MAX_WORKBOOK_BYTES, Sheet, TableError, TableMapping};

use crate::platform::disk::{self, DiskError};

#[derive(Debug, thiserror::Error)]
pub enum ExchangeError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{source_name}: {cause}")]
    Table { source_name: String, cause: TableError },
    #[error("{}: no table has been imported into this folder, so there is no layout to export in", .0.display())]
    NoLayout(PathBuf),
    #[error("{}: {cause}. Restore this file, or delete it to merge against the last imported table", path.display())]
    History { path: PathBuf, cause: String },
}

/// A table as it was read or pasted.
#[derive(Clone, Debug)]
pub struct TableSource {
    /// `None` for pasted cells.
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
    pub sheet: Sheet,
}

impl TableSource {
    pub fn read(path: &Path, saved: &TableMapping) -> Result<Self, ExchangeError> {
        Self::new(Some(path.to_owned()), disk::read_up_to(path, MAX_WORKBOOK_BYTES)?, saved)
    }

    pub fn new(path: Option<PathBuf>, bytes: Vec<u8>, saved: &TableMapping) -> Result<Self, ExchangeError> {
        match Sheet::read(&bytes, saved) {
            Ok(sheet) => Ok(Self { path, bytes, sheet }),
            Err(cause) => Err(ExchangeError::Table { source_name: name_of(path.as_deref()), cause }),
        }
    }

    /// For messages.
    pub fn name(&self) -> String {
        name_of(self.path.as_deref())
    }

    pub fn bind(&self, mapping: &TableMapping) -> Result<Binding<'_>, ExchangeError> {
        Binding::new(&self.sheet, mapping).map_err(|cause| self.refusal(cause))
    }

    pub fn refusal(&self, cause: TableError) -> ExchangeError {
        ExchangeError::Table { source_name: self.name(), cause }
    }

    /// Something about a row, after its file, its place and its name.
    pub fn about(&self, row: &ImportedRow, remark: &str) -> String {
        let place = if self.sheet.has_lines() { row.number.to_string() } else { format!(" {}", row.place) };
        let name: String = row.name.chars().take_while(|letter| !letter.is_control()).take(60).collect();
        format!("{}:{place}: {}: {remark}", self.name(), if name.is_empty() { "a row without a name" } else { &name })
    }
}

/// A part of what an import or an export shows before it writes: a title, and its lines.
pub type PreviewList = (&'static str, Vec<String>);

fn name_of(path: Option<&Path>) -> String {
    path.map_or("Pasted cells".to_owned(), |path| path.display().to_string())
}
