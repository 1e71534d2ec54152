//! The grid's cells and selection, and each action that reads or changes them. An action is one undo step.

use std::collections::BTreeSet;

use hitlab_import::table::DecimalMark;
use hitlab_import::weapon_table::{CellEntry, Decimal};
use hitlab_lab::weapon::{CellBlock, StatCell};
use hitlab_sim::assets::weapon::Weapon;

use super::rows::{BalanceRows, GridView};
use super::selection::{GridRange, GridSelection, GridSpot};
use crate::editor::documents::{DocumentId, Library};

pub const WORKED_OUT: &str = "this column is worked out from the weapon's fields";

/// A cell that did not take what it was given.
pub struct RefusedCell {
    pub weapon: DocumentId,
    pub column: usize,
    pub cause: String,
}

#[derive(Default)]
pub struct GridSheet {
    pub view: GridView,
    pub table: BalanceRows,
    pub selection: GridSelection,
    /// Of the last action.
    pub refused: Vec<RefusedCell>,
}

impl GridSheet {
    pub fn last(&self) -> GridSpot {
        GridSpot { row: self.table.rows.len().saturating_sub(1), column: self.table.columns.len().saturating_sub(1) }
    }

    pub fn refusal(&self, spot: GridSpot) -> Option<&str> {
        let id = self.table.rows[spot.row].id;
        self.refused.iter().find(|it| (it.weapon, it.column) == (id, spot.column)).map(|it| it.cause.as_str())
    }

    pub fn refuse(&mut self, GridSpot { row, column }: GridSpot, cause: impl ToString) {
        self.refused.push(RefusedCell { weapon: self.table.rows[row].id, column, cause: cause.to_string() });
    }

    /// What was typed goes to the active cell. With `to_all`, or if it is a change such as `*0.9`, it goes to the selection.
    pub fn type_in(&mut self, text: &str, to_all: bool, library: &mut Library<Weapon>) {
        let active = self.selection.range.active;
        let is_change = self.is_change(text);
        let spots = if to_all || is_change { self.selection.spots() } else { BTreeSet::from([active]) };
        // `*0.9` on whole rows is not meant for their names.
        let takes_it = |spot: &GridSpot| !is_change || self.table.columns[spot.column].is_number();
        let texts = spots.into_iter().filter(takes_it).map(|spot| (spot, text.to_owned())).collect();
        let mark = match self.view.decimal {
            Decimal::Comma => text.contains(',').then_some(DecimalMark::Comma),
            Decimal::Point => Some(DecimalMark::Point),
            Decimal::Auto => text.contains('.').then_some(DecimalMark::Point),
        };
        self.put(texts, mark, library);
    }

    pub fn is_change(&self, text: &str) -> bool {
        CellEntry::is_relative(text) && self.table.columns[self.selection.range.active.column].is_number()
    }

    pub fn clear(&mut self, library: &mut Library<Weapon>) {
        self.put(self.selection.spots().into_iter().map(|spot| (spot, String::new())).collect(), None, library);
    }

    /// Each range takes its first row. One of a single row takes the row above.
    pub fn fill_down(&mut self, library: &mut Library<Weapon>) {
        let mut texts = Vec::new();
        for range in self.selection.ranges() {
            let (first, last) = range.rows().into_inner();
            let from = if first == last { first.saturating_sub(1) } else { first };
            for column in range.columns() {
                let text = self.table.rows[from].cells[column].spelled(Decimal::Point);
                texts.extend((from + 1..=last).map(|row| (GridSpot { row, column }, text.clone())));
            }
        }
        self.put(texts, Some(DecimalMark::Point), library);
    }

    pub fn back_to_baseline(&mut self, library: &mut Library<Weapon>) {
        let was =
            |spot: GridSpot| Some((spot, self.table.rows[spot.row].changed_from(spot.column)?.spelled(Decimal::Point)));
        self.put(self.selection.spots().into_iter().filter_map(was).collect(), Some(DecimalMark::Point), library);
    }

    /// The rows and the columns that have a selected cell.
    pub fn copied(&self, with_headings: bool) -> String {
        let (rows, columns): (BTreeSet<usize>, BTreeSet<usize>) =
            self.selection.spots().into_iter().map(|spot| (spot.row, spot.column)).unzip();
        let headings = with_headings.then(|| columns.iter().map(|at| self.table.columns[*at].title()).collect());
        let line = |cells: &[StatCell]| columns.iter().map(|at| cells[*at].spelled(self.view.decimal)).collect();
        let rows = headings.into_iter().chain(rows.into_iter().map(|row| line(&self.table.rows[row].cells))).collect();
        CellBlock { rows }.to_text()
    }

    /// From the selection's first cell. A block is repeated over a selection that holds it a whole number of times.
    pub fn paste(&mut self, text: &str, library: &mut Library<Weapon>) {
        let (range, last) = (self.selection.range, self.last());
        let corner = range.corner();
        self.refused.clear();
        let block = match CellBlock::read(text) {
            Ok(block) => block,
            Err(cause) => return self.refuse(corner, format!("nothing was pasted: {cause}")),
        };
        let (height, width) = (block.rows.len(), block.rows[0].len());
        let span = |selected: usize, own: usize| if selected.is_multiple_of(own) { selected } else { own };
        let (rows, columns) = (span(range.rows().count(), height), span(range.columns().count(), width));
        let far = GridSpot { row: corner.row + rows - 1, column: corner.column + columns - 1 };
        if far.row > last.row || far.column > last.column {
            let cause = format!("nothing was pasted: {height} by {width} cells reach past the edge of the grid");
            return self.refuse(corner, cause);
        }
        if (height, width) != (1, 1) {
            self.selection.go_to(corner);
            self.selection.range = GridRange { active: corner, far };
        }
        let text = |spot: GridSpot| {
            &block.rows[spot.row.abs_diff(corner.row) % height][spot.column.abs_diff(corner.column) % width]
        };
        let texts = self.selection.spots().into_iter().map(|spot| (spot, text(spot).clone())).collect();
        self.put(texts, block.mark(self.view.decimal), library);
    }

    /// Columns that are worked out are passed over, unless there is no other.
    fn put(&mut self, mut texts: Vec<(GridSpot, String)>, mark: Option<DecimalMark>, library: &mut Library<Weapon>) {
        self.refused.clear();
        let first = texts.first().map(|(spot, _)| *spot);
        texts.sort_by_key(|(spot, _)| *spot);
        let entries: Vec<(GridSpot, CellEntry)> = (texts.iter())
            .filter_map(|(spot, text)| Some((*spot, CellEntry { slot: self.table.columns[spot.column].slot()?, text })))
            .collect();
        if let Some(first) = first.filter(|_| entries.is_empty()) {
            return self.refuse(first, WORKED_OUT);
        }
        let mut weapons = Vec::new();
        for row in entries.chunk_by(|a, b| a.0.row == b.0.row) {
            let id = self.table.rows[row[0].0.row].id;
            let document = library.documents().iter().find(|document| document.id() == id);
            let Some(before) = document.filter(|it| it.faults().is_empty()).and_then(|it| it.value()) else {
                self.refuse(row[0].0, "its file has errors; mend them in Properties first");
                continue;
            };
            let entered = CellEntry::enter_all(&row.iter().map(|(_, entry)| *entry).collect::<Vec<_>>(), before, mark);
            entered.refused.into_iter().for_each(|(at, cause)| self.refuse(row[at].0, cause));
            weapons.push((id, entered.weapon));
        }
        library.edit_together(weapons);
    }
}
