//! What every command shares: tables, JSON, and how a failure becomes a message and an exit code.

use std::any::Any;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::platform::disk::{self, DiskError};
use crate::platform::log::OrLog;

/// What a shell reports for a program that Ctrl+C ended.
const INTERRUPTED: u8 = 130;

pub type CommandResult = Result<(), Failure>;

/// Why a command stopped early. Any error converts to [`Failure::Failed`] with `?`.
#[derive(Debug)]
pub enum Failure {
    /// A failed check or a bad file.
    Failed(String),
    /// Arguments that make no sense.
    Usage(String),
    /// The reader of stdout left, as `head` does. That is no fault.
    PipeClosed,
    /// Ctrl+C, with what was and was not done.
    Interrupted(String),
}

impl Failure {
    pub fn failed(message: impl Display) -> Self {
        Self::Failed(message.to_string())
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }
}

impl<E: std::error::Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        match (&error as &dyn Any).downcast_ref() {
            Some(DiskError::IsInput { .. } | DiskError::WrittenTwice(_)) => Self::usage(error),
            _ => Self::failed(error),
        }
    }
}

pub fn exit_code(outcome: CommandResult) -> ExitCode {
    let (message, code) = match outcome {
        Ok(()) | Err(Failure::PipeClosed) => return ExitCode::SUCCESS,
        Err(Failure::Failed(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
        Err(Failure::Interrupted(message)) => (message, INTERRUPTED),
    };
    note(message);
    ExitCode::from(code)
}

/// From the first call on, Ctrl+C or a request to terminate sets this flag, for the command to stop in good order. A
/// second one ends the process at once.
pub fn interrupted() -> &'static AtomicBool {
    static ASKED: AtomicBool = AtomicBool::new(false);
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        // Without a handler, the signal ends the process as it always would.
        let listening = ctrlc::set_handler(|| {
            if ASKED.swap(true, Relaxed) {
                std::process::exit(INTERRUPTED.into());
            }
        });
        listening.or_log();
    });
    &ASKED
}

/// Writes a line to stderr, where progress, timing and errors go.
pub fn note(message: impl Display) {
    match writeln!(io::stderr(), "{}", harmless(message)) {
        Err(error) if !is_closed_pipe(&error) => tracing::warn!("cannot write to stderr: {error}"),
        _ => {}
    }
}

/// Writes a line to stdout.
pub fn print(text: impl Display) -> CommandResult {
    match writeln!(io::stdout().lock(), "{}", harmless(text)) {
        Err(error) if is_closed_pipe(&error) => Err(Failure::PipeClosed),
        other => other.map_err(|error| Failure::failed(format!("cannot write the output: {}", disk::plainly(&error)))),
    }
}

/// Whether a person reads stdout, and not a script.
pub fn is_watched() -> bool {
    io::stdout().is_terminal()
}

fn is_closed_pipe(error: &io::Error) -> bool {
    // The one of Windows' three ways to say so that the standard library does not know.
    const NOT_CONNECTED: i32 = 233;
    error.kind() == io::ErrorKind::BrokenPipe || cfg!(windows) && error.raw_os_error() == Some(NOT_CONNECTED)
}

/// Spells out what a terminal would obey: control characters, and those that reorder a line. Everything that is printed
/// passes here. The spelling is JSON's, so a JSON document keeps its meaning.
fn harmless(text: impl Display) -> String {
    let is_obeyed = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t'))
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let text = text.to_string();
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_obeyed(letter) { shown += &format!("\\u{:04x}", u32::from(letter)) } else { shown.push(letter) }
    }
    shown
}

pub fn print_json(document: &impl serde::Serialize) -> CommandResult {
    print(serde_json::to_string_pretty(document)?)
}

/// Prints aligned columns. A column whose cells all start like numbers is set flush right.
pub fn print_table(header: &[impl AsRef<str>], rows: &[Vec<String>]) -> CommandResult {
    // A name with a line break in it must not pass for another row.
    let one_line = |cell: &str| harmless(cell).replace('\n', "\\n").replace('\t', "\\t");
    let header: Vec<String> = header.iter().map(|title| one_line(title.as_ref())).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| one_line(cell)).collect()).collect();
    let lines = || std::iter::once(&header).chain(&rows);
    let layout: Vec<(usize, bool)> = (0..header.len())
        .map(|column| {
            let width = lines().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
            (width.unwrap_or(0), rows.iter().filter_map(|row| row.get(column)).all(|cell| reads_as_number(cell)))
        })
        .collect();
    lines().try_for_each(|row| {
        let cells =
            row.iter().zip(&layout).map(
                |(cell, &(width, numeric))| {
                    if numeric { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
                },
            );
        print(cells.collect::<Vec<_>>().join("  ").trim_end())
    })
}

fn reads_as_number(cell: &str) -> bool {
    cell.chars().next().is_none_or(|first| first.is_ascii_digit() || matches!(first, '-' | '+'))
}
