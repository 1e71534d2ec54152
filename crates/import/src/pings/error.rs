//! Why a text is not a recording, and where.

use std::fmt;

use hitlab_sim::assets::recording::BadSamples;

use super::question::RecordingQuestion;
use crate::table::BadRow;

/// Of a table, counting each word as one. A cell takes far more memory than text.
pub const MAX_CELLS: usize = 20_000_000;
/// Room for the widest table that is read.
pub const MAX_LINE_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordingCause {
    #[error("it holds probes to more than one host: {}", listed(.candidates))]
    SeveralHosts { candidates: Vec<String> },
    #[error("its {} cannot be `{wanted}`, only {}", .question.label().to_lowercase(), listed(.candidates))]
    UnknownAnswer { question: RecordingQuestion, wanted: String, candidates: Vec<String> },
    #[error("column `{column}` names no unit, and its usual round trip of {usual} would be an odd one in ms")]
    OpenUnit { column: String, usual: f64 },
    #[error("column `{column}` names no unit, and its steps of {step} could be seconds or milliseconds")]
    OpenTimeUnit { column: String, step: f64 },
    #[error("it is a summary for each hop of a route, with no samples over time; record `ping` to the last hop")]
    RouteSummary,
    #[error(
        "the statistics count {counted} replies and the file lists {listed}; record every line, without `-q` or `-f`"
    )]
    RepliesLeftOut { counted: i64, listed: i64 },
    #[error("this reply has no sequence number and others have one; keep each tool's output in a file of its own")]
    ReplyWithoutNumber,
    #[error(transparent)]
    Row(#[from] BadRow),
    #[error("more than one column could be the round trip: {}", listed(.candidates))]
    AmbiguousColumn { candidates: Vec<String> },
    #[error("no column is named like a round trip; those with numbers are {}", listed(.candidates))]
    NoLatencyColumn { candidates: Vec<String> },
    #[error("there is no column `{wanted}`; those with numbers are {}", listed(.candidates))]
    UnknownColumn { wanted: String, candidates: Vec<String> },
    #[error("`{found}` is not a round trip; write a number, or `lost` for a probe with no reply")]
    NotARoundTrip { found: String },
    #[error("`{found}` is not {expected}, as the rest of its column is")]
    OddCell { found: String, expected: &'static str },
    #[error("the mark in `{found}` could set off decimals or thousands")]
    AmbiguousNumber { found: String },
    #[error("this row has {found} cells and the table has {expected}; quote a cell that holds the separator")]
    TooManyCells { found: usize, expected: usize },
    #[error("this reply has no time that can be read, such as `time=23.4 ms`")]
    ReplyWithoutTime,
    #[error("the table has more than {MAX_CELLS} cells; keep only its time and round trip columns")]
    TooLarge,
    #[error("this line is longer than the limit of {} KiB; a recording has a line for each probe", MAX_LINE_BYTES >> 10)]
    LongLine,
    #[error(transparent)]
    Samples(#[from] BadSamples),
}

fn listed(names: &[String]) -> String {
    const MOST: usize = 24;
    let names =
        names.iter().map(|name| format!("`{}`", excerpt(name))).take(MOST).chain(names.get(MOST).map(|_| "…".into()));
    names.collect::<Vec<_>>().join(", ")
}

/// Displays as `file:line:column: cause`, with as much of the place as is known.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordingError {
    pub file: Option<String>,
    /// The line and the column, from 1.
    pub place: Option<(usize, usize)>,
    pub cause: RecordingCause,
}

impl RecordingError {
    #[must_use]
    pub fn in_file(self, name: impl fmt::Display) -> Self {
        Self { file: Some(name.to_string()), ..self }
    }

    /// What to ask the user, and the answers to offer, when one would settle the matter.
    pub fn question(&self) -> Option<(RecordingQuestion, Vec<String>)> {
        let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        Some(match &self.cause {
            RecordingCause::AmbiguousColumn { candidates }
            | RecordingCause::NoLatencyColumn { candidates }
            | RecordingCause::UnknownColumn { candidates, .. } => (RecordingQuestion::Column, candidates.clone()),
            RecordingCause::SeveralHosts { candidates } => (RecordingQuestion::Host, candidates.clone()),
            RecordingCause::UnknownAnswer { question, candidates, .. } => (*question, candidates.clone()),
            RecordingCause::AmbiguousNumber { .. } => {
                (RecordingQuestion::Decimal, words(&RecordingQuestion::DECIMAL_MARKS))
            }
            RecordingCause::OpenUnit { .. } => (RecordingQuestion::Unit, words(&RecordingQuestion::UNITS)),
            RecordingCause::OpenTimeUnit { .. } => (RecordingQuestion::TimeUnit, words(&RecordingQuestion::UNITS)),
            _ => return None,
        })
    }

    /// The message, and how to answer its question. `means` words the flag or the field for a question's key.
    pub fn with_advice(&self, means: impl Fn(&str) -> String) -> String {
        match self.question() {
            None => self.to_string(),
            Some((question @ (RecordingQuestion::Host | RecordingQuestion::Column), _)) => {
                format!("{self}; pick one with {}", means(question.key()))
            }
            Some((question, answers)) => {
                format!("{self}; say which with {}: {}", means(question.key()), answers.join(", "))
            }
        }
    }
}

impl RecordingCause {
    pub(super) fn at(self, line: usize, column: usize) -> RecordingError {
        RecordingError { file: None, place: Some((line, column)), cause: self }
    }
}

impl<C: Into<RecordingCause>> From<C> for RecordingError {
    fn from(cause: C) -> Self {
        Self { file: None, place: None, cause: cause.into() }
    }
}

impl fmt::Display for RecordingError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.place) {
            (Some(file), Some((line, column))) => write!(formatter, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, Some((line, column))) => write!(formatter, "{line}:{column}: ")?,
            (None, None) => {}
        }
        self.cause.fmt(formatter)
    }
}

impl std::error::Error for RecordingError {}

/// The start of a cell, short enough to quote in a message.
pub(super) fn excerpt(cell: &str) -> String {
    let mut shown: String = cell.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if cell.chars().nth(40).is_some() {
        shown.push('…');
    }
    shown
}
