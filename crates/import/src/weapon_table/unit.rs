//! The units that a column may be in, and how each converts to its field's own.

use hitlab_schema::choice;

use serde::{Deserialize, Serialize};

use super::slot::{FieldSlot, SlotRole};

choice! {
    /// What a column's numbers are measured in.
    #[derive(Copy, Eq, Serialize, Deserialize)]
    pub enum Unit {
        /// The field's own unit.
        Same,
        /// For a time, or as the time between shots for a rate.
        Seconds,
        /// The time between shots, for a rate.
        Milliseconds,
        /// Shots a second, for a rate.
        PerSecond,
        /// For a length, a speed or an acceleration. Unreal's unit.
        Centimeters,
        /// For a length, a speed or an acceleration. The Source engine's unit.
        Inches,
        /// For an angle.
        Radians,
        /// Degrees across the whole cone, where Hitlab measures from its center to its edge.
        FullCone,
        /// For a multiplier, or for the damage after falloff as a share of base damage.
        Percent,
        /// The damage after falloff, as a multiple of base damage.
        TimesBase,
        /// A zone's damage itself, where Hitlab holds its multiplier.
        Health,
        /// The spread in ADS itself, measured as the hip's column is, where Hitlab holds its multiplier.
        Cone,
    }
}

/// The words for each unit. Those of [`Unit::Same`] are listed with the unit of the fields that they fit.
const WORDS: &[(Unit, &str, &[&str])] = &[
    (Unit::Seconds, "", &["s", "sec", "secs", "second", "seconds"]),
    (Unit::Milliseconds, "", &["ms", "msec", "millis", "milliseconds"]),
    (Unit::PerSecond, "", &["rps", "hz", "/s", "/sec", "/second"]),
    (Unit::Centimeters, "", &["cm", "cm/s", "cms", "uu", "uu/s", "centimeters", "centimetres"]),
    (Unit::Inches, "", &["inch", "inches", "in/s", "hu"]),
    (Unit::Radians, "", &["rad", "radians"]),
    (Unit::Percent, "", &["%", "pct", "percent"]),
    (Unit::Health, "", &["hp"]),
    (Unit::TimesBase, "", &["x", "×"]),
    (Unit::Same, "rpm", &["rpm", "/min", "/minute"]),
    (Unit::Same, "m", &["m", "m/s", "mps", "meters", "metres"]),
    (Unit::Same, "°", &["°", "deg", "degrees"]),
    (Unit::Same, "rounds", &["rounds", "rds", "bullets"]),
    (Unit::Same, "shots", &["shots"]),
];

