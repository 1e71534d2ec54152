//! Finding the value at a path, which passes through options and through the current variant of a choice.

use crate::names::field_suggestion;
use crate::path::path_segments;
use crate::value::{Field, Kind, Value};

/// The end of a path.
pub struct PathEnd<'a> {
    pub value: &'a mut Value,
    pub kind: Kind,
    /// The nearest field on the way, which gives label, unit and range.
    pub field: Option<&'static Field>,
}

impl Value {
    pub fn at(&self, path: &str) -> Option<&Self> {
        path_segments(path).try_fold(self, |mut value, segment| {
            while value.is_wrapper() {
                value = value.children().first()?;
            }
            value.children().get(value.index_of(segment)?)
        })
    }

    /// Walks to `path` in a value of `kind`, filling any `None` on the way with defaults. The error is a cause for users.
    pub fn reach(&mut self, kind: Kind, path: &str) -> Result<PathEnd<'_>, String> {
        path_segments(path).try_fold(PathEnd { value: self, kind, field: None }, |found, segment| {
            let found = found.unwrapped();
            let index = found.value.index_of(segment).ok_or_else(|| found.value.lacks(segment))?;
            Ok(found.child(index))
        })
    }

    /// An option, or a variant such as `Steps([…])`: neither takes a segment of a path.
    pub fn is_wrapper(&self) -> bool {
        matches!(self, Self::Optional(_)) || self.fields().first().is_some_and(|field| field.name.is_empty())
    }

    fn index_of(&self, segment: &str) -> Option<usize> {
        match self {
            Self::List(items) | Self::Tuple(items) => segment.parse().ok().filter(|index| *index < items.len()),
            _ => self.fields().iter().position(|field| field.name == segment),
        }
    }

    fn lacks(&self, segment: &str) -> String {
        let hint = field_suggestion(segment, self.fields().iter().map(|field| [field.name, field.label]));
        match self {
            Self::List(items) | Self::Tuple(items) => {
                format!("no item `{segment}` in a list of {}; items count from 0", items.len())
            }
            Self::Record(..) => format!("unknown field `{segment}`{hint}"),
            Self::Variant(choice, index, _) => {
                let name = choice.variants[*index].name;
                match choice.variants.iter().find(|other| other.fields.iter().any(|field| field.name == segment)) {
                    Some(other) => format!("`{name}` has no field `{segment}`; `{}` has", other.name),
                    None => format!("`{name}` has no field `{segment}`{hint}"),
                }
            }
            _ => format!("`{segment}` is looked for in {self}, which has no fields"),
        }
    }
}

impl PathEnd<'_> {
    /// What is inside any options and wrapping variants.
    pub fn unwrapped(mut self) -> Self {
        while self.value.is_wrapper() {
            if let (Value::Optional(None), Kind::Optional(inner)) = (&*self.value, self.kind) {
                let default =
                    self.field.filter(|field| matches!(field.kind, Kind::Optional(_))).map(|field| (field.default)());
                *self.value = match default {
                    Some(filled @ Value::Optional(Some(_))) => filled,
                    _ => Value::some(inner.blank(self.field.and_then(|field| field.range))),
                };
            }
            self = self.child(0);
        }
        self
    }

    fn child(self, index: usize) -> Self {
        let field = self.value.fields().get(index);
        let kind = match (field, self.kind) {
            (Some(field), _) => field.kind,
            (None, Kind::Optional(item) | Kind::List(item) | Kind::Tuple(item, _)) => *item,
            (None, other) => other,
        };
        Self { value: &mut self.value.children_mut()[index], kind, field: field.or(self.field) }
    }
}
