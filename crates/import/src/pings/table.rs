//! Tables: CSV, TSV, spaced columns, a bare column of numbers, and PingPlotter's export.

use hitlab_sim::assets::recording::{BadSamples, plausible};
use hitlab_sim::time::{Span, ms};

use super::clock::Timestamp;
use super::columns::{Content, PingColumn};
use super::error::excerpt;
use super::grid::GridRow;
use super::header::{self, MAX_COLUMNS};
use super::names::HeadingWords;
use super::number::{TimeAmount, TimeUnit, means_lost, tells_of_loss};
use super::timeline::{PingProbe, Probes, counted};
use super::{MAX_CELLS, RecordingAnswers, RecordingCause, RecordingError, RecordingQuestion, columns, grid, hosts};

/// Beside round trips that are all at least this long, one of 0 ms is a logger's way to write a loss.
const ZERO_IS_LOSS: Span = ms(5);
use crate::table::{DecimalMark, Separator};

pub(super) struct PingTable<'a> {
    text: &'a str,
    separator: Separator,
    answers: &'a RecordingAnswers,
    header: Vec<String>,
    pub rows: Vec<GridRow>,
    pub columns: Vec<PingColumn>,
}

pub(super) fn read(text: &str, answers: &RecordingAnswers, notes: &mut Vec<String>) -> Result<Probes, RecordingError> {
    let (mut table, trip) = open(text, answers, |_, _| false)?;
    if let Some(column) = columns::host(&table.columns).filter(|column| column.index != trip) {
        hosts::keep_rows(&mut table.rows, column.index, answers.get(RecordingQuestion::Host), notes)?;
    }
    // What is left may show another pace or size than the whole did.
    table.columns = PingColumn::all(&table.header, &table.rows, table.columns.len());
    Ok(Probes { list: table.probes(&table.columns[trip], notes)?, interval: None })
}

/// The table's rows of data, and which of its columns holds the round trip. `rewrite` may change cells first, and says if it did.
pub(super) fn open<'a>(
    text: &'a str,
    answers: &'a RecordingAnswers,
    rewrite: impl FnOnce(&[PingColumn], &mut [GridRow]) -> bool,
) -> Result<(PingTable<'a>, usize), RecordingError> {
    check_size(text)?;
    let separator = Separator::of(text);
    let mut rows = grid::rows(text, separator)?;
    let plotter = rows.iter().position(|row| row.cell(0).eq_ignore_ascii_case("Sample Information"));
    let header = match plotter {
        Some(start) => header::take_hops(&mut rows, start),
        None => header::take(&mut rows, separator),
    };
    let width = header::usual_width(&rows).max(header.len()).min(MAX_COLUMNS);
    let mut columns = PingColumn::all(&header, &rows, width);
    if rewrite(&columns, &mut rows) {
        columns = PingColumn::all(&header, &rows, width);
    }
    let mut table = PingTable { text, separator, answers, header, rows, columns };
    let trip = match answers.get(RecordingQuestion::Column) {
        Some(wanted) => columns::picked(&table.columns, wanted)?.index,
        None if plotter.is_some() => width.checked_sub(1).ok_or(BadSamples::Empty)?,
        None => columns::round_trip(&table.columns)?.index,
    };
    if plotter.is_some() {
        // PingPlotter writes `*` for a loss, and `N/A` where it sent nothing.
        table.rows.retain(|row| !matches!(row.cell(trip), "N/A" | ""));
    }
    table.fit_rows(trip, !table.header.is_empty())?;
    Ok((table, trip))
}

/// Refuses a table that is too large before it is cut into cells.
fn check_size(text: &str) -> Result<(), RecordingCause> {
    let ends_cell = |pair: &&[u8]| matches!(pair, [_, b',' | b';' | b'|' | b'\t' | b'\n'] | [b'!'..=u8::MAX, b' ']);
    let is_large = text.len() > MAX_CELLS && text.as_bytes().windows(2).filter(ends_cell).nth(MAX_CELLS).is_some();
    if is_large { Err(RecordingCause::TooLarge) } else { Ok(()) }
}

