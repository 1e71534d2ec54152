//! CSV and pasted cells. Each cell's bytes are kept, so that writing changes only the cells that were edited.

use std::ops::Range;

use hitlab_schema::document::line_end;

use super::sheet::{Edits, SheetRow};
use super::{MOST_COLUMNS, MOST_ROWS};

const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
/// How many rows may stand above the headings.
const MOST_TITLES: usize = 50;

#[derive(Clone, Debug)]
pub(super) struct Delimited {
    pub separator: char,
    text: String,
    /// The headings, then each row with any content.
    records: Vec<DelimitedRecord>,
}

#[derive(Clone, Debug)]
struct DelimitedRecord {
    line: usize,
    /// Never empty.
    cells: Vec<Range<usize>>,
}

impl DelimitedRecord {
    fn end(&self) -> usize {
        self.cells.last().map_or(0, |cell| cell.end)
    }

    fn texts(&self, text: &str) -> Vec<String> {
        self.cells.iter().take(MOST_COLUMNS + 1).map(|cell| unquoted(&text[cell.clone()])).collect()
    }
}

impl Delimited {
    /// The separator and the row of headings are those that give the most known headings, or else the most words.
    pub fn read(text: &str, is_known: &dyn Fn(&str) -> bool) -> Option<Self> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            records(text, separator).take(MOST_TITLES).enumerate().map(move |(index, record)| {
                let mut words = record.texts(text);
                words.retain(|cell| cell.contains(char::is_alphabetic) && !cell.starts_with(|c: char| c.is_numeric()));
                let known = words.iter().filter(|word| is_known(word)).count();
                (if known > 1 { known } else { 0 }, words.len(), separator, index)
            })
        });
        let (_, _, separator, header) = candidates
            .filter(|(_, words, ..)| *words > 1)
            .min_by_key(|(known, words, ..)| std::cmp::Reverse((*known, if *known > 0 { 0 } else { *words })))?;
        let records = records(text, separator).skip(header).take(MOST_ROWS + 3).collect();
        Some(Self { separator, text: text.to_owned(), records })
    }

    /// The headings, and the rows that do not repeat them.
    pub fn cells(&self) -> (Vec<String>, Vec<SheetRow>) {
        let mut rows =
            self.records.iter().map(|record| SheetRow { number: record.line, cells: record.texts(&self.text) });
        let headings = rows.next().map(|row| row.cells).unwrap_or_default();
        let rows = rows.filter(|row| row.cells != headings).collect();
        (headings, rows)
    }

    pub fn write(&self, edits: &Edits) -> String {
        let (mut out, mut copied, separator) = (String::new(), 0, self.separator.to_string());
        for record in &self.records {
            let mut cells: Vec<String> = record.cells.iter().map(|cell| self.text[cell.clone()].to_owned()).collect();
            for (_, column, text) in edits.cells.iter().filter(|(line, ..)| *line == record.line) {
                cells.resize(cells.len().max(column + 1), String::new());
                cells[*column] = self.quoted(text, &cells[*column]);
            }
            out += &self.text[copied..record.cells[0].start];
            out += &cells.join(&separator);
            copied = record.end();
            for row in edits.added.iter().filter(|_| record.line == edits.after) {
                let like = |column: usize| cells.get(column).map_or("", String::as_str);
                let row: Vec<String> = row.iter().enumerate().map(|(at, text)| self.quoted(text, like(at))).collect();
                out.extend([line_end(&self.text), &row.join(&separator)]);
            }
        }
        out + &self.text[copied..]
    }

    /// `text` as a cell, quoted if it must be or if the cell that it is modeled on is.
    fn quoted(&self, text: &str, like: &str) -> String {
        if like.trim_start().starts_with('"') || text.contains([self.separator, '"', '\n', '\r']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.to_owned()
        }
    }
}

/// The records that hold more than rulers.
fn records(text: &str, separator: char) -> impl Iterator<Item = DelimitedRecord> {
    let (mut at, mut line) = (0, 1);
    let all = std::iter::from_fn(move || {
        let (start, mut record) = ((at < text.len()).then_some(at)?, DelimitedRecord { line, cells: Vec::new() });
        loop {
            let quoted = at + quoted_length(&text[at..], separator).unwrap_or(0);
            let end = text[quoted..].find([separator, '\n', '\r']).map_or(text.len(), |length| quoted + length);
            record.cells.push(at..end);
            at = (end + if text[end..].starts_with("\r\n") { 2 } else { 1 }).min(text.len());
            if !text[end..].starts_with(separator) {
                break;
            }
        }
        let whole = &text[start..at];
        line += whole.matches(['\n', '\r']).count() - whole.matches("\r\n").count();
        Some(record)
    });
    all.filter(|record| text[record.cells[0].start..record.end()].contains(char::is_alphanumeric))
}

/// The length of the quoted cell that `rest` starts with. A quote that nothing closes is an ordinary character.
fn quoted_length(rest: &str, separator: char) -> Option<usize> {
    let mut inside = rest.trim_start_matches(' ').strip_prefix('"')?;
    loop {
        inside = inside.split_once('"')?.1;
        match inside.strip_prefix('"') {
            Some(doubled) => inside = doubled,
            None => break,
        }
    }
    let after = inside.trim_start_matches(' ');
    (after.is_empty() || after.starts_with([separator, '\n', '\r'])).then_some(rest.len() - inside.len())
}

fn unquoted(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'));
    match cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
        Some(inside) => inside.replace("\"\"", "\"").trim().to_owned(),
        None => cell.to_owned(),
    }
}

const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Text for a cell of a CSV file. A spreadsheet would run text that starts like a formula.
pub fn inert(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.to_owned() }
}

/// The text that [`inert`], or Excel's `="…"`, stands for.
pub(super) fn plain(cell: &str) -> &str {
    let guarded = cell.strip_prefix('\'').filter(|text| text.starts_with(FORMULA_STARTS));
    guarded.or_else(|| cell.strip_prefix("=\"")?.strip_suffix('"').filter(|text| !text.contains('"'))).unwrap_or(cell)
}
