//! `hitlab compare`: saved runs, or shot logs, against the first of them.

use std::path::PathBuf;

use hitlab_lab::harness::report::ResultTable;
use hitlab_lab::harness::{Comparison, NamedRun, Run};
use serde_json::{Map, json};

use super::compare_logs::ComparedLogFiles;
use super::exports::Pictures;
use crate::cli::output::{CommandResult, Failure, print, print_json, print_table};
use crate::platform::runs;
use crate::platform::shot_logs::holds_logs;

#[derive(clap::Args)]
pub struct CompareCommand {
    /// The run to compare against. Or a shot log, or a folder of one build's logs.
    #[arg(value_name = "A.ron")]
    baseline: PathBuf,
    /// One or more runs of the same benchmark, or shot logs.
    #[arg(value_name = "B.ron", required = true)]
    others: Vec<PathBuf>,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
    /// Exit with 1 if B is significantly worse, lacks a row or a headline result of A, is untested or was cancelled.
    #[arg(long)]
    fail_on_regression: bool,
    /// List the changes that are within noise too.
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    pictures: Pictures,
}

impl CompareCommand {
    pub fn run(self) -> CommandResult {
        let paths: Vec<PathBuf> = std::iter::once(&self.baseline).chain(&self.others).cloned().collect();
        if holds_logs(&self.baseline) {
            let compared = ComparedLogFiles::read(&paths)?;
            let written = self.pictures.write_for_logs(|| compared.svg(), || compared.html())?;
            let printed = if self.json { compared.print_json() } else { compared.print() };
            return self.gate(&compared.reasons()).and(written).and(printed);
        }
        let runs: Vec<Run> = paths.iter().map(|path| runs::load(path)).collect::<Result<_, _>>()?;
        let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        let shown: Vec<NamedRun> = runs.iter().zip(&names).map(|(run, name)| NamedRun { run, name }).collect();
        let (a, others) = (shown[0], &shown[1..]);
        let pictures = self.pictures.claim(a.run)?;
        let compare = |b: &NamedRun| {
            Comparison::of(a.run, b.run).map_err(|error| Failure::failed(format!("{} and {}: {error}", a.name, b.name)))
        };
        let comparisons: Vec<Comparison> = others.iter().map(compare).collect::<Result<_, _>>()?;
        let reasons = others
            .iter()
            .zip(&comparisons)
            .flat_map(|(b, comparison)| comparison.failures.iter().map(|failure| format!("{}: {failure}", b.name)));
        let reasons: Vec<String> = reasons.collect();

        let written = pictures.write(&shown, a.run.about().title);
        let mut each = others.iter().zip(&comparisons);
        let printed = if self.json {
            let named = |(b, comparison): (&NamedRun, &Comparison)| {
                let names = [("a".to_owned(), json!(a.name)), ("b".to_owned(), json!(b.name))];
                names.into_iter().chain(comparison.json()).collect::<Map<_, _>>()
            };
            let comparisons: Vec<_> = each.map(named).collect();
            print_json(
                &json!({ "bench": a.run.about().name, "regression": !reasons.is_empty(), "comparisons": comparisons }),
            )
        } else {
            each.try_for_each(|(b, comparison)| self.print(a, *b, comparison))
        };
        self.gate(&reasons).and(written).and(printed)
    }

    /// Its failure goes before any other, so that a reader that leaves early cannot open it.
    fn gate(&self, reasons: &[String]) -> CommandResult {
        if self.fail_on_regression && !reasons.is_empty() {
            return Err(Failure::failed(format!("regression: {}", reasons.join("\nregression: "))));
        }
        Ok(())
    }

    fn print(&self, a: NamedRun, b: NamedRun, comparison: &Comparison) -> CommandResult {
        print(format_args!("A: {} ({})\nB: {} ({})\n", a.name, a.run.name, b.name, b.run.name))?;
        let listed = comparison.changes.iter().filter(|change| self.all || change.verdict.is_real());
        for sheet in [ResultTable::of_settings(comparison), ResultTable::of_changes(a.run, comparison, listed)] {
            if !sheet.rows.is_empty() {
                print_table(&sheet.header, &sheet.texts())?;
                print("")?;
            }
        }
        print(format_args!("{} {}", comparison.summary(), comparison.method()))?;
        comparison.gaps().iter().try_for_each(print)
    }
}
