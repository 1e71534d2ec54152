//! A table's cells under their headings, found among titles, groups, units and sections, and the way back to its file.

use std::sync::Arc;

use super::cell::{self, CellAmount, Marks};
use super::error::{MAX_BYTES, MOST_COLUMNS, MOST_ROWS, TableError};
use super::formats::{self, CellAddress, DataTable, Edits, FileRow, TableFormat, TextTable, Worksheet};
use super::mapping::Decimal;
use super::unit::Unit;
use crate::table::{DecimalMark, Separator};
use crate::text::{Decoded, Encoding};

/// How many rows may stand above the headings.
const MOST_TITLES: usize = 50;

#[derive(Clone, Debug)]
pub struct Sheet {
    pub headings: Vec<String>,
    /// For each column, what a row above the headings says of it and its neighbors.
    pub(super) groups: Vec<String>,
    /// For each column, what a row of units under the headings says.
    pub(super) units: Vec<String>,
    /// Those with any content.
    pub rows: Vec<SheetRow>,
    /// Whether the file has a column for each weapon, and its headings down the side.
    across: bool,
    grid: Vec<FileRow>,
    file: SheetFile,
    /// The decimal mark that its numbers show, or that goes with its kind of file.
    evident_mark: Option<DecimalMark>,
}

#[derive(Clone, Debug)]
pub struct SheetRow {
    /// Its line, its number in a workbook, its place in a list, or in a table that runs across its column. From 1.
    pub number: usize,
    /// One for each heading, unquoted and trimmed.
    pub cells: Vec<String>,
    /// How many cells and headings it has, if it has filled cells past the headings.
    pub(super) overflow: Option<(usize, usize)>,
    /// For each heading, where in the file's row its cell is. A section may lack some.
    places: Arc<[Option<usize>]>,
}

#[derive(Clone, Debug)]
enum SheetFile {
    Text(TextTable, Encoding),
    DataTable(DataTable, Encoding),
    Workbook(Worksheet),
}

/// Tells headings from other words.
pub(super) type IsKnown<'a> = &'a dyn Fn(&str) -> bool;

impl SheetRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Whether it is a title, a comment or a total.
    pub(super) fn is_note(&self) -> bool {
        const SUMS: &str = "total totals subtotal grandtotal sum avg average mean median minimum maximum";
        let mut filled = self.cells.iter().filter(|cell| !cell.is_empty());
        let (Some(first), Some(_)) = (filled.next(), filled.next()) else { return true };
        let word = cell::folded(first);
        SUMS.split(' ').any(|sum| sum == word) || first.starts_with("# ") || first.starts_with("//")
    }
}

impl Sheet {
    pub(super) fn of_text(Decoded { text, encoding }: &Decoded, is_known: IsKnown) -> Result<Self, TableError> {
        if text.len() > MAX_BYTES {
            Err(TableError::TooLarge)
        } else if DataTable::starts(text) {
            let table = DataTable::read(text)?;
            Self::new(table.grid(), SheetFile::DataTable(table, *encoding), is_known)
        } else {
            let table = TextTable::read(text)?;
            Self::new(table.grid(), SheetFile::Text(table, *encoding), is_known)
        }
    }

    pub(super) fn of_worksheet(
        (sheet, grid): (Worksheet, Vec<FileRow>),
        is_known: IsKnown,
    ) -> Result<Self, TableError> {
        Self::new(grid, SheetFile::Workbook(sheet), is_known)
    }

