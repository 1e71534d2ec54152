//! Cell values into a weapon, and a weapon's fields as cell values.

use hitlab_schema::{Kind, Reflect, Value, document};
use hitlab_sim::assets::bundle::Bundled;
use hitlab_sim::assets::weapon::{Damage, Weapon};

use super::spelling::is_ron;
use super::{Binding, CellFault, CurveMerge, REQUIRED, RowValues};
use crate::weapon_table::attachments;
use crate::weapon_table::cell::CellValue;
use crate::weapon_table::mapping::FalloffShape;
use crate::weapon_table::modes::{self, BURST, MELEE};
use crate::weapon_table::slot::FITTED;
use crate::weapon_table::unit::{Unit, significant};

const NONE_AS_ZERO: [&str; 3] = ["ammo.magazine", "ammo.shell_ms", "handling.round_to_tick_hz"];

impl Binding<'_> {
    /// The row that `weapon` would have. `like` is its row as it was, which gives units and places the falloff's points.
    pub(in crate::weapon_table) fn values_of(
        &self,
        weapon: &Weapon,
        like: &RowValues,
        shape: FalloffShape,
    ) -> RowValues {
        let value = weapon.to_value();
        let curve =
            self.curve.as_ref().map(|curve| curve.cells(&weapon.damage, shape, &|at| self.number(at, like, &value)));
        let cell = |index: usize| match (self.columns[index].slot.is_of_curve(), &curve) {
            (true, Some(Some(cells))) => {
                cells.iter().find(|(at, _)| *at == index).map_or(CellValue::Blank, |(_, number)| {
                    // Damage between two points is worked out, and has binary noise.
                    self.as_amount(index, significant(*number, 12), &like[index], &value)
                })
            }
            (true, _) => CellValue::Unfit { unfit: weapon.damage.falloff.in_words() },
            (false, _) => self.stored(index, &like[index], &value),
        };
        (0..self.columns.len()).map(cell).collect()
    }

    fn stored(&self, index: usize, like: &CellValue, weapon: &Value) -> CellValue {
        let slot = self.columns[index].slot;
        let fields: Vec<&Value> = slot.paths_in(weapon).into_iter().filter_map(|path| weapon.at(path)).collect();
        match (&fields[..], like) {
            _ if slot.path == FITTED => attachments::cell_of(weapon, like),
            ([] | [Value::Optional(None)], _) => CellValue::Blank,
            ([legs, arms], _) if legs != arms => CellValue::Unfit { unfit: format!("arms {arms}, legs {legs}") },
            ([Value::Text(text)], _) if text.is_empty() && index > 0 => CellValue::Blank,
            ([Value::Text(text)], _) => CellValue::Word(text.clone()),
            ([own @ Value::Variant(..)], CellValue::Word(like)) if is_ron(like) => CellValue::Word(own.to_string()),
            ([own @ Value::Variant(..)], _) if own.is_wrapper() => CellValue::Word(own.to_string()),
            ([own @ Value::Variant(..)], _) => CellValue::Word(match variant(own) {
                _ if slot.path == "fire" && self.is_melee_by_mode(weapon) => MELEE.to_owned(),
                BURST if self.index_of("fire.shots").is_none() => {
                    own.at("shots").map_or(BURST.to_owned(), |shots| format!("{BURST}({shots})"))
                }
                name => name.to_owned(),
            }),
            ([own, ..], _) => match own.as_f64() {
                Some(number) => self.as_amount(index, number, like, weapon),
                None => CellValue::Word(own.to_string()),
            },
        }
    }

    fn is_melee_by_mode(&self, weapon: &Value) -> bool {
        self.index_of("delivery").is_none() && weapon.at("delivery").is_some_and(|it| variant(it) == MELEE)
    }

    fn as_amount(&self, index: usize, number: f64, like: &CellValue, weapon: &Value) -> CellValue {
        let column = self.columns[index];
        let unit = if let CellValue::Amount(_, unit) = like { *unit } else { column.unit };
        let number = unit.to_cell(number, column.slot, self.whole(unit, weapon));
        if number.is_finite() { CellValue::Amount(number, unit) } else { CellValue::Blank }
    }

    /// A cell in its field's unit.
    fn number(&self, index: usize, cells: &RowValues, weapon: &Value) -> Option<f64> {
        let CellValue::Amount(number, unit) = cells[index] else { return None };
        Some(unit.to_field(number, self.columns[index].slot, self.whole(unit, weapon)))
    }

    /// What a cell in `unit` is a share of.
    fn whole(&self, unit: Unit, weapon: &Value) -> f64 {
        let path = if unit == Unit::Cone { "spread.base_deg" } else { "damage.base" };
        let number = weapon.at(path).and_then(Value::as_f64).unwrap_or(0.0);
        let hip = self.index_of(path).map(|at| self.columns[at]).filter(|_| unit == Unit::Cone);
        hip.map_or(number, |hip| hip.unit.to_cell(number, hip.slot, 0.0))
    }

    /// The points of a weapon's falloff that its row has no cells for.
    pub(in crate::weapon_table) fn extra_points(
        &self,
        weapon: &Weapon,
        like: &RowValues,
        shape: FalloffShape,
    ) -> Vec<[f64; 2]> {
        let value = weapon.to_value();
        let like = |at| self.number(at, like, &value);
        self.curve.iter().flat_map(|curve| curve.extra(&weapon.damage, shape, &like)).collect()
    }

    /// A new weapon of these cells alone.
    pub(in crate::weapon_table) fn new_weapon(&self, cells: &RowValues) -> Result<Weapon, CellFault> {
        let is_taken = self.columns.iter().zip(cells).any(|(column, cell)| column.slot.is_of_curve() && cell.is_said());
        self.applied(cells, &self.blank, &CurveMerge { is_taken, shape: self.mapping.falloff, extra: Vec::new() })
    }

    /// `before` with the cells in it. A blank cell leaves its field alone.
    pub(in crate::weapon_table) fn applied(
        &self,
        cells: &RowValues,
        before: &Weapon,
        curve: &CurveMerge,
    ) -> Result<Weapon, CellFault> {
        let mut value = before.to_value();
        self.imply_modes(cells, &mut value).map_err(|cause| (None, cause))?;
        for index in 0..self.columns.len() {
            self.put(index, cells, &mut value).map_err(|cause| (Some(index), cause))?;
        }
        let checked = |value: &Value| {
            Weapon::checked(value).map_err(|problems| {
                let holds =
                    |column: &super::BoundColumn| column.slot.paths_in(value).contains(&problems[0].path.as_str());
                match self.columns.iter().position(holds) {
                    Some(index) => (Some(index), problems[0].cause.clone()),
                    None => (None, problems[0].to_string()),
                }
            })
        };
        let mut weapon = checked(&value)?;
        self.put_curve(cells, &before.damage, &mut weapon, curve)?;
        let mut weapon = checked(&weapon.to_value())?;
        weapon.relink(before.clone());
        Ok(weapon)
    }

    /// In a table with no column for them, a burst's length makes a burst and a speed makes a projectile.
    fn imply_modes(&self, cells: &RowValues, weapon: &mut Value) -> Result<(), String> {
        for (choice, field, least, [without, with]) in [
            ("fire", "fire.shots", 1.0, ["Auto", BURST]),
            ("delivery", "delivery.speed_mps", 0.0, ["Hitscan", "Projectile"]),
        ] {
            let index = self.index_of(field).filter(|_| self.index_of(choice).is_none());
            match (index.and_then(|index| self.number(index, cells, weapon)), weapon.at(choice).map_or("", variant)) {
                (Some(number), "Auto" | "Semi" | "Hitscan") if number > least => switch(weapon, choice, with)?,
                (Some(number), BURST | "Projectile") if number <= least => switch(weapon, choice, without)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn put(&self, index: usize, cells: &RowValues, weapon: &mut Value) -> Result<(), String> {
        let (slot, cell) = (self.columns[index].slot, &cells[index]);
        let is_needed = index == 0 || REQUIRED.iter().any(|(path, _)| *path == slot.path);
        match cell {
            _ if slot.read(weapon).is_none() => Ok(()),
            CellValue::Unreadable { unreadable } => Err(unreadable.clone()),
            CellValue::Blank if is_needed && !self.is_given(&slot.path) => {
                Err("a weapon needs a value here".to_owned())
            }
            CellValue::Blank | CellValue::Unfit { .. } => Ok(()),
            _ if slot.is_of_curve() || *cell == self.stored(index, cell, weapon) => Ok(()),
            CellValue::Word(names) if slot.path == FITTED => attachments::fit(weapon, names),
            CellValue::Word(text) if slot.is_stored() && matches!(slot.kind, Kind::Text) => {
                slot.write(weapon, &Value::Text(text.clone()).to_string())
            }
            CellValue::Word(word) if slot.path == "fire" && !is_ron(word) => self.put_mode(word, weapon),
            CellValue::Word(text) => slot.write(weapon, text),
            CellValue::Amount(amount, _) => match self.number(index, cells, weapon) {
                // Tables give a knife a magazine of 0, and a rifle 0 for each shell.
                Some(0.0) if NONE_AS_ZERO.contains(&slot.path.as_str()) => slot.write(weapon, "None"),
                Some(number) if number.is_finite() => slot.write(weapon, &number.to_string()),
                // No share of nothing.
                Some(number) if number.is_nan() && *amount == 0.0 => Ok(()),
                _ => Err("converting it divides by 0".to_owned()),
            },
        }
    }

    /// Whether the user has said what a new weapon gets in this field.
    pub(in crate::weapon_table) fn is_given(&self, path: &str) -> bool {
        self.mapping.defaults.iter().any(|given| given.field == path)
    }

    fn put_mode(&self, word: &str, weapon: &mut Value) -> Result<(), String> {
        let (name, shots) = modes::parts(word);
        if name == MELEE {
            return switch(weapon, "delivery", MELEE).and_then(|()| switch(weapon, "fire", "Semi"));
        } else if self.is_melee_by_mode(weapon) {
            switch(weapon, "delivery", "Hitscan")?;
        }
        switch(weapon, "fire", name)?;
        shots.map_or(Ok(()), |shots| assign(weapon, "fire.shots", shots))
    }

    fn put_curve(
        &self,
        cells: &RowValues,
        before: &Damage,
        weapon: &mut Weapon,
        merge: &CurveMerge,
    ) -> Result<(), CellFault> {
        let (value, base) = (weapon.to_value(), weapon.damage.base);
        let is_said = self.columns.iter().zip(cells).any(|(column, cell)| column.slot.is_of_curve() && cell.is_said());
        let moved = base != before.base;
        if let Some(curve) = self.curve.as_ref().filter(|_| merge.is_taken || (moved && is_said)) {
            let falloff = curve.falloff(base, merge.shape, &|at| self.number(at, cells, &value), &merge.extra);
            weapon.damage.falloff = falloff.map_err(|(index, cause)| (Some(index), cause))?;
        } else if moved
            && weapon.damage.falloff == before.falloff
            && before.rise().is_none()
            && weapon.damage.rise().is_some()
        {
            weapon.damage.base = before.base;
            weapon.damage.rebase(base);
        }
        Ok(())
    }
}

fn variant(value: &Value) -> &'static str {
    if let Value::Variant(choice, index, _) = value { choice.variants[*index].name } else { "" }
}

fn assign(weapon: &mut Value, path: &str, text: &str) -> Result<(), String> {
    document::assign(weapon, Weapon::SCHEMA, path, text).map_err(|error| error.cause)
}

/// Picks a variant, unless it is picked already. A new fire mode keeps the rate of the old one.
pub(in crate::weapon_table) fn switch(weapon: &mut Value, path: &str, name: &str) -> Result<(), String> {
    let rate_path = |weapon: &Value| if weapon.at("fire.rpm").is_some() { "fire.rpm" } else { "fire.to_rpm" };
    if weapon.at(path).map(variant) == Some(name) {
        return Ok(());
    }
    let rate = weapon.at(rate_path(weapon)).map(Value::to_string);
    assign(weapon, path, name)?;
    rate.map_or(Ok(()), |rate| assign(weapon, rate_path(weapon), &rate))
}
