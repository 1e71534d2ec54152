//! What a balance pass changed: each field, and each stretch of range where a kill takes other shots than before.

use std::fmt::Write;

use hitlab_import::weapon_table::Filed;
use hitlab_schema::{Field, Kind, Reflect, Value, join_path};
use hitlab_sim::assets::weapon::{Falloff, Weapon};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun::Posture;
use serde::Serialize;

use super::{KillTarget, KillTimer, breakpoints};

/// Kills are compared at least this far out.
const LEAST_RANGE_M: f64 = 100.0;

/// The body that the breakpoints are for, and how it is shot at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Victim {
    pub health: f64,
    pub armor: bool,
    pub ads: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Patch {
    pub target: Victim,
    /// Weapons by their names.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<Changed>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Changed {
    pub name: String,
    pub file: String,
    pub fields: Vec<FieldChange>,
    pub breakpoints: Vec<Moved>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FieldChange {
    pub path: String,
    pub label: String,
    pub unit: &'static str,
    /// As RON. `None` for a list's item, or a mode's field, that only one side has.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A stretch of range, and the shots and time of a kill there before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moved {
    pub zones: Vec<Zone>,
    pub from_m: f64,
    /// `None` if it goes on past the last range that was compared.
    pub to_m: Option<f64>,
    pub shots: [Option<u64>; 2],
    pub ttk_ms: [Option<f64>; 2],
}

impl Patch {
    /// Weapons are paired by file, and those left over by name.
    pub fn between(before: &[Filed], after: &[Filed], target: Victim) -> Self {
        let mut unpaired: Vec<&Filed> = before.iter().collect();
        let mut patch = Self { target, added: Vec::new(), removed: Vec::new(), changed: Vec::new() };
        for (file, new) in after {
            let renamed = |(other, old): &&Filed| old.name == new.name && after.iter().all(|(file, _)| file != other);
            let by_file = unpaired.iter().position(|(other, _)| other == file);
            match by_file.or_else(|| unpaired.iter().position(renamed)).map(|at| &unpaired.remove(at).1) {
                None => patch.added.push(new.name.clone()),
                Some(old) if old == new => {}
                Some(old) => {
                    let mut fields = Vec::new();
                    compare(Some(&old.to_value()), Some(&new.to_value()), &FieldPlace::default(), &mut fields);
                    let breakpoints = moved(&[old.fitted(), new.fitted()], target);
                    patch.changed.push(Changed { name: new.name.clone(), file: file.clone(), fields, breakpoints });
                }
            }
        }
        Self { removed: unpaired.into_iter().map(|(_, old)| old.name.clone()).collect(), ..patch }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    /// Patch notes, as Markdown.
    pub fn notes(&self) -> String {
        let mut out = "# Weapon changes\n\n".to_owned();
        if self.is_empty() {
            return out + "No weapon changed.\n";
        }
        // Writing to a String cannot fail.
        let _ = writeln!(out, "Shots to kill are for {}, when every shot hits.", self.target);
        for weapon in &self.changed {
            let _ = writeln!(out, "\n## {}\n", literal(&weapon.name));
            for field in &weapon.fields {
                let _ = writeln!(out, "- {}: {}", field.label, literal(&field.change()));
            }
            for moved in &weapon.breakpoints {
                let _ = writeln!(out, "- **Shots to kill**, {}: {}{}", moved.place(), moved.change(), moved.times());
            }
        }
        for (title, names) in [("Added", &self.added), ("Removed", &self.removed)] {
            if !names.is_empty() {
                let _ = writeln!(out, "\n## {title}\n");
                names.iter().for_each(|name| _ = writeln!(out, "- {}", literal(name)));
            }
        }
        out
    }
}

impl std::fmt::Display for Victim {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (armor, hold) =
            (if self.armor { " and armor" } else { "" }, if self.ads { "in ADS" } else { "from the hip" });
        write!(out, "{} HP{armor}, {hold}", self.health)
    }
}

/// Users' text in Markdown, where it could otherwise be markup.
fn literal(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '<' | '>' | '[' | ']' | '*' | '`' | '\\' | '&' | '#' | '|' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

impl FieldChange {
    /// Such as `30 → 32 HP`.
    pub fn change(&self) -> String {
        let gap = if self.unit.is_empty() || self.unit.starts_with(['°', '×']) { "" } else { " " };
        match (self.before.as_deref(), self.after.as_deref()) {
            (Some(before), None | Some("None")) => format!("{before}{gap}{} → none", self.unit),
            (before, after) => {
                let before = before.filter(|text| *text != "None").unwrap_or("none");
                format!("{before} → {}{gap}{}", after.unwrap_or_default(), self.unit)
            }
        }
    }
}

impl Moved {
    /// Such as `chest, stomach, 30 to 42.5 m`.
    pub fn place(&self) -> String {
        let names: Vec<&str> = self.zones.iter().map(|zone| zone.name()).collect();
        let others: Vec<Zone> = Zone::ALL.into_iter().filter(|zone| !self.zones.contains(zone)).collect();
        let zones = match others[..] {
            [] => "any zone".to_owned(),
            [other] => format!("all but {}", other.name()),
            _ => names.join(", "),
        };
        let meters = |range_m: f64| (range_m * 100.0).round() / 100.0;
        match (self.from_m, self.to_m) {
            (0.0, None) => format!("{zones}, any range"),
            (from_m, None) => format!("{zones}, from {} m", meters(from_m)),
            (from_m, Some(to_m)) => format!("{zones}, {} to {} m", meters(from_m), meters(to_m)),
        }
    }

    pub fn change(&self) -> String {
        self.shots.map(|shots| shots.map_or("no kill".to_owned(), |shots| shots.to_string())).join(" → ")
    }

    pub fn times(&self) -> String {
        if let [Some(before), Some(after)] = self.ttk_ms {
            format!(" ({before:.0} → {after:.0} ms)")
        } else {
            String::new()
        }
    }

    pub fn is_buff(&self) -> bool {
        self.shots[1].unwrap_or(u64::MAX) < self.shots[0].unwrap_or(u64::MAX)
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
    let mut note = |[before, after]: [Option<String>; 2]| {
        changes.push(FieldChange {
            path: place.path.clone(),
            label: place.label.clone(),
            unit: place.unit,
            before,
            after,
        })
    };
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
                    return note([old, new].map(|value| Some(value.to_string())));
                }
                note(names.map(|name| Some(name.to_owned())));
            }
            for (field, value) in new.fields().iter().zip(new.children()) {
                let before = old.fields().iter().zip(old.children()).find(|(other, _)| other.name == field.name);
                compare(before.map(|(_, value)| value), Some(value), &place.field(field), changes);
            }
        }
        _ => note([old, new].map(|value| value.map(Value::to_string))),
    }
}

