//! Rust types to and from [`Value`], and the rules that hold between their fields.

use crate::problem::Problems;
use crate::value::{Kind, Value};

/// A type that can stand in a file. `record!` and `choice!` implement it.
pub trait Reflect: Sized {
    const SCHEMA: Kind;

    fn to_value(&self) -> Value;

    /// `None` when the value is of another kind.
    fn from_value(value: &Value) -> Option<Self>;

    /// Runs the `check` functions of this type and of all that it holds.
    fn run_checks(&self, _problems: &mut Problems) {}

    /// The typed value that `value` describes, unless it breaks a range or a rule.
    fn checked(value: &Value) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        value.check_ranges(None, &mut problems);
        problems.name_paths();
        let Some(typed) = Self::from_value(value) else {
            problems.add("", format_args!("this is no {}", Self::SCHEMA.name().unwrap_or("value of its kind")));
            return Err(problems);
        };
        if problems.is_empty() {
            typed.run_checks(&mut problems);
        }
        if problems.is_empty() { Ok(typed) } else { Err(problems) }
    }

    /// What reading this value from a file would complain of.
    fn problems(&self) -> Problems {
        Self::checked(&self.to_value()).err().unwrap_or_default()
    }
}

macro_rules! reflect_plain {
    ($($type:ty => $form:ident),*) => {$(
        impl Reflect for $type {
            const SCHEMA: Kind = Kind::$form;

            fn to_value(&self) -> Value {
                Value::$form(self.to_owned())
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$form(plain) = value { Some(plain.to_owned()) } else { None }
            }
        }
    )*};
}
reflect_plain!(bool => Bool, f32 => F32, f64 => F64, String => Text);

macro_rules! reflect_integers {
    ($($type:ty),*) => {$(
        impl Reflect for $type {
            const SCHEMA: Kind = Kind::Integer { min: <$type>::MIN as i128, max: <$type>::MAX as i128 };

            fn to_value(&self) -> Value {
                Value::Integer(*self as i128)
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::Integer(whole) = value { (*whole).try_into().ok() } else { None }
            }
        }
    )*};
}
reflect_integers!(u8, u16, u32, u64, usize, i32, i64);

impl<T: Reflect> Reflect for Option<T> {
    const SCHEMA: Kind = Kind::Optional(&T::SCHEMA);

    fn to_value(&self) -> Value {
        Value::Optional(self.as_ref().map(|inner| Box::new(inner.to_value())))
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Optional(None) => Some(None),
            Value::Optional(Some(inner)) => T::from_value(inner).map(Some),
            _ => None,
        }
    }

    fn run_checks(&self, problems: &mut Problems) {
        if let Some(inner) = self {
            inner.run_checks(problems);
        }
    }
}

impl<T: Reflect> Reflect for Vec<T> {
    const SCHEMA: Kind = Kind::List(&T::SCHEMA);

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(items) = value { items.iter().map(T::from_value).collect() } else { None }
    }

    fn run_checks(&self, problems: &mut Problems) {
        check_items(self, problems);
    }
}

impl<T: Reflect, const N: usize> Reflect for [T; N] {
    const SCHEMA: Kind = Kind::Tuple(&T::SCHEMA, N);

    fn to_value(&self) -> Value {
        Value::Tuple(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Tuple(items) = value else { return None };
        items.iter().map(T::from_value).collect::<Option<Vec<T>>>()?.try_into().ok()
    }

    fn run_checks(&self, problems: &mut Problems) {
        check_items(self, problems);
    }
}

fn check_items<T: Reflect>(items: &[T], problems: &mut Problems) {
    for (index, item) in items.iter().enumerate() {
        problems.within(index, |problems| item.run_checks(problems));
    }
}
