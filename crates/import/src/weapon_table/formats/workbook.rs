//! One sheet of an `.xlsx` or `.ods` workbook, as the values that its cells show.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::sync::Arc;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use zip::ZipArchive;

use super::{CellAddress, Edits, FileRow, TableFormat, as_csv, xlsx};
use crate::weapon_table::error::{MOST_COLUMNS, MOST_ROWS, TableError};
use crate::weapon_table::unit::significant;

const MAX_UNPACKED_BYTES: u128 = 256 << 20;
/// A spreadsheet shows no more; the rest is binary noise.
const SHOWN_DIGITS: usize = 15;

pub struct OpenWorkbook {
    bytes: Arc<[u8]>,
    sheets: Sheets<Cursor<Arc<[u8]>>>,
}

#[derive(Clone, Debug)]
pub struct Worksheet {
    pub name: String,
    /// Of all the workbook's sheets.
    pub names: Vec<String>,
    pub format: TableFormat,
    pub formulas: BTreeSet<CellAddress>,
    /// Formulas whose result the file does not hold, until a spreadsheet opens and saves it.
    pub uncomputed: BTreeSet<CellAddress>,
    bytes: Arc<[u8]>,
}

fn unreadable(cause: impl ToString) -> TableError {
    TableError::Workbook(cause.to_string())
}

impl OpenWorkbook {
    pub fn new(bytes: &[u8]) -> Result<Self, TableError> {
        let bytes: Arc<[u8]> = bytes.into();
        let mut archive = ZipArchive::new(Cursor::new(&*bytes)).map_err(unreadable)?;
        let sizes = (0..archive.len()).map(|at| archive.by_index_raw(at).map(|file| u128::from(file.size())));
        if sizes.sum::<Result<u128, _>>().map_err(unreadable)? > MAX_UNPACKED_BYTES {
            return Err(unreadable(format_args!("it unpacks to more than {} MiB", MAX_UNPACKED_BYTES >> 20)));
        }
        let sheets = if archive.by_name("content.xml").is_ok() {
            Sheets::Ods(Ods::new(Cursor::new(bytes.clone())).map_err(unreadable)?)
        } else {
            Sheets::Xlsx(Xlsx::new(Cursor::new(bytes.clone())).map_err(unreadable)?)
        };
        Ok(Self { bytes, sheets })
    }

    /// The sheets that hold cells. Hidden ones count only if asked for.
    pub fn names(&self, hidden_too: bool) -> Vec<String> {
        let sheets = self.sheets.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets.filter(|sheet| hidden_too || sheet.visible == SheetVisible::Visible).map(|it| it.name.clone()).collect()
    }

    /// A sheet's values as CSV, with each row on the line of its number.
    pub fn sheet_as_csv(&mut self, name: &str) -> Result<String, TableError> {
        let values = self.sheets.worksheet_range(name).map_err(unreadable)?;
        let rows: Vec<Vec<String>> = values.rows().map(|row| row.iter().map(shown).collect()).collect();
        Ok("\n".repeat(values.start().map_or(0, |(top, _)| top as usize)) + &as_csv(&rows))
    }

    pub(in crate::weapon_table) fn sheet(&mut self, name: &str) -> Result<(Worksheet, Vec<FileRow>), TableError> {
        let values = self.sheets.worksheet_range(name).map_err(unreadable)?;
        let formulas = self.sheets.worksheet_formula(name).map_err(unreadable)?;
        let address = |start: Option<(u32, u32)>, row: usize, column: usize| {
            let (top, left) = start.unwrap_or((0, 0));
            (top as usize + row + 1, left as usize + column)
        };
        let mut cells: BTreeMap<CellAddress, String> =
            values.used_cells().map(|(row, at, value)| (address(values.start(), row, at), shown(value))).collect();
        let format = if matches!(self.sheets, Sheets::Ods(_)) { TableFormat::Ods } else { TableFormat::Xlsx };
        let mut sheet = Worksheet {
            name: name.to_owned(),
            names: self.names(true),
            format,
            formulas: BTreeSet::new(),
            uncomputed: BTreeSet::new(),
            bytes: self.bytes.clone(),
        };
        for (row, column, formula) in formulas.used_cells() {
            let at = address(formulas.start(), row, column);
            sheet.formulas.insert(at);
            cells.entry(at).or_insert_with(|| {
                sheet.uncomputed.insert(at);
                format!("={formula}")
            });
        }
        Ok((sheet, grid(cells)?))
    }
}

fn shown(value: &Data) -> String {
    match value {
        Data::Float(number) => significant(*number, SHOWN_DIGITS).to_string(),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        // A spreadsheet turns a typed `1.5` or `3-4` into a date in some languages, and the day's number is not what was meant.
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => "a date".to_owned(),
        other => other.to_string().trim().to_owned(),
    }
}

fn grid(mut cells: BTreeMap<CellAddress, String>) -> Result<Vec<FileRow>, TableError> {
    cells.retain(|_, text| !text.is_empty());
    let width = cells.keys().map(|(_, column)| column + 1).max().unwrap_or(0);
    let mut rows: Vec<FileRow> = Vec::new();
    for ((number, column), text) in cells {
        if width > MOST_COLUMNS || rows.len() > 2 * MOST_ROWS {
            return Err(TableError::TooMany);
        } else if rows.last().is_none_or(|row| row.number != number) {
            rows.push(FileRow { number, cells: vec![String::new(); width] });
        }
        let last = rows.len() - 1;
        rows[last].cells[column] = text;
    }
    Ok(rows)
}

impl Worksheet {
    /// The `.xlsx` file with this sheet edited. Added rows go below `last_row`, so that no reference has to move.
    pub(in crate::weapon_table) fn write(&self, edits: &Edits, last_row: usize) -> Result<Vec<u8>, TableError> {
        if edits.is_empty() {
            return Ok(self.bytes.to_vec());
        }
        xlsx::edited(&self.bytes, &self.name, edits, last_row).map_err(unreadable)
    }
}
