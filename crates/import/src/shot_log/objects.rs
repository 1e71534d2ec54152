//! Finds the JSON objects in a log: one to a line, or as an indented array, or behind the prefix that an engine's
//! own log puts on each line.

use std::borrow::Cow;

use serde_json::{Deserializer, Map, Value};

use super::log::LogError;

type Object = Map<String, Value>;

pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    // CRLF already ends in a line feed.
    if text.contains('\n') { text.into() } else { text.replace('\r', "\n").into() }
}

pub struct Objects<'a> {
    text: &'a str,
    at: usize,
    line: usize,
    has_read_one: bool,
    cut_short: Option<LogError>,
}

impl<'a> Objects<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 1, has_read_one: false, cut_short: None }
    }

    /// For a later part of a file, which starts at `line`.
    pub fn from_line(text: &'a str, line: usize, has_read_one: bool) -> Self {
        Self { line, has_read_one, ..Self::new(text) }
    }

    /// The last object, if the text ends inside it, as the log of a game that crashed does.
    pub fn cut_short(&self) -> Option<LogError> {
        self.cut_short.clone()
    }

    /// The next object, and the line that it starts on.
    pub fn read(&mut self) -> Result<Option<(usize, Object)>, LogError> {
        if !self.find_brace()? {
            return Ok(None);
        }
        let (line, rest) = (self.line, &self.text[self.at..]);
        let mut stream = Deserializer::from_str(rest).into_iter::<Object>();
        match stream.next() {
            Some(Ok(object)) => {
                self.advance(stream.byte_offset());
                self.has_read_one = true;
                Ok(Some((line, object)))
            }
            Some(Err(error)) if error.is_eof() => {
                self.cut_short = Some(self.error("the file ends in the middle of this object"));
                self.advance(rest.len());
                Ok(None)
            }
            Some(Err(error)) => Err(self.syntax_error(&error)),
            None => Ok(None),
        }
    }

    /// Passes over comments, the punctuation of an array, and any title above the first object.
    fn find_brace(&mut self) -> Result<bool, LogError> {
        while let Some(line) = self.text[self.at..].split_inclusive('\n').next() {
            let is_filler = |letter: char| letter.is_whitespace() || "[],\0\u{1a}\u{feff}".contains(letter);
            let words = line.trim_start_matches(is_filler);
            let is_comment = ["#", "//", "```"].iter().any(|mark| words.starts_with(mark));
            match line.find('{') {
                Some(brace) if !is_comment => {
                    self.advance(brace);
                    return Ok(true);
                }
                None if self.has_read_one && !is_comment && !words.is_empty() => {
                    return Err(self.error("expected a JSON object, which starts with `{`"));
                }
                _ => self.advance(line.len()),
            }
        }
        Ok(false)
    }

    fn advance(&mut self, bytes: usize) {
        self.line += self.text[self.at..self.at + bytes].matches('\n').count();
        self.at += bytes;
    }

    fn error(&self, cause: &str) -> LogError {
        let column = self.text[..self.at].rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        LogError { line: self.line, column, cause: cause.to_owned() }
    }

    fn syntax_error(&self, error: &serde_json::Error) -> LogError {
        let mut lines = self.text[self.at..].lines();
        let first = lines.next().unwrap_or_default();
        if error.line() > 1 && first.trim_end() != "{" && lines.next().is_some_and(|next| next.contains('{')) {
            return self.error("this line ends before its object does");
        }
        let failed = self.text[self.at..].lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let split = failed.floor_char_boundary(error.column().saturating_sub(1));
        let word = failed[..split].trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).len();
        let is_not_finite = ["nan", "inf"].iter().any(|name| failed[word..].to_ascii_lowercase().starts_with(name));
        let words = error.to_string();
        let cause =
            if is_not_finite { "a number is not finite" } else { words.split(" at line").next().unwrap_or_default() };
        let start = self.error(&format!("this is not valid JSON: {cause}"));
        let before = failed[..split].chars().count();
        match error.line() {
            0 | 1 => LogError { column: start.column + before, ..start },
            line => LogError { line: start.line + line - 1, column: before + 1, ..start },
        }
    }
}
