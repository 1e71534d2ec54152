//! Cells that have been measured, so that another sweep with the same cell takes its row.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use hitlab_sim::assets::bundle::ContentHash;

use super::run::RunRow;
use super::sweep::Sweep;

/// A cell is known for as long as some run holds its row.
#[derive(Default)]
pub struct KnownCells(Mutex<BTreeMap<ContentHash, Weak<RunRow>>>);

impl KnownCells {
    /// One for each cell.
    pub fn rows(&self, sweep: &Sweep) -> Vec<Option<Arc<RunRow>>> {
        self.lock().retain(|_, row| row.strong_count() > 0);
        let row = |cell| {
            let inputs = inputs(sweep, cell)?;
            self.lock().get(&inputs)?.upgrade()
        };
        (0..sweep.cells()).map(row).collect()
    }

    pub fn keep(&self, sweep: &Sweep, cell: usize, row: &Arc<RunRow>) {
        if let Some(inputs) = inputs(sweep, cell) {
            self.lock().insert(inputs, Arc::downgrade(row));
        }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<ContentHash, Weak<RunRow>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Of everything that a cell's trials are given. `None` for a benchmark that times the machine.
fn inputs(sweep: &Sweep, cell: usize) -> Option<ContentHash> {
    let (plan, played) = (sweep.plan(), sweep.played_cells(cell).ok().filter(|_| !sweep.about().real_time)?);
    let played: Vec<_> = played.iter().map(|cell| (cell.setup.to_bundle().hash().to_string(), &cell.own)).collect();
    let shares: Vec<f64> = sweep.groups(cell).iter().map(|group| group.share).collect();
    Some(ContentHash::of(format!("{:?}", (&plan.bench, plan.seed, plan.amount, played, shares)).as_bytes()))
}
