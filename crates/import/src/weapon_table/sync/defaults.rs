//! What new weapons get that their table does not say.

use hitlab_schema::{Reflect, Value};
use hitlab_sim::assets::weapon::{Silhouette, Weapon};
use serde::Serialize;

use crate::weapon_table::binding::{Binding, RowValues};
use crate::weapon_table::cell::CellValue;
use crate::weapon_table::modes::{self, MELEE};
use crate::weapon_table::slot::FieldSlot;

/// What a class may be called, without spaces. The first that fits is taken: a submachine gun is no machine gun.
const CLASSES: [(Silhouette, &[&str]); 7] = [
    (Silhouette::Shotgun, &["shotgun"]),
    (Silhouette::Smg, &["smg", "submachine", "pdw"]),
    (Silhouette::Pistol, &["pistol", "handgun", "handcannon", "sidearm", "revolver"]),
    (Silhouette::Sniper, &["sniper", "marksman", "dmr"]),
    (Silhouette::Heavy, &["lmg", "machinegun"]),
    (Silhouette::Launcher, &["launcher", "rocket"]),
    (Silhouette::Knife, &["melee", "knife"]),
];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DefaultUsed {
    pub field: &'static str,
    pub value: String,
    /// The names of those that got it.
    pub weapons: Vec<String>,
}

impl DefaultUsed {
    /// A line for each part of a weapon, such as `ammo: reserve None; reload_ms 2000 (Viper)`. Weapons are named where
    /// only some got the default.
    pub fn in_words(defaults: &[Self]) -> Vec<String> {
        let all = defaults.iter().map(|default| default.weapons.len()).max().unwrap_or(0);
        let part = |default: &Self| default.field.split_once('.').unwrap_or((default.field, ""));
        let item = |default: &Self| {
            let whose = match &default.weapons[..] {
                some if some.len() == all => String::new(),
                many if many.len() > 5 => format!(" ({} weapons)", many.len()),
                few => format!(" ({})", few.join(", ")),
            };
            format!("{} {}{whose}", part(default).1, default.value).trim_start().to_owned()
        };
        let line = |items: &[Self]| {
            format!("{}: {}", part(&items[0]).0, items.iter().map(item).collect::<Vec<_>>().join("; "))
        };
        defaults.chunk_by(|a, b| part(a).0 == part(b).0).map(line).collect()
    }
}

impl Binding<'_> {
    /// Gives a new weapon the shape of its class, unless the table or a default says which it has.
    pub(super) fn shape_by_class(&self, weapon: &mut Weapon) {
        let class: String = weapon.class.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
        let is_said = self.is_given("model.silhouette") || self.index_of("model.silhouette").is_some();
        let named = CLASSES.iter().find(|(_, words)| words.iter().any(|word| class.contains(*word)));
        if let Some((silhouette, _)) = named.filter(|_| !is_said) {
            weapon.model.silhouette = *silhouette;
        }
    }

    /// In the order of a weapon's fields.
    pub(super) fn defaults_used(&self, new: &[(Weapon, RowValues)]) -> Vec<DefaultUsed> {
        // A weapon with no class has been given nothing.
        let is_listed = |slot: &&FieldSlot| slot.is_stored() && (slot.path != "class" || self.is_given("class"));
        let slots: Vec<&'static FieldSlot> = FieldSlot::all().iter().filter(is_listed).collect();
        let mut used: Vec<Vec<DefaultUsed>> = vec![Vec::new(); slots.len()];
        for (weapon, cells) in new {
            let value = weapon.to_value();
            let read = self.fields_read(&value, cells);
            for (slot, used) in slots.iter().zip(&mut used).filter(|(slot, _)| !read.contains(&slot.path.as_str())) {
                let text = match value.at(&slot.path) {
                    Some(Value::Variant(choice, index, _)) => choice.variants[*index].name.to_owned(),
                    Some(other) => other.to_string(),
                    None => continue,
                };
                match used.iter_mut().find(|other| other.value == text) {
                    Some(same) => same.weapons.push(weapon.name.clone()),
                    None => {
                        used.push(DefaultUsed { field: &slot.path, value: text, weapons: vec![weapon.name.clone()] })
                    }
                }
            }
        }
        used.concat()
    }

    fn fields_read(&self, weapon: &Value, cells: &RowValues) -> Vec<&'static str> {
        let mut read = Vec::new();
        for (column, cell) in self.columns.iter().zip(cells).filter(|(_, cell)| cell.is_said()) {
            read.extend(column.slot.paths_in(weapon));
            read.extend(match (column.slot.path.as_str(), cell) {
                ("fire", CellValue::Word(word)) if word == MELEE => Some("delivery"),
                ("fire", CellValue::Word(word)) => modes::parts(word).1.map(|_| "fire.shots"),
                ("fire.shots", _) => weapon.at("fire.shots").map(|_| "fire"),
                ("delivery.speed_mps", _) => Some("delivery"),
                _ => None,
            });
        }
        read
    }
}
