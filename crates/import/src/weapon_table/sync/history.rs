//! What a folder remembers of its tables: each cell as it was when the table and the weapon last agreed on it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::file_name::file_name;
use crate::weapon_table::binding::{Binding, RowValues};
use crate::weapon_table::cell::CellValue;
use crate::weapon_table::mapping::FalloffShape;

const FORMAT: u32 = 1;
const MOST_TABLES: usize = 16;

/// The tables that a folder was imported from or exported to, the latest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SyncHistory {
    format: u32,
    tables: Vec<SyncedTable>,
}

/// One table at its last import or export.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SyncedTable {
    /// Its path from the folder, and its sheet. Empty where that is not known, as for pasted cells.
    pub table: String,
    /// False for a file that was only ever exported.
    imported: bool,
    /// The hash of the bytes that an export wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    written: Option<String>,
    /// By the name in the table.
    pub(super) rows: BTreeMap<String, SyncedRow>,
    /// For a table that is new here, the rows that it lacks of the one that it is a newer state of.
    #[serde(skip)]
    pub(super) gone: BTreeMap<String, SyncedRow>,
    /// The files of weapons that came from other tables, with those tables.
    #[serde(skip)]
    pub(super) foreign: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SyncedRow {
    pub file: String,
    pub shape: FalloffShape,
    /// By field.
    pub cells: BTreeMap<String, SyncedCell>,
}

/// The two sides need not have been alike: a blank cell agrees with a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredCell", into = "StoredCell")]
pub(super) struct SyncedCell {
    pub table: CellValue,
    pub file: CellValue,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredCell {
    Alike(CellValue),
    Apart { table: CellValue, file: CellValue },
}

impl From<StoredCell> for SyncedCell {
    fn from(stored: StoredCell) -> Self {
        match stored {
            StoredCell::Alike(value) => Self::alike(&value),
            StoredCell::Apart { table, file } => Self { table, file },
        }
    }
}

impl From<SyncedCell> for StoredCell {
    fn from(SyncedCell { table, file }: SyncedCell) -> Self {
        if table == file { Self::Alike(table) } else { Self::Apart { table, file } }
    }
}

impl SyncedCell {
    pub fn alike(value: &CellValue) -> Self {
        Self { table: value.clone(), file: value.clone() }
    }
}

impl Default for SyncHistory {
    fn default() -> Self {
        Self { format: FORMAT, tables: Vec::new() }
    }
}

impl SyncHistory {
    /// The error is a cause for users.
    pub fn from_text(text: &str) -> Result<Self, String> {
        match serde_json::from_str::<Self>(text).map_err(|error| error.to_string())? {
            history if history.format == FORMAT => Ok(history),
            newer => Err(format!("it is in format {}, and this release reads format {FORMAT}", newer.format)),
        }
    }

    pub fn to_text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    pub fn of(&self, table: &str) -> Option<&SyncedTable> {
        self.tables.iter().find(|synced| !table.is_empty() && synced.table == table)
    }

    pub fn last_import(&self) -> Option<&SyncedTable> {
        self.tables.iter().find(|synced| synced.imported)
    }

    /// What `table` is merged against. One that is new here, such as a fresh download, descends from the last import or
    /// from an export since: the one that it differs from least.
    pub fn base(&self, table: &str, binding: &Binding) -> Option<SyncedTable> {
        let base = self.of(table).cloned().or_else(|| {
            let rows: BTreeMap<String, RowValues> =
                binding.sheet.rows.iter().map(|row| (binding.name(row), binding.values(row))).collect();
            let recent = self.tables.iter().position(|synced| synced.imported).map_or(self.tables.len(), |at| at + 1);
            let nearest = self.tables[..recent].iter().min_by_key(|synced| synced.differences(binding, &rows))?;
            let known = self.tables.iter().rev().chain([nearest]).flat_map(|synced| synced.rows.clone());
            let mut gone = nearest.rows.clone();
            gone.retain(|name, _| !rows.contains_key(name));
            // A few pasted rows say nothing of the others.
            let is_whole = !table.is_empty() && 2 * gone.len() < nearest.rows.len();
            Some(SyncedTable {
                gone: if is_whole { gone } else { BTreeMap::new() },
                rows: known.filter(|(name, _)| rows.contains_key(name)).collect(),
                ..SyncedTable::default()
            })
        })?;
        Some(self.with_foreign(base))
    }

