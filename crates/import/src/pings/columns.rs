//! Decides which of a table's columns holds the round trip, the sequence number and the time.

use hitlab_sim::assets::recording::BadSamples;
use hitlab_sim::quantile::{median, percentile};

use super::RecordingCause;
use super::clock::Timestamp;
use super::error::excerpt;
use super::grid::GridRow;
use super::names::HeadingWords;
use super::number::{TimeAmount, TimeUnit, is_address, means_lost};
use crate::table::DecimalMark;

/// How many rows are looked at to judge a column.
const SAMPLE: usize = 2000;
/// A number this large is a time since 1970.
const EPOCH: f64 = 1e8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Numbers,
    Stamps,
    /// Nothing but blanks and words for "lost".
    Losses,
    Text,
}

/// What most of a column's cells are.
pub(super) fn content(rows: &[GridRow], column: usize) -> Content {
    let cells = || rows.iter().map(|row| row.cell(column)).filter(|cell| !means_lost(cell)).take(SAMPLE);
    let (all, numbers) = (cells().count(), cells().filter_map(TimeAmount::read).count());
    match all {
        0 => Content::Losses,
        _ if numbers * 3 >= all => Content::Numbers,
        _ if cells().filter_map(Timestamp::of_cell).count() * 3 >= all => Content::Stamps,
        _ => Content::Text,
    }
}

pub(super) struct PingColumn {
    pub index: usize,
    /// Its heading, or its number where that is missing or shared.
    pub label: String,
    pub name: HeadingWords,
    pub content: Content,
    /// The decimal mark that its own cells prove.
    pub mark: Option<DecimalMark>,
    /// Its cells name their unit, as `23 ms` does.
    pub has_units: bool,
    holds_addresses: bool,
    values: Vec<f64>,
}

impl PingColumn {
    pub fn all(header: &[String], rows: &[GridRow], width: usize) -> Vec<Self> {
        let column = |index: usize| {
            let heading = header.get(index).map_or("", String::as_str);
            let unique = !heading.is_empty() && header.iter().filter(|other| *other == heading).count() == 1;
            let numbers = || rows.iter().filter_map(|row| TimeAmount::read(row.cell(index))).take(SAMPLE);
            let mark = numbers().find_map(|number| number.number.evident_mark());
            Self {
                index,
                label: if unique { heading.to_owned() } else { (index + 1).to_string() },
                name: HeadingWords::new(heading),
                content: content(rows, index),
                mark,
                holds_addresses: rows.first().is_some_and(|row| is_address(row.cell(index))),
                has_units: numbers().next().is_some() && numbers().all(|number| number.unit.is_some()),
                values: numbers().filter_map(|number| number.value(mark.unwrap_or(DecimalMark::Point))).collect(),
            }
        };
        (0..width).map(column).collect()
    }

    fn steps(&self) -> impl Iterator<Item = f64> {
        self.values.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// Nearly every step goes the same way, as in a clock or a counter.
    fn runs_on(&self) -> bool {
        let (up, down) =
            (self.steps().filter(|&step| step > 0.0).count(), self.steps().filter(|&step| step < 0.0).count());
        up.max(down) > 0 && up.min(down) * 5 <= up.max(down)
    }

    fn counts(&self) -> bool {
        let by_one = self.steps().filter(|step| step.abs() == 1.0).count();
        self.values.iter().all(|value| value.fract() == 0.0) && self.runs_on() && by_one * 2 >= self.values.len() - 1
    }

    /// Beside other numbers, a `time` that only rises is the clock. Alone, it takes more rows to show that.
    fn is_clock(&self, is_alone: bool) -> bool {
        self.name.is_time() && self.values.len() >= if is_alone { 6 } else { 2 } && self.steps().all(|step| step > 0.0)
    }

    fn is_epoch(&self) -> bool {
        !self.values.is_empty() && self.values.iter().all(|&value| value >= EPOCH)
    }

    /// The unit of a clock whose heading names none, and how many of it make one step: by its size if it counts from
    /// 1970 or is a spreadsheet's day number, and otherwise by its steps, if only one unit makes them a usual pace.
    pub fn clock_unit(&self) -> Result<(TimeUnit, f64), RecordingCause> {
        let step = median(self.steps().map(f64::abs).filter(|&step| step > 0.0)).unwrap_or(1.0);
        let is_minutes = (step - 60.0 * (step / 60.0).round()).abs() <= 1.0;
        Ok(match self.values.first().copied().unwrap_or(0.0) {
            1e17.. => (TimeUnit::Nanos, 1.0),
            1e14.. => (TimeUnit::Micros, 1.0),
            1e11.. => (TimeUnit::Millis, 1.0),
            1e9.. if step < 90.0 || is_minutes => (TimeUnit::Seconds, 1.0),
            30_000.0..70_000.0 if step < 0.001 => (TimeUnit::Seconds, 86_400.0),
            _ if step < 5.5 || self.has_units => (TimeUnit::Seconds, 1.0),
            _ if (90.0..=5500.0).contains(&step) && !is_minutes => (TimeUnit::Millis, 1.0),
            _ => return Err(RecordingCause::OpenTimeUnit { column: excerpt(&self.label), step }),
        })
    }

    /// Round trips with no unit are in ms, unless they are of the size that seconds or microseconds would give.
    pub fn round_trip_unit(&self) -> Result<TimeUnit, RecordingCause> {
        match percentile(self.values.iter().copied().filter(|&value| value > 0.0), 25).filter(|_| !self.has_units) {
            Some(usual) if !(0.9..5000.0).contains(&usual) => {
                Err(RecordingCause::OpenUnit { column: excerpt(&self.label), usual })
            }
            _ => Ok(TimeUnit::Millis),
        }
    }
}

fn labels<'a>(columns: impl IntoIterator<Item = &'a PingColumn>) -> Vec<String> {
    columns.into_iter().map(|column| column.label.clone()).collect()
}

