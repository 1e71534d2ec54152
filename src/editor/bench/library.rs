//! The list of runs: which are shown, and their files in the data folder, which outlive a restart.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitlab_lab::harness::{NamedRun, Run, RunRow};
use serde::{Deserialize, Serialize};

use crate::editor::workspace::{Context, Job};
use crate::platform::disk::{self, DiskError};
use crate::platform::runs;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RunId(u64);

pub struct Kept {
    pub id: RunId,
    pub run: Run,
    /// It stays on the plots beside whichever run is selected.
    pub pinned: bool,
    /// Stand in on the plots for the rows that are still being measured. They are never saved or compared.
    coarse_rows: Vec<Arc<RunRow>>,
    path: Option<PathBuf>,
    state: RunState,
}

impl Kept {
    pub fn is_coarse(&self) -> bool {
        self.coarse_rows.len() > self.run.rows.len()
    }

    fn as_plotted(&self) -> Run {
        let mut run = self.run.clone();
        run.rows.extend(self.coarse_rows.iter().skip(self.run.rows.len()).cloned());
        run
    }

    pub fn is_measuring(&self) -> bool {
        self.state == RunState::Running
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RunState {
    Running,
    Changed,
    Saved,
    /// Saving failed, and is not tried again until the next edit.
    Stuck,
}

/// The files of the pinned runs, and of the selected one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunMarks {
    pinned: Vec<PathBuf>,
    current: Option<PathBuf>,
}

type LoadedRun = Vec<(PathBuf, Result<Run, DiskError>)>;

#[derive(Default)]
pub struct RunLibrary {
    /// Oldest first.
    kept: Vec<Kept>,
    current: Option<RunId>,
    /// The row that is being looked into.
    pub picked: Option<(RunId, usize)>,
    /// Files that could not be read, saved or deleted.
    pub problems: Vec<String>,
    revision: u64,
    last_id: u64,
    folder: Option<PathBuf>,
    /// Until the saved runs have been read.
    waiting_marks: Option<RunMarks>,
    loading: Option<Job<LoadedRun>>,
    saving: Option<(RunId, Job<Result<(), DiskError>>)>,
}

impl RunLibrary {
    pub fn kept(&self) -> &[Kept] {
        &self.kept
    }

    pub fn get(&self, id: RunId) -> Option<&Run> {
        self.kept.iter().find(|kept| kept.id == id).map(|kept| &kept.run)
    }

    pub fn current(&self) -> Option<&Kept> {
        self.kept.iter().find(|kept| Some(kept.id) == self.current)
    }

    /// Changes whenever what is shown may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The pinned runs of the selected run's benchmark, and then that run.
    pub fn shown(&self) -> Vec<&Kept> {
        let Some(current) = self.current() else { return Vec::new() };
        let beside =
            |kept: &&Kept| kept.pinned && kept.id != current.id && kept.run.about().name == current.run.about().name;
        self.kept.iter().filter(beside).chain([current]).collect()
    }

    /// What each shown run is called in a legend.
    pub fn legend(&self) -> Vec<String> {
        let shown = self.shown();
        let name = |(index, kept): (usize, &&Kept)| {
            let own = shown.iter().filter(|other| other.run.name == kept.run.name).count() == 1;
            let short = own && kept.run.name.chars().count() <= 24;
            if short { format!("{}: {}", letter(index), kept.run.name) } else { letter(index) }
        };
        if let [only] = shown.as_slice() {
            vec![only.run.name.clone()]
        } else {
            shown.iter().enumerate().map(name).collect()
        }
    }

    pub fn with_plotted<R>(&self, read: impl FnOnce(&[NamedRun]) -> R) -> R {
        let (names, runs) = (self.legend(), self.shown().into_iter().map(Kept::as_plotted).collect::<Vec<_>>());
        read(&runs.iter().zip(&names).map(|(run, name)| NamedRun { run, name }).collect::<Vec<_>>())
    }

    /// The picked row, if it is of a shown run.
    pub fn picked_row(&self) -> Option<(&Kept, usize)> {
        let (id, row) = self.picked?;
        self.shown().into_iter().find(|kept| kept.id == id && row < kept.run.rows.len()).map(|kept| (kept, row))
    }

    pub fn select(&mut self, id: RunId) {
        self.current = Some(id);
        self.revision += 1;
    }

