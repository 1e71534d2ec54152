//! Runs a sweep's trials on every core, and pools them in a fixed order so that threads change no byte.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use hitlab_sim::time::Span;

use super::cell::Cell;
use super::measured::Measured;
use super::run::RunRow;
use super::sweep::Sweep;
use super::tally::Tally;

/// How many trials each thread may finish ahead of the oldest unfinished one. It bounds the memory.
const LEAD: u64 = 32;
/// The same where each trial brings its shots' records.
const LEAD_WITH_SHOTS: u64 = 8;

pub struct Runner<'a> {
    /// `None` takes one for each core.
    pub threads: Option<usize>,
    pub keeps_shots: bool,
    /// Once set, no further trial starts.
    pub cancel: &'a AtomicBool,
    pub stopwatch: &'a (dyn Fn() -> Span + Sync),
}

/// Reported in the order of cells and trials, one at a time.
pub enum RunEvent<'a> {
    Trial { cell: usize, trial: u64, measured: &'a Measured, share_done: f32 },
    Row(Arc<RunRow>),
}

#[derive(Debug, thiserror::Error)]
#[error("cannot start the benchmark's threads: {0}")]
pub struct NoThreads(#[from] rayon::ThreadPoolBuildError);

struct Queue<F> {
    started: u64,
    /// The cell and the trial to start next.
    next: (usize, u64),
    pooled: u64,
    /// Of the cell that is being pooled.
    pooled_in_cell: u64,
    all_trials: u64,
    ahead: BTreeMap<u64, Measured>,
    /// Of that cell's groups so far.
    tallies: Vec<Tally>,
    rows: Vec<Arc<RunRow>>,
    /// By cell. These are not played.
    known: Vec<Option<Arc<RunRow>>>,
    /// A trial panicked, so the ones after it will never be pooled.
    broken: bool,
    report: F,
}

struct SharedQueue<F> {
    queue: Mutex<Queue<F>>,
    moved: Condvar,
}

/// `None` takes a thread for each core.
pub(crate) fn pool(threads: Option<usize>) -> Result<rayon::ThreadPool, NoThreads> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).thread_name(|_| "bench".to_owned()).build()?)
}

impl Runner<'_> {
    /// Returns the rows that were finished, which is all of them unless it was cancelled.
    pub fn run(&self, sweep: &Sweep, report: impl FnMut(RunEvent<'_>) + Send) -> Result<Vec<Arc<RunRow>>, NoThreads> {
        self.complete(sweep, vec![None; sweep.cells()], report)
    }

    /// As [`Self::run`], playing only the cells that have no `known` row. A known row is reported in its turn.
    pub fn complete(
        &self,
        sweep: &Sweep,
        known: Vec<Option<Arc<RunRow>>>,
        report: impl FnMut(RunEvent<'_>) + Send,
    ) -> Result<Vec<Arc<RunRow>>, NoThreads> {
        let pool = pool(if sweep.about().real_time { Some(1) } else { self.threads })?;
        let (ahead, tallies, rows) = Default::default();
        let mut queue = Queue {
            started: 0,
            next: (0, 0),
            pooled: 0,
            pooled_in_cell: 0,
            all_trials: (0..sweep.cells()).filter(|cell| known[*cell].is_none()).map(|cell| sweep.trials(cell)).sum(),
            ahead,
            tallies,
            rows,
            known,
            broken: false,
            report,
        };
        queue.pass_known_rows();
        let shared = SharedQueue { queue: Mutex::new(queue), moved: Condvar::new() };
        let lead = if self.keeps_shots { LEAD_WITH_SHOTS } else { LEAD };
        pool.broadcast(|thread| self.work(sweep, &shared, lead * thread.num_threads() as u64));
        Ok(std::mem::take(&mut shared.lock().rows))
    }

    fn work<F: FnMut(RunEvent<'_>)>(&self, sweep: &Sweep, shared: &SharedQueue<F>, lead: u64) {
        let _alarm = Alarm(shared);
        let mut current: Option<((usize, usize), Option<Cell>)> = None;
        while let Some((number, index, trial)) = self.take(sweep, shared, lead) {
            let place = sweep.place(index, trial);
            current = current.filter(|(known, _)| *known == (index, place.group));
            let build = || ((index, place.group), sweep.cell_of_group(index, place.group).ok());
            let (_, cell) = current.get_or_insert_with(build);
            let run = |cell| sweep.experiment().run(&sweep.trial(cell, place, self.keeps_shots, self.stopwatch));
            let measured = cell.as_ref().map(run).unwrap_or_default();
            shared.lock().pool(sweep, number, measured);
            shared.moved.notify_all();
        }
    }

    /// The next trial: its number in the whole sweep, its cell, and its number in that cell.
    fn take<F>(&self, sweep: &Sweep, shared: &SharedQueue<F>, lead: u64) -> Option<(u64, usize, u64)> {
        let too_far_ahead = |queue: &mut Queue<F>| queue.started >= queue.pooled + lead && !queue.broken;
        let mut queue = shared.moved.wait_while(shared.lock(), too_far_ahead).unwrap_or_else(PoisonError::into_inner);
        if queue.started == queue.all_trials || queue.broken || self.cancel.load(Relaxed) {
            return None;
        }
        queue.started += 1;
        let (mut cell, trial) = queue.next;
        while queue.known[cell].is_some() {
            cell += 1;
        }
        queue.next = if trial + 1 == sweep.trials(cell) { (cell + 1, 0) } else { (cell, trial + 1) };
        Some((queue.started - 1, cell, trial))
    }
}

impl<F: FnMut(RunEvent<'_>)> Queue<F> {
    fn pool(&mut self, sweep: &Sweep, number: u64, measured: Measured) {
        self.ahead.insert(number, measured);
        while let Some(measured) = self.ahead.remove(&self.pooled) {
            let (cell, trial) = (self.rows.len(), self.pooled_in_cell);
            let (trials, place) = (sweep.trials(cell), sweep.place(cell, trial));
            self.pooled_in_cell = (trial + 1) % trials;
            self.pooled += 1;
            self.tallies.resize_with(place.group + 1, Tally::default);
            self.tallies[place.group].add(sweep.about(), &measured, place.slot, place.slots);
            let share_done = self.pooled as f32 / self.all_trials as f32;
            (self.report)(RunEvent::Trial { cell, trial, measured: &measured, share_done });
            if trial + 1 == trials {
                let row = RunRow::of_cell(sweep, cell, std::mem::take(&mut self.tallies));
                self.finish(Arc::new(row));
                self.pass_known_rows();
            }
        }
    }

    fn pass_known_rows(&mut self) {
        while let Some(Some(row)) = self.known.get(self.rows.len()) {
            self.finish(Arc::clone(row));
        }
    }

    fn finish(&mut self, row: Arc<RunRow>) {
        self.rows.push(Arc::clone(&row));
        (self.report)(RunEvent::Row(row));
    }
}

impl<F> SharedQueue<F> {
    fn lock(&self) -> MutexGuard<'_, Queue<F>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Wakes the other threads if this one panics, or they would wait for its trial for ever.
struct Alarm<'a, F>(&'a SharedQueue<F>);

impl<F> Drop for Alarm<'_, F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().broken = true;
            self.0.moved.notify_all();
        }
    }
}
