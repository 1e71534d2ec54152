//! A table's cells under their headings, and the way back to the text that they came from.

use super::data_table::DataTable;
use super::delimited::Delimited;
use super::{MAX_BYTES, MOST_COLUMNS, MOST_ROWS, TableError, Unit};

#[derive(Clone, Debug)]
pub struct Sheet {
    pub headings: Vec<String>,
    /// What a row of units under the headings says, if there is one.
    pub units: Vec<String>,
    /// Those with any content.
    pub rows: Vec<SheetRow>,
    layout: SheetLayout,
}

#[derive(Clone, Debug)]
pub struct SheetRow {
    /// The line that it starts on, or in JSON its place in the list. From 1.
    pub number: usize,
    /// Unquoted and trimmed. There may be more or fewer than headings.
    pub cells: Vec<String>,
}

#[derive(Clone, Debug)]
enum SheetLayout {
    Delimited(Delimited),
    DataTable(DataTable),
}

/// What an export changes. Rows are given by their [`SheetRow::number`].
#[derive(Debug, Default)]
pub(super) struct Edits {
    /// Row, column and text.
    pub cells: Vec<(usize, usize, String)>,
    pub added: Vec<Vec<String>>,
    /// The row that the added ones follow.
    pub after: usize,
}

impl SheetRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Sheet {
    /// `is_known` picks the row of headings out from any titles above it.
    pub(super) fn read(text: &str, is_known: &dyn Fn(&str) -> bool) -> Result<Self, TableError> {
        if text.len() > MAX_BYTES {
            return Err(TableError::TooLarge);
        }
        let (layout, headings, mut rows) = if DataTable::starts(text) {
            let table = DataTable::read(text)?;
            let (headings, rows) = table.cells();
            (SheetLayout::DataTable(table), headings, rows)
        } else {
            let table = Delimited::read(text, is_known).ok_or(TableError::NoTable)?;
            let (headings, rows) = table.cells();
            (SheetLayout::Delimited(table), headings, rows)
        };
        let is_unit = |cell: &String| cell.len() < 2 || Unit::is_word(cell.trim_matches(['(', ')', '[', ']']));
        let has_units = rows.first().is_some_and(|row| {
            row.cells.iter().all(is_unit) && !row.cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()))
        });
        let units = if has_units { rows.remove(0).cells } else { Vec::new() };
        if rows.is_empty() {
            Err(TableError::NoTable)
        } else if rows.len() > MOST_ROWS || headings.len() > MOST_COLUMNS {
            Err(TableError::TooMany)
        } else {
            Ok(Self { headings, units, rows, layout })
        }
    }

    /// `None` for JSON.
    pub fn separator(&self) -> Option<char> {
        match &self.layout {
            SheetLayout::Delimited(table) => Some(table.separator),
            SheetLayout::DataTable(_) => None,
        }
    }

    pub fn extension(&self) -> &'static str {
        match self.separator() {
            None => "json",
            Some('\t') => "tsv",
            Some(_) => "csv",
        }
    }

    /// Whether Unreal wrote it, which means centimeters.
    pub(super) fn is_unreal(&self) -> bool {
        let first = self.headings.first().map(String::as_str);
        first == Some("---") || (self.separator().is_none() && first == Some("Name"))
    }

    /// Where a row is, for a message: `line 4`, or in JSON `row 4`.
    pub fn place(&self, row: &SheetRow) -> String {
        format!("{} {}", if self.separator().is_some() { "line" } else { "row" }, row.number)
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    pub(super) fn write(&self, edits: &Edits) -> String {
        match &self.layout {
            SheetLayout::Delimited(table) => table.write(edits),
            SheetLayout::DataTable(table) => table.write(edits),
        }
    }
}