    pub fn toggle_pin(&mut self, id: RunId) {
        self.kept.iter_mut().filter(|kept| kept.id == id).for_each(|kept| kept.pinned = !kept.pinned);
        self.revision += 1;
    }

    pub fn unpin(&mut self, which: impl Fn(&Run) -> bool) {
        self.kept.iter_mut().filter(|kept| which(&kept.run)).for_each(|kept| kept.pinned = false);
        self.revision += 1;
    }

    pub fn marks(&self) -> RunMarks {
        self.waiting_marks.clone().unwrap_or_else(|| RunMarks {
            pinned: self.kept.iter().filter(|kept| kept.pinned).filter_map(|kept| kept.path.clone()).collect(),
            current: self.current().and_then(|kept| kept.path.clone()),
        })
    }

    pub fn mark(&mut self, marks: RunMarks) {
        if self.folder.is_none() || self.loading.is_some() {
            return self.waiting_marks = Some(marks);
        }
        for kept in &mut self.kept {
            kept.pinned = kept.path.as_ref().is_some_and(|path| marks.pinned.contains(path));
        }
        let left = self.kept.iter().find(|kept| kept.path.is_some() && kept.path == marks.current);
        self.current = self.current.or(left.or(self.kept.last()).map(|kept| kept.id));
        self.revision += 1;
    }

    pub fn edit(&mut self, id: RunId, change: impl FnOnce(&mut Run)) {
        if let Some(kept) = self.kept.iter_mut().find(|kept| kept.id == id) {
            change(&mut kept.run);
            kept.state = if kept.state == RunState::Running { RunState::Running } else { RunState::Changed };
            self.revision += 1;
        }
    }

    /// Adds and selects a run whose rows are still to come.
    pub fn begin(&mut self, mut run: Run) -> RunId {
        let mut names = std::iter::once(run.name.clone()).chain((2..).map(|count| format!("{} ({count})", run.name)));
        run.name =
            names.find(|name| self.kept.iter().all(|kept| kept.run.name != *name)).expect("the numbers never run out");
        let id = self.insert(self.kept.len(), run, None, RunState::Running);
        self.select(id);
        id
    }

    pub fn add_coarse_row(&mut self, id: RunId, row: Arc<RunRow>) {
        self.kept.iter_mut().filter(|kept| kept.id == id).for_each(|kept| kept.coarse_rows.push(Arc::clone(&row)));
        self.revision += 1;
    }

    /// A run that was cancelled before its first row is dropped.
    pub fn end(&mut self, id: RunId) {
        self.set_state(id, RunState::Changed);
        self.kept.iter_mut().for_each(|kept| kept.coarse_rows.clear());
        self.revision += 1;
        if self.get(id).is_some_and(|run| run.rows.is_empty()) {
            self.delete(id);
        }
    }

    /// Selects a run from a file, copying it into the list unless it is there already.
    pub fn import(&mut self, path: &Path) -> Result<(), DiskError> {
        let run = runs::load(path)?;
        let known = self.kept.iter().find(|kept| is_same(&kept.run, &run)).map(|kept| kept.id);
        let id = known.unwrap_or_else(|| self.insert(self.kept.len(), run, None, RunState::Changed));
        self.select(id);
        Ok(())
    }

    pub fn delete(&mut self, id: RunId) {
        let Some(index) = self.kept.iter().position(|kept| kept.id == id) else { return };
        let path = self.kept[index].path.as_deref().filter(|path| path.exists());
        if let Some(Err(error)) = path.map(disk::remove) {
            return self.problems.push(error.to_string());
        }
        self.kept.remove(index);
        self.current = self.current.filter(|current| *current != id).or(self.kept.last().map(|kept| kept.id));
        self.revision += 1;
    }

    pub fn update(&mut self, cx: &mut Context) {
        let wanted = cx.shown || !self.kept.is_empty();
        if let (None, Some(data), true) = (&self.folder, cx.data_folder, wanted) {
            let folder = self.folder.insert(data.join("runs")).clone();
            let files = move || disk::files_if_any(&folder).into_iter();
            self.loading = Some(
                cx.spawn("Reading saved runs", move |_| files().map(|at| (at.clone(), runs::load(&at))).collect()),
            );
        }
        match Job::finish(&mut self.loading) {
            Some(Ok(loaded)) => self.take_in(loaded),
            Some(Err(panic)) => self.problems.push(panic.to_string()),
            None => {}
        }
        if let Some((id, outcome)) = self.saving.as_mut().and_then(|(id, job)| Some((*id, job.poll()?))) {
            self.saving = None;
            self.settle(
                id,
                outcome.map_err(|panic| panic.to_string()).and_then(|saved| saved.map_err(|error| error.to_string())),
            );
        }
        if self.saving.is_none()
            && self.loading.is_none()
            && let Some((id, path, run)) = self.next_to_save(&[RunState::Changed])
        {
            self.saving = Some((id, cx.spawn("Saving a run", move |_| disk::save_own(path, run.to_text()))));
        }
    }

