//! The fields of a weapon that a column can hold: each of its own, and three that describe falloff as tables do.

use std::sync::LazyLock;

use hitlab_schema::{Field, Kind, Reflect, Value, document, join_path};
use hitlab_sim::assets::weapon::{Falloff, Weapon};

/// Where damage starts to fall, where it stops, and what is left.
pub(super) const FALLOFF: [&str; 3] = ["falloff.start_m", "falloff.end_m", "falloff.damage"];

#[derive(Debug)]
pub struct FieldSlot {
    pub path: String,
    /// With the labels of what holds it: `Spread › Bloom › Cap`.
    pub label: String,
    pub unit: &'static str,
    pub kind: Kind,
}

static ALL: LazyLock<Vec<FieldSlot>> = LazyLock::new(|| {
    let mut slots = Vec::new();
    if let Kind::Record(weapon) = Weapon::SCHEMA {
        list(weapon.fields, "", "", &mut slots);
    }
    let falloff = FALLOFF.into_iter().zip([("starts at", "m"), ("ends at", "m"), ("ends with", "HP")]);
    let falloff = falloff.map(|(path, (label, unit))| FieldSlot {
        path: path.to_owned(),
        label: format!("Damage › Falloff {label}"),
        unit,
        kind: Kind::F64,
    });
    let at = slots.iter().position(|slot| slot.path == "damage.falloff").unwrap_or(slots.len());
    slots.splice(at..at, falloff);
    slots
});

fn list(fields: &'static [Field], parent: &str, labels: &str, slots: &mut Vec<FieldSlot>) {
    for field in fields.iter().filter(|field| !field.name.is_empty()) {
        let (path, label) = (join_path(parent, field.name), format!("{labels}{}", field.label));
        let inner = format!("{label} › ");
        if let Kind::Record(record) = field.kind {
            list(record.fields, &path, &inner, slots);
        } else if slots.iter().all(|slot| slot.path != path) {
            slots.push(FieldSlot { path: path.clone(), label, unit: field.unit, kind: field.kind });
        }
        if let Kind::Choice(choice) = field.kind {
            choice.variants.iter().for_each(|variant| list(variant.fields, &path, &inner, slots));
        }
    }
}

impl FieldSlot {
    /// In the order of a weapon's file, so that a choice comes before its fields and base damage before the zones.
    pub fn all() -> &'static [Self] {
        &ALL
    }

    pub fn at(path: &str) -> Option<&'static Self> {
        ALL.iter().find(|slot| slot.path == path)
    }

    pub fn is_number(&self) -> bool {
        self.kind.required().is_number()
    }

    /// Whether it is one of a weapon's own fields.
    pub fn is_stored(&self) -> bool {
        !FALLOFF.contains(&self.path.as_str())
    }

    pub(super) fn is_zone(&self) -> bool {
        matches!(self.path.strip_prefix("damage."), Some("head" | "chest" | "stomach" | "arms" | "legs"))
    }

    /// A gun that spins up has no one rate, so its full rate stands in.
    fn path_in(&self, weapon: &Value) -> &str {
        if self.path == "fire.rpm" && weapon.at(&self.path).is_none() { "fire.to_rpm" } else { &self.path }
    }

    /// `None` where the weapon has no such field, as a hitscan gun has no speed.
    pub fn read(&self, weapon: &Value) -> Option<Value> {
        let Some(part) = FALLOFF.iter().position(|path| *path == self.path) else {
            return weapon.at(self.path_in(weapon)).cloned();
        };
        let falloff = Falloff::from_value(weapon.at("damage.falloff")?)?;
        let corners = falloff.corners();
        let ([first_m, first], [last_m, last]) = (*corners.first()?, *corners.last()?);
        let holds_base = matches!(falloff, Falloff::Steps(_))
            || (corners.len() > 1 && Some(first) == weapon.at("damage.base")?.as_f64());
        Some(Value::F64([if holds_base { first_m } else { 0.0 }, last_m, last][part]))
    }

    /// Sets a stored field from RON text, if the weapon has it. The error is a cause for users.
    pub fn write(&self, weapon: &mut Value, text: &str) -> Result<(), String> {
        let path = self.path_in(weapon).to_owned();
        if weapon.at(&path).is_none() {
            return Ok(());
        }
        document::assign(weapon, Weapon::SCHEMA, &path, text).map_err(|error| error.cause)
    }
}
