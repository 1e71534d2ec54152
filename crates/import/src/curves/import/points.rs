//! Rows of numbers: pasted x, y points, rows or columns of a spreadsheet, or an Unreal CurveTable.

use super::error::{CurveError, MAX_CURVES, excerpt};
use super::traced::Traced;
use crate::curves::is_setting;
use crate::table::{self, DecimalMark, Number, Separator, is_formula_error};

const INPUTS: [&str; 10] = ["x", "in", "input", "time", "stick", "deflection", "distance", "range", "angle", "at"];
const OUTPUTS: [&str; 5] = ["y", "out", "output", "value", "strength"];
const COUNTERS: [&str; 8] = ["index", "idx", "i", "n", "no", "id", "point", "unnamed"];
const METERS_IN: [(&str, f32); 5] = [("cm", 0.01), ("uu", 0.01), ("ft", 0.3048), ("feet", 0.3048), ("yd", 0.9144)];

struct PointRow {
    line: usize,
    /// Without the empty ones at the end.
    cells: Vec<String>,
}

impl PointRow {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn refuse(&self, cause: String) -> CurveError {
        CurveError::Line { line: self.line, cause }
    }

    fn number(&self, column: usize, mark: Option<DecimalMark>) -> Result<f32, CurveError> {
        let cell = self.cell(column);
        let found = || if cell.is_empty() { "an empty cell".to_owned() } else { format!("`{}`", excerpt(cell)) };
        value(cell, mark).ok_or_else(|| self.refuse(format!("expected a number, found {}", found())))
    }

    fn numbers(&self, from: usize, mark: Option<DecimalMark>) -> Result<Vec<f32>, CurveError> {
        (from..self.cells.len()).map(|column| self.number(column, mark)).collect()
    }

    fn holds_number(&self, column: usize) -> bool {
        written(self.cell(column)).is_some()
    }

    fn count(&self) -> usize {
        (0..self.cells.len()).filter(|&column| self.holds_number(column)).count()
    }
}

/// A cell's number, and what its suffix multiplies it by.
fn written(cell: &str) -> Option<(Number<'_>, f64)> {
    let (number, suffix) = Number::with_suffix(cell)?;
    match suffix.trim() {
        "" | "f" | "m" | "°" => Some((number, 1.0)),
        "%" => Some((number, 0.01)),
        _ => None,
    }
}

/// Unless the rest of the table shows otherwise, a number's own mark is a decimal one: a curve seldom has thousands.
fn value(cell: &str, mark: Option<DecimalMark>) -> Option<f32> {
    let (number, scale) = written(cell)?;
    let own = if number.has_comma() { DecimalMark::Comma } else { DecimalMark::Point };
    Some((number.evident_value().or_else(|| number.value(mark.unwrap_or(own)))? * scale) as f32)
}

pub fn read(text: &str) -> Result<Vec<Traced>, CurveError> {
    let mut rows = rows(text)?;
    if let Some((row, column)) =
        rows.iter().find_map(|row| Some((row, row.cells.iter().position(|it| is_formula_error(it))?)))
    {
        row.number(column, None)?;
    }
    // Titles and headings stand above the numbers, and notes below.
    let first = rows.iter().position(|row| row.count() > 1).ok_or(CurveError::NoCurve)?;
    // A row with one number, just above them, is a spoiled point and no title.
    let first = first - rows[..first].iter().rev().take_while(|row| row.count() == 1 && row.cells.len() <= 2).count();
    let above: Vec<PointRow> = rows.drain(..first).collect();
    while rows.pop_if(|row| row.count() == 0).is_some() {}
    let mark = DecimalMark::shown_by(rows.iter().flat_map(|row| &row.cells).filter_map(|cell| Some(written(cell)?.0)));
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let is_numeric = |column: &usize| 2 * rows.iter().filter(|row| row.holds_number(*column)).count() >= rows.len();
    let columns: Vec<usize> = (0..width.min(MAX_CURVES + 2)).filter(is_numeric).collect();
    let is_units = |row: &PointRow| row.cells.iter().all(|cell| cell.is_empty() || cell.starts_with(['(', '[', '%']));
    let spans = |row: &&PointRow| row.cells.len() > columns.last().copied().unwrap_or(0).max(1);
    let headings = above.iter().rev().find(|row| !is_units(row)).filter(spans);
    rows.retain(|row| headings.is_none_or(|headings| headings.cells != row.cells));
    let margin = rows.iter().map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count()).min().unwrap_or(0);
    match (headings, &rows[..]) {
        (None, [_, _, ..]) if rows.iter().all(|row| !row.holds_number(margin)) => named_rows(&rows, margin, mark),
        (None, [inputs, outputs]) if inputs.count() > 4 => {
            Ok(vec![Traced::new("points", paired(&inputs.numbers(margin, mark)?, outputs, margin, mark)?, false)?])
        }
        _ => PointColumns { rows: &rows, headings, mark }.curves(columns),
    }
}

fn paired(inputs: &[f32], row: &PointRow, from: usize, mark: Option<DecimalMark>) -> Result<Vec<[f32; 2]>, CurveError> {
    match row.numbers(from, mark)? {
        outputs if outputs.len() == inputs.len() => Ok(inputs.iter().zip(outputs).map(|(x, y)| [*x, y]).collect()),
        outputs => Err(row.refuse(format!("it has {} values for {} inputs", outputs.len(), inputs.len()))),
    }
}

