//! The mapping file: which field and unit each column of a table holds.

use hitlab_schema::document::suggestion;
use hitlab_schema::{Asset, Problems, Reflect, choice, record};

use hitlab_sim::assets::weapon::Weapon;
use serde::{Deserialize, Serialize};

use super::error::MOST_COLUMNS;
use super::slot::FieldSlot;
use super::unit::Unit;

record! {
    /// How the columns of a studio's weapon table become the fields of weapons.
    pub struct TableMapping {
        /// The mark before the fraction of a number.
        decimal: Decimal = Decimal::Auto => ("Decimal mark"),
        /// The sheet of a workbook that holds the table. Without one, the only sheet that holds weapons.
        sheet: String = String::new() => ("Sheet"),
        /// How damage runs between the table's pairs of a range and a damage.
        falloff: FalloffShape = FalloffShape::Line => ("Falloff"),
        /// What a new weapon gets where the table says nothing.
        defaults: Vec<GivenDefault> = Vec::new() => ("Defaults"),
        /// The table's columns. One that is not listed is guessed from its heading.
        columns: Vec<MappedColumn> = Vec::new() => ("Columns"),
    }
    check = check_columns;
}

choice! {
    /// The mark before the fraction of a number.
    #[derive(Copy, Eq, Serialize, Deserialize)]
    pub enum Decimal {
        /// Whichever the table's numbers show. A number such as 1,200 that could be read both ways is then refused.
        Auto,
        /// As in 1.5.
        Point,
        /// As in 1,5.
        Comma,
    }
}

choice! {
    /// How damage runs between a table's pairs of a range and a damage.
    #[derive(Copy, Eq, Serialize, Deserialize)]
    pub enum FalloffShape {
        /// In a straight line from each pair to the next.
        Line,
        /// In steps: each damage holds up to its range, and the last one beyond it too.
        Steps,
        /// In steps: each damage holds from its range on.
        StepsFrom,
    }
}

impl FalloffShape {
    pub fn label(self) -> &'static str {
        match self {
            Self::Line => "in a line between ranges",
            Self::Steps => "in steps, each up to its range",
            Self::StepsFrom => "in steps, each from its range",
        }
    }
}

record! {
    /// A value for new weapons.
    pub struct GivenDefault {
        /// The weapon's field, such as `damage.base`.
        field: String = String::new() => ("Field"),
        /// As in a weapon file.
        value: String = String::new() => ("Value"),
    }
}

record! {
    /// One column of a weapon table.
    pub struct MappedColumn {
        /// The text above the column. A struct's field in a DataTable is `Struct.Field`.
        heading: String = String::new() => ("Heading"),
        /// The weapon's field, such as `fire.rpm`. Without one the column is not read, and an export keeps it.
        field: String = String::new() => ("Field"),
        /// What its numbers are measured in.
        unit: Unit = Unit::Same => ("Unit"),
        /// For a damage whose range is in its heading, as in `Damage at 30 m`.
        at_m: Option<f64> = None => ("At", "m", 0.0..=10000.0),
    }
}

impl MappedColumn {
    pub fn slot(&self) -> Option<&'static FieldSlot> {
        FieldSlot::at(&self.field)
    }
}

impl TableMapping {
    /// Has new weapons take `value` where the table says nothing of `field`.
    pub fn give_default(&mut self, field: &str, value: &str) {
        self.defaults.retain(|given| given.field != field);
        self.defaults.push(GivenDefault { field: field.to_owned(), value: value.to_owned() });
    }

    /// What a new weapon starts from.
    pub(super) fn blank_weapon(&self) -> Result<Weapon, String> {
        let given: Vec<(&str, &str)> = self.defaults.iter().map(|given| (&*given.field, &*given.value)).collect();
        let mut weapon = Weapon::default();
        weapon.set_all(&given).map_err(|error| format!("a default is refused: {error}"))?;
        Ok(weapon)
    }
}

impl Asset for TableMapping {
    const KIND: &'static str = "TableMapping";
}

fn check_columns(mapping: &TableMapping, problems: &mut Problems) {
    if !problems.fits("columns", &mapping.columns, MOST_COLUMNS) {
        return;
    }
    if let Err(cause) = mapping.blank_weapon() {
        problems.add("defaults", cause);
    }
    for (index, column) in mapping.columns.iter().enumerate().filter(|(_, column)| !column.field.is_empty()) {
        let MappedColumn { heading, field, unit, .. } = column;
        let Some(slot) = column.slot() else {
            let hint = suggestion(field, FieldSlot::all().iter().map(|slot| slot.path.as_str()));
            let hint = if hint.len() < 80 { hint.as_str() } else { "" };
            problems.add(format_args!("columns.{index}.field"), format_args!("a weapon has no field `{field}`{hint}"));
            continue;
        };
        if let Some(other) = mapping.columns[..index].iter().find(|other| other.field == *field) {
            let cause = format!("`{}` and `{heading}` are both mapped to `{field}`", other.heading);
            problems.add(format_args!("columns.{index}.field"), cause);
        }
        if !Unit::fitting(slot).contains(unit) {
            let units: Vec<String> = Unit::fitting(slot).iter().map(|unit| unit.to_value().to_string()).collect();
            let cause = format!("`{field}` cannot be in {}; its units are {}", unit.to_value(), units.join(", "));
            problems.add(format_args!("columns.{index}.unit"), cause);
        }
    }
}
