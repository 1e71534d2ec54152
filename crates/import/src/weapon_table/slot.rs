//! The fields of a weapon that a column can hold: each of its own, and some that describe damage as tables do.

use std::sync::LazyLock;

use hitlab_schema::{Field, Kind, Reflect, Value, document, join_path};
use hitlab_sim::assets::weapon::Weapon;

/// Where damage starts to fall, where it stops, and what is left.
pub(super) const FALLOFF: [&str; 3] = ["falloff.start_m", "falloff.end_m", "falloff.damage"];

/// The names of the attachments that are fitted.
pub(super) const FITTED: &str = "attachments.fitted";

/// More than the columns of any table that people read.
const MOST_PAIRS: usize = 100;

/// What a column's cells are to a weapon. Pairs of a range and a damage count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SlotRole {
    Stored,
    /// Arms and legs at once.
    Limbs,
    /// [`FITTED`].
    Fitted,
    /// One of [`FALLOFF`].
    FalloffEnd,
    PairRange(usize),
    PairDamage(usize),
}

#[derive(Debug)]
pub struct FieldSlot {
    pub path: String,
    /// With the labels of what holds it: `Spread › Bloom › Cap`.
    pub label: String,
    pub unit: &'static str,
    pub kind: Kind,
    pub(super) role: SlotRole,
    /// The greatest value that it may have.
    pub(super) most: f64,
}

static ALL: LazyLock<Vec<FieldSlot>> = LazyLock::new(|| {
    let mut slots = Vec::new();
    if let Kind::Record(weapon) = Weapon::SCHEMA {
        list(weapon.fields, "", "", &mut slots);
    }
    let slot = |path: &str, label: &str, unit, role| FieldSlot {
        path: path.to_owned(),
        label: format!("Damage › {label}"),
        unit,
        kind: Kind::F64,
        role,
        most: f64::MAX,
    };
    let ends =
        FALLOFF.into_iter().zip([("Falloff starts at", "m"), ("Falloff ends at", "m"), ("Falloff ends with", "HP")]);
    let ends = ends.map(|(path, (label, unit))| slot(path, label, unit, SlotRole::FalloffEnd));
    let pairs = (1..=MOST_PAIRS).flat_map(|n| {
        [
            slot(&format!("falloff.{n}.range_m"), &format!("Range {n}"), "m", SlotRole::PairRange(n - 1)),
            slot(&format!("falloff.{n}.damage"), &format!("At range {n}"), "HP", SlotRole::PairDamage(n - 1)),
        ]
    });
    let limbs = slot("damage.limbs", "Arms and legs", "×", SlotRole::Limbs);
    for (before, added) in [("damage.arms", vec![limbs]), ("damage.falloff", ends.chain(pairs).collect())] {
        let at = slots.iter().position(|slot| slot.path == before).unwrap_or(slots.len());
        slots.splice(at..at, added);
    }
    let (path, label) = (FITTED.to_owned(), "Attachments › Fitted".to_owned());
    slots.push(FieldSlot { path, label, unit: "", kind: Kind::Text, role: SlotRole::Fitted, most: f64::MAX });
    slots
});

fn list(fields: &'static [Field], parent: &str, labels: &str, slots: &mut Vec<FieldSlot>) {
    for field in fields.iter().filter(|field| !field.name.is_empty()) {
        let (path, label) = (join_path(parent, field.name), format!("{labels}{}", field.label));
        let inner = format!("{label} › ");
        if let Kind::Record(record) = field.kind {
            list(record.fields, &path, &inner, slots);
        } else if slots.iter().all(|slot| slot.path != path) {
            let most = field.range.map_or(f64::MAX, |(_, most)| most);
            slots.push(FieldSlot {
                path: path.clone(),
                label,
                unit: field.unit,
                kind: field.kind,
                role: SlotRole::Stored,
                most,
            });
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
        self.role == SlotRole::Stored
    }

    /// Whether it is a range or a damage of the falloff.
    pub fn is_of_curve(&self) -> bool {
        !matches!(self.role, SlotRole::Stored | SlotRole::Limbs | SlotRole::Fitted)
    }

    /// Which pair of a range and a damage it is part of, from 0.
    pub fn pair(&self) -> Option<usize> {
        if let SlotRole::PairRange(pair) | SlotRole::PairDamage(pair) = self.role { Some(pair) } else { None }
    }

    /// Whether it multiplies base damage for one place that a shot can land.
    pub(super) fn is_zone(&self) -> bool {
        let place = self.path.strip_prefix("damage.");
        matches!(place, Some("head" | "chest" | "stomach" | "limbs" | "arms" | "legs" | "shield"))
    }

    /// The weapon's own fields that it stands for. A gun that spins up has no one rate, so its full rate stands in.
    pub(super) fn paths_in(&self, weapon: &Value) -> Vec<&str> {
        match self.role {
            SlotRole::Stored if self.path == "fire.rpm" && weapon.at(&self.path).is_none() => vec!["fire.to_rpm"],
            SlotRole::Stored => vec![&self.path],
            SlotRole::Limbs => vec!["damage.legs", "damage.arms"],
            SlotRole::Fitted => vec!["attachments"],
            _ => vec!["damage.falloff"],
        }
    }

    /// `None` where the weapon has no such field, as a hitscan gun has no speed. A part of the falloff gives all of it.
    pub fn read(&self, weapon: &Value) -> Option<Value> {
        weapon.at(self.paths_in(weapon)[0]).cloned()
    }

    /// Sets the field from RON text, if the weapon has it. The error is a cause for users.
    pub fn write(&self, weapon: &mut Value, text: &str) -> Result<(), String> {
        for path in self.paths_in(weapon) {
            if weapon.at(path).is_some() {
                document::assign(weapon, Weapon::SCHEMA, path, text).map_err(|error| error.cause)?;
            }
        }
        Ok(())
    }
}