/// A row of inputs, then a named row for each curve.
fn named_rows(rows: &[PointRow], names: usize, mark: Option<DecimalMark>) -> Result<Vec<Traced>, CurveError> {
    let inputs = rows[0].numbers(names + 1, mark)?;
    let is_pasted = rows[0].cell(names).eq_ignore_ascii_case("x");
    let curve = |row: &PointRow| match paired(&inputs, row, names + 1, mark)? {
        points if is_pasted => Traced::new(row.cell(names), points, false),
        points => Traced::table_row(row.cell(names), points),
    };
    rows[1..].iter().filter(|row| !is_setting(row.cell(names))).take(MAX_CURVES + 1).map(curve).collect()
}

/// A point on each row.
struct PointColumns<'a> {
    rows: &'a [PointRow],
    headings: Option<&'a PointRow>,
    mark: Option<DecimalMark>,
}

impl PointColumns<'_> {
    fn heading(&self, column: usize) -> &str {
        self.headings.map_or("", |row| row.cell(column))
    }

    fn words(&self, column: usize) -> Vec<String> {
        let words = self.heading(column).split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    }

    fn is_headed(&self, column: usize, known: &[&str]) -> bool {
        self.words(column).first().is_some_and(|word| known.contains(&word.as_str()))
    }

    /// Row numbers, as pandas and R write them.
    fn is_counter(&self, column: usize) -> bool {
        let numbers: Vec<_> = self.rows.iter().map(|row| value(row.cell(column), self.mark)).collect();
        let counts = numbers.windows(2).all(|pair| pair[0].map(|before| before + 1.0) == pair[1]);
        counts && (self.words(column).is_empty() || self.is_headed(column, &COUNTERS))
    }

    /// One curve for each column of numbers beside that of the inputs.
    fn curves(&self, mut columns: Vec<usize>) -> Result<Vec<Traced>, CurveError> {
        let most = self.headings.map_or(2, |row| row.cells.len());
        if let Some(row) = self.rows.iter().find(|row| row.count() > most) {
            return Err(row.refuse(format!(
                "expected x and y, found {} numbers; give each column a heading or, with decimal commas, part them by `;`",
                row.count()
            )));
        } else if columns.len() < 2 {
            let first = columns.first().copied().unwrap_or(0);
            columns = vec![first, first + 1];
        } else if columns.len() > 2 && self.is_counter(columns[0]) {
            columns.remove(0);
        }
        let input = columns.iter().position(|&column| self.is_headed(column, &INPUTS));
        let input = columns.remove(input.unwrap_or(usize::from(self.is_headed(columns[0], &OUTPUTS))));
        let meters = METERS_IN.iter().find(|(unit, _)| self.words(input).iter().any(|word| word == unit));
        let scale = meters.map_or(1.0, |(_, meters)| *meters);
        let curve = |&output: &usize| {
            let point = |row: &PointRow| Ok([row.number(input, self.mark)? * scale, row.number(output, self.mark)?]);
            let name = Some(self.heading(output)).filter(|name| !name.is_empty()).unwrap_or("points");
            Traced::new(name, self.rows.iter().map(point).collect::<Result<_, CurveError>>()?, false)
        };
        columns.iter().map(curve).collect()
    }
}

/// The rows with any content. Each `(x, y)` or `[x, y]` of a list in code is a row of its own.
fn rows(text: &str) -> Result<Vec<PointRow>, CurveError> {
    let is_comment = |row: &str| {
        row.starts_with('#')
            && !row.starts_with("#,")
            && !row.split([',', ';', '\t', ' ']).take(1).any(is_formula_error)
    };
    let lines: Vec<&str> = text.lines().map(|line| if is_comment(line.trim()) { "" } else { line }).collect();
    let groups = (1..).zip(&lines).flat_map(|(line, content)| {
        let closed = content.split_inclusive([')', ']']).filter_map(|part| part.strip_suffix([')', ']']));
        let inside = closed.filter_map(|part| Some(&part[part.rfind(['(', '['])? + 1..]));
        inside.filter(|inside| inside.contains([',', ';', ' '])).map(move |inside| (line, inside))
    });
    // Each group stands on a line of its own, so that one separator serves them all.
    let (numbers, groups): (Vec<usize>, Vec<&str>) = groups.unzip();
    let mut listed = cells(&groups.join("\n")).unwrap_or_default();
    listed.iter_mut().for_each(|row| row.line = numbers[row.line - 1]);
    let points = |rows: &[PointRow]| rows.iter().filter(|row| row.count() > 1).count();
    match cells(&lines.join("\n")) {
        Ok(plain) if points(&plain) > points(&listed) => Ok(plain),
        _ if points(&listed) > 1 => Ok(listed),
        plain => plain,
    }
}

fn cells(text: &str) -> Result<Vec<PointRow>, CurveError> {
    let split = |separator: Separator| {
        let mut rows = Vec::new();
        for row in table::rows(text, separator) {
            let row = row?;
            let mut cells: Vec<String> = row.cells.into_iter().map(|cell| cell.text).collect();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            rows.extend(
                cells
                    .iter()
                    .any(|cell| cell.contains(char::is_alphanumeric))
                    .then_some(PointRow { line: row.line, cells }),
            );
        }
        Ok::<_, CurveError>(rows)
    };
    let rows = split(Separator::of(text))?;
    // One column is no curve, so there `0,5` is two numbers.
    if rows.iter().any(|row| row.count() > 1) { Ok(rows) } else { split(Separator::Comma) }
}