impl PingTable<'_> {
    /// Drops totals and closing remarks, and refuses a row that is too wide.
    fn fit_rows(&mut self, trip: usize, has_header: bool) -> Result<(), RecordingError> {
        let width = self.columns.len();
        let first_is_text = self.columns[0].content == Content::Text;
        let label = |row: &GridRow| row.cells.iter().find(|cell| !cell.is_empty()).map(|cell| HeadingWords::new(cell));
        let sums_up = |row: &GridRow| label(row).is_some_and(|label| label.is_statistic());
        if !first_is_text {
            self.rows.retain(|row| !sums_up(row));
        }
        let is_remark = |row: &mut GridRow| {
            let words = row.cells.join(" ");
            let wordy = words.split_whitespace().count() > 1 && words.starts_with(char::is_alphabetic);
            sums_up(row) || wordy && !means_lost(&words) && (!first_is_text || row.cells.len() <= trip)
        };
        while self.rows.pop_if(is_remark).is_some() {}
        for row in self.rows.iter_mut().filter(|row| row.cells.len() > width && width < MAX_COLUMNS) {
            if self.separator == Separator::Spaces {
                let last = row.cells.split_off(width - 1).join(" ");
                row.cells.push(last);
            } else if has_header || TimeAmount::read(row.cell(width)).is_some() {
                return Err(RecordingCause::TooManyCells { found: row.cells.len(), expected: width }.at(row.line, 1));
            }
        }
        Ok(())
    }

    fn probes(&self, trip: &PingColumn, notes: &mut Vec<String>) -> Result<Vec<PingProbe>, RecordingError> {
        let mut probes: Vec<PingProbe> = self
            .round_trips(trip, notes)?
            .into_iter()
            .map(|round_trip| PingProbe { round_trip, ..PingProbe::default() })
            .collect();
        if let Some(column) = columns::sequence(&self.columns, trip) {
            notes.push(format!(
                "Sequence numbers are from column `{}`; a missing one is a loss.",
                excerpt(&column.label)
            ));
            probes
                .iter_mut()
                .zip(self.sequence(column, notes)?)
                .for_each(|(probe, number)| probe.sequence = Some(number));
        }
        if let Some(column) = columns::clock(&self.columns, trip) {
            probes.iter_mut().zip(self.times(column, notes)?).for_each(|(probe, sent)| probe.sent = sent);
        }
        Ok(probes)
    }

    pub fn round_trips(
        &self,
        column: &PingColumn,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Option<Span>>, RecordingError> {
        let mark = self.decimal_mark(column)?;
        let stated = self.answers.unit(RecordingQuestion::Unit)?.or(column.name.unit());
        let unit = stated.map_or_else(|| column.round_trip_unit(), Ok)?;
        let how =
            stated.map_or("taken as ms unless a cell names its unit".into(), |unit| format!("in {}", unit.symbol()));
        notes.push(format!("Round trips are from column `{}`, {how}.", excerpt(&column.label)));
        let status = self.columns.iter().find(|other| other.name.is_status());
        let read = |row: &GridRow| {
            let cell = row.cell(column.index);
            let number = TimeAmount::read(cell).and_then(|number| Some((number.value(mark)?, number.unit)));
            let failed = status.is_some_and(|status| tells_of_loss(&row.cell(status.index).to_lowercase()));
            match number {
                _ if failed => Ok(None),
                Some((-1.0, _)) => Ok(None),
                Some((amount, own)) => {
                    plausible(own.unwrap_or(unit).span(amount)).map(Some).map_err(RecordingCause::from)
                }
                None if means_lost(cell) => Ok(None),
                None => Err(RecordingCause::NotARoundTrip { found: excerpt(cell) }),
            }
            .map_err(|cause| self.error(cause, row, column))
        };
        let mut trips: Vec<Option<Span>> = self.rows.iter().map(read).collect::<Result<_, _>>()?;
        let least = trips.iter().flatten().filter(|&&trip| trip > Span::ZERO).min();
        if least.is_some_and(|&least| least >= ZERO_IS_LOSS) {
            let zeros = trips.iter_mut().filter_map(|trip| trip.take_if(|trip| *trip == Span::ZERO)).count();
            notes.extend((zeros > 0).then(|| format!("Round trips of 0, taken as lost probes: {zeros}.")));
        }
        Ok(trips)
    }

    fn sequence(&self, column: &PingColumn, notes: &mut Vec<String>) -> Result<Vec<i64>, RecordingError> {
        let read = |row: &GridRow| {
            let number = TimeAmount::read(row.cell(column.index));
            let whole = |mark| number?.value(mark).filter(|value| value.fract() == 0.0 && (0.0..1e15).contains(value));
            let number = whole(DecimalMark::Point).or_else(|| whole(DecimalMark::Comma));
            number.map(|number| number as i64).ok_or_else(|| self.odd_cell(row, column, "a sequence number"))
        };
        let written = self.rows.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        Ok(counted(written, notes))
    }

    fn times(&self, column: &PingColumn, notes: &mut Vec<String>) -> Result<Vec<Option<Span>>, RecordingError> {
        if column.content == Content::Stamps {
            notes.push(format!("Times are from column `{}`.", excerpt(&column.label)));
            let mut last = None;
            return self.times_by(column, |cell| Some(*last.insert(Timestamp::of_cell(cell)?.after(last))));
        }
        let mark = self.decimal_mark(column)?;
        let stated = self.answers.unit(RecordingQuestion::TimeUnit)?.or(column.name.unit());
        let (unit, scale) = stated.map_or_else(|| column.clock_unit(), |unit| Ok((unit, 1.0)))?;
        let how = if stated.is_some() { "in" } else { "taken as" };
        let symbol = if scale == 1.0 { unit.symbol() } else { "days" };
        notes.push(format!("Times are from column `{}`, {how} {symbol}.", excerpt(&column.label)));
        self.times_by(column, |cell| {
            let number = TimeAmount::read(cell)?;
            let amount = number.value(mark)?;
            // A spreadsheet's day number is good to a millisecond.
            let amount = if scale == 1.0 { amount } else { (amount * scale * 1000.0).round() / 1000.0 };
            Some(without_noise(number.unit.unwrap_or(unit).span(amount)))
        })
    }

    fn times_by(
        &self,
        column: &PingColumn,
        mut read: impl FnMut(&str) -> Option<Span>,
    ) -> Result<Vec<Option<Span>>, RecordingError> {
        let time = |row: &GridRow| match row.cell(column.index) {
            cell if means_lost(cell) => Ok(None),
            cell => read(cell).map(Some).ok_or_else(|| self.odd_cell(row, column, "a time")),
        };
        self.rows.iter().map(time).collect()
    }

    /// `1,234` reads two ways. The column's other cells decide, then the other columns, then whether all are alike.
    pub fn decimal_mark(&self, column: &PingColumn) -> Result<DecimalMark, RecordingError> {
        let numbers =
            || self.rows.iter().filter_map(|row| Some((row, TimeAmount::read(row.cell(column.index))?.number)));
        let shown = || numbers().find_map(|(_, number)| number.evident_mark());
        let in_table =
            || self.columns.iter().filter(|other| other.content == Content::Numbers).find_map(|other| other.mark);
        if let Some(mark) = self.answers.decimal_mark()?.or_else(shown).or_else(in_table) {
            return Ok(mark);
        }
        let Some((row, doubtful)) = numbers().find(|(_, number)| number.evident_value().is_none()) else {
            return Ok(DecimalMark::Point);
        };
        let own = if doubtful.has_comma() { DecimalMark::Comma } else { DecimalMark::Point };
        let is_decimal = match numbers().filter_map(|(_, number)| number.evident_value()).reduce(f64::min) {
            None => !matches!(column.name.unit(), Some(TimeUnit::Micros | TimeUnit::Nanos)),
            // Beside whole numbers, only where points are the custom and the fraction is of their size.
            Some(least) => {
                let fits = doubtful.value(own).is_some_and(|value| 2.0 * value > least);
                own == DecimalMark::Point && self.separator != Separator::Semicolon && fits
            }
        };
        let ask =
            || self.error(RecordingCause::AmbiguousNumber { found: excerpt(row.cell(column.index)) }, row, column);
        is_decimal.then_some(own).ok_or_else(ask)
    }

    pub fn odd_cell(&self, row: &GridRow, column: &PingColumn, expected: &'static str) -> RecordingError {
        self.error(RecordingCause::OddCell { found: excerpt(row.cell(column.index)), expected }, row, column)
    }

    fn error(&self, cause: RecordingCause, row: &GridRow, column: &PingColumn) -> RecordingError {
        let line = self.text.lines().nth(row.line.saturating_sub(1)).unwrap_or("");
        let (mut start, mut end) = (0, 0);
        for cell in row.cells.iter().take(column.index + 1) {
            if let Some(offset) = line[end..].find(cell.as_str()) {
                (start, end) = (end + offset, end + offset + cell.len());
            }
        }
        cause.at(row.line, line[..start].chars().count() + 1)
    }
}

/// An `f64` holds a time since 1970 only to a fraction of a microsecond, so the digits below that are noise.
fn without_noise(time: Span) -> Span {
    if time.nanos() < 1 << 50 { time } else { Span::from_nanos(time.nanos().saturating_add(500) / 1000 * 1000) }
}
