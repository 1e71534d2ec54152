//! Any asset, or any part of one, as a tree that generic code can walk, and the description of its type that the macros
//! build. Each refers to the other. A value prints as RON on one line.

use std::fmt;

use crate::problem::Problems;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Bool,
    F32,
    F64,
    /// A whole number, with the limits of its Rust type.
    Integer {
        min: i128,
        max: i128,
    },
    Text,
    Optional(&'static Kind),
    List(&'static Kind),
    /// A fixed number of items, written `(1, 2, 3)`.
    Tuple(&'static Kind, usize),
    Record(&'static Record),
    Choice(&'static Choice),
}

#[derive(Debug)]
pub struct Record {
    pub name: &'static str,
    pub help: &'static str,
    pub fields: &'static [Field],
}

#[derive(Debug)]
pub struct Choice {
    pub name: &'static str,
    pub help: &'static str,
    pub variants: &'static [Variant],
}

#[derive(Debug)]
pub struct Variant {
    pub name: &'static str,
    pub help: &'static str,
    /// A variant such as `Steps([…])` has one field with no name.
    pub fields: &'static [Field],
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    /// Inclusive. It holds for each number in an option, list or tuple.
    pub range: Option<(f64, f64)>,
    pub kind: Kind,
    pub default: fn() -> Value,
    /// Left out of written text while it has its default.
    pub sparse: bool,
}

impl Kind {
    pub fn is_number(self) -> bool {
        matches!(self, Self::F32 | Self::F64 | Self::Integer { .. })
    }

    /// The name of a record or a choice.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Record(record) => Some(record.name),
            Self::Choice(choice) => Some(choice.name),
            _ => None,
        }
    }

    /// The kind inside any options.
    pub fn required(self) -> Self {
        match self {
            Self::Optional(inner) => inner.required(),
            other => other,
        }
    }

    /// The nearest value of this kind, which is a kind of number.
    pub fn number(self, number: f64) -> Value {
        match self {
            Self::F32 => Value::F32(number as f32),
            Self::Integer { min, max } => Value::Integer((number.round() as i128).clamp(min, max)),
            _ => Value::F64(number),
        }
    }

    /// What a new list item or a newly enabled option holds: defaults, with bare numbers as near 0 as `range` allows.
    pub fn blank(self, range: Option<(f64, f64)>) -> Value {
        let number = range.map_or(0.0, |(low, high)| 0f64.max(low).min(high));
        match self {
            Self::Bool => Value::Bool(false),
            Self::F32 | Self::F64 | Self::Integer { .. } => self.number(number),
            Self::Text => Value::Text(String::new()),
            Self::Optional(_) => Value::Optional(None),
            Self::List(_) => Value::List(Vec::new()),
            Self::Tuple(item, count) => Value::Tuple(vec![item.blank(range); count]),
            Self::Record(record) => Value::Record(record, defaults(record.fields)),
            Self::Choice(choice) => choice.blank(0),
        }
    }
}

impl Choice {
    /// The variant at `index`, with its defaults.
    pub fn blank(&'static self, index: usize) -> Value {
        Value::Variant(self, index, defaults(self.variants[index].fields))
    }
}

impl Variant {
    /// The one unnamed field of a variant such as `Steps([…])`.
    pub fn wrapped(&self) -> Option<&'static Field> {
        self.fields.first().filter(|field| field.name.is_empty())
    }
}

impl Field {
    /// The range in words, such as `1 to 6000 rpm`.
    pub fn range_text(&self) -> Option<String> {
        // A limit that came from an f32 constant would otherwise show its binary error.
        let shown = |limit: f64| match self.kind.required() {
            Kind::F32 => (limit as f32).to_string(),
            _ => limit.to_string(),
        };
        self.range.map(|(low, high)| format!("{} to {} {}", shown(low), shown(high), self.unit).trim_end().to_owned())
    }

    /// Why `number` may not stand in this field, if it may not. The words follow the number's path.
    pub fn refusal(&self, number: &Value) -> Option<String> {
        let (low, high) = self.range.unwrap_or((f64::MIN, f64::MAX));
        let (finite, inside) = match *number {
            Value::F32(x) => (x.is_finite(), (low as f32..=high as f32).contains(&x)),
            Value::F64(x) => (x.is_finite(), (low..=high).contains(&x)),
            Value::Integer(x) => (true, (low..=high).contains(&(x as f64))),
            _ => return None,
        };
        if !finite {
            Some(format!("is {number}; it must be a finite number"))
        } else if !inside {
            Some(format!("is {number}; it must be between {}", self.range_text()?.replacen(" to ", " and ", 1)))
        } else {
            None
        }
    }
}

fn defaults(fields: &[Field]) -> Vec<Value> {
    fields.iter().map(|field| (field.default)()).collect()
}

// Constants have no fixed address, so descriptions are told apart by name.
impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Clone, PartialEq)]
pub enum Value {
    Bool(bool),
    F32(f32),
    F64(f64),
    Integer(i128),
    Text(String),
    Optional(Option<Box<Value>>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// Every field, in the order of the description.
    Record(&'static Record, Vec<Value>),
    /// The index of a variant, and its fields.
    Variant(&'static Choice, usize, Vec<Value>),
}

impl Value {
    pub fn some(inner: Self) -> Self {
        Self::Optional(Some(Box::new(inner)))
    }

    /// The number as it was typed: an f32 of 0.7 gives 0.7, not 0.699999988.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::F32(x) => x.to_string().parse().ok(),
            Self::F64(x) => Some(*x),
            Self::Integer(x) => Some(*x as f64),
            Self::Optional(inner) => inner.as_ref()?.as_f64(),
            _ => None,
        }
    }

    /// The descriptions of [`Self::children`], for a record or a variant.
    pub fn fields(&self) -> &'static [Field] {
        match self {
            Self::Record(record, _) => record.fields,
            Self::Variant(choice, index, _) => choice.variants[*index].fields,
            _ => &[],
        }
    }

