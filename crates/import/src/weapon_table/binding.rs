//! A sheet under a mapping: a row's cells into a weapon, and a weapon's fields into cells.

use hitlab_schema::{Asset, Kind, Reflect, Value};
use hitlab_sim::assets::weapon::{Delivery, Falloff, Fire, Point, Step, Weapon};

use super::cell::{CellAmount, Marks};
use super::delimited::{inert, plain};
use super::slot::FALLOFF;
use super::{FieldSlot, Sheet, SheetRow, TableError, TableMapping, Unit, cell};

/// A weapon with the default in place of one of these would be a different gun, so their cells may not be empty.
const REQUIRED: [&str; 3] = ["name", "fire.rpm", "damage.base"];

pub struct Binding<'a> {
    pub(super) sheet: &'a Sheet,
    /// In the order of a weapon's fields, so the name is first.
    pub(super) columns: Vec<BoundColumn>,
    marks: Marks,
}

#[derive(Clone, Copy)]
pub(super) struct BoundColumn {
    pub at: usize,
    pub slot: &'static FieldSlot,
    unit: Unit,
}

impl<'a> Binding<'a> {
    /// `mapping` has been completed for `sheet`.
    pub fn new(sheet: &'a Sheet, mapping: &TableMapping) -> Result<Self, TableError> {
        if let Some(problem) = mapping.problems().first() {
            return Err(TableError::Mapping(problem.cause.clone()));
        }
        let column = |slot: &'static FieldSlot| {
            let at = mapping.columns.iter().take(sheet.headings.len()).position(|column| column.field == slot.path)?;
            Some(BoundColumn { at, slot, unit: mapping.columns[at].unit })
        };
        let columns: Vec<BoundColumn> = FieldSlot::all().iter().filter_map(column).collect();
        match &columns[..] {
            [name] if name.slot.path == "name" => Err(TableError::OnlyName),
            [name, ..] if name.slot.path == "name" => {
                Ok(Self { sheet, columns, marks: Marks::of(sheet, mapping.decimal) })
            }
            _ => Err(TableError::NoName),
        }
    }

    pub(super) fn name<'r>(&self, row: &'r SheetRow) -> &'r str {
        let cell = row.cell(self.columns[0].at);
        if self.sheet.separator().is_some() { plain(cell) } else { cell }
    }

    fn column(&self, path: &str) -> Option<BoundColumn> {
        self.columns.iter().copied().find(|column| column.slot.path == path)
    }

    /// `base` with the row's cells in it. An empty cell leaves its field alone. The error is a cause for users.
    pub(super) fn weapon(&self, row: &SheetRow, base: &Weapon) -> Result<Weapon, String> {
        let headings = &self.sheet.headings;
        if row.cells.iter().skip(headings.len()).any(|cell| !cell.is_empty()) {
            let cause = "is a separator or a decimal comma in a cell without quotes?";
            return Err(format!("it has {} cells under {} headings; {cause}", row.cells.len(), headings.len()));
        }
        let blame = |column: BoundColumn, cause: String| match row.cell(column.at) {
            "" => format!("`{}` is empty", headings[column.at]),
            cell => format!("`{}` is `{}`: {cause}", headings[column.at], excerpt(cell)),
        };
        let mut weapon = self.implied(row, base).to_value();
        for &column in self.columns.iter().filter(|column| column.slot.is_stored()) {
            self.read_cell(column, row, &mut weapon).map_err(|cause| blame(column, cause))?;
        }
        self.read_falloff(row, &mut weapon).map_err(|(column, cause)| blame(column, cause))?;
        Weapon::checked(&weapon).map_err(|problems| match self.column(&problems[0].path) {
            Some(column) => blame(column, problems[0].cause.clone()),
            None => problems[0].to_string(),
        })
    }

    /// In a table with no column for them, a burst's length makes a burst and a speed makes a projectile.
    fn implied(&self, row: &SheetRow, base: &Weapon) -> Weapon {
        let number = |choice: &str, path: &str| {
            let column = self.column(path).filter(|_| self.column(choice).is_none())?;
            CellAmount::read(row.cell(column.at))?.value(self.marks)
        };
        let mut weapon = base.clone();
        let bursts = number("fire", "fire.shots").is_some_and(|shots| shots > 1.0);
        let flies = number("delivery", "delivery.speed_mps").is_some_and(|speed| speed > 0.0);
        // Neither can be refused: each names a variant and takes its defaults.
        if bursts && matches!(weapon.fire, Fire::Auto { .. } | Fire::Semi { .. }) {
            let _ = weapon.set("fire", "Burst");
        }
        if flies && weapon.delivery == Delivery::Hitscan {
            let _ = weapon.set("delivery", "Projectile");
        }
        weapon
    }

    fn read_cell(&self, column: BoundColumn, row: &SheetRow, weapon: &mut Value) -> Result<(), String> {
        let (cell, slot) = (row.cell(column.at), column.slot);
        if slot.read(weapon).is_none() {
            return Ok(());
        } else if cell.is_empty() || (cell::is_blank(cell) && slot.path != "name") {
            let needed = REQUIRED.contains(&slot.path.as_str());
            return if needed { Err("a weapon needs a value here".to_owned()) } else { Ok(()) };
        }
        let text = match slot.kind {
            Kind::Text => Value::Text(self.name(row).to_owned()).to_string(),
            Kind::Bool => cell::flag(cell).ok_or("expected yes or no")?.to_string(),
            Kind::Optional(_) if cell::is_endless(cell) => "None".to_owned(),
            Kind::Choice(choice) if !cell.ends_with(')') => cell::variant(cell, choice).unwrap_or(cell).to_owned(),
            _ if slot.is_number() => match self.number(column, cell, weapon)? {
                // Tables give a knife a magazine of 0.
                Some(0.0) if slot.path == "ammo.magazine" => "None".to_owned(),
                Some(number) => number.to_string(),
                None => return Ok(()),
            },
            _ => cell.to_owned(),
        };
        slot.write(weapon, &text)
    }

    /// The cell in its field's unit, or `None` if it is only the weapon's own value as an export rounds it.
    fn number(&self, column: BoundColumn, cell: &str, weapon: &Value) -> Result<Option<f64>, String> {
        let amount = CellAmount::read(cell).ok_or("expected a number")?;
        let two_ways = "its mark may be a decimal or a thousands mark; set the mapping's decimal mark";
        let number = amount.value(self.marks).ok_or(two_ways)?;
        let unit = column.unit_of(amount.suffix).ok_or("its unit does not fit the field")?;
        if column.amount(unit, weapon) == Some(number) {
            return Ok(None);
        }
        let converted = unit.to_field(number, column.slot, base_damage(weapon));
        if converted.is_finite() { Ok(Some(converted)) } else { Err("converting it divides by 0".to_owned()) }
    }

    /// A curve that already starts and ends as the cells say is kept, whatever lies between.
    fn read_falloff(&self, row: &SheetRow, weapon: &mut Value) -> Result<(), (BoundColumn, String)> {
        let (mut parts, mut changed) = ([None; 3], None);
        for (part, path) in parts.iter_mut().zip(FALLOFF) {
            let Some(column) = self.column(path).filter(|column| !cell::is_blank(row.cell(column.at))) else {
                continue;
            };
            let number = self.number(column, row.cell(column.at), weapon).map_err(|cause| (column, cause))?;
            changed = number.map(|_| column).or(changed);
            *part = number.or_else(|| column.slot.read(weapon)?.as_f64());
        }
        let Some(column) = changed else { return Ok(()) };
        let point = |at_m, damage| Point { at_m, damage };
        let falloff = match parts {
            [None | Some(0.0), None | Some(0.0), _] => Falloff::Flat,
            [_, _, None] => return Err((column, "the damage that is left after falloff is missing".to_owned())),
            [None | Some(0.0), Some(end_m), Some(damage)] => Falloff::Linear(vec![point(end_m, damage)]),
            [Some(start_m), Some(end_m), Some(damage)] if end_m != start_m => {
                Falloff::Linear(vec![point(start_m, base_damage(weapon)), point(end_m, damage)])
            }
            [Some(from_m), _, Some(damage)] => Falloff::Steps(vec![Step { from_m, damage }]),
        };
        let found = weapon.reach(Weapon::SCHEMA, "damage.falloff").map_err(|cause| (column, cause))?;
        *found.value = falloff.to_value();
        Ok(())
    }

    /// A weapon's cell in `column`, spelled as `like` and the rest of the column are.
    pub(super) fn cell(&self, column: BoundColumn, weapon: &Value, like: &str) -> String {
        let mut others = self.sheet.column(column.at);
        match column.slot.read(weapon) {
            None | Some(Value::Optional(None)) => String::new(),
            Some(Value::Text(text)) if self.sheet.separator().is_some() => inert(&text),
            Some(Value::Text(text)) => text,
            Some(Value::Bool(flag)) => {
                others.find(|cell| cell::flag(cell) == Some(flag)).map_or_else(|| flag.to_string(), str::to_owned)
            }
            Some(Value::Variant(choice, index, _)) if !like.ends_with(')') => {
                let name = choice.variants[index].name;
                let spelled = || match (cell::flag(like), like.rsplit_once("::")) {
                    (Some(_), _) => (name != "Semi" && name != "Projectile" && name != "Melee").to_string(),
                    (None, Some((prefix, _))) => format!("{prefix}::{name}"),
                    (None, None) => name.to_owned(),
                };
                others.find(|cell| cell::variant(cell, choice) == Some(name)).map_or_else(spelled, str::to_owned)
            }
            Some(_) if column.slot.is_number() => {
                let suffix = CellAmount::read(like).map_or("", |amount| amount.suffix);
                let (unit, suffix) = column.unit_of(suffix).map_or((column.unit, ""), |unit| (unit, suffix));
                column.amount(unit, weapon).map(|number| self.marks.write(number) + suffix).unwrap_or_default()
            }
            Some(other) => other.to_string(),
        }
    }
}

impl BoundColumn {
    /// A cell's own unit wins over its column's, except that a `°` does not say which part of a cone it spans.
    fn unit_of(self, suffix: &str) -> Option<Unit> {
        match (suffix.trim(), Unit::named(suffix.trim(), self.slot)) {
            ("" | "f", _) => Some(self.unit),
            (_, Some(Unit::Same)) if self.unit == Unit::FullCone => Some(self.unit),
            (_, named) => named,
        }
    }

    fn amount(self, unit: Unit, weapon: &Value) -> Option<f64> {
        let number = unit.to_cell(self.slot.read(weapon)?.as_f64()?, self.slot, base_damage(weapon));
        number.is_finite().then_some(number)
    }
}

fn base_damage(weapon: &Value) -> f64 {
    weapon.at("damage.base").and_then(Value::as_f64).unwrap_or(0.0)
}

fn excerpt(cell: &str) -> String {
    cell.chars().take_while(|letter| !letter.is_control()).take(40).collect()
}