    /// What the copy of the last imported table is merged against.
    pub fn base_of_last_import(&self) -> Option<SyncedTable> {
        self.last_import().cloned().map(|base| self.with_foreign(base))
    }

    fn with_foreign(&self, mut base: SyncedTable) -> SyncedTable {
        for other in self.tables.iter().filter(|other| other.imported) {
            base.foreign.extend(other.rows.values().map(|row| (row.file.clone(), other.table.clone())));
        }
        base
    }

    /// Whether a file with this hash is an export to `file` that holds nothing of its own.
    pub fn was_exported(&self, hash: &str, file: &str) -> bool {
        self.tables.iter().any(|it| !it.imported && it.table.starts_with(file) && it.written.as_deref() == Some(hash))
    }

    pub fn record_import(&mut self, synced: SyncedTable) {
        self.record(0, SyncedTable { imported: true, written: None, ..synced });
    }

    /// `written` is the file's hash, unless the export was merged into it. A table that was imported keeps its place.
    pub fn record_export(&mut self, synced: SyncedTable, written: Option<String>) {
        let place = self.tables.iter().position(|other| other.imported && other.table == synced.table);
        self.record(place.unwrap_or(0), SyncedTable { imported: place.is_some(), written, ..synced });
    }

    fn record(&mut self, place: usize, synced: SyncedTable) {
        self.tables.retain(|other| other.table != synced.table);
        self.tables.insert(place, synced);
        if self.tables.len() > MOST_TABLES {
            self.tables
                .remove(self.tables.iter().skip(1).rposition(|it| !it.imported).map_or(MOST_TABLES, |at| at + 1));
        }
    }
}

impl SyncedTable {
    /// A table as if it had just been imported into an empty folder.
    pub fn of(binding: &Binding) -> Self {
        let row = |row| {
            let table = binding.values(row);
            let file = binding.values_of(&binding.new_weapon(&table).ok()?, &table, binding.mapping.falloff);
            let cells = table.into_iter().zip(file).map(|(table, file)| SyncedCell { table, file });
            Some((binding.name(row), SyncedRow::new(binding, &file_name(&binding.name(row)), cells)))
        };
        let rows = binding.sheet.rows.iter().rev().filter(|row| binding.is_weapon(row)).filter_map(row).collect();
        Self { rows, ..Self::default() }
    }

    pub fn named(self, table: String) -> Self {
        Self { table, ..self }
    }

    fn differences(&self, binding: &Binding, rows: &BTreeMap<String, RowValues>) -> usize {
        let in_row = |(name, values): (&String, &RowValues)| {
            let synced = |path: &String| Some(&self.rows.get(name)?.cells.get(path)?.table);
            binding
                .columns
                .iter()
                .zip(values)
                .filter(|(column, value)| synced(&column.slot.path) != Some(value))
                .count()
        };
        rows.iter().map(in_row).sum()
    }

    /// Puts a weapon's row in place of any that it had under another name.
    pub(super) fn put(&mut self, name: String, row: SyncedRow) {
        self.rows.retain(|_, other| other.file != row.file);
        self.rows.insert(name, row);
    }
}

impl SyncedRow {
    /// `cells` has one for each of the binding's columns.
    pub fn new(binding: &Binding, file: &str, cells: impl IntoIterator<Item = SyncedCell>) -> Self {
        let cells = binding.columns.iter().map(|column| column.slot.path.clone()).zip(cells).collect();
        Self { file: file.to_owned(), shape: binding.mapping.falloff, cells }
    }
}
