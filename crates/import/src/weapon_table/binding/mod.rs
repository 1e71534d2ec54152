//! A sheet under a mapping. A row's text becomes cell values, those go into a weapon, and both steps go back.

mod spelling;
mod weapons;

use hitlab_schema::Reflect;
use hitlab_sim::assets::weapon::Weapon;

pub(super) use self::weapons::switch;
use super::cell::{self, CellAmount, CellValue, Marks};
use super::curve::CurveColumns;
use super::error::TableError;
use super::mapping::{FalloffShape, TableMapping};
use super::sheet::{Sheet, SheetRow};
use super::slot::FieldSlot;
use super::unit::Unit;

/// A weapon with the default in place of one of these would be a different gun.
pub(super) const REQUIRED: [(&str, &str); 2] = [("damage.base", "damage"), ("fire.rpm", "the rate of fire")];

pub struct Binding<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) mapping: TableMapping,
    /// In the order of a weapon's fields, so the name is first.
    pub(super) columns: Vec<BoundColumn>,
    pub(super) marks: Marks,
    /// What a new weapon starts from.
    pub(super) blank: Weapon,
    curve: Option<CurveColumns>,
}

#[derive(Clone, Copy)]
pub(super) struct BoundColumn {
    pub at: usize,
    pub slot: &'static FieldSlot,
    unit: Unit,
}

/// One for each of a binding's columns.
pub(super) type RowValues = Vec<CellValue>;

/// One of a binding's columns, if one is to blame, and a cause for users.
pub(super) type CellFault = (Option<usize>, String);

/// What an import does with a falloff that the table has columns for.
#[derive(Clone, Debug)]
pub(super) struct CurveMerge {
    /// Whether the table has changed it.
    pub is_taken: bool,
    pub shape: FalloffShape,
    /// The weapon's points that the table has no pair for.
    pub extra: Vec<[f64; 2]>,
}

impl<'a> Binding<'a> {
    /// `mapping` has an entry for each column of `sheet`.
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
            [name, rest @ ..] if name.slot.path == "name" && rest.iter().all(|it| it.slot.path == "class") => {
                return Err(TableError::OnlyName);
            }
            [name, ..] if name.slot.path == "name" => {}
            _ => return Err(TableError::NoName),
        }
        let fields: Vec<_> = columns.iter().map(|column| (column.slot, mapping.columns[column.at].at_m)).collect();
        let curve = CurveColumns::of(&fields, mapping.falloff).map_err(TableError::Mapping)?;
        let blank = mapping.blank_weapon().map_err(TableError::Mapping)?;
        Ok(Self { sheet, mapping: mapping.clone(), columns, marks: sheet.marks(mapping.decimal), blank, curve })
    }

    /// Whether the table has pairs of a range and a damage, which the mapping's falloff shape is for.
    pub fn has_pairs(&self) -> bool {
        self.curve.as_ref().is_some_and(CurveColumns::has_pairs)
    }

    pub(super) fn index_of(&self, path: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.slot.path == path)
    }

    pub(super) fn heading(&self, column: usize) -> &str {
        &self.sheet.headings[self.columns[column].at]
    }

    pub(super) fn text<'r>(&self, row: &'r SheetRow, column: usize) -> &'r str {
        row.cell(self.columns[column].at)
    }

    /// False for a title, a note or a total.
    pub(super) fn is_weapon(&self, row: &SheetRow) -> bool {
        let is_value = |column: &BoundColumn| column.slot.path != "class" && !cell::is_blank(row.cell(column.at));
        // Its section may have other headings for all of its numbers, and then the row is refused and not passed over.
        let has_numbers = || row.cells.iter().filter(|cell| CellAmount::read(cell).is_some()).count() > 1;
        !row.is_note() && (self.columns[1..].iter().any(is_value) || has_numbers())
    }

    /// Why a row gives no weapon, naming the cell.
    pub(super) fn blame(&self, row: &SheetRow, (column, cause): CellFault) -> String {
        match column.map(|column| (self.heading(column), self.text(row, column))) {
            None => cause,
            Some((heading, "")) => format!("`{heading}` is empty"),
            Some((heading, cell)) => format!("`{heading}` is `{}`: {cause}", cell::excerpt(cell)),
        }
    }
}
