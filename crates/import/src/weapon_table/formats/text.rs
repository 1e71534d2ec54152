//! CSV and pasted cells, written back with only the bytes of the edited cells changed.

use hitlab_schema::document::line_end;

use super::{Edits, FileRow};
use crate::table::{self, Separator, TextRow};
use crate::weapon_table::error::{MOST_ROWS, TableError};

#[derive(Clone, Debug)]
pub struct TextTable {
    pub separator: Separator,
    text: String,
    /// Those that hold more than rulers.
    rows: Vec<TextRow>,
}

impl TextTable {
    pub fn read(text: &str) -> Result<Self, TableError> {
        let (separator, mut rows) = (Separator::of(text), Vec::new());
        for row in table::rows(text, separator) {
            rows.extend(Some(row?).filter(|row| text[row.bytes()].contains(char::is_alphanumeric)));
            // Titles, headings and totals come on top of the weapons.
            if rows.len() > 2 * MOST_ROWS {
                return Err(TableError::TooMany);
            }
        }
        Ok(Self { separator, text: text.to_owned(), rows })
    }

    pub fn grid(&self) -> Vec<FileRow> {
        let row = |row: &TextRow| FileRow { number: row.line, cells: row.texts().map(str::to_owned).collect() };
        self.rows.iter().map(row).collect()
    }

    pub fn write(&self, edits: &Edits) -> String {
        let (mut out, mut copied, mark) = (String::new(), 0, self.separator.as_char().to_string());
        let mut copy_to = |out: &mut String, end: usize, resume: usize| {
            *out += &self.text[copied..end];
            copied = resume;
        };
        for row in &self.rows {
            let written = |column: usize| row.cells.get(column).map_or("", |cell| &self.text[cell.bytes.clone()]);
            let (end, mut width) = (row.bytes().end, row.cells.len());
            for (column, text) in edits.in_row(row.line) {
                let bytes = row.cells.get(column).map_or(end..end, |cell| cell.bytes.clone());
                copy_to(&mut out, bytes.start, bytes.end);
                out += &mark.repeat((column + 1).saturating_sub(width));
                out += &self.separator.quoted(text, written(column));
                width = width.max(column + 1);
            }
            copy_to(&mut out, end, end);
            for cells in edits.added.iter().filter(|_| row.line == edits.after) {
                let cells = cells.iter().enumerate().map(|(at, text)| self.separator.quoted(text, written(at)));
                out.extend([line_end(&self.text), &cells.collect::<Vec<_>>().join(&mark)]);
            }
        }
        out + &self.text[copied..]
    }
}

pub fn as_csv(rows: &[Vec<String>]) -> String {
    let line =
        |row: &Vec<String>| row.iter().map(|cell| Separator::Comma.quoted(cell, "")).collect::<Vec<_>>().join(",");
    rows.iter().map(|row| line(row) + "\n").collect()
}
