//! Rows of numbers: pasted x, y points, two rows or columns of a spreadsheet, or an Unreal CurveTable.

use super::{CurveError, Traced};
use crate::table::{DecimalMark, Number};

struct PointRow {
    line: usize,
    /// Without the empty ones at the end.
    cells: Vec<String>,
}

impl PointRow {
    fn numbers(&self, skip: usize) -> Result<Vec<f32>, CurveError> {
        let refuse = |cell: &str| {
            let cause = format!("expected a number, found `{}`", cell.chars().take(40).collect::<String>());
            CurveError::Line { line: self.line, cause }
        };
        self.cells.iter().skip(skip).map(|cell| number(cell).ok_or_else(|| refuse(cell))).collect()
    }

    /// Empty cells and remarks after the two numbers are passed over.
    fn point(&self) -> Result<[f32; 2], CurveError> {
        let cells = self.cells.iter().filter(|cell| !cell.is_empty()).enumerate();
        let cells = cells.filter(|(at, cell)| *at < 2 || number(cell).is_some()).map(|(_, cell)| cell.clone());
        let cause = match (Self { line: self.line, cells: cells.collect() }).numbers(0)?[..] {
            [x, y] => return Ok([x, y]),
            [] | [_] => "expected x and y, found one number".to_owned(),
            ref more => {
                format!("expected x and y, found {} numbers; with decimal commas, part them by `;`", more.len())
            }
        };
        Err(CurveError::Line { line: self.line, cause })
    }

    fn count(&self) -> usize {
        self.cells.iter().filter(|cell| number(cell).is_some()).count()
    }
}

/// A curve has no thousands, so either mark is a decimal one.
fn number(cell: &str) -> Option<f32> {
    let (digits, scale) = cell.strip_suffix('%').map_or((cell, 1.0), |digits| (digits, 0.01));
    let number = Number::read(digits.trim().trim_end_matches('f'))?;
    let mark = if number.has_comma() { DecimalMark::Comma } else { DecimalMark::Point };
    Some((number.value(mark).or(number.value(DecimalMark::Point))? * scale) as f32)
}

pub fn read(text: &str) -> Result<Vec<Traced>, CurveError> {
    let mut rows = rows(text);
    // Titles and headings stand above the numbers, and notes below.
    let first = rows.iter().position(|row| row.count() > 1).ok_or(CurveError::NoCurve)?;
    // A row with one number, just above them, is a spoiled point and no title.
    let first = first - rows[..first].iter().rev().take_while(|row| row.count() == 1 && row.cells.len() <= 2).count();
    let is_output = |heading: &String| matches!(heading.to_lowercase().as_str(), "y" | "output" | "value" | "strength");
    let swapped = rows.drain(..first).next_back().is_some_and(|headings| is_output(&headings.cells[0]));
    while rows.pop_if(|row| row.count() == 0).is_some() {}
    let is_named = rows[0].count() > 1 && number(&rows[0].cells[0]).is_none();
    let pairs = |inputs: &[f32], row: &PointRow, skip: usize| match row.numbers(skip)? {
        outputs if outputs.len() == inputs.len() => Ok(inputs.iter().zip(outputs).map(|(x, y)| [*x, y]).collect()),
        outputs => {
            let cause = format!("it has {} values for {} inputs", outputs.len(), inputs.len());
            Err(CurveError::Line { line: row.line, cause })
        }
    };
    let pasted = |points| Ok(vec![Traced { name: "points".to_owned(), points, straight: false }]);
    if is_named {
        let inputs = rows[0].numbers(1)?;
        let straight = !rows[0].cells[0].eq_ignore_ascii_case("x");
        let curve =
            |row: &PointRow| Ok(Traced { name: row.cells[0].clone(), points: pairs(&inputs, row, 1)?, straight });
        rows[1..].iter().map(curve).collect()
    } else if let [inputs, outputs] = &rows[..]
        && inputs.cells.len() > 4
    {
        pasted(pairs(&inputs.numbers(0)?, outputs, 0)?)
    } else {
        let point = |row: &PointRow| row.point().map(|[a, b]| if swapped { [b, a] } else { [a, b] });
        pasted(rows.iter().map(point).collect::<Result<_, _>>()?)
    }
}

/// The rows with any content. Each `(x, y)` or `[x, y]` of a list in code is a row of its own.
fn rows(text: &str) -> Vec<PointRow> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut rows = Vec::new();
    for (line, content) in (1..).zip(text.lines()) {
        let content = content.trim();
        if content.starts_with('#') || content.starts_with("//") {
            continue;
        }
        let groups = content.split_inclusive([')', ']']).filter_map(|part| {
            let inside = part.strip_suffix([')', ']'])?.rsplit(['(', '[']).next()?;
            Some(PointRow { line, cells: cells(inside) }).filter(|row| row.count() > 1)
        });
        let before = rows.len();
        rows.extend(groups);
        if rows.len() == before && content.contains(char::is_alphanumeric) {
            rows.push(PointRow { line, cells: cells(content) });
        }
    }
    rows.retain(|row| !row.cells.is_empty());
    rows
}

fn cells(line: &str) -> Vec<String> {
    // In `0,5 0,25` the commas are decimal marks; in `0.5, 0.25` and `1,2` they part the numbers.
    let words: Vec<&str> = line.split(' ').filter(|word| !word.is_empty()).collect();
    let spaced = words.len() > 1 && words.iter().all(|word| !word.ends_with(',') && number(word).is_some());
    let separator = b"\t;|,".iter().copied().find(|&byte| line.contains(char::from(byte)) && (byte != b',' || !spaced));
    let Some(separator) = separator else { return words.into_iter().map(str::to_owned).collect() };
    let mut reader = csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(line.as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    let cells = record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).skip_while(String::is_empty);
    let mut cells: Vec<String> = cells.collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}
