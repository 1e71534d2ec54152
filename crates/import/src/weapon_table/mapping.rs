//! The mapping file: which field and unit each column of a table holds.

use hitlab_schema::document::suggestion;
use hitlab_schema::{Asset, Problems, Reflect, choice, record};

use super::{FieldSlot, MOST_COLUMNS, Unit};

record! {
    /// How the columns of a studio's weapon table become the fields of weapons.
    pub struct TableMapping {
        /// The mark before the fraction of a number.
        decimal: Decimal = Decimal::Auto => ("Decimal mark"),
        /// The table's columns. One that is not listed is guessed from its heading.
        columns: Vec<MappedColumn> = Vec::new() => ("Columns"),
    }
    check = check_columns;
}

choice! {
    /// The mark before the fraction of a number.
    #[derive(Copy, Eq)]
    pub enum Decimal {
        /// Whichever the table's numbers show. A number such as 1,200 that could be read both ways is then refused.
        Auto,
        /// As in 1.5.
        Point,
        /// As in 1,5.
        Comma,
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
    }
}

impl MappedColumn {
    pub fn slot(&self) -> Option<&'static FieldSlot> {
        FieldSlot::at(&self.field)
    }
}

impl Asset for TableMapping {
    const KIND: &'static str = "TableMapping";
}

fn check_columns(mapping: &TableMapping, problems: &mut Problems) {
    if !problems.fits("columns", &mapping.columns, MOST_COLUMNS) {
        return;
    }
    for (index, column) in mapping.columns.iter().enumerate().filter(|(_, column)| !column.field.is_empty()) {
        let MappedColumn { heading, field, unit } = column;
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
