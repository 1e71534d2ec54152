//! Edits to a text at its syntax nodes, in the text's own layout. No comment is ever dropped: one that stood inside
//! what is replaced or removed moves to a line of its own above.

use std::ops::Range;

use super::print::{TextLayout, line_end};
use super::syntax::{SyntaxEntry, SyntaxNode, comment_length};
use crate::Value;

const BLANK: [char; 2] = [' ', '\t'];
const LINE_END: [char; 2] = ['\n', '\r'];

pub struct Splicer<'a> {
    text: &'a str,
    layout: TextLayout<'a>,
    /// The offset after each CR and LF.
    line_starts: Vec<usize>,
    edits: Vec<(Range<usize>, String)>,
}

/// A new field, or with no key a new list item.
pub struct Addition {
    pub key: Option<&'static str>,
    pub value: Value,
    /// Fields that equal this value's are left out.
    pub implied: Option<Value>,
}

impl Addition {
    fn is_record_item(&self) -> bool {
        self.key.is_none() && !self.value.fields().is_empty()
    }
}

/// The start of the nearest line above a node before which a comment can stand.
#[derive(Clone, Copy, Default)]
pub struct Anchor(usize);

impl<'a> Splicer<'a> {
    pub fn new(text: &'a str, root: &SyntaxNode) -> Self {
        let line_starts = text.match_indices(LINE_END).map(|(end, _)| end + 1).collect();
        let mut splicer = Self {
            text,
            layout: TextLayout { step: "    ", newline: line_end(text), stacks_records: true },
            line_starts,
            edits: Vec::new(),
        };
        if let Some(entry) = root.entries().iter().find(|entry| splicer.own_line(entry.start).is_some()) {
            splicer.layout.step = splicer.indent(entry.start);
        }
        splicer
    }