    fn new(grid: Vec<FileRow>, file: SheetFile, is_known: IsKnown) -> Result<Self, TableError> {
        let is_json = matches!(file, SheetFile::DataTable(..));
        if grid.iter().any(|row| row.cells.iter().skip(MOST_COLUMNS).any(|cell| !cell.is_empty())) {
            return Err(TableError::TooMany);
        }
        let by_name = if is_json { Some(0) } else { known_headings(&grid, is_known) };
        let turned = by_name.is_none().then(|| turned(&grid)).flatten();
        let turned = turned.filter(|(rows, _)| known_headings(&rows[..1], is_known).is_some());
        let (rows, lines) = turned.as_ref().map_or((&grid, None), |(rows, lines)| (rows, Some(lines.as_slice())));
        let at = by_name.or(lines.map(|_| 0)).or_else(|| wordiest(rows)).ok_or(TableError::NoTable)?;
        let (headings, groups) = headings_at(rows, at);
        let units = rows.get(at + 1).filter(|row| !is_json && is_of_units(row, is_known));
        let body = &rows[at + 1 + usize::from(units.is_some())..];
        let units = units.map(|row| row.cells.iter().map(|cell| bare(cell).to_owned()).collect()).unwrap_or_default();
        let (across, evident_mark) = (lines.is_some(), None);
        let mut sheet =
            Self { headings, groups, units, rows: Vec::new(), across, grid: Vec::new(), file, evident_mark };
        sheet.take_rows(body, lines, &|row| !is_json && lines.is_none() && is_headings(row, is_known))?;
        sheet.groups.resize(sheet.headings.len(), String::new());
        sheet.units.resize(sheet.headings.len(), String::new());
        let amounts = sheet.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| CellAmount::read(cell));
        let mut shown = amounts.filter_map(|amount| amount.number.evident_mark());
        let evident_mark = match shown.next() {
            Some(first) => shown.all(|mark| mark == first).then_some(first),
            None => matches!(sheet.separator(), None | Some(Separator::Comma)).then_some(DecimalMark::Point),
        };
        Ok(Self { grid, evident_mark, ..sheet })
    }

    /// A row of headings starts a section, whose columns may be others and in another order.
    fn take_rows(
        &mut self,
        body: &[FileRow],
        lines: Option<&[usize]>,
        is_headings: &dyn Fn(&FileRow) -> bool,
    ) -> Result<(), TableError> {
        let first = self.headings.clone();
        let (mut places, mut width): (Vec<_>, _) = ((0..first.len()).map(Some).collect(), first.len());
        let addressed = |places: &[Option<usize>]| -> Arc<[Option<usize>]> {
            places.iter().map(|at| at.map(|at| lines.map_or(at, |lines| lines[at]))).collect()
        };
        let mut shared = addressed(&places);
        for row in body {
            if row.cells == first || is_headings(row) {
                (places, width) = (self.section(row), row.cells.len());
                shared = addressed(&places);
            } else {
                let cells = places.iter().map(|at| at.map_or("", |at| row.cell(at)).to_owned()).collect();
                let overflow =
                    row.cells.iter().skip(width).any(|it| !it.is_empty()).then_some((row.cells.len(), width));
                self.rows.push(SheetRow { number: row.number, cells, overflow, places: shared.clone() });
            }
            if self.rows.len() > MOST_ROWS || self.headings.len() > MOST_COLUMNS {
                return Err(TableError::TooMany);
            }
        }
        if self.rows.is_empty() { Err(TableError::NoTable) } else { Ok(()) }
    }

    /// Where each heading's cells are in the section under `row`. A heading that is new to the table is added to it.
    fn section(&mut self, row: &FileRow) -> Vec<Option<usize>> {
        let mut places = vec![None; self.headings.len()];
        for (at, heading) in row.cells.iter().enumerate().filter(|(at, heading)| *at == 0 || !heading.is_empty()) {
            let is_same =
                |column: &usize| places[*column].is_none() && self.headings[*column].eq_ignore_ascii_case(heading);
            // The first heading often names the section, as `Rifles` and `Pistols` do.
            let is_title = at == 0
                && !row.cells.iter().any(|cell| cell.eq_ignore_ascii_case(&self.headings[0]) && !cell.is_empty());
            match (0..places.len()).find(is_same).or(is_title.then_some(0)) {
                Some(column) => places[column] = Some(at),
                None => {
                    self.headings.push(heading.clone());
                    places.push(Some(at));
                }
            }
        }
        places
    }

    /// `None` for JSON and workbooks.
    pub(super) fn separator(&self) -> Option<Separator> {
        if let SheetFile::Text(table, _) = &self.file { Some(table.separator) } else { None }
    }

    fn worksheet(&self) -> Option<&Worksheet> {
        if let SheetFile::Workbook(sheet) = &self.file { Some(sheet) } else { None }
    }

    /// Its name in its workbook, if it is in one.
    pub fn name(&self) -> Option<&str> {
        self.worksheet().map(|sheet| sheet.name.as_str())
    }

    /// The names of all the sheets of its workbook.
    pub fn siblings(&self) -> &[String] {
        self.worksheet().map_or(&[], |sheet| &sheet.names)
    }

    pub fn format(&self) -> TableFormat {
        self.worksheet().map_or(TableFormat::Text, |sheet| sheet.format)
    }

    /// For a file that an export makes of it.
    pub fn extension(&self) -> &'static str {
        match &self.file {
            SheetFile::Workbook(_) => "xlsx",
            SheetFile::DataTable(..) => "json",
            SheetFile::Text(table, _) if table.separator == Separator::Tab => "tsv",
            SheetFile::Text(..) => "csv",
        }
    }

    /// Whether Unreal may have written it, which would mean centimeters.
    pub(super) fn is_unreal(&self) -> bool {
        let first = self.headings.first().map(String::as_str);
        first == Some("---") || (matches!(self.file, SheetFile::DataTable(..)) && first == Some("Name"))
    }

    /// Whether rows are numbered by their lines, so that `file:4` leads to one.
    pub fn has_lines(&self) -> bool {
        self.separator().is_some() && !self.across
    }

    /// Where a row is, for a message: `line 4`, `row 4` or `column 4`.
    pub fn place(&self, row: &SheetRow) -> String {
        let word = if self.has_lines() {
            "line"
        } else if self.across {
            "column"
        } else {
            "row"
        };
        format!("{word} {}", row.number)
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    pub(super) fn marks(&self, decimal: Decimal) -> Marks {
        let known = match decimal {
            // Its numbers are stored as numbers.
            _ if self.worksheet().is_some() => Some(DecimalMark::Point),
            Decimal::Point => Some(DecimalMark::Point),
            Decimal::Comma => Some(DecimalMark::Comma),
            Decimal::Auto => self.evident_mark,
        };
        let usual =
            if self.separator() == Some(Separator::Semicolon) { DecimalMark::Comma } else { DecimalMark::Point };
        Marks { known, usual }
    }

    /// `None` if the row's section has no such column.
    pub(super) fn address(&self, row: &SheetRow, column: usize) -> Option<CellAddress> {
        let place = (*row.places.get(column)?)?;
        Some(if self.across { (place, row.number - 1) } else { (row.number, place) })
    }

    pub(super) fn is_formula(&self, row: &SheetRow, column: usize) -> bool {
        self.worksheet().zip(self.address(row, column)).is_some_and(|(sheet, at)| sheet.formulas.contains(&at))
    }

    pub(super) fn is_uncomputed(&self, row: &SheetRow, column: usize) -> bool {
        self.worksheet().zip(self.address(row, column)).is_some_and(|(sheet, at)| sheet.uncomputed.contains(&at))
    }

    /// Adds a weapon's cells, each with its column, in the section of the row `model`.
    pub(super) fn append(&self, edits: &mut Edits, model: &SheetRow, cells: Vec<(usize, String)>) {
        let placed = cells.into_iter().filter_map(|(column, text)| Some((self.address(model, column)?, text)));
        if self.across {
            let edited = edits.cells.keys().map(|(_, column)| column + 1);
            let free = edited.chain(self.rows.iter().map(|row| row.number)).max().unwrap_or(1);
            edits.cells.extend(placed.map(|((line, _), text)| ((line, free), text)));
        } else {
            let mut row = vec![String::new(); model.places.iter().flatten().max().map_or(0, |last| last + 1)];
            placed.for_each(|((_, at), text)| row[at] = text);
            edits.added.push(row);
            edits.after = model.number;
        }
    }

    /// The table's own file with the edits in it. In another format than its own, only the values are carried over.
    pub(super) fn write(&self, edits: &Edits, format: TableFormat, marks: Marks) -> Result<Vec<u8>, TableError> {
        let values = |cell: &dyn Fn(&str) -> String| -> Vec<Vec<String>> {
            let value = |text: &String| match CellAmount::read(text).filter(|it| it.suffix.is_empty()) {
                Some(amount) => amount.value(marks).map_or_else(|| cell(text), |number| number.to_string()),
                None => cell(text),
            };
            edits.applied_to(&self.grid).iter().map(|row| row.iter().map(value).collect()).collect()
        };
        match (&self.file, format) {
            (_, TableFormat::Ods) => Err(TableError::WritesNoOds),
            (SheetFile::Text(table, encoding), TableFormat::Text) => Ok(encoding.encode(&table.write(edits))),
            (SheetFile::DataTable(table, encoding), TableFormat::Text) => Ok(encoding.encode(&table.write(edits))),
            (SheetFile::Workbook(_), TableFormat::Text) => Ok(formats::as_csv(&values(&cell::inert)).into_bytes()),
            (SheetFile::Workbook(sheet), _) if sheet.format == format => {
                sheet.write(edits, self.grid.last().map_or(0, |row| row.number))
            }
            (_, TableFormat::Xlsx) => formats::new_workbook(
                self.name().unwrap_or(TableFormat::NEW_SHEET),
                values(&|text| cell::plain(text).to_owned()),
            )
            .map_err(|cause| TableError::Workbook(cause.to_string())),
        }
    }
}

