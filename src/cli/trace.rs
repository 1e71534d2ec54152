//! `hitlab trace`: reads a latency recording and sums it up.

use std::path::PathBuf;

use hitlab_import::pings::{self, RecordingAnswers, RecordingQuestion};

use super::output::{CommandResult, Failure, note, print_json, print_table};
use crate::platform::disk;

#[derive(clap::Args)]
pub struct TraceCommand {
    /// `ping` output, a PingPlotter export, or a table with a latency column
    file: PathBuf,
    /// The table's ping column, by its name or its number from 1
    #[arg(long)]
    column: Option<String>,
    /// The host whose probes to read, if the file holds several
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// The table's decimal mark, if a number such as 1.250 reads both ways
    #[arg(long, value_name = "MARK", value_parser = RecordingQuestion::DECIMAL_MARKS)]
    decimal: Option<String>,
    /// The unit of the table's round trips
    #[arg(long, value_parser = RecordingQuestion::UNITS)]
    unit: Option<String>,
    /// The unit of the table's times
    #[arg(long, value_name = "UNIT", value_parser = RecordingQuestion::UNITS)]
    time_unit: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl TraceCommand {
    pub fn run(self) -> CommandResult {
        let text = disk::read_text(&self.file)?;
        let answers = RecordingAnswers::new([self.host, self.column, self.decimal, self.unit, self.time_unit]);
        let reading = pings::read(&text, &answers).map_err(|error| {
            Failure::failed(
                error.in_file(self.file.display()).with_advice(|key| format!("--{}", key.replace('_', "-"))),
            )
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
