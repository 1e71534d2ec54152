//! Finds where each value of a RON text lies, and names the slips people make when they type a file. It knows no schema.
//!
//! `ron` gives no spans. `ron2` does, but reads `.5` and `"\xc3\xa9"` otherwise than `ron`, and builds its whole tree before
//! any limit can be checked.

use std::borrow::Cow;
use std::ops::Range;

use super::error::{UnplacedFault, line_and_column};
use super::literal;
use crate::names::excerpt;
use crate::path_segments;

/// No schema is half as deep, and the limit bounds the recursion of all that walks the tree.
pub const MAX_DEPTH: usize = 48;
/// A value takes two bytes of text and over a hundred of tree, so the size of a file does not bound its memory.
pub const MAX_VALUES: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    File,
    /// Names may be in any case, and in kebab case.
    CommandLine,
}

pub struct SyntaxNode<'a> {
    pub span: Range<usize>,
    pub form: SyntaxForm<'a>,
}

pub enum SyntaxForm<'a> {
    Number(&'a str),
    Text(Cow<'a, str>),
    Word(&'a str),
    Group(SyntaxGroup<'a>),
}

/// `Name(…)`, `(…)` or `[…]`. The closing bracket is the last byte of its node.
pub struct SyntaxGroup<'a> {
    pub name: Option<&'a str>,
    pub square: bool,
    /// The offset of the opening bracket.
    pub open: usize,
    pub entries: Vec<SyntaxEntry<'a>>,
}

pub struct SyntaxEntry<'a> {
    /// The offset of the key, or of the value if there is none.
    pub start: usize,
    pub key: Option<&'a str>,
    pub value: SyntaxNode<'a>,
    pub comma: Option<usize>,
}

impl<'a> SyntaxNode<'a> {
    pub fn group(&self) -> Option<&SyntaxGroup<'a>> {
        if let SyntaxForm::Group(group) = &self.form { Some(group) } else { None }
    }

    /// A bare word, or the name before a bracket.
    pub fn name(&self) -> Option<&'a str> {
        if let SyntaxForm::Word(word) = self.form { Some(word) } else { self.group()?.name }
    }

    pub fn entries(&self) -> &[SyntaxEntry<'a>] {
        self.group().map_or(&[], |group| &group.entries)
    }

    /// The `x` of `Some(x)` or `Steps(x)`.
    pub fn wrapped(&self) -> Option<&Self> {
        match (self.name(), self.entries()) {
            (Some(_), [SyntaxEntry { key: None, value, .. }]) => Some(value),
            _ => None,
        }
    }

    /// What to mark for a fault in this node: all of a plain value, the opening of a group.
    pub fn head(&self) -> Range<usize> {
        self.span.start..self.group().map_or(self.span.end, |group| group.open + 1)
    }

    /// The node at `path`, or the last one on the way that the text spells out.
    pub fn nearest(&self, path: &str) -> &Self {
        let mut node = self;
        for segment in path_segments(path) {
            while let Some(inner) = node.wrapped() {
                node = inner;
            }
            let entry = match segment.parse::<usize>() {
                Ok(index) => node.entries().get(index),
                Err(_) => node.entries().iter().find(|entry| entry.key == Some(segment)),
            };
            let Some(entry) = entry else { break };
            node = &entry.value;
        }
        node
    }
}

impl SyntaxGroup<'_> {
    /// The first two numbers that are joined by a comma alone, as in `0,5`.
    pub fn decimal_comma(&self, text: &str) -> Option<UnplacedFault> {
        self.entries.iter().find_map(|entry| decimal_comma(&entry.value, text))
    }
}

fn decimal_comma(node: &SyntaxNode, text: &str) -> Option<UnplacedFault> {
    let SyntaxForm::Number(whole) = node.form else { return None };
    let after = text[node.span.end..].strip_prefix(',')?;
    let digits = &after[..after.bytes().take_while(u8::is_ascii_digit).count()];
    if digits.is_empty() || whole.contains('.') {
        return None;
    }
    let span = node.span.start..node.span.end + 1 + digits.len();
    let (whole, digits) = (excerpt(whole), excerpt(digits));
    let grouped = if digits.len() == 3 && whole != "0" { format!(" or {whole}{digits}") } else { String::new() };
    Some(UnplacedFault::new(span, format!("`{whole},{digits}` has a decimal comma; write {whole}.{digits}{grouped}")))
}