fn bare(cell: &str) -> &str {
    cell.trim_matches(['(', ')', '[', ']'])
}

/// Beside a known unit it may hold unknown ones, if it starts with no name and holds no heading.
fn is_of_units(row: &FileRow, is_known: IsKnown) -> bool {
    let is_unit = |cell: &String| {
        cell.len() < 2 || Unit::is_word(bare(cell)) || matches!(cell::folded(cell).as_str(), "unit" | "units")
    };
    let is_mixed = row.cells.first().is_some_and(is_unit)
        && row.cells.iter().any(|cell| Unit::is_word(bare(cell)))
        && row.cells.iter().all(|cell| is_unit(cell) || !is_known(cell));
    (is_mixed || row.cells.iter().all(is_unit))
        && !row.cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()))
}

fn has_known(row: &FileRow, is_known: IsKnown) -> bool {
    row.cells.iter().filter(|cell| !cell.is_empty() && is_known(cell)).nth(1).is_some()
}

fn is_headings(row: &FileRow, is_known: IsKnown) -> bool {
    !row.cells.iter().any(|cell| CellAmount::read(cell).is_some()) && has_known(row, is_known)
}

/// The first row with two known headings, unless it only groups those of the row under it.
fn known_headings(rows: &[FileRow], is_known: IsKnown) -> Option<usize> {
    let first = rows.iter().take(MOST_TITLES).position(|row| has_known(row, is_known))?;
    Some(
        first
            + usize::from(
                rows.get(first + 1).is_some_and(|next| is_headings(next, is_known) && !is_of_units(next, is_known)),
            ),
    )
}

