//! The merge of one row: which side has changed each cell, and what the user chose where both have.

use std::collections::BTreeMap;

use hitlab_schema::Reflect;
use hitlab_sim::assets::weapon::Weapon;
use serde::Serialize;

use super::history::{SyncedCell, SyncedRow};
use crate::weapon_table::binding::{Binding, RowValues};
use crate::weapon_table::cell::CellValue;
use crate::weapon_table::mapping::FalloffShape;
use crate::weapon_table::sheet::SheetRow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MergeSide {
    Table,
    Files,
}

/// Which side wins where both have changed a cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resolutions {
    pub all: Option<MergeSide>,
    /// By a row's name and a field.
    pub cells: BTreeMap<(String, String), MergeSide>,
    /// Whether a row under a new name is a new weapon, however like a row that is gone it is.
    pub no_renames: bool,
}

/// One cell, as the table has it and as the weapon's file would have it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CellChange {
    pub row: usize,
    pub name: String,
    pub heading: String,
    pub field: String,
    pub table: String,
    pub file: String,
}

impl CellChange {
    /// In words, where the side that is being written has the newer value and keeps it.
    pub fn staying(&self, side: MergeSide) -> String {
        let [table, file] = [&self.table, &self.file].map(|text| or_empty(text));
        let (own, other, its) = if side == MergeSide::Table { (table, "weapon", file) } else { (file, "table", table) };
        format!("{}: `{}` stays {own}; in the {other} it is {its}", self.name, self.heading)
    }
}

impl std::fmt::Display for CellChange {
    /// As an export changes it.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: `{}`: {} → {}", self.name, self.heading, or_empty(&self.table), or_empty(&self.file))
    }
}

fn or_empty(cell: &str) -> &str {
    if cell.is_empty() { "empty" } else { cell }
}

/// A cell that both sides have changed, each in its own way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conflict {
    #[serde(flatten)]
    pub cell: CellChange,
    /// Empty if the cell is new.
    pub was: String,
    pub taken: Option<MergeSide>,
}

impl Conflict {
    /// For [`Resolutions::cells`].
    pub fn key(&self) -> (String, String) {
        (self.cell.name.clone(), self.cell.field.clone())
    }
}

impl std::fmt::Display for Conflict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let CellChange { name, heading, table, file, .. } = &self.cell;
        let [was, table, file] = [&self.was, table, file].map(|text| or_empty(text));
        write!(out, "{name}: `{heading}` was {was}, and is now {table} in the table and {file} in the weapon")
    }
}

pub(super) struct RowMerge {
    pub table: RowValues,
    pub file: RowValues,
    /// As each cell is to be remembered if the side that has changed it is not written to the other.
    pub base: Vec<SyncedCell>,
    /// The side whose change stands. `None` where the two agree.
    pub newer: Vec<Option<MergeSide>>,
    pub conflicts: Vec<Conflict>,
    /// How the weapon's falloff was last made of the table's pairs.
    pub shape: FalloffShape,
    /// What the weapon's cells were placed by.
    pub like: RowValues,
}

/// What is known of a row's past.
#[derive(Clone, Copy)]
pub(super) enum RowPast<'a> {
    /// The folder has synced a table. A cell that it has not seen is new in the table.
    Synced(Option<&'a SyncedRow>),
    /// The table is simply taken in.
    Ignored,
}

impl Binding<'_> {
    /// The error says why the row gives no weapon.
    pub(super) fn merge(
        &self,
        row: &SheetRow,
        weapon: &Weapon,
        past: RowPast,
        resolutions: &Resolutions,
    ) -> Result<RowMerge, String> {
        if let Some((cells, headings)) = row.overflow {
            let cause = "is a separator or a decimal comma in a cell without quotes?";
            return Err(format!("it has {cells} cells under {headings} headings; {cause}"));
        }
        let synced = if let RowPast::Synced(synced) = past { synced } else { None };
        let was = |index: usize| synced?.cells.get(&self.columns[index].slot.path);
        let mut table = self.values(row);
        for (index, column) in self.columns.iter().enumerate() {
            // An export leaves formulas to be worked out again, and until then nothing says that they have changed.
            if let Some(was) = was(index).filter(|_| self.sheet.is_uncomputed(row, column.at)) {
                table[index] = was.table.clone();
            }
        }
        let shape = synced.map_or(self.mapping.falloff, |synced| synced.shape);
        let like: RowValues =
            table.iter().enumerate().map(|(at, cell)| was(at).map_or(cell, |was| &was.file).clone()).collect();
        let file = self.values_of(weapon, &like, shape);
        // The table may have changed a cell's unit, and agreement is judged in that.
        let in_table_units = self.values_of(weapon, &table, shape);
        let untouched = self.new_weapon(&table).map(|fresh| self.values_of(&fresh, &like, shape));
        let untouched = untouched.map_err(|fault| self.blame(row, fault))?;
        let mut merge =
            RowMerge { table, file, base: Vec::new(), newer: Vec::new(), conflicts: Vec::new(), shape, like };
        let (own, blank) = (weapon.to_value(), self.blank.to_value());
        for (index, column) in self.columns.iter().enumerate() {
            let (table, file) = (&merge.table[index], &merge.file[index]);
            let is_unset = || column.slot.read(&own).is_none_or(|value| Some(value) == column.slot.read(&blank));
            let mut base = was(index).cloned().unwrap_or_else(|| SyncedCell {
                table: CellValue::Blank,
                file: match (table, past) {
                    (CellValue::Blank, _) => untouched[index].clone(),
                    (_, RowPast::Synced(_)) if !is_unset() => CellValue::Blank,
                    _ => file.clone(),
                },
            });
            let agree = table.agrees_with(file)
                || (table.is_said() && table.agrees_with(&in_table_units[index]) && file.is_said());
            let newer = match (*table != base.table, *file != base.file) {
                (false, false) => None,
                (true, true) if agree => None,
                (true, false) => Some(MergeSide::Table),
                (false, true) => Some(MergeSide::Files),
                (true, true) => {
                    let mut conflict =
                        Conflict { cell: self.change(row, index, file), was: String::new(), taken: None };
                    conflict.was = self.shown(index, &base.table, "");
                    conflict.taken = resolutions.cells.get(&conflict.key()).copied().or(resolutions.all);
                    // From now on only the side that won has changed it.
                    match conflict.taken {
                        Some(MergeSide::Table) => base = SyncedCell::alike(file),
                        Some(MergeSide::Files) => base = SyncedCell::alike(table),
                        None => {}
                    }
                    let newer = conflict.taken.or(Some(MergeSide::Files));
                    merge.conflicts.push(conflict);
                    newer
                }
            };
            merge.base.push(base);
            merge.newer.push(newer);
        }
        Ok(merge)
    }

    pub(super) fn change(&self, row: &SheetRow, index: usize, file: &CellValue) -> CellChange {
        let table = self.text(row, index);
        CellChange {
            row: row.number,
            name: self.name(row),
            heading: self.heading(index).to_owned(),
            field: self.columns[index].slot.path.clone(),
            table: table.to_owned(),
            file: self.shown(index, file, table),
        }
    }

    fn shown(&self, index: usize, value: &CellValue, like: &str) -> String {
        self.spelled(index, value, like).unwrap_or_else(|| match value {
            CellValue::Blank => String::new(),
            CellValue::Amount(number, unit) => format!("{number} {}", unit.label(self.columns[index].slot)),
            CellValue::Word(text) | CellValue::Unfit { unfit: text } | CellValue::Unreadable { unreadable: text } => {
                text.clone()
            }
        })
    }
}
