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
        /// For a length, a speed or an acceleration.
        Feet,
        /// For a length, a speed or an acceleration.
        Yards,
        /// For an angle.
        Radians,
        /// Degrees across the whole cone, where Hitlab measures from its center to its edge.
        FullCone,
        /// For a multiplier, or for the damage after falloff as a share of base damage.
        Percent,
        /// For a multiplier, as a bonus: 50 is ×1.5, and -20 is ×0.8.
        PercentAdded,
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
    (Unit::Feet, "", &["ft", "feet", "ft/s", "fps"]),
    (Unit::Yards, "", &["yd", "yds", "yard", "yards", "yd/s"]),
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

/// Units that nothing converts from. They are known so that a column in one is asked about.
const UNCONVERTED: &str =
    "frame frames tick ticks minutes mm km km/h kph mph studs tiles blocks moa mils mrad px pixels";

impl Unit {
    /// Those that a column for `slot` may be in, its own first.
    pub fn fitting(slot: &FieldSlot) -> &'static [Self] {
        use Unit::{Centimeters, FullCone, Health, Inches, Milliseconds, PerSecond, Percent, Radians, Same, Seconds};
        match slot.unit {
            "rpm" => &[Same, Seconds, Milliseconds, PerSecond],
            "ms" => &[Same, Seconds],
            "m" | "m/s" | "m/s²" => &[Same, Centimeters, Inches, Self::Feet, Self::Yards],
            "°" if slot.path.starts_with("spread.") => &[Same, FullCone, Radians],
            "°" | "°/s" => &[Same, Radians],
            "×" if slot.is_zone() => &[Same, Percent, Self::PercentAdded, Health],
            "×" if slot.path == "sights.spread_scale" => &[Same, Percent, Self::PercentAdded, Self::Cone],
            "×" => &[Same, Percent, Self::PercentAdded],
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
            (Self::Feet, "m") => "feet",
            (Self::Feet, "m/s") => "feet/s",
            (Self::Feet, _) => "feet/s²",
            (Self::Yards, "m") => "yards",
            (Self::Yards, "m/s") => "yards/s",
            (Self::Yards, _) => "yards/s²",
            (Self::PercentAdded, _) => "% added",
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
        listed(word).is_some() || UNCONVERTED.split(' ').any(|known| known.eq_ignore_ascii_case(word))
    }

    /// The unit that `word` names, if it is one for `slot`.
    pub(super) fn named(word: &str, slot: &FieldSlot) -> Option<Self> {
        let (unit, of) = listed(word)?;
        match (unit, slot.unit) {
            (Self::Milliseconds, "ms") | (Self::Health, "HP") | (Self::TimesBase, "×") => Some(Self::Same),
            (Self::PerSecond, "Hz") => Some(Self::Same),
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
            (Self::Feet, _) => (0.3048, false),
            (Self::Yards, _) => (0.9144, false),
            (Self::Radians, _) => (1f64.to_degrees(), false),
            (Self::FullCone, _) => (0.5, false),
            (Self::Percent, "HP") => (whole / 100.0, false),
            (Self::Percent | Self::PercentAdded, _) => (0.01, false),
            (Self::TimesBase, _) => (whole, false),
            (Self::Health | Self::Cone, _) => (1.0 / whole, false),
        }
    }

    /// What is added to a cell before it is converted.
    fn offset(self) -> f64 {
        if self == Self::PercentAdded { 100.0 } else { 0.0 }
    }

    pub(super) fn to_field(self, cell: f64, slot: &FieldSlot, whole: f64) -> f64 {
        let (factor, inverse) = self.factor(slot, whole);
        let value = if inverse { factor / cell } else { factor * (cell + self.offset()) };
        // Enough digits that 100 / 3 of a base still kills as it should, and few enough to drop binary noise.
        if self == Self::Same { value } else { significant(value, 12) }
    }

    pub(super) fn to_cell(self, field: f64, slot: &FieldSlot, whole: f64) -> f64 {
        let (factor, inverse) = self.factor(slot, whole);
        let cell = if inverse { factor / field } else { field / factor - self.offset() };
        if self == Self::Same { field } else { significant(cell, 6) }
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
