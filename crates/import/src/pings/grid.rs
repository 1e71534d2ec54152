//! A table's rows as a recording needs them: without comments and rulers, and with the words of one cell together.

use super::clock::Timestamp;
use super::number::{TimeAmount, TimeUnit};
use crate::table::{self, BadRow, Separator, TextRow, is_formula_error};

/// How far down the dashes under PowerShell's headings are looked for.
const MAX_PREAMBLE: usize = 100;

pub(super) struct GridRow {
    /// Counted from 1.
    pub line: usize,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
}

impl GridRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// The rows that hold anything, leaving out rulers and comments other than one that may be the header.
pub(super) fn rows(text: &str, separator: Separator) -> Result<Vec<GridRow>, BadRow> {
    let all = || table::rows(text, separator);
    let is_dashes = |row: &TextRow| is_ruler(&text[row.bytes()]) && (2..=64).contains(&row.cells.len());
    let mut rows = match separator {
        Separator::Spaces => match all().take(MAX_PREAMBLE).position(|row| row.is_ok_and(|row| is_dashes(&row))) {
            Some(ruler) => ruled(text, &all().collect::<Result<Vec<_>, _>>()?, ruler),
            None => all().map(|row| row.map(|row| spaced(text, row))).collect::<Result<_, _>>()?,
        },
        _ => {
            let plain =
                |row: TextRow| GridRow { line: row.line, cells: row.cells.into_iter().map(|it| it.text).collect() };
            all().map(|row| row.map(plain)).collect::<Result<_, _>>()?
        }
    };
    let mut in_preamble = true;
    rows.retain_mut(|row| {
        let comment = is_comment(row.cell(0));
        if comment && row.cell(0) != "#" {
            row.cells[0] = row.cells[0].trim_start_matches(['#', '/', ' ']).to_owned();
        }
        while row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let has_number = row.cells.iter().any(|cell| TimeAmount::read(cell).is_some());
        in_preamble &= comment || !has_number;
        let blank = row.cells.iter().all(|cell| cell.is_empty() || is_ruler(cell));
        !blank && (!comment || in_preamble && !has_number)
    });
    Ok(rows)
}

fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with('#') && !is_formula_error(text)
}

fn is_ruler(text: &str) -> bool {
    text.starts_with("```") || text.len() >= 3 && text.chars().all(|c| "-=+:─ ".contains(c))
}

/// A unit stays with its number or name, and a time with its date.
fn spaced(text: &str, row: TextRow) -> GridRow {
    // In a heading whose cells are set well apart, one space is part of a name.
    let written = &text[row.bytes()];
    let aligned = written.contains("  ") && !written.contains(|c: char| c.is_ascii_digit());
    let (mut cells, mut end) = (Vec::<String>::new(), 0);
    for word in row.cells {
        let adjacent = word.bytes.start == std::mem::replace(&mut end, word.bytes.end) + 1;
        match cells.last_mut() {
            Some(last) if last == "#" || adjacent && (aligned || belongs_with(last, &word.text)) => {
                last.extend([" ", &word.text]);
            }
            _ => cells.push(word.text),
        }
    }
    GridRow { line: row.line, cells }
}

fn belongs_with(cell: &str, word: &str) -> bool {
    let is_date = || cell.starts_with(|c: char| c.is_ascii_digit()) && cell.matches(['-', '/', '.']).count() == 2;
    cell.len() < 64
        && (word.starts_with(['(', '['])
            || TimeUnit::named(word).is_some() && TimeAmount::read(cell).is_some()
            || is_date() && Timestamp::of_cell(word).is_some()
            || matches!(word, "AM" | "PM" | "am" | "pm" | "UTC"))
}

/// A table whose headings are each underlined, as PowerShell prints one. Its cells may be empty or hold spaces, and its
/// headings may take two lines.
fn ruled(text: &str, rows: &[TextRow], ruler: usize) -> Vec<GridRow> {
    // Where each word of a row stands on its line, in characters.
    let spans = |row: &TextRow| {
        let (mut byte, mut at) = (text[..row.bytes().start].rfind('\n').map_or(0, |end| end + 1), 0);
        let mut reach = |to: usize| {
            at += text[std::mem::replace(&mut byte, to)..to].chars().count();
            at
        };
        row.cells.iter().map(|word| reach(word.bytes.start)..reach(word.bytes.end)).collect::<Vec<_>>()
    };
    let columns = spans(&rows[ruler]);
    let joined = |parts: &[TextRow]| {
        let mut cells = vec![String::new(); columns.len()];
        for (span, word) in parts.iter().flat_map(|part| spans(part).into_iter().zip(part.texts())) {
            let under = columns.iter().position(|column| span.start < column.end && column.start < span.end);
            let nearest = || columns.iter().rposition(|column| column.start <= span.start);
            let cell = &mut cells[under.or_else(nearest).unwrap_or(0)];
            cell.extend([if cell.is_empty() { "" } else { " " }, word]);
        }
        GridRow { line: parts.last().map_or(1, |row| row.line), cells }
    };
    let has_units = ruler >= 2 && rows[ruler - 1].cell(0).starts_with('(');
    let header = joined(&rows[ruler.saturating_sub(1 + usize::from(has_units))..ruler]);
    std::iter::once(header).chain(rows[ruler + 1..].chunks(1).map(joined)).collect()
}
