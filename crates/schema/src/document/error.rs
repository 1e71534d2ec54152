//! Errors as `file:line:column: cause`, and the hints that go with them.

use std::fmt;
use std::ops::Range;

use crate::Problem;

/// More than this would scroll the first, most useful ones away.
pub(super) const MAX_FAULTS: usize = 20;

/// One thing wrong with a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The bytes to mark.
    pub span: Range<usize>,
    /// The field that breaks a range or a rule; empty for other faults.
    pub path: String,
    pub cause: String,
}

/// Why a text is no valid asset. It prints one line for each fault, in the order of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentError {
    pub file: Option<String>,
    /// Never empty.
    pub faults: Vec<Fault>,
}

/// Why a field could not be set.
pub type SetError = Problem;

/// A fault whose line and column are not counted yet.
#[derive(Debug)]
pub(super) struct UnplacedFault {
    pub span: Range<usize>,
    pub path: String,
    pub cause: String,
}

impl Fault {
    /// The cause without the path before it, to show beside the field itself.
    pub fn cause_alone(&self) -> &str {
        self.cause.strip_prefix(&self.path).and_then(|rest| rest.strip_prefix(": ")).unwrap_or(&self.cause)
    }
}

impl UnplacedFault {
    pub fn new(span: Range<usize>, cause: impl Into<String>) -> Self {
        Self { span, path: String::new(), cause: cause.into() }
    }
}

impl DocumentError {
    pub(super) fn new(text: &str, flaws: impl IntoIterator<Item = UnplacedFault>) -> Self {
        let place = |UnplacedFault { span, path, cause }| {
            let (line, column) = line_and_column(text, span.start);
            Fault { line, column, span, path, cause }
        };
        let mut faults: Vec<Fault> = flaws.into_iter().take(MAX_FAULTS).map(place).collect();
        faults.sort_by_key(|fault| fault.span.start);
        Self { file: None, faults }
    }

    /// An error at the first place where `text` has `words` outside a line comment.
    pub fn at(text: &str, words: &str, cause: impl Into<String>) -> Self {
        let is_live = |at: &usize| !text[..*at].rsplit(['\n', '\r']).next().unwrap_or_default().contains("//");
        let start = text.match_indices(words).map(|(at, _)| at).take(64).find(is_live);
        Self::new(text, [UnplacedFault::new(start.map_or(0..0, |start| start..start + words.len()), cause)])
    }

    /// An error about the file as a whole.
    pub fn at_start(cause: impl Into<String>) -> Self {
        Self::new("", [UnplacedFault::new(0..0, cause)])
    }

    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }
}

impl fmt::Display for DocumentError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.faults.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            if let Some(file) = &self.file {
                write!(out, "{file}:")?;
            }
            write!(out, "{}:{}: {}", fault.line, fault.column, fault.cause)?;
        }
        Ok(())
    }
}

impl std::error::Error for DocumentError {}

/// Lines end in LF, CRLF or CR.
pub(super) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let line = before.matches(['\n', '\r']).count() - before.matches("\r\n").count() + 1;
    let column = before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).filter(|c| *c != '\u{feff}').count();
    (line, column + 1)
}
