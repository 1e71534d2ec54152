//! `hitlab compare` for shot logs: an engine's builds against the first of them.

use std::path::PathBuf;

use hitlab_lab::harness::report;
use hitlab_lab::shots::{LogComparison, Review};
use serde_json::{Map, json};

use crate::cli::output::{CommandResult, note, print, print_json, print_table};
use crate::platform::shot_logs::{ShotLogsError, load_shot_logs};

pub struct ComparedLogFiles {
    baseline: String,
    others: Vec<(String, LogComparison)>,
}

impl ComparedLogFiles {
    pub fn read(paths: &[PathBuf]) -> Result<Self, ShotLogsError> {
        let review = |path: &PathBuf| {
            let log = load_shot_logs(std::slice::from_ref(path))?;
            log.notes.iter().for_each(|words| note(format_args!("note: {}: {words}", path.display())));
            Ok::<_, ShotLogsError>(Review::of(log))
        };
        let a = review(&paths[0])?;
        let others =
            paths[1..].iter().map(|path| Ok((path.display().to_string(), LogComparison::of(&a, &review(path)?))));
        Ok(Self { baseline: paths[0].display().to_string(), others: others.collect::<Result<_, ShotLogsError>>()? })
    }

    pub fn reasons(&self) -> Vec<String> {
        let reasons = self
            .others
            .iter()
            .flat_map(|(name, comparison)| comparison.failures.iter().map(move |failure| format!("{name}: {failure}")));
        reasons.collect()
    }

    /// Of the last log.
    pub fn svg(&self) -> String {
        let (name, comparison) = self.others.last().expect("there are two logs or more");
        report::svg(&comparison.chart([self.baseline.as_str(), name.as_str()]), &comparison.summary())
    }

    pub fn html(&self) -> String {
        LogComparison::html(&self.baseline, &self.others)
    }

    pub fn print_json(&self) -> CommandResult {
        let named = |(name, comparison): &(String, LogComparison)| {
            let names = [("a".to_owned(), json!(self.baseline)), ("b".to_owned(), json!(name))];
            names.into_iter().chain(comparison.json()).collect::<Map<_, _>>()
        };
        let comparisons: Vec<_> = self.others.iter().map(named).collect();
        print_json(&json!({ "bench": "shots", "regression": !self.reasons().is_empty(), "comparisons": comparisons }))
    }

    pub fn print(&self) -> CommandResult {
        self.others.iter().try_for_each(|(name, comparison)| {
            let ([(_, a), (_, b)], table) = (&comparison.diagnoses, comparison.table());
            print(format_args!("A: {} ({a})\nB: {name} ({b})\n", self.baseline))?;
            print_table(&table.header, &table.texts())?;
            print(format_args!("\n{} {}", comparison.summary(), comparison.method()))?;
            comparison.gaps().iter().try_for_each(print)
        })
    }
}
