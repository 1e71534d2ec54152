//! The file that holds a run: its plan, and what each trial measured.

use std::sync::Arc;

use hitlab_schema::document::{self, DocumentError};
use hitlab_schema::{Asset, Problems, record};

use crate::format_1::Format1Plan;
use crate::harness::{Plan, Run, RunRow, Sweep, Tally};

impl Run {
    pub fn from_text(text: &str) -> Result<Self, DocumentError> {
        Self::from_file(RunFile::from_text(text)?)
    }

    pub fn from_file(RunFile { name, notes, version, plan, rows }: RunFile) -> Result<Self, DocumentError> {
        let sweep = Arc::new(Sweep::new(plan).map_err(|error| DocumentError::at_start(error.to_string()))?);
        let row = |(cell, SavedRow { results, groups, .. })| {
            Arc::new(RunRow::of_cell(&sweep, cell, if groups.is_empty() { vec![results] } else { groups }))
        };
        let rows = rows.into_iter().enumerate().map(row).collect();
        Ok(Self { name, notes, version, sweep, rows })
    }

    pub fn to_text(&self) -> String {
        let row = |(cell, row): (usize, &Arc<RunRow>)| SavedRow {
            at: self.sweep.typed(cell),
            results: if row.groups.is_empty() { row.tally.clone() } else { Tally::default() },
            groups: row.groups.iter().map(|group| group.tally.clone()).collect(),
        };
        let (name, notes, version) = (self.name.clone(), self.notes.clone(), self.version.clone());
        let rows = self.rows.iter().enumerate().map(row).collect();
        RunFile { name, notes, version, plan: self.sweep.plan().clone(), rows }.to_text()
    }
}

record! {
    /// A benchmark's settings and results. It names no other file.
    pub struct RunFile {
        /// The name shown in the run list and in legends.
        name: String = String::new() => ("Name"),
        /// Anything worth remembering about it.
        notes: String = String::new() => ("Notes"),
        /// The release of Hitlab that measured it.
        version: String = String::new() => ("Version"),
        /// All that is needed to measure it again.
        plan: Plan = Plan::default() => ("Plan"),
        /// The finished cells, with the last axis changing fastest.
        rows: Vec<SavedRow> = Vec::new() => ("Rows"),
    }
    check = check_run;
}

record! {
    /// A finished cell.
    pub struct SavedRow {
        /// Its value on each of the plan's axes.
        at: Vec<String> = Vec::new() => ("Axis values"),
        /// What its trials measured.
        results if set: Tally = Tally::default() => ("Results"),
        /// In place of that, what each group of its population measured.
        groups if set: Vec<Tally> = Vec::new() => ("Groups"),
    }
}

impl Asset for RunFile {
    const KIND: &'static str = "Run";
    const FORMAT: u32 = 2;
    const MAX_BYTES: usize = 256 << 20;

    fn from_text(text: &str) -> Result<Self, DocumentError> {
        if text.len() <= Self::MAX_BYTES && document::format_of(text).is_none_or(|format| format == 1) {
            return Format1Run::from_text(text).map(Format1Run::migrated);
        }
        document::read(text).asset
    }
}

record! {
    struct Format1Run {
        name: String = String::new() => ("Name"),
        notes: String = String::new() => ("Notes"),
        version: String = String::new() => ("Version"),
        plan: Format1Plan = Format1Plan::default() => ("Plan"),
        rows: Vec<SavedRow> = Vec::new() => ("Rows"),
    }
    check = check_format_1_run;
}

impl Format1Run {
    fn migrated(self) -> RunFile {
        let Self { name, notes, version, plan, rows } = self;
        RunFile { name, notes, version, plan: plan.migrated(), rows }
    }
}

impl Asset for Format1Run {
    const KIND: &'static str = RunFile::KIND;
    const MAX_BYTES: usize = RunFile::MAX_BYTES;
}

fn check_format_1_run(run: &Format1Run, problems: &mut Problems) {
    check_run(&run.clone().migrated(), problems);
}

fn check_run(run: &RunFile, problems: &mut Problems) {
    let sweep = match Sweep::new(run.plan.clone()) {
        Ok(sweep) => sweep,
        Err(error) => return problems.add("plan", error),
    };
    if run.rows.len() > sweep.cells() {
        problems.add("rows", format_args!("there are {} rows for {} cells", run.rows.len(), sweep.cells()));
    } else if let Some(cell) = (0..run.rows.len()).find(|cell| run.rows[*cell].at != sweep.typed(*cell)) {
        let cause = format!("the plan's axes put the cell {:?} here", sweep.typed(cell));
        problems.add(format_args!("rows.{cell}.at"), cause);
    } else if let Some(cell) =
        (0..run.rows.len()).find(|cell| run.rows[*cell].groups.len() != sweep.groups(*cell).len())
    {
        problems
            .add(format_args!("rows.{cell}.groups"), format_args!("the plan has {} here", sweep.groups(cell).len()));
    }
}
