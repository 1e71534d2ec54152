//! `hitlab study report`.

use std::path::PathBuf;

use hitlab_lab::study::{StudyFigure, StudyPool, StudySide};

use crate::cli::output::{CommandResult, note, print, print_json, print_table};
use crate::platform::studies;

#[derive(clap::Args)]
pub struct ReportStudy {
    /// Testers' result files. A folder stands for the results in it.
    #[arg(value_name = "RESULT", required = true)]
    results: Vec<PathBuf>,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
}

impl ReportStudy {
    pub fn run(self) -> CommandResult {
        let mut pool = StudyPool::default();
        studies::pool_results(&mut pool, &self.results)?;
        let report = pool.report().expect("a result was found");
        report.left_out.iter().for_each(note);
        if self.json {
            return print_json(&report.json());
        }
        let [a, b] = [StudySide::A, StudySide::B].map(|side| report.label(side));
        print(format_args!("{}\n{a} against {b}. {}.\n", report.title, report.testers_text()))?;
        print(format_args!("{}.\n{}\n", report.headline(), report.preference_text()))?;
        let rows: Vec<Vec<String>> = report.figures.iter().map(|figure| figure.cells().into()).collect();
        print_table(&StudyFigure::HEADINGS, &rows)?;
        print(format_args!("\n{}", report.order_text()))?;
        report.comments.iter().try_for_each(|comment| print(format_args!("\nComment: {comment:?}")))
    }
}
