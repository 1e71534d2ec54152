//! The one choice of a text's separator.

use super::number::Number;
use super::reader::{TextRow, rows};
use super::separator::Separator;

/// How much of the text is looked at.
const SAMPLE_ROWS: usize = 400;
const SAMPLE_BYTES: usize = 256 << 10;

impl Separator {
    /// What Excel's `sep=` line says, or else the one that sets the most values free.
    pub fn of(text: &str) -> Self {
        if let Some((separator, _)) = Self::declared(text) {
            return separator;
        }
        let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let samples = Self::MARKS.into_iter().rev().map(|mark| (mark, sample(text, mark)));
        let Some((mark, rows)) = samples.max_by_key(|(_, rows)| freed(rows)) else { return Self::Spaces };
        let split = rows.iter().filter(|row| row.cells.len() > 1).count();
        let unsplit = rows.iter().filter(|row| row.cells.len() == 1 && has_digit(row.cell(0))).count();
        let is_decimal = mark == Self::Comma && commas_are_decimal(text, &rows);
        if split == 0 || split < unsplit || is_decimal { Self::Spaces } else { mark }
    }
}

fn sample(text: &str, mark: Separator) -> Vec<TextRow> {
    let is_comment = |row: &TextRow| row.cell(0).starts_with("# ") || row.cell(0).starts_with("//");
    rows(text, mark).map_while(Result::ok).take(SAMPLE_ROWS).filter(|row| !is_comment(row)).collect()
}

/// How many cells with a digit, and how many in all, the rows were cut into that hold no separator.
fn freed(rows: &[TextRow]) -> (usize, usize) {
    let holds_mark = |cell: &str| Separator::MARKS.iter().any(|mark| cell.contains(mark.as_char()));
    let cells = rows.iter().filter(|row| row.cells.len() > 1).flat_map(TextRow::texts);
    let free =
        cells.filter(|cell| !holds_mark(cell) || Number::with_suffix(cell).is_some_and(|(_, unit)| !holds_mark(unit)));
    free.fold((0, 0), |(values, all), cell| (values + usize::from(has_digit(cell)), all + 1))
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether each comma is part of a number, as in `23,5`. A heading with a comma says no, as does a column that counts up.
fn commas_are_decimal(text: &str, rows: &[TextRow]) -> bool {
    let first = rows.iter().position(|row| row.cell(0).starts_with(|c: char| c.is_ascii_digit()));
    let Some((above, data)) = first.map(|first| rows.split_at(first)) else { return false };
    let is_number = |word: &str| !word.ends_with(',') && Number::with_suffix(word).is_some();
    let fits = |row: &&TextRow| text[row.bytes()].split_whitespace().all(|word| !word.contains(',') || is_number(word));
    let firsts: Vec<u64> = data.iter().filter_map(|row| row.cell(0).parse().ok()).collect();
    let counts_up = match firsts[..] {
        [first, ..] if first >= 100_000_000 => true,
        [0 | 1, _, _, ..] | [_, _, _, _, _, _, _, _, ..] => firsts.is_sorted_by(|a, b| a < b),
        _ => false,
    };
    data.iter().filter(fits).count() * 2 > data.len()
        && above.last().is_none_or(|row| row.cells.len() == 1)
        && !counts_up
}
