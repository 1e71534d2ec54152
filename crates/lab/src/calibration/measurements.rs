//! A table of what a studio measured in its own build: the settings of each row, and one result.

use hitlab_import::table::{self, BadRow, DecimalMark, Number, Separator, TextRow};
use hitlab_schema::document::suggestion;
use hitlab_sim::assets::setup::Setup;

use crate::harness::{About, Axis, AxisValues, COMMON, Combine, Metric, MetricRole, PlannedAxis, SHARE, heading};

/// Each is simulated about fifteen times.
const MOST_SETTINGS: usize = 60;
/// The headings are looked for in this many rows, since a title may stand above them.
const HEAD_ROWS: usize = 20;
/// The headings of columns that are for people.
const REMARKS: [&str; 10] = ["", "trial", "run", "date", "by", "note", "notes", "comment", "comments", "remarks"];

#[derive(Clone, Debug, PartialEq)]
pub struct Measurements {
    /// The axes and fields that the rows set.
    pub keys: Vec<String>,
    pub metric: &'static Metric,
    pub rows: Vec<MeasuredRow>,
}

/// The lines of the table that have the same settings.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredRow {
    /// The first of them.
    pub line: usize,
    /// One for each key, as it would be typed on the command line.
    pub levels: Vec<String>,
    pub results: Vec<f64>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadMeasurements {
    #[error(transparent)]
    Row(#[from] BadRow),
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error("it holds no measurements; it takes headings such as `rtt_ms,tick_hz,{0}`, and a row for each")]
    Empty(&'static str),
}

enum MeasuredColumn {
    Blank,
    Remark,
    Setting { key: String, unit: &'static str, takes: Option<AxisValues> },
    Result { metric: &'static Metric, is_percent: bool },
}

impl MeasuredRow {
    pub fn mean(&self) -> f64 {
        self.results.iter().sum::<f64>() / self.results.len() as f64
    }
}

impl Measurements {
    pub const MAX_BYTES: usize = 1 << 20;

    /// How well a table suits a benchmark: how many of its headings mean something there.
    pub fn known_headings(text: &str, about: &About, setup: &Setup) -> usize {
        let rows: Vec<TextRow> = table::rows(text, Separator::of(text)).map_while(Result::ok).take(HEAD_ROWS).collect();
        find_headings(&rows, about, setup).1
    }

    /// Headings are the axes and results of `about`, or fields of `setup`.
    pub fn read(text: &str, about: &About, setup: &Setup) -> Result<Self, BadMeasurements> {
        let separator = Separator::of(text);
        let mut lines: Vec<TextRow> = table::rows(text, separator).collect::<Result<_, _>>()?;
        let is_comment =
            |cell: &str| (cell.starts_with('#') && !table::is_formula_error(cell)) || cell.starts_with("//");
        lines.retain(|row| row.texts().any(|cell| !cell.is_empty()) && !is_comment(row.cell(0)));
        let example = about.lead_metric().map_or("", |metric| metric.key);
        let [head, lines @ ..] = &lines[find_headings(&lines, about, setup).0..] else {
            return Err(BadMeasurements::Empty(example));
        };
        let at = |row: &TextRow| {
            let line = row.line;
            move |cause| BadMeasurements::Line { line, cause }
        };
        let columns: Result<Vec<_>, _> = head.texts().map(|text| MeasuredColumn::named(text, about, setup)).collect();
        let columns = columns.map_err(at(head))?;
        let (keys, metric) = (keys_of(&columns), result_of(&columns, example).map_err(at(head))?);

        let numbers = lines.iter().flat_map(TextRow::texts).filter_map(Number::with_suffix).map(|(number, _)| number);
        let mark = DecimalMark::shown_by(numbers);
        let mut rows: Vec<MeasuredRow> = Vec::new();
        for line in lines.iter().filter(|line| !line.texts().eq(head.texts())) {
            let (levels, result) = read_line(line, &columns, mark, separator).map_err(at(line))?;
            if let Some(row) = rows.iter_mut().find(|row| row.levels == levels) {
                row.results.push(result);
            } else if rows.len() < MOST_SETTINGS {
                rows.push(MeasuredRow { line: line.line, levels, results: vec![result] });
            } else {
                return Err(at(line)(format!(
                    "a table may hold {MOST_SETTINGS} different settings, and this is one more"
                )));
            }
        }
        if rows.is_empty() { Err(BadMeasurements::Empty(example)) } else { Ok(Self { keys, metric, rows }) }
    }

    /// Each column's values, so that the files that they name can be read.
    pub fn axes(&self) -> Vec<PlannedAxis> {
        let values = |column: usize| self.rows.iter().map(|row| row.levels[column].clone()).collect();
        self.keys
            .iter()
            .enumerate()
            .map(|(column, key)| PlannedAxis { key: key.clone(), values: values(column) })
            .collect()
    }
}

impl MeasuredColumn {
    /// A heading may be a key, a flag or a label, in any case and with or without its unit.
    fn named(text: &str, about: &About, setup: &Setup) -> Result<Self, String> {
        let letters = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let is_any = |names: &[&str], unit: &str| {
            names
                .iter()
                .flat_map(|name| [letters(name), letters(&heading(name, unit))])
                .any(|name| name == letters(text))
        };
        let common = COMMON.iter().map(|common| &common.axis).filter(|axis| about.common.contains(&axis.key));
        let axes: Vec<&Axis> = about.axes.iter().chain(common).collect();
        let results = || about.metrics.iter().filter(|metric| can_be_measured(metric));
        if text.is_empty() {
            Ok(Self::Blank)
        } else if REMARKS.contains(&letters(text).as_str()) {
            Ok(Self::Remark)
        } else if let Some(axis) = axes.iter().find(|axis| is_any(&[axis.key, axis.flag, axis.label], axis.unit)) {
            Ok(Self::Setting { key: axis.key.to_owned(), unit: axis.unit, takes: Some(axis.takes) })
        } else if let Some(metric) = results().find(|metric| is_any(&[metric.key, metric.label], metric.unit)) {
            Ok(Self::Result { metric, is_percent: text.contains('%') })
        } else if let Some(field) = setup.field(text) {
            Ok(Self::Setting { key: text.to_owned(), unit: field.unit, takes: None })
        } else {
            let hint = suggestion(text, axes.iter().map(|axis| axis.key).chain(results().map(|metric| metric.key)));
            Err(format!(
                "the heading `{text}` is no axis or result of `{}`{hint} (a column headed `notes` is passed over)",
                about.name
            ))
        }
    }
}

/// The index of the row with the most headings of settings and results, and how many it has.
fn find_headings(rows: &[TextRow], about: &About, setup: &Setup) -> (usize, usize) {
    const MOST_COLUMNS: usize = 64;
    let is_known = |text: &&str| {
        let column = text.starts_with(char::is_alphabetic).then(|| MeasuredColumn::named(text, about, setup));
        matches!(column, Some(Ok(MeasuredColumn::Setting { .. } | MeasuredColumn::Result { .. })))
    };
    let counts = rows.iter().take(HEAD_ROWS).map(|row| row.texts().take(MOST_COLUMNS).filter(is_known).count());
    counts.enumerate().rev().max_by_key(|(_, known)| *known).unwrap_or((0, 0))
}

/// A count or a worst case depends on how long one looked, and a formula or a part is no measurement.
fn can_be_measured(metric: &Metric) -> bool {
    matches!(metric.combine, Combine::Rate | Combine::Mean | Combine::Median)
        && matches!(metric.role, MetricRole::Main | MetricRole::Detail)
}

fn keys_of(columns: &[MeasuredColumn]) -> Vec<String> {
    let key = |column: &MeasuredColumn| {
        if let MeasuredColumn::Setting { key, .. } = column { Some(key.clone()) } else { None }
    };
    columns.iter().filter_map(key).collect()
}

fn result_of(columns: &[MeasuredColumn], example: &str) -> Result<&'static Metric, String> {
    let mut results = columns.iter().filter_map(|column| match column {
        MeasuredColumn::Result { metric, .. } => Some(*metric),
        _ => None,
    });
    match (results.next(), results.next()) {
        (Some(metric), None) => Ok(metric),
        (Some(first), Some(second)) => Err(format!("`{}` and `{}` are both results; keep one", first.key, second.key)),
        (None, _) => Err(format!("no heading names a result, such as `{example}`")),
    }
}

fn read_line(
    line: &TextRow,
    columns: &[MeasuredColumn],
    mark: Option<DecimalMark>,
    separator: Separator,
) -> Result<(Vec<String>, f64), String> {
    let (mut levels, mut result) = (Vec::new(), f64::NAN);
    for index in 0..columns.len().max(line.cells.len()) {
        let cell = line.cell(index);
        let number =
            |key: &str, unit| read_number(cell, unit, mark, separator).map_err(|cause| format!("{key}: {cause}"));
        match columns.get(index).unwrap_or(&MeasuredColumn::Blank) {
            MeasuredColumn::Remark => {}
            MeasuredColumn::Blank if cell.is_empty() => {}
            MeasuredColumn::Blank => {
                return Err(format!("`{cell}` stands in column {}, which has no heading", index + 1));
            }
            MeasuredColumn::Setting { key, unit, takes } => {
                let is_numeric = match takes {
                    Some(takes) => matches!(takes, AxisValues::Numbers { .. } | AxisValues::Whole { .. }),
                    None => cell.is_empty() || Number::with_suffix(cell).is_some(),
                };
                let text = if is_numeric { number(key, unit)?.to_string() } else { cell.to_owned() };
                let level =
                    takes.map(|takes| takes.parse(&text)).transpose().map_err(|cause| format!("{key}: {cause}"))?;
                levels.push(level.map_or(text, |level| level.to_string()));
            }
            MeasuredColumn::Result { metric, is_percent } => {
                let scale = if *is_percent || cell.contains('%') { metric.scale() } else { 1.0 };
                result = number(metric.key, metric.unit)? / scale;
                if metric.unit == SHARE && !(0.0..=1.0).contains(&result) {
                    return Err(format!(
                        "{}: `{cell}` is no share from 0 to 1; write a percentage with `%`",
                        metric.key
                    ));
                }
            }
        }
    }
    Ok((levels, result))
}

fn read_number(cell: &str, unit: &str, mark: Option<DecimalMark>, separator: Separator) -> Result<f64, String> {
    const LARGEST: f64 = 1e6;
    let Some((number, suffix)) = Number::with_suffix(cell) else {
        return Err(if cell.is_empty() { "the cell is empty".to_owned() } else { format!("`{cell}` is not a number") });
    };
    if !suffix.trim().is_empty() && !suffix.trim().eq_ignore_ascii_case(unit) {
        return Err(format!("`{cell}` is not a number{}{unit}", if unit.is_empty() { "" } else { " of " }));
    }
    // Where commas part the cells, a point is no thousands' mark.
    let mark = mark.or((separator == Separator::Comma && !number.has_comma()).then_some(DecimalMark::Point));
    let value = number.evident_value().or_else(|| number.value(mark?));
    let value = value
        .ok_or_else(|| format!("`{cell}` reads two ways; write it with no thousands' mark, or one more decimal"))?;
    if value.abs() <= LARGEST { Ok(value) } else { Err(format!("`{cell}` is more than {LARGEST}")) }
}
