//! A real connection's round trips over time, read from `ping` output, a PingPlotter export or a table.
//!
//! Each reader turns its text into probes, and `timeline` turns probes into samples. None of them guesses in silence:
//! what a file leaves open is either an error or one of [`Reading::notes`].

mod clock;
mod columns;
mod error;
mod grid;
mod header;
mod names;
pub(super) mod number;
mod ping;
mod table;
mod timeline;

use std::fmt::Write;

pub use error::{Cause, RecordingError};

use crate::time::{Span, ms};

/// Eight weeks of one ping a second.
pub const MAX_SAMPLES: usize = 5_000_000;
/// Of a table, counting each word as one. A cell takes far more memory than text.
pub const MAX_CELLS: usize = 20_000_000;
/// Room for the widest table that is read.
pub const MAX_LINE_BYTES: usize = 64 << 10;
/// Anything slower is a column of something else, or in another unit.
pub const MAX_ROUND_TRIP: Span = ms(600_000);
/// Probes further apart than this have a damaged time.
pub const MAX_DAYS: i64 = 1000;
/// The time between probes when a file does not say, which is `ping`'s own default.
const USUAL_INTERVAL: Span = ms(1000);

/// One probe of the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    /// When it was sent, counted from the first.
    pub at: Span,
    /// `None` if it was lost.
    pub round_trip: Option<Span>,
}

/// Samples at increasing times from 0, at least one of which was answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    samples: Vec<Sample>,
    duration: Span,
}

/// A recording, with how it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub recording: Recording,
    /// Sentences for the user: which columns were taken, what was assumed and what was left out.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Summary {
    pub replies: usize,
    pub lost: usize,
    pub min_ms: f64,
    pub median_ms: f64,
    pub p95_ms: f64,
    pub max_ms: f64,
    pub duration_s: f64,
}

impl Recording {
    /// Times are shifted so that the first is 0.
    pub fn new(mut samples: Vec<Sample>) -> Result<Self, RecordingError> {
        let start = samples.first().ok_or(Cause::Empty)?.at;
        samples.iter_mut().for_each(|sample| sample.at -= start);
        if samples.len() > MAX_SAMPLES {
            return Err(Cause::TooLong.into());
        }
        if samples.iter().all(|sample| sample.round_trip.is_none()) {
            return Err(Cause::NoReply { lost: samples.len() }.into());
        }
        samples.iter().filter_map(|sample| sample.round_trip).try_for_each(|trip| plausible(trip).map(drop))?;
        let mut gaps: Vec<Span> = samples.windows(2).map(|pair| pair[1].at - pair[0].at).collect();
        gaps.sort_unstable();
        if gaps.first().is_some_and(|&gap| gap <= Span::ZERO) {
            return Err(Cause::OutOfOrder.into());
        }
        let last = samples.last().map_or(Span::ZERO, |sample| sample.at);
        if last > ms(86_400_000) * MAX_DAYS {
            return Err(Cause::TooFarApart.into());
        }
        Ok(Self { duration: last + gaps.get(gaps.len() / 2).copied().unwrap_or(USUAL_INTERVAL), samples })
    }

    /// `column` picks a table's round trip column, by its name or its number from 1.
    pub fn parse(text: &str, column: Option<&str>) -> Result<Self, RecordingError> {
        Self::read(text, column).map(|reading| reading.recording)
    }

    /// As [`Recording::parse`], with notes on how the text was read.
    pub fn read(text: &str, column: Option<&str>) -> Result<Reading, RecordingError> {
        check_lines(text)?;
        let text = cleaned(text);
        let mut notes = Vec::new();
        let probes = match ping::read(&text, &mut notes) {
            Some(probes) => probes?,
            None => table::read(&text, column, &mut notes)?,
        };
        Ok(Reading { recording: Self::new(timeline::samples(probes, &mut notes)?)?, notes })
    }

    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The length of one loop: to the last sample, and one usual gap more.
    pub fn duration(&self) -> Span {
        self.duration
    }

    pub fn summary(&self) -> Summary {
        let mut trips: Vec<Span> = self.samples.iter().filter_map(|sample| sample.round_trip).collect();
        trips.sort_unstable();
        let replies = trips.len();
        Summary {
            replies,
            lost: self.samples.len() - replies,
            min_ms: trips[0].ms(),
            median_ms: ((trips[(replies - 1) / 2] + trips[replies / 2]) / 2).ms(),
            p95_ms: trips[(replies * 95).div_ceil(100) - 1].ms(),
            max_ms: trips[replies - 1].ms(),
            duration_s: self.duration.secs(),
        }
    }

    /// A plain table that parses back to this recording.
    pub fn to_text(&self) -> String {
        self.samples.iter().fold(String::from("sent_ms,rtt_ms\n"), |mut text, sample| {
            // Writing to a `String` cannot fail.
            let _ = match sample.round_trip {
                Some(trip) => writeln!(text, "{},{}", sample.at.ms(), trip.ms()),
                None => writeln!(text, "{},lost", sample.at.ms()),
            };
            text
        })
    }
}

/// Refuses too many lines, or too long a one, before any is read.
fn check_lines(text: &str) -> Result<(), RecordingError> {
    // For titles, headings and totals.
    const SPARE_LINES: usize = 1000;
    let mut filled = 0;
    for (number, line) in (1..).zip(text.split('\n')) {
        for line in line.split('\r').filter(|line| !line.is_empty()) {
            filled += 1;
            if line.len() > MAX_LINE_BYTES {
                return Err(Cause::LongLine.at(number, 1));
            } else if filled > MAX_SAMPLES + SPARE_LINES {
                return Err(Cause::TooLong.into());
            }
        }
    }
    Ok(())
}

/// The text with one kind of line end, plain digits, and no byte order marks or terminal colors.
fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{1a}' => {}
            '\u{1b}' => {
                while chars.next_if(|c| matches!(c, '[' | ';' | '0'..='9')).is_some() {}
                chars.next_if(char::is_ascii_alphabetic);
            }
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' => clean.push('\n'),
            '．' | '０'..='９' => clean.extend(char::from_u32(u32::from(c) - 0xfee0)),
            _ => clean.push(c),
        }
    }
    clean
}

fn plausible(round_trip: Span) -> Result<Span, Cause> {
    if (Span::ZERO..=MAX_ROUND_TRIP).contains(&round_trip) {
        Ok(round_trip)
    } else {
        Err(Cause::Implausible { ms: round_trip.ms() })
    }
}