    /// Fields, items, or the content of an option.
    pub fn children(&self) -> &[Self] {
        match self {
            Self::List(all) | Self::Tuple(all) | Self::Record(_, all) | Self::Variant(_, _, all) => all,
            Self::Optional(Some(inner)) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match self {
            Self::List(all) | Self::Tuple(all) | Self::Record(_, all) | Self::Variant(_, _, all) => all,
            Self::Optional(Some(inner)) => std::slice::from_mut(inner),
            _ => &mut [],
        }
    }

    /// Adds a problem for each number that is not finite, or is outside the range of the field that holds it.
    pub fn check_ranges(&self, holder: Option<&Field>, problems: &mut Problems) {
        if let Some(cause) = holder.and_then(|field| field.refusal(self)) {
            problems.add("", cause);
        }
        for (index, child) in self.children().iter().enumerate() {
            match (self, self.fields().get(index)) {
                (Self::Optional(_), _) => child.check_ranges(holder, problems),
                (_, Some(field)) => problems.within(field.name, |problems| child.check_ranges(Some(field), problems)),
                (_, None) => problems.within(index, |problems| child.check_ranges(holder, problems)),
            }
        }
    }

    fn write_children(&self, out: &mut fmt::Formatter<'_>, open: &str, close: &str) -> fmt::Result {
        out.write_str(open)?;
        for (index, child) in self.children().iter().enumerate() {
            if index > 0 {
                out.write_str(", ")?;
            }
            if let Some(field) = self.fields().get(index).filter(|field| !field.name.is_empty()) {
                write!(out, "{}: ", field.name)?;
            }
            write!(out, "{child}")?;
        }
        out.write_str(close)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PLAIN: std::ops::Range<f64> = 1e-7..1e16;
        match self {
            Self::Bool(x) => write!(out, "{x}"),
            Self::F32(x) if *x != 0.0 && !PLAIN.contains(&f64::from(x.abs())) => write!(out, "{x:e}"),
            Self::F64(x) if *x != 0.0 && !PLAIN.contains(&x.abs()) => write!(out, "{x:e}"),
            Self::F32(x) => write!(out, "{x}"),
            Self::F64(x) => write!(out, "{x}"),
            Self::Integer(x) => write!(out, "{x}"),
            Self::Text(text) => write_quoted(text, out),
            Self::Optional(None) => out.write_str("None"),
            Self::Optional(Some(_)) => self.write_children(out, "Some(", ")"),
            Self::List(_) => self.write_children(out, "[", "]"),
            Self::Tuple(_) | Self::Record(..) => self.write_children(out, "(", ")"),
            Self::Variant(choice, index, fields) => {
                out.write_str(choice.variants[*index].name)?;
                if fields.is_empty() { Ok(()) } else { self.write_children(out, "(", ")") }
            }
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

fn write_quoted(text: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.write_str("\"")?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(out, "\\{letter}")?,
            '\n' | '\r' | '\t' => write!(out, "{}", letter.escape_default())?,
            _ if letter.is_control() || letter == '\u{feff}' => write!(out, "{}", letter.escape_unicode())?,
            _ => write!(out, "{letter}")?,
        }
    }
    out.write_str("\"")
}
