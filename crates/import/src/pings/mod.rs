//! A real connection's round trips over time, read from `ping` output, a PingPlotter export or a table.
//!
//! [`population`] reads the same tables as many players' pings.
//!
//! Each reader turns its text into probes, and `timeline` turns probes into samples. None of them guesses in silence:
//! what a file leaves open is either an error or one of [`RecordingImport::notes`].

mod answers;
mod clock;
mod columns;
mod error;
mod grid;
mod header;
mod hosts;
mod line;
mod names;
mod number;
mod ping;
pub mod population;
mod question;
mod read;
mod table;
mod timeline;

pub use answers::RecordingAnswers;
pub use error::{MAX_CELLS, MAX_LINE_BYTES, RecordingCause, RecordingError};
pub use question::RecordingQuestion;
pub use read::{RecordingImport, read};