    /// The runs that closing the editor now would lose some of.
    pub fn unsaved(&self) -> Vec<String> {
        let in_flight = |kept: &Kept| self.saving.as_ref().is_some_and(|(id, _)| *id == kept.id);
        let at_risk = |kept: &&Kept| (kept.state != RunState::Saved || in_flight(kept)) && !kept.run.rows.is_empty();
        self.kept.iter().filter(at_risk).filter(|_| self.folder.is_some()).map(|kept| kept.run.name.clone()).collect()
    }

    pub fn save_now(&mut self) -> bool {
        self.saving.take().inspect(|(id, _)| self.set_state(*id, RunState::Changed));
        while let Some((id, path, run)) = self.next_to_save(&[RunState::Running, RunState::Changed, RunState::Stuck]) {
            if let Err(error) = disk::save_own(path, run.to_text()) {
                self.settle(id, Err(error.to_string()));
                return false;
            }
        }
        true
    }

    fn take_in(&mut self, loaded: LoadedRun) {
        for (path, run) in loaded.into_iter().rev() {
            let run = match run {
                Ok(run) => run,
                Err(error) => {
                    self.problems.push(error.to_string());
                    continue;
                }
            };
            // A file that was opened before the list was read may be one of the list's own.
            match self.kept.iter_mut().find(|kept| kept.path.is_none() && is_same(&kept.run, &run)) {
                Some(twin) => (twin.path, twin.state) = (Some(path), RunState::Saved),
                None => drop(self.insert(0, run, Some(path), RunState::Saved)),
            }
        }
        let marks = self.waiting_marks.take().unwrap_or_default();
        self.mark(marks);
    }

    /// Marks it as saved, and gives it a file if it has none. The files' numbers keep the list's order.
    fn next_to_save(&mut self, states: &[RunState]) -> Option<(RunId, PathBuf, Run)> {
        let folder = self.folder.as_ref()?;
        let kept = self.kept.iter_mut().find(|kept| states.contains(&kept.state) && !kept.run.rows.is_empty())?;
        let path = kept.path.get_or_insert_with(|| {
            let number = |path: &PathBuf| path.file_stem()?.to_str()?.strip_prefix("run-")?.parse::<u32>().ok();
            let last = disk::files_if_any(folder).iter().filter_map(number).max().unwrap_or(0);
            // A folder that cannot be listed may still hold runs.
            let mut paths = (u64::from(last) + 1..).map(|number| folder.join(format!("run-{number:05}.ron")));
            paths.find(|path| !path.exists()).expect("the numbers never run out")
        });
        kept.state = RunState::Saved;
        Some((kept.id, path.clone(), kept.run.clone()))
    }

    fn settle(&mut self, id: RunId, saved: Result<(), String>) {
        if let Err(error) = saved {
            self.set_state(id, RunState::Stuck);
            self.problems.retain(|problem| *problem != error);
            self.problems.push(error);
        }
    }

    fn set_state(&mut self, id: RunId, state: RunState) {
        self.kept.iter_mut().filter(|kept| kept.id == id).for_each(|kept| kept.state = state);
    }

    fn insert(&mut self, index: usize, run: Run, path: Option<PathBuf>, state: RunState) -> RunId {
        self.last_id += 1;
        self.kept
            .insert(index, Kept { id: RunId(self.last_id), run, pinned: false, coarse_rows: Vec::new(), path, state });
        RunId(self.last_id)
    }
}

fn is_same(a: &Run, b: &Run) -> bool {
    (&a.name, &a.notes, a.sweep.plan(), &a.rows) == (&b.name, &b.notes, b.sweep.plan(), &b.rows)
}

/// A, B, C and so on.
pub fn letter(index: usize) -> String {
    ('A'..='Z').nth(index).map_or((index + 1).to_string(), String::from)
}
