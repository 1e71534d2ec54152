//! `hitlab trace`: reads a latency recording and sums it up.

use std::path::PathBuf;

use super::output::{CommandResult, Failure, note, print_json, print_table};
use crate::platform::disk;

#[derive(clap::Args)]
pub struct TraceCommand {
    /// `ping` output, a PingPlotter export, or a table with a latency column
    file: PathBuf,
    /// The table's ping column, by its name or its number from 1
    #[arg(long)]
    column: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl TraceCommand {
    pub fn run(self) -> CommandResult {
        let text = disk::read_text(&self.file)?;
        let reading = hitlab_import::pings::read(&text, self.column.as_deref()).map_err(|error| {
            let advice = if error.candidates().is_some() { "; pick one with --column" } else { "" };
            Failure::failed(format!("{}{advice}", error.in_file(self.file.display())))
        })?;
        reading.notes.iter().for_each(note);
        let summary = reading.recording.summary();
        if self.json {
            return print_json(&summary);
        }
        let loss = 100.0 * summary.lost as f64 / (summary.replies + summary.lost) as f64;
        let figures = [loss, summary.min_ms, summary.median_ms, summary.p95_ms, summary.max_ms, summary.duration_s];
        let rounded = figures.map(|figure| ((figure * 1000.0).round() / 1000.0).to_string());
        let row = [summary.replies, summary.lost].map(|count| count.to_string()).into_iter().chain(rounded).collect();
        print_table(&["replies", "lost", "loss %", "min ms", "median ms", "p95 ms", "max ms", "length s"], &[row])
    }
}
