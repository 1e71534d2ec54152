//! Finds what differs between the value that a text holds and a new one, and turns each difference into a small edit.

use super::reader::inside_option;
use super::splice::{Addition, Anchor, Splicer};
use super::syntax::{SyntaxEntry, SyntaxNode};
use crate::{Field, Kind, Value};

pub fn rewrite(text: &str, root: &SyntaxNode, old: &Value, new: &Value) -> String {
    let mut patcher = Patcher { splicer: Splicer::new(text, root) };
    patcher.value(root, old, new, patcher.splicer.anchor(root.span.start, Anchor::default()));
    patcher.splicer.finish()
}

struct Patcher<'a> {
    splicer: Splicer<'a>,
}

impl Patcher<'_> {
    /// `old` is what `node` reads as.
    fn value(&mut self, node: &SyntaxNode, old: &Value, new: &Value, anchor: Anchor) {
        match (old, new) {
            _ if old == new => {}
            (Value::Record(..), Value::Record(..)) => self.fields(node, old, new, anchor),
            (Value::List(old), Value::List(new)) | (Value::Tuple(old), Value::Tuple(new)) => {
                self.items(node, old, new, anchor)
            }
            // Written bare, a variant named `None` would read as no value at all.
            (Value::Optional(Some(old)), Value::Optional(Some(new))) if !is_named_none(new) => {
                self.value(inside_option(node), old, new, anchor);
            }
            (Value::Variant(_, before, _), Value::Variant(_, after, _)) if before == after => {
                self.variant(node, old, new, anchor)
            }
            (Value::Variant(choice, _, _), Value::Variant(_, after, fields))
                if !(old.is_wrapper() || new.is_wrapper() || fields.is_empty() || node.entries().is_empty()) =>
            {
                let name = node.span.start..node.span.start + node.name().map_or(0, str::len);
                self.splicer.overwrite(name, choice.variants[*after].name);
                self.switch_fields(node, old, new, anchor);
            }
            _ => self.splicer.replace(node, new, None, anchor),
        }
    }

    fn entry(&mut self, entry: &SyntaxEntry, old: &Value, new: &Value, anchor: Anchor) {
        self.value(&entry.value, old, new, self.splicer.anchor(entry.start, anchor));
    }

    fn variant(&mut self, node: &SyntaxNode, old: &Value, new: &Value, anchor: Anchor) {
        if node.entries().is_empty() {
            self.splicer.replace(node, new, Some(old), anchor);
        } else if old.is_wrapper() {
            // With no single value inside, the fields of a wrapped record stand in the variant's own brackets.
            self.value(node.wrapped().unwrap_or(node), &old.children()[0], &new.children()[0], anchor);
        } else {
            self.fields(node, old, new, anchor);
        }
    }

    /// A field that the text leaves out is added after the nearest field that comes before it in the schema.
    fn fields(&mut self, node: &SyntaxNode, old: &Value, new: &Value, anchor: Anchor) {
        let mut previous = find(node, "format");
        let mut additions = Vec::new();
        for (field, (old, new)) in new.fields().iter().zip(old.children().iter().zip(new.children())) {
            if let Some(entry) = find(node, field.name) {
                self.add(node, previous, &std::mem::take(&mut additions));
                self.entry(entry, old, new, anchor);
                previous = Some(entry);
            } else if old != new {
                additions.push(Addition { key: Some(field.name), value: new.clone(), implied: Some(old.clone()) });
            }
        }
        self.add(node, previous, &additions);
    }

    /// From one variant's fields to another's. Shared ones stay, new ones take the places of old ones, and all are spelled out.
    fn switch_fields(&mut self, node: &SyntaxNode, old: &Value, new: &Value, anchor: Anchor) {
        let wanted = || new.fields().iter().zip(new.children());
        let mut missing = wanted().filter(|(field, _)| find(node, field.name).is_none());
        let mut removed = Vec::new();
        for (index, entry) in node.entries().iter().enumerate() {
            let (key, anchor) = (entry.key.unwrap_or_default(), self.splicer.anchor(entry.start, anchor));
            if let Some((field, value)) = wanted().find(|(field, _)| field.name == key) {
                // What a nested record leaves out may have another default in the new variant.
                if old.at(key) != Some(value) || has_fields(field) {
                    self.splicer.replace(&entry.value, value, None, anchor);
                }
            } else if let Some((field, value)) = missing.next() {
                self.splicer.overwrite(entry.start..entry.start + key.len(), field.name);
                self.splicer.replace(&entry.value, value, None, anchor);
            } else {
                removed.push(index);
            }
        }
        let addition =
            |(field, value): (&Field, &Value)| Addition { key: Some(field.name), value: value.clone(), implied: None };
        self.add(node, node.entries().last(), &missing.map(addition).collect::<Vec<_>>());
        self.splicer.remove(node, &removed, anchor);
    }

    /// Items that are the same at the start and the end stay. Those between are edited in place, and the rest added or removed.
    fn items(&mut self, node: &SyntaxNode, old: &[Value], new: &[Value], anchor: Anchor) {
        let entries = node.entries();
        let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        let paired = old.len().min(new.len()) - tail;
        for index in head..paired {
            self.entry(&entries[index], &old[index], &new[index], anchor);
        }
        self.splicer.remove(node, &(paired..old.len() - tail).collect::<Vec<_>>(), anchor);
        let previous = entries[..paired].last();
        let like = previous.or(entries.first());
        let addition = |value: &Value| Addition {
            key: None,
            value: value.clone(),
            implied: like.and_then(|like| implied_by(like, value)),
        };
        self.add(node, previous, &new[paired..new.len() - tail].iter().map(addition).collect::<Vec<_>>());
    }

    fn add(&mut self, node: &SyntaxNode, previous: Option<&SyntaxEntry>, additions: &[Addition]) {
        if !additions.is_empty() {
            self.splicer.insert(node, previous, additions);
        }
    }
}

fn find<'n, 'a>(node: &'n SyntaxNode<'a>, key: &str) -> Option<&'n SyntaxEntry<'a>> {
    node.entries().iter().find(|entry| entry.key == Some(key))
}

fn has_fields(field: &Field) -> bool {
    matches!(field.kind.required(), Kind::Record(_) | Kind::Choice(_))
}

fn is_named_none(value: &Value) -> bool {
    matches!(value, Value::Variant(choice, index, _) if choice.variants[*index].name == "None")
}

/// A new list item leaves out the defaults that its neighbor leaves out, and spells the rest.
fn implied_by(neighbor: &SyntaxEntry, item: &Value) -> Option<Value> {
    let Value::Record(record, _) = item else { return None };
    let unequal = || Value::Tuple(Vec::new());
    let implied =
        |field: &Field| if find(&neighbor.value, field.name).is_some() { unequal() } else { (field.default)() };
    Some(Value::Record(record, record.fields.iter().map(implied).collect()))
}