pub fn parse(text: &str, dialect: Dialect) -> Result<SyntaxNode<'_>, UnplacedFault> {
    let mut parser = Parser { text, at: 0, dialect, values: 0 };
    parser.skip_preamble()?;
    if parser.peek().is_none() {
        let cause = if dialect == Dialect::File { "the file is empty" } else { "the value is missing" };
        return Err(UnplacedFault::new(0..0, cause));
    }
    let root = parser.value(0)?;
    parser.skip_trivia()?;
    match parser.peek() {
        None => Ok(root),
        Some(_) => Err(decimal_comma(&root, text).unwrap_or_else(|| parser.expected("nothing more"))),
    }
}

pub fn opening_name(text: &str) -> Option<&str> {
    let mut parser = Parser { text, at: 0, dialect: Dialect::File, values: 0 };
    parser.skip_preamble().ok()?;
    let name = parser.word()?;
    parser.skip_trivia().ok()?;
    (parser.peek() == Some(b'(')).then_some(name)
}

/// The length of the comment that `text` starts with, or `None` if it starts with none or the comment never ends.
pub fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len()));
    }
    text.strip_prefix("/*")?;
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
    values: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn skip_trivia(&mut self) -> Result<(), UnplacedFault> {
        loop {
            match self.peek() {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                Some(b'/') if self.rest().starts_with("//") || self.rest().starts_with("/*") => {
                    let unclosed =
                        || UnplacedFault::new(self.at..self.at + 2, "this comment is never closed with `*/`");
                    self.at += comment_length(self.rest()).ok_or_else(unclosed)?;
                }
                Some(b'!'..=b'~') | None => return Ok(()),
                Some(_) => {
                    // Pasted text brings invisible spaces, and DOS tools end a file with Ctrl+Z.
                    if self
                        .take_while(|c| {
                            c.is_whitespace()
                                || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{1a}')
                        })
                        .is_empty()
                    {
                        return Ok(());
                    }
                }
            }
        }
    }

    /// Skips `#![enable(…)]`: what RON's extensions allow is always allowed here.
    fn skip_preamble(&mut self) -> Result<(), UnplacedFault> {
        self.skip_trivia()?;
        while self.rest().starts_with("#![") {
            self.at += self.rest().find(']').ok_or_else(|| self.expected("a value"))? + 1;
            self.skip_trivia()?;
        }
        Ok(())
    }

    fn expected(&self, what: &str) -> UnplacedFault {
        let Some(found) = self.rest().chars().next() else {
            return UnplacedFault::new(self.at..self.at, format!("expected {what}, but the text ends"));
        };
        let hint = match found {
            '“' | '”' | '„' | '‘' | '’' | '\'' => "; text goes in straight double quotes",
            '−' | '–' | '—' => "; a minus sign is a plain `-`",
            '{' => "; RON puts fields in round brackets",
            '#' => "; a comment starts with `//`",
            '=' => "; a field is written `name: value`",
            '\u{1b}' => "; the text holds a terminal's color codes",
            '%' => "; write a plain number",
            _ => "",
        };
        let shown = if found.is_control() { found.escape_default().to_string() } else { found.to_string() };
        UnplacedFault::new(self.at..self.at + found.len_utf8(), format!("expected {what}, found `{shown}`{hint}"))
    }

    fn word(&mut self) -> Option<&'a str> {
        self.rest().chars().next().filter(|c| c.is_alphabetic() || *c == '_')?;
        let kebab = self.dialect == Dialect::CommandLine;
        Some(self.take_while(|c| c.is_alphanumeric() || c == '_' || (kebab && c == '-')))
    }

    fn value(&mut self, depth: usize) -> Result<SyntaxNode<'a>, UnplacedFault> {
        let start = self.at;
        let form = match self.peek() {
            Some(b'(' | b'[') => self.group(None, depth)?,
            Some(b'"') => self.quoted()?,
            Some(b'r') if self.rest()[1..].trim_start_matches('#').starts_with('"') => self.raw()?,
            Some(b'0'..=b'9' | b'-' | b'+' | b'.') => {
                SyntaxForm::Number(self.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '+' | '-')))
            }
            _ => {
                let word = self.word().ok_or_else(|| self.expected("a value"))?;
                let end = self.at;
                self.skip_trivia()?;
                if self.peek() == Some(b'(') {
                    self.group(Some(word), depth)?
                } else {
                    self.at = end;
                    SyntaxForm::Word(word)
                }
            }
        };
        Ok(SyntaxNode { span: start..self.at, form })
    }

    fn group(&mut self, name: Option<&'a str>, depth: usize) -> Result<SyntaxForm<'a>, UnplacedFault> {
        let (open, square) = (self.at, self.peek() == Some(b'['));
        if depth >= MAX_DEPTH {
            return Err(UnplacedFault::new(open..open + 1, format!("brackets are nested more than {MAX_DEPTH} deep")));
        }
        let (opener, closer) = if square { ('[', ']') } else { ('(', ')') };
        let mut entries: Vec<SyntaxEntry> = Vec::new();
        self.at += 1;
        loop {
            self.skip_trivia()?;
            match self.peek() {
                Some(byte) if byte == closer as u8 => break,
                None => return Err(UnplacedFault::new(open..open + 1, format!("this `{opener}` is never closed"))),
                Some(b')' | b']') => {
                    let (line, _) = line_and_column(self.text, open);
                    return Err(self.expected(&format!("`{closer}` to close the `{opener}` on line {line}")));
                }
                Some(_) => match entries.last() {
                    Some(last) if last.comma.is_none() => return Err(self.missing_comma(last, closer)),
                    _ => entries.push(self.entry(depth + 1)?),
                },
            }
        }
        self.at += 1;
        Ok(SyntaxForm::Group(SyntaxGroup { name, square, open, entries }))
    }

    fn missing_comma(&self, last: &SyntaxEntry, closer: char) -> UnplacedFault {
        let end = last.value.span.end;
        if self.text[end..self.at].contains(['\n', '\r'])
            && self.rest().starts_with(|c: char| c.is_alphanumeric() || c == '(')
        {
            UnplacedFault::new(end..end, "a comma is missing after this value")
        } else if last.key.is_none() && matches!(last.value.form, SyntaxForm::Word(_)) {
            self.expected("`:` or `,`")
        } else {
            self.expected(&format!("`,` or `{closer}`"))
        }
    }

    fn entry(&mut self, depth: usize) -> Result<SyntaxEntry<'a>, UnplacedFault> {
        let start = self.at;
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(UnplacedFault::new(start..start, format!("the file holds more than {MAX_VALUES} values")));
        }
        let (mut key, mut value) = (None, self.value(depth)?);
        self.skip_trivia()?;
        match value.form {
            SyntaxForm::Word(word) if self.peek() == Some(b':') => {
                self.at += 1;
                self.skip_trivia()?;
                (key, value) = (Some(word), self.value(depth)?);
                self.skip_trivia()?;
            }
            SyntaxForm::Text(_) if self.peek() == Some(b':') => {
                return Err(UnplacedFault::new(value.span, "a field's name is written without quotes"));
            }
            _ => {}
        }
        let comma = (self.peek() == Some(b',')).then_some(self.at);
        self.at += usize::from(comma.is_some());
        Ok(SyntaxEntry { start, key, value, comma })
    }

    fn quoted(&mut self) -> Result<SyntaxForm<'a>, UnplacedFault> {
        let (open, rest) = (self.at, &self.rest()[1..]);
        let mut is_escaped = false;
        let is_closing = |byte| {
            let closes = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        };
        let unclosed = || UnplacedFault::new(open..open + 1, "this quote is never closed");
        let content = &rest[..rest.bytes().position(is_closing).ok_or_else(unclosed)?];
        self.at += content.len() + 2;
        if !content.contains(['\\', '\r']) {
            return Ok(SyntaxForm::Text(content.into()));
        }
        let unknown = |at| {
            let cause = r"unknown escape; write a backslash as `\\`, or `/` in a path";
            UnplacedFault::new(open + 1 + at..open + 2 + at, cause)
        };
        Ok(SyntaxForm::Text(literal::unescaped(content).map_err(unknown)?.into()))
    }

    /// `r#"…"#`, with any number of hashes.
    fn raw(&mut self) -> Result<SyntaxForm<'a>, UnplacedFault> {
        let open = self.at;
        self.at += 1;
        let closer = format!("\"{}", self.take_while(|c| c == '#'));
        self.at += 1;
        let unclosed = || UnplacedFault::new(open..self.at, "this quote is never closed");
        let (text, _) = self.rest().split_once(&closer).ok_or_else(unclosed)?;
        self.at += text.len() + closer.len();
        Ok(SyntaxForm::Text(text.replace("\r\n", "\n").into()))
    }
}
