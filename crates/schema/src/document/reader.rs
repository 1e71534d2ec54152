//! A syntax tree to a [`Value`] of a given kind. It goes on after a fault, so that one pass finds them all.

use std::ops::Range;

use super::error::{MAX_FAULTS, UnplacedFault, line_and_column};
use super::literal;
use super::syntax::{Dialect, SyntaxEntry, SyntaxForm, SyntaxNode};
use crate::names::{excerpt, field_suggestion, folded, suggestion};
use crate::{Choice, Field, Kind, Value};

/// What the reader needs of an asset's type, so that it is compiled once for all of them.
#[derive(Clone, Copy)]
pub struct Header {
    pub name: &'static str,
    pub kind: Kind,
    pub format: u32,
    pub max_bytes: usize,
}

pub struct ValueReader<'a> {
    text: &'a str,
    dialect: Dialect,
    flaws: Vec<UnplacedFault>,
}

/// The content of an option that is not `None`: the `x` of `Some(x)`, or the bare value.
pub fn inside_option<'n, 'a>(node: &'n SyntaxNode<'a>) -> &'n SyntaxNode<'a> {
    node.wrapped().filter(|_| node.name() == Some("Some")).unwrap_or(node)
}

impl<'a> ValueReader<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        Self { text, dialect, flaws: Vec::new() }
    }

    pub fn finish(self, value: Option<Value>) -> Result<Value, Vec<UnplacedFault>> {
        value.filter(|_| self.flaws.is_empty()).ok_or(self.flaws)
    }

    fn refuse<T>(&mut self, span: Range<usize>, cause: impl FnOnce() -> String) -> Option<T> {
        if self.flaws.len() < MAX_FAULTS {
            self.flaws.push(UnplacedFault::new(span, cause()));
        }
        None
    }

    fn mismatch<T>(&mut self, node: &SyntaxNode, wanted: &str) -> Option<T> {
        let found = &self.text[node.head()];
        self.refuse(node.head(), || format!("expected {wanted}, found `{}`", excerpt(found)))
    }

    /// Refuses a group whose entries do not fit, naming a decimal comma if one explains it.
    fn misfit<T>(&mut self, node: &SyntaxNode, span: Range<usize>, cause: impl FnOnce() -> String) -> Option<T> {
        if self.flaws.len() >= MAX_FAULTS {
            return None;
        }
        match node.group().and_then(|group| group.decimal_comma(self.text)) {
            Some(flaw) => self.refuse(flaw.span, || flaw.cause),
            None => self.refuse(span, cause),
        }
    }

    pub fn file(&mut self, root: &SyntaxNode, header: Header) -> Option<Value> {
        let (Kind::Record(record), Some(group)) = (header.kind, root.group().filter(|group| !group.square)) else {
            return self.mismatch(root, &format!("`{}(…)`", header.name));
        };
        if group.name.is_some_and(|name| name != header.name) {
            return self.mismatch(root, &format!("`{}(…)`", header.name));
        }
        let is_format = |entry: &&SyntaxEntry| entry.key == Some("format");
        // A newer file may hold anything, so its version is the only fault worth naming.
        for entry in group.entries.iter().filter(is_format) {
            let Some(Value::Integer(format)) = self.integer(&entry.value, 1, u32::MAX.into()) else { return None };
            if format > header.format.into() {
                let Header { name, format: known, .. } = header;
                return self.refuse(entry.value.head(), || {
                    format!("this {name} has format {format}, from a newer Hitlab; this one reads up to format {known}")
                });
            }
        }
        let declared = record.fields.iter().any(|field| field.name == "format");
        let entries = group.entries.iter().filter(|entry| declared || !is_format(entry));
        Some(Value::Record(record, self.fields(root, entries, record.fields, None)))
    }

    /// `base` fills the fields that the text leaves out; without one, their own defaults do.
    pub fn value(&mut self, node: &SyntaxNode, kind: Kind, base: Option<&Value>) -> Option<Value> {
        match (kind, &node.form) {
            (Kind::Bool, SyntaxForm::Word(word @ ("true" | "false"))) => Some(Value::Bool(*word == "true")),
            (Kind::Bool, _) => self.mismatch(node, "`true` or `false`"),
            (Kind::F32, _) => self.float(node, |token| literal::float32(token).map(|x| (Value::F32(x), x.is_finite()))),
            (Kind::F64, _) => self.float(node, |token| literal::float64(token).map(|x| (Value::F64(x), x.is_finite()))),
            (Kind::Integer { min, max }, _) => self.integer(node, min, max),
            (Kind::Text, SyntaxForm::Text(text)) => Some(Value::Text(text.to_string())),
            (Kind::Text, _) => self.mismatch(node, "text in double quotes"),
            (Kind::Optional(inner), SyntaxForm::Word(word)) if self.means_none(word, *inner) => {
                Some(Value::Optional(None))
            }
            (Kind::Optional(inner), _) => {
                self.value(inside_option(node), *inner, base.and_then(|base| base.children().first())).map(Value::some)
            }
            (Kind::List(item), SyntaxForm::Group(group)) if group.square => self.items(node, *item).map(Value::List),
            (Kind::List(_), _) => self.mismatch(node, "a list in `[…]`"),
            (Kind::Tuple(item, count), SyntaxForm::Group(group)) if group.name.is_none() => match group.entries.len() {
                found if found == count => self.items(node, *item).map(Value::Tuple),
                found => self.misfit(node, node.head(), || format!("expected {count} values, found {found}")),
            },
            (Kind::Tuple(_, count), _) => self.mismatch(node, &format!("{count} values in `(…)`")),
            (Kind::Record(record), SyntaxForm::Group(group))
                if !group.square && group.name.is_none_or(|name| name == record.name) =>
            {
                Some(Value::Record(record, self.fields(node, group.entries.iter(), record.fields, base)))
            }
            (Kind::Record(record), _) => self.mismatch(
                node,
                &format!("fields in brackets, as in `({}: …)`", record.fields.first().map_or("", |field| field.name)),
            ),
            (Kind::Choice(choice), _) => self.variant(node, choice, base),
        }
    }

    fn means_none(&self, word: &str, inner: Kind) -> bool {
        let is_variant =
            matches!(inner, Kind::Choice(choice) if choice.variants.iter().any(|variant| variant.name == "None"));
        word == "None" || (self.dialect == Dialect::CommandLine && word == "none" && !is_variant)
    }

    /// `parse` gives the number and whether it is finite.
    fn float(&mut self, node: &SyntaxNode, parse: fn(&str) -> Option<(Value, bool)>) -> Option<Value> {
        let (SyntaxForm::Number(token) | SyntaxForm::Word(token)) = node.form else {
            return self.mismatch(node, "a number");
        };
        match parse(token) {
            Some((number, true)) => Some(number),
            Some(_) if token.contains(|c: char| c.is_ascii_digit()) => {
                self.refuse(node.head(), || format!("`{}` is too large to be a finite number", excerpt(token)))
            }
            Some(_) => self.refuse(node.head(), || format!("`{token}` is not a finite number")),
            None => self.mismatch(node, "a number"),
        }
    }

    fn integer(&mut self, node: &SyntaxNode, min: i128, max: i128) -> Option<Value> {
        let SyntaxForm::Number(token) = node.form else { return self.mismatch(node, "a whole number") };
        match literal::whole_number(token) {
            Some(whole) if whole < min => self.mismatch(node, &format!("a whole number of at least {min}")),
            Some(whole) if whole > max => self.mismatch(node, &format!("a whole number of at most {max}")),
            Some(whole) => Some(Value::Integer(whole)),
            None => self.mismatch(node, "a whole number"),
        }
    }

    fn items(&mut self, node: &SyntaxNode, item: Kind) -> Option<Vec<Value>> {
        let mut items = Vec::with_capacity(node.entries().len());
        for entry in node.entries() {
            if let Some(key) = entry.key {
                return self.refuse(entry.start..entry.start + key.len(), || {
                    format!("expected a value, found the field `{}`; are its brackets missing?", excerpt(key))
                });
            }
            items.extend(self.value(&entry.value, item, None));
        }
        Some(items)
    }

    fn variant(&mut self, node: &SyntaxNode, choice: &'static Choice, base: Option<&Value>) -> Option<Value> {
        let names = || choice.variants.iter().map(|variant| variant.name);
        let Some(name) = node.name() else {
            return self.mismatch(node, &format!("one of {}", names().collect::<Vec<_>>().join(", ")));
        };
        let loose = self.dialect == Dialect::CommandLine;
        let Some(index) = names().position(|known| known == name || (loose && folded(known) == folded(name))) else {
            let span = node.span.start..node.span.start + name.len();
            return self.refuse(span, || format!("unknown choice `{}`{}", excerpt(name), suggestion(name, names())));
        };
        let variant = &choice.variants[index];
        let base = base.filter(|base| matches!(base, Value::Variant(_, same, _) if *same == index));
        let Some(wrapped) = variant.wrapped() else {
            return Some(Value::Variant(choice, index, self.fields(node, node.entries().iter(), variant.fields, base)));
        };
        let default = base.map_or_else(wrapped.default, |base| base.children()[0].clone());
        let inner = match (node.wrapped(), wrapped.kind) {
            (Some(inner), kind) => self.value(inner, kind, Some(&default))?,
            (None, _) if node.entries().is_empty() => default,
            (None, Kind::Record(record)) => {
                Value::Record(record, self.fields(node, node.entries().iter(), record.fields, Some(&default)))
            }
            (None, kind) => {
                let content = if matches!(kind, Kind::List(_)) { "[…]" } else { "…" };
                self.misfit(node, node.head(), || format!("`{name}` holds one value: write `{name}({content})`"))?
            }
        };
        Some(Value::Variant(choice, index, vec![inner]))
    }

    fn fields<'n>(
        &mut self,
        node: &SyntaxNode,
        entries: impl Iterator<Item = &'n SyntaxEntry<'n>>,
        fields: &'static [Field],
        base: Option<&Value>,
    ) -> Vec<Value> {
        let mut given: Vec<Option<&SyntaxEntry>> = vec![None; fields.len()];
        for entry in entries {
            let Some(key) = entry.key else {
                let cause = || match fields.first() {
                    Some(field) => format!("this value has no field name, as in `{}: …`", field.name),
                    None => "expected nothing in these brackets".to_owned(),
                };
                self.misfit::<()>(node, entry.value.head(), cause);
                break;
            };
            let (span, text) = (entry.start..entry.start + key.len(), self.text);
            let names = fields.iter().map(|field| [field.name, field.label]);
            match names.clone().position(|[name, _]| name == key).map(|index| given[index].replace(entry)) {
                Some(None) => None::<()>,
                Some(Some(first)) => self.refuse(span, || {
                    format!("`{key}` is given twice; it is also on line {}", line_and_column(text, first.start).0)
                }),
                None => {
                    self.refuse(span, || format!("unknown field `{}`{}", excerpt(key), field_suggestion(key, names)))
                }
            };
        }
        let read = |(index, (field, entry)): (usize, (&Field, Option<&SyntaxEntry>))| {
            let inherited = base.and_then(|base| base.children().get(index));
            let default = || inherited.cloned().unwrap_or_else(field.default);
            let Some(entry) = entry else { return default() };
            let has_fields = matches!(field.kind.required(), Kind::Record(_) | Kind::Choice(_));
            let own = (has_fields && inherited.is_none()).then(field.default);
            self.value(&entry.value, field.kind, inherited.or(own.as_ref())).unwrap_or_else(default)
        };
        fields.iter().zip(given).enumerate().map(read).collect()
    }
}