fn variant_name(value: &Value) -> &'static str {
    if let Value::Variant(choice, index, _) = value { choice.variants[*index].name } else { "" }
}

/// Zones that change alike share their stretches.
fn moved(weapons: &[Weapon; 2], victim: Victim) -> Vec<Moved> {
    let posture = Posture { ads: victim.ads.into(), ..Posture::default() };
    let corners = weapons.iter().flat_map(|weapon| weapon.damage.falloff.corners());
    let farthest_m = corners.map(|[range_m, _]| range_m + 1.0).fold(LEAST_RANGE_M, f64::max);
    let mut timers = weapons.each_ref().map(|weapon| KillTimer::new(weapon, posture));
    let mut all: Vec<Moved> = Vec::new();
    for zone in Zone::ALL {
        let target = KillTarget { range_m: 0.0, zone, health: victim.health, armored: victim.armor };
        let stretches = weapons.each_ref().map(|weapon| breakpoints(weapon, posture, target, farthest_m));
        let known_m = stretches.iter().filter_map(|all| Some(all.last()?.to_m)).fold(farthest_m, f64::min);
        let mut edges: Vec<f64> = stretches.iter().flatten().map(|it| it.from_m).filter(|it| *it < known_m).collect();
        edges.push(known_m);
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        for edge in edges.windows(2) {
            let kills =
                timers.each_mut().map(|timer| timer.kill(KillTarget { range_m: (edge[0] + edge[1]) / 2.0, ..target }));
            let (shots, ttk_ms) = (kills.map(|kill| kill.shots), kills.map(|kill| kill.ttk_ms));
            // Damage that fades without end has breakpoints past any range.
            let fades = weapons.iter().any(|weapon| matches!(weapon.damage.falloff, Falloff::Exponential { .. }));
            let (from_m, to_m) = (edge[0], Some(edge[1]).filter(|to_m| fades || *to_m < farthest_m));
            match all.iter_mut().find(|other| (other.from_m, other.to_m, other.shots) == (from_m, to_m, shots)) {
                _ if shots[0] == shots[1] => {}
                Some(same) => same.zones.push(zone),
                None => all.push(Moved { zones: vec![zone], from_m, to_m, shots, ttk_ms }),
            }
        }
    }
    all
}
