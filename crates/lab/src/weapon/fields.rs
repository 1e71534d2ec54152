//! The fields in which two weapons differ, as RON for scripts and in words for people.

use hitlab_schema::{Field, Kind, Reflect, Value, join_path};
use hitlab_sim::assets::weapon::{Falloff, Weapon};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct FieldChange {
    pub path: String,
    pub label: String,
    pub unit: &'static str,
    /// As RON. `None` for a list's item, or a mode's field, that only one side has.
    pub before: Option<String>,
    pub after: Option<String>,
    /// Before and after, without the unit.
    #[serde(skip)]
    words: [String; 2],
}

pub fn field_changes(before: &Weapon, after: &Weapon) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    compare(Some(&before.to_value()), Some(&after.to_value()), &FieldPlace::default(), &mut changes);
    changes
}

const NONE: &str = "none";

impl FieldChange {
    /// Such as `Base damage raised from 30 to 32 HP`.
    pub(crate) fn sentence(&self) -> String {
        let mut labels: Vec<&str> = self.label.split(" › ").collect();
        // `Damage › Base damage` and `Flinch › Flinch taken` would say a word twice.
        if let [group, own] = labels[..]
            && own.to_lowercase().contains(&group.to_lowercase())
        {
            labels.remove(0);
        }
        if self.words[0] == NONE {
            return format!("{} set to {}", labels.join(" › "), with_unit(&self.words[1], self.unit));
        }
        let verb =
            self.numbers().map_or("changed", |[before, after]| if after > before { "raised" } else { "lowered" });
        format!("{} {verb} from {}", labels.join(" › "), self.change().replacen(" → ", " to ", 1))
    }

    /// How much a number changed, as a share of what it was.
    pub(crate) fn share(&self) -> Option<f64> {
        self.numbers().filter(|[before, _]| *before > 0.0).map(|[before, after]| after / before - 1.0)
    }

    fn numbers(&self) -> Option<[f64; 2]> {
        Some([self.words[0].parse().ok()?, self.words[1].parse().ok()?])
    }

    /// Such as `30 → 32 HP`.
    pub fn change(&self) -> String {
        match &self.words {
            [before, after] if after == NONE => format!("{} → {after}", with_unit(before, self.unit)),
            [before, after] => format!("{before} → {}", with_unit(after, self.unit)),
        }
    }
}

fn with_unit(figure: &str, unit: &str) -> String {
    let gap = if unit.is_empty() || unit.starts_with(['°', '×']) { "" } else { " " };
    if figure == NONE { figure.to_owned() } else { format!("{figure}{gap}{unit}") }
}

fn in_words(value: &Value) -> String {
    let field = |(field, value): (&Field, &Value)| {
        format!("{} {}", field.label.to_lowercase(), with_unit(&in_words(value), field.unit))
    };
    let fields = || value.fields().iter().zip(value.children()).map(field).collect::<Vec<_>>().join(", ");
    match value {
        Value::Variant(choice, ..) if Some(choice.name) == Falloff::SCHEMA.name() => {
            Falloff::from_value(value).map_or_else(fields, |falloff| falloff.in_words())
        }
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::Text(text) => format!("\"{text}\""),
        Value::Optional(_) | Value::List(_) if value.children().is_empty() => NONE.to_owned(),
        Value::Optional(_) | Value::List(_) | Value::Tuple(_) => {
            value.children().iter().map(in_words).collect::<Vec<_>>().join("; ")
        }
        Value::Record(..) => fields(),
        Value::Variant(_, _, own) if !own.is_empty() => format!("{} with {}", variant_name(value), fields()),
        _ => value.to_string(),
    }
}

#[derive(Default)]
struct FieldPlace {
    path: String,
    label: String,
    unit: &'static str,
}

impl FieldPlace {
    fn field(&self, field: &Field) -> Self {
        let label = match (self.label.as_str(), field.name) {
            (outer, "") => outer.to_owned(),
            ("", _) => field.label.to_owned(),
            (outer, _) => format!("{outer} › {}", field.label),
        };
        let unit = if matches!(field.kind.required(), Kind::Record(_) | Kind::Choice(_)) { "" } else { field.unit };
        Self { path: join_path(&self.path, field.name), label, unit }
    }

    fn item(&self, index: usize) -> Self {
        let label = format!("{} {}", self.label, index + 1);
        Self { path: join_path(&self.path, &index.to_string()), label, unit: self.unit }
    }
}

fn compare(old: Option<&Value>, new: Option<&Value>, place: &FieldPlace, changes: &mut Vec<FieldChange>) {
    let mut note = |[before, after]: [Option<String>; 2], words: [String; 2]| {
        changes.push(FieldChange {
            path: place.path.clone(),
            label: place.label.clone(),
            unit: place.unit,
            before,
            after,
            words,
        })
    };
    let whole = [old, new].map(|value| value.map(Value::to_string));
    let words = || [old, new].map(|value| value.map_or(NONE.to_owned(), in_words));
    match (old, new) {
        _ if old == new => {}
        (Some(Value::Optional(Some(old))), _) => compare(Some(old), new, place, changes),
        (_, Some(Value::Optional(Some(new)))) => compare(old, Some(new), place, changes),
        (Some(Value::List(old)), Some(Value::List(new))) => {
            // Items that are the same at the end are skipped, so that one inserted early does not shift them all.
            let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
            let [old, new] = [old, new].map(|items| &items[..items.len() - tail]);
            (0..old.len().max(new.len())).for_each(|at| compare(old.get(at), new.get(at), &place.item(at), changes));
        }
        (
            Some(old @ (Value::Record(..) | Value::Variant(..))),
            Some(new @ (Value::Record(..) | Value::Variant(..))),
        ) => {
            let names = [old, new].map(variant_name);
            if names[0] != names[1] {
                if old.is_wrapper() || new.is_wrapper() {
                    return note(whole, words());
                }
                note(names.map(|name| Some(name.to_owned())), names.map(str::to_owned));
            }
            for (field, value) in new.fields().iter().zip(new.children()) {
                let before = old.fields().iter().zip(old.children()).find(|(other, _)| other.name == field.name);
                compare(before.map(|(_, value)| value), Some(value), &place.field(field), changes);
            }
        }
        _ => note(whole, words()),
    }
}

fn variant_name(value: &Value) -> &'static str {
    if let Value::Variant(choice, index, _) = value { choice.variants[*index].name } else { "" }
}