fn with_numbers(columns: &[PingColumn]) -> impl Iterator<Item = &PingColumn> + Clone {
    columns.iter().filter(|column| column.content == Content::Numbers)
}

/// The column that the user named: by its heading, its number, or its heading without the unit.
pub(super) fn picked<'a>(columns: &'a [PingColumn], wanted: &str) -> Result<&'a PingColumn, RecordingCause> {
    let wanted = wanted.trim();
    let name = HeadingWords::new(wanted);
    let mut similar =
        columns.iter().filter(|column| column.name.resembles(&name) && !wanted.contains(char::is_numeric));
    let exact = columns.iter().find(|column| column.label.to_lowercase() == wanted.to_lowercase());
    exact
        .or_else(|| columns.get(wanted.parse::<usize>().ok()?.checked_sub(1)?))
        .or_else(|| similar.next().filter(|_| similar.next().is_none()))
        .ok_or_else(|| RecordingCause::UnknownColumn {
            wanted: wanted.to_owned(),
            candidates: labels(with_numbers(columns)),
        })
}

/// The one column named like a round trip, or else the one column of numbers whose heading says nothing else.
pub(super) fn round_trip(columns: &[PingColumn]) -> Result<&PingColumn, RecordingCause> {
    let usable = |column: &&PingColumn| matches!(column.content, Content::Numbers | Content::Losses);
    let mut found: Vec<&PingColumn> =
        columns.iter().filter(usable).filter(|column| column.name.is_round_trip()).collect();
    if found.is_empty() {
        let named_otherwise = |name: &HeadingWords| name.is_other() || name.is_sequence() || name.is_sent();
        found.extend(with_numbers(columns).filter(|column| !named_otherwise(&column.name) && !column.is_epoch()));
    }
    let narrowings: [fn(&PingColumn) -> bool; 4] = [
        |column| column.content == Content::Numbers,
        |column| !(column.counts() && column.values[0] <= 1.0 && column.name.unit().is_none()),
        |column| column.name.is_round_trip() || !column.runs_on(),
        |column| column.name.could_be_round_trip(),
    ];
    for keep in narrowings {
        if found.iter().any(|column| keep(column)) {
            found.retain(|column| keep(column));
        }
    }
    found.retain(|column| column.name.could_be_round_trip() || column.has_units && !column.name.is_other());
    let varies = |column: &&PingColumn| column.steps().any(|step| step != 0.0);
    let is_alone =
        with_numbers(columns).filter(varies).all(|column| column.name.is_time() || column.name.is_sequence());
    found.retain(|column| column.name.is_round_trip() || !column.is_clock(is_alone));
    match found[..] {
        [only] => Ok(only),
        [] if with_numbers(columns).next().is_none() => Err(BadSamples::Empty.into()),
        [] => Err(RecordingCause::NoLatencyColumn { candidates: labels(with_numbers(columns)) }),
        _ => Err(RecordingCause::AmbiguousColumn { candidates: labels(found) }),
    }
}

pub(super) fn host(columns: &[PingColumn]) -> Option<&PingColumn> {
    let named = columns.iter().filter_map(|column| Some((column.name.host_rank()?, column)));
    let unnamed = || columns.iter().find(|column| column.holds_addresses && column.label.parse::<usize>().is_ok());
    named.min_by_key(|(rank, _)| *rank).map(|(_, column)| column).or_else(unnamed)
}

pub(super) fn sequence<'a>(columns: &'a [PingColumn], round_trip: &PingColumn) -> Option<&'a PingColumn> {
    with_numbers(columns).find(|column| column.index != round_trip.index && column.name.is_sequence())
}

pub(super) fn clock<'a>(columns: &'a [PingColumn], round_trip: &PingColumn) -> Option<&'a PingColumn> {
    let others =
        || with_numbers(columns).filter(|column| column.index != round_trip.index && !column.name.is_sequence());
    let tells_time = |column: &PingColumn| column.runs_on() || column.is_epoch() || column.name.is_only_time();
    let unnamed = |column: &PingColumn| column.label.parse::<usize>().is_ok();
    others()
        .find(|column| column.name.is_sent() && tells_time(column))
        .or_else(|| columns.iter().find(|column| column.content == Content::Stamps))
        .or_else(|| others().find(|column| column.name.is_time() && tells_time(column)))
        .or_else(|| others().find(|column| unnamed(column) && column.runs_on() && !column.counts()))
}
