//! The description of a type, as the macros build it at compile time.

use super::Value;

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
