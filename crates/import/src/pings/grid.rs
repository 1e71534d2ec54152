//! Splits text into rows of cells, working out the separator. It knows nothing of what the cells mean.

use super::clock::Timestamp;
use super::number::{TimeAmount, TimeUnit};

/// How many lines are looked at to choose the separator.
const SAMPLE: usize = 400;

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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Char(u8),
    Spaces,
}

/// The rows that hold anything, leaving out rulers and comments other than one that may be the header.
pub(super) fn rows(text: &str) -> (Vec<GridRow>, Separator) {
    let separator = separator(text);
    let mut rows = match separator {
        Separator::Char(byte) => delimited(text, byte),
        Separator::Spaces => ruled(text).unwrap_or_else(|| spaced(text)),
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
    (rows, separator)
}

/// A spreadsheet's errors, such as `#N/A` and `#DIV/0!`, are cells.
fn is_comment(text: &str) -> bool {
    const ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!"];
    text.starts_with("//") || text.starts_with('#') && !ERRORS.iter().any(|error| text.starts_with(error))
}

fn is_ruler(text: &str) -> bool {
    text.starts_with("```") || text.len() >= 3 && text.chars().all(|c| "-=+:─ ".contains(c))
}

fn separator(text: &str) -> Separator {
    if let Some(&[byte]) =
        text.lines().next().and_then(|line| line.trim_matches('"').strip_prefix("sep=")).map(str::as_bytes)
    {
        return Separator::Char(byte);
    }
    let lines: Vec<String> =
        text.lines().filter(|line| !is_comment(line.trim_start())).take(SAMPLE).map(unquoted).collect();
    let has_digit = |line: &str| line.contains(|c: char| c.is_ascii_digit());
    let data: Vec<&str> = lines.iter().map(|line| line.trim_matches(' ')).filter(|line| has_digit(line)).collect();
    let most = |test: &dyn Fn(&str) -> bool| data.iter().filter(|line| test(line)).count() * 2 > data.len();
    if let Some(byte) = b"\t;|".iter().copied().find(|&byte| most(&|line| line.contains(char::from(byte)))) {
        return Separator::Char(byte);
    }
    if !most(&|line| line.contains(',')) {
        return Separator::Spaces;
    }
    // Every comma may yet be a decimal mark, as in `23,5`. Then the header decides, or a first column that counts up.
    let could_be_decimal =
        most(&|line| line.split_whitespace().all(|word| !word.contains(',') || TimeAmount::read(word).is_some()));
    let above = lines.iter().take_while(|line| !line.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    let header = above.filter(|line| !line.trim().is_empty()).last();
    if !could_be_decimal || header.is_some_and(|line| line.contains(',')) || counts_up(&data) {
        Separator::Char(b',')
    } else {
        Separator::Spaces
    }
}

/// Whether what stands before each comma rises as a counter or a clock does, and as round trips would not.
fn counts_up(lines: &[&str]) -> bool {
    let firsts: Vec<u64> = lines.iter().filter_map(|line| line.split_once(',')?.0.parse().ok()).collect();
    let convincing = match firsts[..] {
        [first, ..] if first >= 100_000_000 => return true,
        [0 | 1, ..] => 3,
        _ => 8,
    };
    firsts.len() >= convincing && firsts.is_sorted_by(|a, b| a < b)
}

/// The line with each quoted stretch replaced by one digit, or by a letter if it has no digit.
fn unquoted(line: &str) -> String {
    let stand_in = |part: &str| if part.contains(|c: char| c.is_ascii_digit()) { "'0'" } else { "a" };
    line.split('"').enumerate().map(|(index, part)| if index % 2 == 0 { part } else { stand_in(part) }).collect()
}

fn delimited(text: &str, separator: u8) -> Vec<GridRow> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    // The text is valid UTF-8 and rows may have any length, so no record fails.
    let records = reader.records().flatten();
    records
        .map(|record| {
            // A record's position is that of the blank lines before it.
            let line = record.position().map_or(1, |position| {
                let blank = text.as_bytes().iter().skip(position.byte() as usize).take_while(|&&byte| byte == b'\n');
                position.line() as usize + blank.count()
            });
            GridRow { line, cells: record.iter().map(|cell| cell.trim().trim_matches('"').trim().to_owned()).collect() }
        })
        .collect()
}

/// Each word of a line with the character it starts at. Quotes hold a word together.
fn words(line: &str) -> Vec<(usize, String)> {
    let mut words: Vec<(usize, String)> = Vec::new();
    let (mut quoted, mut inside) = (false, false);
    for (at, c) in line.chars().enumerate() {
        quoted ^= c == '"';
        let was_inside = std::mem::replace(&mut inside, quoted || !matches!(c, ' ' | '\t'));
        if inside && !was_inside {
            words.push((at, String::new()));
        }
        if let Some((_, word)) = words.last_mut().filter(|_| inside && c != '"') {
            word.push(c);
        }
    }
    words
}

/// Cells apart by any white space. A unit stays with its number or name, and a time with its date.
fn spaced(text: &str) -> Vec<GridRow> {
    let row = |(line, text): (usize, &str)| {
        let text = text.trim();
        // In a heading whose cells are set well apart, one space is part of a name.
        let aligned = text.contains("  ") && !text.contains(|c: char| c.is_ascii_digit());
        let mut cells: Vec<String> = Vec::new();
        let mut end = 0;
        for (at, word) in words(text) {
            let adjacent = at == end + 1;
            end = at + word.chars().count();
            match cells.last_mut() {
                Some(last) if last == "#" || adjacent && (aligned || belongs_with(last, &word)) => {
                    last.extend([" ", &word])
                }
                _ => cells.push(word),
            }
        }
        GridRow { line, cells }
    };
    (1..).zip(text.lines()).map(row).collect()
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
fn ruled(text: &str) -> Option<Vec<GridRow>> {
    let lines: Vec<&str> = text.lines().collect();
    let ruler = lines.iter().take(SAMPLE).position(|line| is_ruler(line) && (2..=64).contains(&words(line).len()))?;
    let spans: Vec<_> = words(lines[ruler]).iter().map(|(at, dashes)| *at..at + dashes.chars().count()).collect();
    let fill = |cells: &mut Vec<String>, line: &str| {
        for (at, word) in words(line) {
            let under = spans.iter().position(|span| at < span.end && span.start < at + word.chars().count());
            let cell = &mut cells[under.or_else(|| spans.iter().rposition(|span| span.start <= at)).unwrap_or(0)];
            cell.extend([if cell.is_empty() { "" } else { " " }, &word]);
        }
    };
    let row = |line: usize, parts: &[&str]| {
        let mut cells = vec![String::new(); spans.len()];
        parts.iter().for_each(|part| fill(&mut cells, part));
        GridRow { line, cells }
    };
    let has_units = ruler >= 2 && lines[ruler - 1].trim_start().starts_with('(');
    let header = row(ruler, &lines[ruler.saturating_sub(1 + usize::from(has_units))..ruler]);
    let body = (ruler + 1..lines.len()).map(|index| row(index + 1, &lines[index..=index]));
    Some(std::iter::once(header).chain(body).collect())
}
