//! Values as RON text laid out for people: what fits on a line stays on one.

use crate::assets::schema::Value;

const LINE_WIDTH: usize = 100;

/// How a text is laid out.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    /// One level of indentation.
    pub step: &'a str,
    pub newline: &'a str,
}

pub fn print_file(name: &str, format: u32, root: &Value) -> String {
    let layout = Layout { step: "    ", newline: "\n" };
    let mut out = format!("{name}(\n");
    if root.fields().iter().all(|field| field.name != "format") {
        out += &format!("{}format: {format},\n", layout.step);
    }
    layout.write_lines(root, layout.step, &mut out);
    out + ")\n"
}

impl Layout<'_> {
    /// Writes `value` on a line that is indented by `indent` and already holds `used` more characters.
    pub fn write(self, value: &Value, indent: &str, used: usize, out: &mut String) {
        let line = value.to_string();
        if indent.len() + used + line.len() < LINE_WIDTH || value.children().is_empty() {
            return out.push_str(&line);
        }
        let (name, open, close) = match value {
            Value::List(_) => ("", '[', ']'),
            Value::Optional(_) => ("Some", '(', ')'),
            Value::Variant(choice, index, _) => (choice.variants[*index].name, '(', ')'),
            _ => ("", '(', ')'),
        };
        out.push_str(name);
        out.push(open);
        if value.is_wrapper() {
            self.write(&value.children()[0], indent, used + name.len() + 2, out);
        } else {
            out.push_str(self.newline);
            self.write_lines(value, &format!("{indent}{}", self.step), out);
            out.push_str(indent);
        }
        out.push(close);
    }

    fn write_lines(self, parent: &Value, indent: &str, out: &mut String) {
        for (index, child) in parent.children().iter().enumerate() {
            let key = parent.fields().get(index).map_or(String::new(), |field| format!("{}: ", field.name));
            out.extend([indent, &key]);
            self.write(child, indent, key.len(), out);
            out.extend([",", self.newline]);
        }
    }
}