impl Unit {
    /// Those that a column for `slot` may be in, its own first.
    pub fn fitting(slot: &FieldSlot) -> &'static [Self] {
        use Unit::{Centimeters, FullCone, Health, Inches, Milliseconds, PerSecond, Percent, Radians, Same, Seconds};
        match slot.unit {
            "rpm" => &[Same, Seconds, Milliseconds, PerSecond],
            "ms" => &[Same, Seconds],
            "m" | "m/s" | "m/s²" => &[Same, Centimeters, Inches],
            "°" if slot.path.starts_with("spread.") => &[Same, FullCone, Radians],
            "°" | "°/s" => &[Same, Radians],
            "×" if slot.is_zone() => &[Same, Percent, Health],
            "×" if slot.path == "sights.spread_scale" => &[Same, Percent, Self::Cone],
            "×" => &[Same, Percent],
            "HP" if slot.role != SlotRole::Stored => &[Same, Self::TimesBase, Percent],
            _ => &[Same],
        }
    }

    pub fn label(self, slot: &FieldSlot) -> &'static str {
        match (self, slot.unit) {
            (Self::Same, own) => own,
            (Self::Seconds, "rpm") => "s between shots",
            (Self::Seconds, _) => "s",
            (Self::Milliseconds, _) => "ms between shots",
            (Self::PerSecond, _) => "shots a second",
            (Self::Centimeters, "m") => "cm",
            (Self::Centimeters, "m/s") => "cm/s",
            (Self::Centimeters, _) => "cm/s²",
            (Self::Inches, "m") => "inches",
            (Self::Inches, "m/s") => "inches/s",
            (Self::Inches, _) => "inches/s²",
            (Self::Radians, _) => "radians",
            (Self::FullCone, _) => "° across the cone",
            (Self::Percent, "HP") => "% of base",
            (Self::Percent, _) => "%",
            (Self::TimesBase, _) => "× base",
            (Self::Health, _) => "HP",
            (Self::Cone, _) => "° as from the hip",
        }
    }

    /// As it is typed after `--map`.
    pub fn flag_word(self) -> String {
        let name = format!("{self:?}");
        let letter =
            |(at, c): (usize, char)| (at > 0 && c.is_uppercase()).then_some('-').into_iter().chain(c.to_lowercase());
        name.char_indices().flat_map(letter).collect()
    }

    pub(super) fn is_word(word: &str) -> bool {
        listed(word).is_some()
    }

    /// The unit that `word` names, if it is one for `slot`.
    pub(super) fn named(word: &str, slot: &FieldSlot) -> Option<Self> {
        let (unit, of) = listed(word)?;
        match (unit, slot.unit) {
            (Self::Milliseconds, "ms") | (Self::Health, "HP") | (Self::TimesBase, "×") => Some(Self::Same),
            (Self::Same, "×") if of == "°" => Some(Self::Cone).filter(|cone| Self::fitting(slot).contains(cone)),
            (Self::Same, "shots") if of == "rounds" => Some(unit),
            (_, "ms") if unit != Self::Seconds => None,
            (Self::Same, own) => own.starts_with(of).then_some(unit),
            _ => Self::fitting(slot).contains(&unit).then_some(unit),
        }
    }

    /// The field's value is `factor` times the cell's, or `factor` over it. `whole` is what a share is of: base damage, or
    /// for a cone the hip's.
    fn factor(self, slot: &FieldSlot, whole: f64) -> (f64, bool) {
        match (self, slot.unit) {
            (Self::Same, _) => (1.0, false),
            (Self::Seconds, "rpm") => (60.0, true),
            (Self::Seconds, _) => (1000.0, false),
            (Self::Milliseconds, _) => (60_000.0, true),
            (Self::PerSecond, _) => (60.0, false),
            (Self::Centimeters, _) => (0.01, false),
            (Self::Inches, _) => (0.0254, false),
            (Self::Radians, _) => (1f64.to_degrees(), false),
            (Self::FullCone, _) => (0.5, false),
            (Self::Percent, "HP") => (whole / 100.0, false),
            (Self::Percent, _) => (0.01, false),
            (Self::TimesBase, _) => (whole, false),
            (Self::Health | Self::Cone, _) => (1.0 / whole, false),
        }
    }

    pub(super) fn to_field(self, cell: f64, slot: &FieldSlot, whole: f64) -> f64 {
        let (factor, inverse) = self.factor(slot, whole);
        let value = if inverse { factor / cell } else { factor * cell };
        // Enough digits that 100 / 3 of a base still kills as it should, and few enough to drop binary noise.
        if self == Self::Same { value } else { significant(value, 12) }
    }

    pub(super) fn to_cell(self, field: f64, slot: &FieldSlot, whole: f64) -> f64 {
        let (factor, inverse) = self.factor(slot, whole);
        if self == Self::Same { field } else { significant(if inverse { factor / field } else { field / factor }, 6) }
    }
}

/// The unit that a word names, and for a field's own unit which one that is. `rounds per sec` counts as `/sec`.
fn listed(word: &str) -> Option<(Unit, &'static str)> {
    let word = word.to_lowercase().replace("per ", "/").replace(' ', "");
    let per = word.find('/').filter(|at| matches!(&word[..*at], "rounds" | "shots" | "rds" | "bullets"));
    let word = word[per.unwrap_or(0)..].trim_end_matches('.');
    WORDS.iter().find(|(.., words)| words.contains(&word)).map(|(unit, of, _)| (*unit, *of))
}

pub(super) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