/// The first of the rows with the most words.
fn wordiest(rows: &[FileRow]) -> Option<usize> {
    let is_word = |cell: &&String| cell.contains(char::is_alphabetic) && !cell.starts_with(char::is_numeric);
    let counts = rows.iter().take(MOST_TITLES).map(|row| row.cells.iter().filter(is_word).count()).enumerate();
    counts.filter(|(_, words)| *words > 1).min_by_key(|(_, words)| std::cmp::Reverse(*words)).map(|(at, _)| at)
}

/// The grid's columns as rows, without titles and empty columns, and the number of the row that each of their cells is from.
fn turned(grid: &[FileRow]) -> Option<(Vec<FileRow>, Vec<usize>)> {
    let top = grid.iter().position(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1)?;
    let rows = &grid[top..grid.len().min(top + MOST_COLUMNS)];
    let column =
        |at: usize| FileRow { number: at + 1, cells: rows.iter().map(|row| row.cell(at).to_owned()).collect() };
    let columns = (0..rows.iter().map(|row| row.cells.len()).max()?.min(MOST_COLUMNS)).map(column);
    let columns = columns.filter(|column| column.cells.iter().any(|cell| !cell.is_empty()));
    Some((columns.collect(), rows.iter().map(|row| row.number).collect()))
}

/// The headings in row `at`, and the group of each. A merged cell is saved once, in its top left corner.
fn headings_at(rows: &[FileRow], at: usize) -> (Vec<String>, Vec<String>) {
    let mut headings = rows[at].cells.clone();
    let above = at.checked_sub(1).map(|above| &rows[above]).filter(|above| above.number + 1 == rows[at].number);
    let Some(above) = above.filter(|above| above.cells.iter().skip(1).any(|cell| !cell.is_empty())) else {
        return (headings, Vec::new());
    };
    let (mut groups, mut group) = (Vec::new(), "");
    for (column, heading) in headings.iter_mut().enumerate() {
        if heading.is_empty() {
            (*heading, group) = (above.cell(column).to_owned(), "");
        } else if !above.cell(column).is_empty() {
            group = above.cell(column);
        }
        groups.push(group.to_owned());
    }
    (headings, groups)
}
