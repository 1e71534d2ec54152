//! The files that hold a table. Each gives its cells as a grid, and takes edits that leave all else in it as it was.

mod data_table;
mod text;
mod workbook;
mod xlsx;

pub(super) use self::data_table::DataTable;
pub(super) use self::text::{TextTable, as_csv};
pub(crate) use self::workbook::OpenWorkbook;
pub(super) use self::workbook::Worksheet;
pub(super) use self::xlsx::new_workbook;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// CSV, pasted cells or JSON.
    Text,
    Xlsx,
    Ods,
}

impl TableFormat {
    /// The name of the sheet in a workbook that is made of a table in text.
    pub const NEW_SHEET: &str = "Weapons";

    /// The kind of file that a name asks for.
    pub fn named_by(path: &std::path::Path) -> Self {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "xlsx" | "xlsm" => Self::Xlsx,
            "ods" => Self::Ods,
            _ => Self::Text,
        }
    }
}

/// Whether the bytes are a zip archive, as both kinds of workbook are.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// A row as the file has it.
#[derive(Clone, Debug)]
pub(super) struct FileRow {
    /// Its line, its number in a workbook, or its place in a list. From 1.
    pub number: usize,
    pub cells: Vec<String>,
}

impl FileRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// A [`FileRow::number`] and a column.
pub(super) type CellAddress = (usize, usize);

/// What an export changes.
#[derive(Debug, Default)]
pub(super) struct Edits {
    pub cells: std::collections::BTreeMap<CellAddress, String>,
    pub added: Vec<Vec<String>>,
    /// The row that the added ones follow, and are modeled on.
    pub after: usize,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.added.is_empty()
    }

    /// The column and new text of each edited cell of a row.
    pub fn in_row(&self, number: usize) -> impl Iterator<Item = (usize, &str)> {
        self.cells.range((number, 0)..(number + 1, 0)).map(|((_, column), text)| (*column, text.as_str()))
    }

    /// The cells of `grid` once they are edited.
    pub fn applied_to(&self, grid: &[FileRow]) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for row in grid {
            let mut cells = row.cells.clone();
            for (column, text) in self.in_row(row.number) {
                cells.resize(cells.len().max(column + 1), String::new());
                text.clone_into(&mut cells[column]);
            }
            rows.push(cells);
            rows.extend(self.added.iter().filter(|_| row.number == self.after).cloned());
        }
        rows
    }
}
