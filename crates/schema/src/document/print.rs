//! Values as RON text laid out for people: what fits on a line stays on one.

use crate::Value;

const LINE_WIDTH: usize = 100;

/// How a text is laid out.
#[derive(Clone, Copy)]
pub(super) struct TextLayout<'a> {
    /// One level of indentation.
    pub step: &'a str,
    pub newline: &'a str,
    /// Gives each record of a list a line even where all would fit on one, since a list being edited will grow.
    pub stacks_records: bool,
}

pub fn print_file(name: &str, format: u32, root: &Value) -> String {
    let layout = TextLayout { step: "    ", newline: "\n", stacks_records: false };
    let mut out = format!("{name}(\n");
    if root.fields().iter().all(|field| field.name != "format") {
        out += &format!("{}format: {format},\n", layout.step);
    }
    layout.write_lines(root, None, layout.step, &mut out);
    out + ")\n"
}

impl TextLayout<'_> {
    /// Writes `value` on a line that is indented by `indent` and already holds `used` more characters. `implied` is
    /// what the reader would fill left-out fields from; fields that equal it are left out.
    pub fn write(self, value: &Value, implied: Option<&Value>, indent: &str, used: usize, out: &mut String) {
        let start = out.len();
        let fits = write_line(value, implied, start + LINE_WIDTH.saturating_sub(indent.len() + used), out);
        if (fits && !(self.stacks_records && holds_records(value, implied))) || value.children().is_empty() {
            return;
        }
        out.truncate(start);
        let (name, open, close) = brackets(value);
        out.extend([name, open]);
        if let Some((_, inner, implied)) = spelled(value, implied).next().filter(|_| value.is_wrapper()) {
            self.write(inner, implied, indent, used + name.len() + 2, out);
        } else {
            out.push_str(self.newline);
            self.write_lines(value, implied, &format!("{indent}{}", self.step), out);
            out.push_str(indent);
        }
        out.push_str(close);
    }

    fn write_lines(self, parent: &Value, implied: Option<&Value>, indent: &str, out: &mut String) {
        for (key, child, implied) in spelled(parent, implied) {
            out.extend([indent, key, colon(key)]);
            self.write(child, implied, indent, key.len() + 3, out);
            out.extend([",", self.newline]);
        }
    }
}

/// Whether what would be written has a list of records in it.
fn holds_records(value: &Value, implied: Option<&Value>) -> bool {
    matches!(value, Value::List(items) if items.iter().any(|item| !item.fields().is_empty()))
        || spelled(value, implied).any(|(_, child, implied)| holds_records(child, implied))
}

/// Writes on one line, and gives up with `false` once `out` is longer than `limit`.
fn write_line(value: &Value, implied: Option<&Value>, limit: usize, out: &mut String) -> bool {
    if value.children().is_empty() {
        out.push_str(&value.to_string());
        return out.len() <= limit;
    }
    let (name, open, close) = brackets(value);
    out.extend([name, open]);
    for (index, (key, child, implied)) in spelled(value, implied).enumerate() {
        out.extend([if index > 0 { ", " } else { "" }, key, colon(key)]);
        if !write_line(child, implied, limit, out) {
            return false;
        }
    }
    out.push_str(close);
    out.len() <= limit
}

/// The children to write: each with its key, if it has one, and what is implied for it.
fn spelled<'v>(
    parent: &'v Value,
    implied: Option<&'v Value>,
) -> impl Iterator<Item = (&'static str, &'v Value, Option<&'v Value>)> {
    let implied = implied.filter(|implied| match (parent, implied) {
        (Value::Variant(_, index, _), Value::Variant(_, same, _)) => index == same,
        pair => matches!(pair, (Value::Record(..), Value::Record(..)) | (Value::Optional(_), Value::Optional(_))),
    });
    parent.children().iter().enumerate().filter_map(move |(index, child)| {
        let field = parent.fields().get(index);
        let key = field.map_or("", |field| field.name);
        let implied = implied.and_then(|implied| implied.children().get(index));
        let is_unset = || field.is_some_and(|field| field.sparse && (field.default)() == *child);
        (key.is_empty() || !implied.map_or_else(is_unset, |implied| implied == child)).then_some((key, child, implied))
    })
}

fn brackets(value: &Value) -> (&'static str, &'static str, &'static str) {
    match value {
        Value::List(_) => ("", "[", "]"),
        Value::Optional(_) => ("Some", "(", ")"),
        Value::Variant(choice, index, _) => (choice.variants[*index].name, "(", ")"),
        _ => ("", "(", ")"),
    }
}

fn colon(key: &str) -> &'static str {
    if key.is_empty() { "" } else { ": " }
}

/// The line end of the first line: LF if there is none.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}
