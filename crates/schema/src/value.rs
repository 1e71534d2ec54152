//! Any asset, or any part of one, as a tree that generic code can walk. It prints as RON on one line.

use std::fmt;

use super::{Choice, Field, Problems, Record};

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
