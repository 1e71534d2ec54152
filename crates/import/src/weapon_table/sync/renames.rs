//! Which new name in a table is an old row's: the row is gone, and another has come with nearly the same cells.

use std::collections::BTreeMap;

use super::history::{SyncedRow, SyncedTable};
use crate::weapon_table::binding::{Binding, RowValues};
use crate::weapon_table::sheet::SheetRow;

/// The least share of a row's filled cells that must be as they were.
const ALIKE: f64 = 0.75;

impl Binding<'_> {
    /// For each row, the synced one that it was before its name changed. Each must be the other's one best match.
    pub(super) fn renamed<'a>(
        &self,
        rows: &[&SheetRow],
        names: &[String],
        base: &'a SyncedTable,
    ) -> BTreeMap<usize, &'a SyncedRow> {
        let gone = base.rows.iter().chain(&base.gone).filter(|(name, _)| !names.contains(name));
        let gone: Vec<&SyncedRow> = gone.map(|(_, row)| row).collect();
        let mut alike = Vec::new();
        for new in (0..rows.len()).filter(|at| !gone.is_empty() && !base.rows.contains_key(&names[*at])) {
            let cells = self.values(rows[new]);
            let scored = gone.iter().enumerate().map(|(old, row)| (self.likeness(&cells, row), new, old));
            alike.extend(scored.filter(|(likeness, ..)| *likeness >= ALIKE));
        }
        alike.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut renamed, mut of_new, mut of_old) = (BTreeMap::new(), vec![0; rows.len()], vec![0; gone.len()]);
        for equals in alike.chunk_by(|a, b| a.0 == b.0) {
            for &(_, new, old) in equals {
                (of_new[new], of_old[old]) = (of_new[new] + 1, of_old[old] + 1);
            }
            let alone = equals.iter().filter(|&&(_, new, old)| of_new[new] == 1 && of_old[old] == 1);
            renamed.extend(alone.map(|&(_, new, old)| (new, gone[old])));
        }
        renamed
    }

    fn likeness(&self, cells: &RowValues, old: &SyncedRow) -> f64 {
        let both = self.columns.iter().zip(cells).skip(1);
        let both = both.filter_map(|(column, cell)| Some((cell, &old.cells.get(&column.slot.path)?.table)));
        let filled = both.filter(|(cell, was)| cell.is_said() || was.is_said());
        let (same, all) = filled.fold((0, 0), |(same, all), (cell, was)| (same + u32::from(cell == was), all + 1));
        f64::from(same) / f64::from(all.max(1))
    }
}
