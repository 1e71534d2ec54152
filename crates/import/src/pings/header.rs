//! Finds where a table's data starts, and which of the rows above it names the columns.

use super::clock::Timestamp;
use super::columns::{self, Content};
use super::grid::GridRow;
use super::names::HeadingWords;
use super::number::{TimeAmount, TimeUnit, means_lost};
use crate::table::Separator;

/// How far down a header is looked for once data seems to have begun.
const MAX_PREAMBLE: usize = 100;
/// How many columns are looked at.
pub(super) const MAX_COLUMNS: usize = 256;

/// The most common width among the rows that hold a number.
pub(super) fn usual_width(rows: &[GridRow]) -> usize {
    let numeric = rows.iter().filter(|row| row.cells.iter().any(|cell| TimeAmount::read(cell).is_some()));
    let mut widths: Vec<usize> = numeric.take(1000).map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0].min(MAX_COLUMNS))
}

/// Leaves PingPlotter's samples, and names their columns: a time, then one for each hop, the target last.
pub(super) fn take_hops(rows: &mut Vec<GridRow>, start: usize) -> Vec<String> {
    rows.drain(..=start);
    rows.retain(|row| Timestamp::of_cell(row.cell(0)).is_some());
    (0..usual_width(rows)).map(|hop| if hop == 0 { "time".into() } else { format!("hop {hop}") }).collect()
}

/// Removes all that stands above the data, and returns the headings among it.
pub(super) fn take(rows: &mut Vec<GridRow>, separator: Separator) -> Vec<String> {
    let layout = ColumnContents((0..usual_width(rows)).map(|column| columns::content(rows, column)).collect());
    let (width, spaced) = (layout.0.len(), separator == Separator::Spaces);
    let first_data = rows.iter().position(|row| layout.is_data(row)).unwrap_or(rows.len().min(1));
    let Some(at) = layout.header_among(rows, first_data) else {
        // A row as wide as the table is spoiled data, to be reported, unless it is a sentence that happens to fit.
        let is_title = |row: &&GridRow| row.cells.len() != width || spaced && width > 1 && !is_value(row.cell(0));
        let titles = rows[..first_data].iter().take_while(is_title).count();
        rows.drain(..titles);
        return Vec::new();
    };
    let mut header = rows[at].cells.clone();
    rows.drain(..=at);
    rows.retain(|row| row.cells != header);
    if rows.first().is_some_and(|row| is_units(row) && layout.is_heading(row)) {
        for (name, unit) in header.iter_mut().zip(rows.remove(0).cells) {
            *name = format!("{name} {unit}").trim().into();
        }
    }
    if spaced && header.len() > width && layout.0.last().is_some_and(|&last| last != Content::Text) {
        // More words than columns: the last heading has several, as in `Round trip time`.
        let last = header.split_off(width - 1).join(" ");
        header.push(last);
    }
    header
}

/// What each column mostly holds.
struct ColumnContents(Vec<Content>);

impl ColumnContents {
    fn is_data(&self, row: &GridRow) -> bool {
        let fits = |(column, content): (usize, &Content)| match (row.cell(column), content) {
            (cell, Content::Numbers) => TimeAmount::read(cell).is_some() || means_lost(cell),
            (cell, Content::Stamps) => Timestamp::of_cell(cell).is_some(),
            (_, Content::Losses | Content::Text) => true,
        };
        let cells = || row.cells.iter();
        (cells().any(|cell| is_value(cell)) || cells().all(|cell| means_lost(cell)))
            && self.0.iter().enumerate().all(fits)
    }

    fn is_heading(&self, row: &GridRow) -> bool {
        !row.cells.iter().any(|cell| is_value(cell)) && !self.is_data(row)
    }

    fn header_among(&self, rows: &[GridRow], first_data: usize) -> Option<usize> {
        let spans_table = |row: &GridRow| row.cells.len() >= self.0.len() && self.is_heading(row);
        // A preamble such as `Interval,5` can pass for data, but then a heading that names the round trip comes after it.
        let names_trip =
            |row: &GridRow| spans_table(row) && row.cells.iter().any(|cell| HeadingWords::new(cell).is_round_trip());
        let named = rows.iter().take(MAX_PREAMBLE.min(rows.len() / 2)).position(names_trip);
        let above = || rows[..first_data].iter();
        named
            .filter(|&at| at > first_data && self.0.len() > 1)
            .or_else(|| above().rposition(|row| spans_table(row) && !is_units(row)))
            .or_else(|| above().rposition(|row| self.is_heading(row)))
    }
}

fn is_value(cell: &str) -> bool {
    TimeAmount::read(cell).is_some() || Timestamp::of_cell(cell).is_some()
}

fn is_units(row: &GridRow) -> bool {
    row.cells.iter().all(|cell| cell.len() < 2 || TimeUnit::named(cell.trim_matches(['(', ')', '[', ']'])).is_some())
}