    pub fn finish(mut self) -> String {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut out, mut at) = (String::with_capacity(self.text.len()), 0);
        for (range, replacement) in &self.edits {
            out.extend([&self.text[at..range.start.max(at)], replacement]);
            at = range.end.max(at);
        }
        out + &self.text[at..]
    }

    pub fn anchor(&self, at: usize, outer: Anchor) -> Anchor {
        self.own_line(at).map_or(outer, Anchor)
    }

    pub fn overwrite(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.edits.push((range, text.into()));
    }

    pub fn replace(&mut self, node: &SyntaxNode, value: &Value, implied: Option<&Value>, anchor: Anchor) {
        self.rescue_comments(node.span.clone(), [node], anchor);
        let mut out = String::new();
        let (line, indent) = (self.line_start(node.span.start), self.indent(node.span.start));
        self.layout.write(value, implied, indent, node.span.start - line - indent.len(), &mut out);
        let old = &self.text[node.span.clone()];
        let whole = matches!(value, Value::F32(_) | Value::F64(_)) && !out.contains(['.', 'e']);
        if whole && old.contains('.') {
            out.push_str(".0");
        }
        self.overwrite(node.span.clone(), out);
    }

    /// Adds entries to a group, after `previous` or else at its start.
    pub fn insert(&mut self, group: &SyntaxNode, previous: Option<&SyntaxEntry>, additions: &[Addition]) {
        let inside = group.head().end;
        let after = previous.map_or(inside, |entry| entry.comma.map_or(entry.value.span.end, |comma| comma + 1));
        let neighbor = previous.or(group.entries().first());
        let indent = match neighbor {
            Some(entry) => self.indent(entry.start).to_owned(),
            None => format!("{}{}", self.indent(inside), self.layout.step),
        };
        let texts: Vec<String> = additions.iter().map(|addition| self.spell(addition, &indent)).collect();
        let lines: String = texts.iter().flat_map(|text| [self.layout.newline, &indent, text, ","]).collect();
        let one_to_a_line = neighbor.is_none_or(|entry| self.own_line(entry.start).is_some());
        match (self.quiet_until_line_end(after).filter(|_| one_to_a_line), previous) {
            (Some(end), Some(SyntaxEntry { comma: None, .. })) => {
                self.overwrite(after..after, ",");
                self.overwrite(end..end, &lines[..lines.len() - 1]);
            }
            (Some(end), _) => self.overwrite(end..end, lines),
            (None, Some(SyntaxEntry { value, .. })) => {
                self.overwrite(value.span.end..value.span.end, format!(", {}", texts.join(", ")));
            }
            (None, None) => match neighbor {
                Some(first) => self.overwrite(first.start..first.start, texts.join(", ") + ", "),
                None if texts.len() == 1 && !texts[0].contains(LINE_END) && !additions[0].is_record_item() => {
                    self.overwrite(inside..inside, &texts[0])
                }
                None => self.overwrite(inside..inside, [&lines, self.layout.newline, self.indent(inside)].concat()),
            },
        }
    }

    /// Removes the entries of a group at `indices`, which rise.
    pub fn remove(&mut self, group: &SyntaxNode, indices: &[usize], anchor: Anchor) {
        let entries = group.entries();
        let mut runs: Vec<Range<usize>> = Vec::new();
        for entry in indices.iter().map(|index| &entries[*index]) {
            let span = entry.start..entry.comma.map_or(entry.value.span.end, |comma| comma + 1);
            match runs.last_mut() {
                Some(run) if self.text[run.end..span.start].trim().is_empty() => run.end = span.end,
                _ => runs.push(span.clone()),
            }
            let start = runs.last().map_or(span.start, |run| run.start);
            self.rescue_comments(span, [&entry.value], self.anchor(start, anchor));
        }
        for run in runs {
            let range = self.with_spacing(run);
            self.overwrite(range, "");
        }
        // A group that had no trailing comma gains none.
        let last_kept = (0..entries.len()).rev().find(|index| indices.binary_search(index).is_err());
        if entries.last().is_some_and(|last| last.comma.is_none())
            && let Some(comma) = last_kept.and_then(|index| entries[index].comma)
        {
            self.overwrite(comma..comma + 1, "");
        }
    }

    fn spell(&self, addition: &Addition, indent: &str) -> String {
        let mut out = addition.key.map_or(String::new(), |key| format!("{key}: "));
        self.layout.write(&addition.value, addition.implied.as_ref(), indent, out.len(), &mut out);
        out
    }

    /// `run` with the blanks, or the whole lines, that would be left over without it.
    fn with_spacing(&self, run: Range<usize>) -> Range<usize> {
        let rest = self.text[run.end..].trim_start_matches(BLANK);
        let end = self.text.len() - rest.len();
        match self.own_line(run.start) {
            Some(line) if rest.starts_with(LINE_END) => line..end + line_end(rest).len(),
            None if rest.starts_with([')', ']', '\n', '\r']) => {
                self.text[..run.start].trim_end_matches(BLANK).len()..run.end
            }
            _ => run.start..end,
        }
    }

    /// Moves the comments in `span`, which holds `nodes`, to the anchor.
    fn rescue_comments<'n>(
        &mut self,
        span: Range<usize>,
        nodes: impl IntoIterator<Item = &'n SyntaxNode<'n>>,
        anchor: Anchor,
    ) {
        let mut at = span.start;
        for node in nodes {
            self.rescue_from_gap(at..node.span.start, anchor);
            if let Some(group) = node.group() {
                self.rescue_comments(
                    node.span.clone(),
                    group.entries.iter().map(|entry| &entry.value).collect::<Vec<_>>(),
                    anchor,
                );
            }
            at = node.span.end;
        }
        self.rescue_from_gap(at..span.end, anchor);
    }

    /// A gap between values holds no strings, so each slash in it opens a comment.
    fn rescue_from_gap(&mut self, gap: Range<usize>, Anchor(line): Anchor) {
        let mut rest = &self.text[gap];
        while let Some(slash) = rest.find('/') {
            let (comment, after) = rest[slash..].split_at(comment_length(&rest[slash..]).unwrap_or(1));
            self.overwrite(line..line, [self.indent(line), comment, self.layout.newline].concat());
            rest = after;
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.line_starts[..self.line_starts.partition_point(|start| *start <= at)].last().map_or(0, |start| *start)
    }

    fn indent(&self, at: usize) -> &'a str {
        let line = &self.text[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches(BLANK).len()]
    }

    /// The start of the line, if only blanks come before `at` on it.
    fn own_line(&self, at: usize) -> Option<usize> {
        let before = self.text[..at].trim_end_matches(BLANK);
        (before.is_empty() || before.ends_with(LINE_END)).then_some(before.len())
    }

    /// The end of the line, if only blanks and comments come after `at` on it.
    fn quiet_until_line_end(&self, at: usize) -> Option<usize> {
        let mut rest = self.text[at..].trim_start_matches(BLANK);
        while let Some(length) = comment_length(rest) {
            rest = rest[length..].trim_start_matches(BLANK);
        }
        rest.starts_with(LINE_END).then_some(self.text.len() - rest.len())
    }
}
