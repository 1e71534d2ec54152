//! Which cells are selected, and how keys and the pointer move that.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GridSpot {
    pub row: usize,
    pub column: usize,
}

impl GridSpot {
    /// It stops at the edges. `last` is the grid's last cell.
    pub fn moved(self, [down, right]: [isize; 2], last: Self) -> Self {
        Self {
            row: self.row.saturating_add_signed(down).min(last.row),
            column: self.column.saturating_add_signed(right).min(last.column),
        }
    }
}

/// The rectangle between two cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct GridRange {
    /// The cell that typing goes to.
    pub active: GridSpot,
    pub far: GridSpot,
}

impl GridRange {
    pub fn rows(self) -> RangeInclusive<usize> {
        self.active.row.min(self.far.row)..=self.active.row.max(self.far.row)
    }

    pub fn columns(self) -> RangeInclusive<usize> {
        self.active.column.min(self.far.column)..=self.active.column.max(self.far.column)
    }

    pub fn corner(self) -> GridSpot {
        GridSpot { row: *self.rows().start(), column: *self.columns().start() }
    }
}

#[derive(Default)]
pub struct GridSelection {
    pub range: GridRange,
    /// Those that Ctrl+click has left selected.
    pub earlier: Vec<GridRange>,
    /// Where a run of Tabs began. Enter goes back to that column.
    tabbed_from: Option<usize>,
}

impl GridSelection {
    pub fn go_to(&mut self, spot: GridSpot) {
        *self = Self { range: GridRange { active: spot, far: spot }, ..Self::default() };
    }

    pub fn add(&mut self, spot: GridSpot) {
        self.earlier.push(std::mem::replace(&mut self.range, GridRange { active: spot, far: spot }));
    }

    pub fn step(&mut self, by: [isize; 2], extends: bool, last: GridSpot) {
        if extends {
            self.range.far = self.range.far.moved(by, last);
        } else {
            self.go_to(self.range.active.moved(by, last));
        }
    }

    /// Past the end of a row it goes on in the next.
    pub fn tab(&mut self, by: isize, last: GridSpot) {
        let (GridSpot { row, column }, width) = (self.range.active, last.column + 1);
        let from = self.tabbed_from.unwrap_or(column);
        let place = (row * width + column).saturating_add_signed(by).min(last.row * width + last.column);
        self.go_to(GridSpot { row: place / width, column: place % width });
        self.tabbed_from = (place / width == row).then_some(from);
    }

    pub fn enter(&mut self, by: isize, last: GridSpot) {
        let column = self.tabbed_from.unwrap_or(self.range.active.column);
        self.go_to(GridSpot { column, ..self.range.active }.moved([by, 0], last));
    }

    pub fn ranges(&self) -> impl Iterator<Item = GridRange> {
        self.earlier.iter().copied().chain([self.range])
    }

    pub fn holds(&self, spot: GridSpot) -> bool {
        self.ranges().any(|range| range.rows().contains(&spot.row) && range.columns().contains(&spot.column))
    }

    pub fn spots(&self) -> BTreeSet<GridSpot> {
        let of = |range: GridRange| {
            range.rows().flat_map(move |row| range.columns().map(move |column| GridSpot { row, column }))
        };
        self.ranges().flat_map(of).collect()
    }

    pub fn is_one_cell(&self) -> bool {
        self.earlier.is_empty() && self.range.active == self.range.far
    }
}
