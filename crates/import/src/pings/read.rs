//! Tells `ping` output from a table, and makes a recording of either.

use hitlab_sim::assets::recording::{BadSamples, MAX_SAMPLES, Recording};

use super::answers::RecordingAnswers;
use super::error::{MAX_LINE_BYTES, RecordingCause, RecordingError};
use super::question::RecordingQuestion;
use super::{ping, table, timeline};

/// A recording, with how it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordingImport {
    pub recording: Recording,
    /// Sentences for the user: which columns were taken, what was assumed and what was left out.
    pub notes: Vec<String>,
}

pub fn read(text: &str, answers: &RecordingAnswers) -> Result<RecordingImport, RecordingError> {
    check_lines(text)?;
    if let Ok(recording) = Recording::from_text(text) {
        return Ok(RecordingImport { recording, notes: vec!["Read as Hitlab's own table, in ms.".into()] });
    }
    let text = cleaned(text);
    let mut notes = Vec::new();
    let probes = match ping::read(&text, answers.get(RecordingQuestion::Host), &mut notes) {
        Some(probes) => probes?,
        None if is_route_summary(&text) => return Err(RecordingCause::RouteSummary.into()),
        None => table::read(&text, answers, &mut notes)?,
    };
    Ok(RecordingImport { recording: Recording::new(timeline::samples(probes, &mut notes)?)?, notes })
}

/// Whether mtr, WinMTR, traceroute, tracert or pathping wrote it.
fn is_route_summary(text: &str) -> bool {
    text.lines().take(40).any(|line| {
        let has = |word: &str| line.split(|c: char| !c.is_alphabetic()).any(|own| own == word);
        has("Wrst") || line.starts_with("traceroute to ") || line.starts_with("Tracing route to ")
    })
}

/// Refuses too many lines, or too long a one, before any is read.
pub(super) fn check_lines(text: &str) -> Result<(), RecordingError> {
    // For titles, headings and totals.
    const SPARE_LINES: usize = 1000;
    let mut filled = 0;
    for (number, line) in (1..).zip(text.split('\n')) {
        for line in line.split('\r').filter(|line| !line.is_empty()) {
            filled += 1;
            if line.len() > MAX_LINE_BYTES {
                return Err(RecordingCause::LongLine.at(number, 1));
            } else if filled > MAX_SAMPLES + SPARE_LINES {
                return Err(BadSamples::TooLong.into());
            }
        }
    }
    Ok(())
}

/// The text with one kind of line end, plain digits, and no byte order marks or terminal colors.
pub(super) fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\0' | '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{1a}' => {}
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
