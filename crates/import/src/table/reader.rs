//! Text to rows of cells, each with its line and its bytes.

use std::ops::Range;

use csv_core::ReadFieldResult;

use super::separator::Separator;

/// As many columns as a spreadsheet has.
pub const MAX_ROW_CELLS: usize = 16_384;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextCell {
    /// Unquoted and trimmed.
    pub text: String,
    /// Where it is written, with its quotes and without the spaces around it.
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextRow {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// Never empty.
    pub cells: Vec<TextCell>,
}

impl TextRow {
    /// Empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str())
    }

    /// From the start of its first cell to the end of its last.
    pub fn bytes(&self) -> Range<usize> {
        self.cells[0].bytes.start..self.cells[self.cells.len() - 1].bytes.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadRow {
    #[error("a quote on line {line} opens a cell and nothing closes it")]
    OpenQuote { line: usize },
    #[error("line {line} has more than {MAX_ROW_CELLS} cells")]
    TooWide { line: usize },
}

/// The rows of `text`, without blank lines and Excel's `sep=` line. Nothing follows an error.
pub fn rows(text: &str, separator: Separator) -> impl Iterator<Item = Result<TextRow, BadRow>> {
    let parser = csv_core::ReaderBuilder::new().delimiter(separator.as_char() as u8).build();
    let at = Separator::declared(text).map_or(0, |(_, length)| length);
    let mut reader = RowReader { text, separator, parser, at, line: 1, counted: 0 };
    std::iter::from_fn(move || reader.row().inspect_err(|_| reader.at = text.len()).transpose())
}

struct RowReader<'a> {
    text: &'a str,
    separator: Separator,
    parser: csv_core::Reader,
    at: usize,
    /// The line of the byte `counted`.
    line: usize,
    counted: usize,
}

impl RowReader<'_> {
    fn row(&mut self) -> Result<Option<TextRow>, BadRow> {
        self.skip(|c| matches!(c, '\r' | '\n'));
        if self.at == self.text.len() {
            return Ok(None);
        }
        let (line, mut cells) = (self.line_at(self.at), Vec::new());
        loop {
            let (cell, ends_row) = self.cell()?;
            cells.push(cell);
            if cells.len() > MAX_ROW_CELLS {
                return Err(BadRow::TooWide { line });
            } else if ends_row {
                break;
            }
        }
        if self.separator == Separator::Spaces && cells.len() > 1 {
            cells.pop_if(|cell| cell.bytes.is_empty());
        }
        Ok(Some(TextRow { line, cells }))
    }

    /// The next cell, and whether it ends its row.
    fn cell(&mut self) -> Result<(TextCell, bool), BadRow> {
        self.skip(|_| false);
        let (start, mut unquoted, mut buffer) = (self.at, Vec::new(), [0; 256]);
        let (end, ends_row) = loop {
            let rest = &self.text.as_bytes()[self.at..];
            let (result, read, written) = self.parser.read_field(rest, &mut buffer);
            self.at += read;
            unquoted.extend_from_slice(&buffer[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } => break (self.at - usize::from(read > 0), record_end),
                ReadFieldResult::End => break (self.at, true),
            }
        };
        let written = self.text[start..end].trim_end_matches(is_padding);
        let unquoted = String::from_utf8_lossy(&unquoted);
        let unquoted = unquoted.trim_end_matches(is_padding);
        let is_quoted = |inside: &str| inside.trim_end_matches(is_padding) == unquoted.replace('"', "\"\"");
        let text = match written.strip_prefix('"') {
            Some(rest) if rest.strip_suffix('"').is_some_and(is_quoted) => unquoted.trim_matches(is_padding),
            // The parser has taken the cells and rows that follow for part of this one.
            Some(rest) if rest.contains(['\n', '\r']) || rest.matches('"').count() % 2 == 0 => {
                return Err(BadRow::OpenQuote { line: self.line_at(start) });
            }
            _ => written,
        };
        Ok((TextCell { text: text.to_owned(), bytes: start..start + written.len() }, ends_row))
    }

    /// Passes over padding, since the parser takes a quote after a space for an ordinary character.
    fn skip(&mut self, also: impl Fn(char) -> bool) {
        let pads =
            |c: char| is_padding(c) && !matches!(c, '\r' | '\n') && (c != '\t' || self.separator != Separator::Tab);
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(|c| pads(c) || also(c)).len();
    }

    fn line_at(&mut self, byte: usize) -> usize {
        let passed = &self.text[self.counted..byte];
        self.line += passed.matches(['\n', '\r']).count() - passed.matches("\r\n").count();
        self.counted = byte;
        self.line
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{feff}' | '\u{200b}')
}

/// Whether a cell holds a spreadsheet's error, such as `#REF!`, in any language.
pub fn is_formula_error(cell: &str) -> bool {
    let Some(name) = cell.strip_prefix('#') else { return false };
    let is_shouted = name.len() <= 24 && !name.contains(|c: char| c.is_lowercase() || c == ' ');
    is_shouted && name.ends_with(['!', '?']) || matches!(name, "N/A" | "NV" | "N/D" | "N/B" | "Н/Д")
}
