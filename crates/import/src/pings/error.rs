//! Why a text is not a recording, and where.

use std::fmt;

use hitlab_sim::assets::recording::BadSamples;

use super::{MAX_CELLS, MAX_LINE_BYTES};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordingCause {
    /// Each candidate can be passed back as the column to read.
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
    #[error("the comma in `{found}` could mark decimals or thousands; save the numbers without a thousands separator")]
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
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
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

    /// The columns to offer, when picking one would settle the matter.
    pub fn candidates(&self) -> Option<&[String]> {
        match &self.cause {
            RecordingCause::AmbiguousColumn { candidates }
            | RecordingCause::NoLatencyColumn { candidates }
            | RecordingCause::UnknownColumn { candidates, .. } => Some(candidates),
            _ => None,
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
