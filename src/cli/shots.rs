//! `hitlab shots`: judges the shots of any engine's log again, and says what their errors look like.

use std::path::PathBuf;

use hitlab_import::shot_log::ShotLog;
use hitlab_lab::harness::{json_number, report};
use hitlab_lab::shots::{Diagnosis, Review};
use serde_json::{Value, json};

use super::output::{CommandResult, Failure, note, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, OutputClaim, OutputKind};

#[derive(clap::Args)]
pub struct ShotsCommand {
    /// One JSON object for each shot, as docs/reference/shot-logs.md describes
    #[arg(value_name = "LOG.jsonl")]
    file: PathBuf,
    /// The server's rewind cap, in place of any that the log states
    #[arg(long, value_name = "MS", value_parser = cap_ms)]
    max_rewind: Option<f64>,
    /// Also list each shot with its verdict and cause
    #[arg(long)]
    each: bool,
    /// Draw the lost hits by cause
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

fn cap_ms(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|ms| (0.0..=60_000.0).contains(ms))
        .ok_or_else(|| "give a time from 0 to 60000 ms".to_owned())
}

impl ShotsCommand {
    pub fn run(self) -> CommandResult {
        let text = disk::read_text(&self.file)?;
        let mut log = ShotLog::parse(&text).map_err(|error| Failure::failed(error.in_file(self.file.display())))?;
        log.notes.iter().for_each(|words| note(format_args!("note: {words}")));
        log.shots.iter_mut().for_each(|shot| shot.max_rewind_ms = self.max_rewind.or(shot.max_rewind_ms));
        let plot = self.plot.as_deref().map(|path| self.overwrite.door().claim(path, OutputKind::Plot)).transpose()?;
        let review = Review::of(log);
        // A plot that cannot be written must not cost the results.
        let plotted = plot.map_or(Ok(()), |plot| Self::plot(plot, &review));
        plotted.and(if self.json { print_json(&self.document(&review)) } else { self.print(&review) })
    }

    fn plot(file: OutputClaim, review: &Review) -> CommandResult {
        let chart = review.charts(None).into_iter().next().ok_or(Failure::failed("--plot: no shot has both poses"))?;
        Ok(file.save(report::svg(&chart, &review.whole.title()))?)
    }

    fn document(&self, review: &Review) -> Value {
        let mut document = summary(&review.whole);
        let rows = review.rows.iter().map(|row| {
            let mut summary = summary(&row.diagnosis);
            summary["row"] = row.label.parse::<u64>().map_or_else(|_| row.label.as_str().into(), Value::from);
            summary
        });
        document["rows"] = rows.collect();
        if self.each {
            let each = review.log.shots.iter().zip(&review.retrials).map(|(shot, retrial)| {
                json!({
                    "line": shot.line,
                    "seen": retrial.seen,
                    "verdict": retrial.verdict,
                    "fault": retrial.fault.map(|fault| fault.name()),
                    "error_mm": retrial.error_m.map(millimeters),
                    "offset_ms": retrial.offset_ms.map(rounded),
                    "disputed": retrial.disputed,
                })
            });
            document["each"] = each.collect();
        }
        document
    }

    fn print(&self, review: &Review) -> CommandResult {
        let whole = &review.whole;
        print(format_args!("{}\n{}\n", whole.title(), whole.explanation()))?;
        let rows = review.rows.iter().map(|row| cells(&row.label, &row.diagnosis));
        let header = [
            "row",
            "shots",
            "seen hits",
            "confirmed",
            "phantom",
            "worst error mm",
            "looks like",
            "offset ms",
            "lost hits",
        ];
        print_table(&header, &rows.chain([cells("all", whole)]).collect::<Vec<_>>())?;
        if whole.disputed > 0 {
            let count = whole.disputed;
            print(format_args!(
                "\nIn {count} shots the log's own hit or miss is not what its hitboxes give; --each names them."
            ))?;
        }
        if self.each {
            print("")?;
            for (shot, retrial) in review.log.shots.iter().zip(&review.retrials) {
                let words = format!("{} {}", retrial.sentence(shot), retrial.dispute(shot).unwrap_or_default());
                print(format_args!("line {}: {}", shot.line, words.trim_end()))?;
            }
        }
        Ok(())
    }
}

fn summary(diagnosis: &Diagnosis) -> Value {
    let causes = diagnosis.causes.iter().map(|(fault, count)| (fault.name().to_owned(), Value::from(*count)));
    json!({
        "shots": diagnosis.shots,
        "seen_hits": diagnosis.seen_hits,
        "confirmed": diagnosis.confirmed,
        "rate": diagnosis.rate(),
        "phantom": diagnosis.phantom,
        "error_mm_max": diagnosis.error_m_max.map(millimeters),
        "causes": Value::Object(causes.collect()),
        "disputed": diagnosis.disputed,
        "diagnosis": diagnosis.name(),
        "offset_ms": diagnosis.offset.map(|offset| rounded(offset.median_ms)),
        "offset_ms_range": diagnosis.offset.map(|offset| offset.range_ms.map(rounded)),
        "max_rewind_ms": diagnosis.cap_ms.map(rounded),
        "explanation": format!("{}. {}", diagnosis.title(), diagnosis.explanation()),
    })
}

fn cells(label: &str, diagnosis: &Diagnosis) -> Vec<String> {
    let counts = [diagnosis.shots, diagnosis.seen_hits, diagnosis.confirmed, diagnosis.phantom];
    let causes: Vec<String> =
        diagnosis.causes.iter().map(|(fault, count)| format!("{} {count}", fault.name())).collect();
    let rest = [
        diagnosis.error_m_max.map_or("-".to_owned(), |error_m| format!("{:.1}", error_m * 1000.0)),
        diagnosis.name().replace('_', " "),
        diagnosis.offset.map_or("-".to_owned(), |offset| format!("{:+.1}", offset.median_ms)),
        causes.join(", ").replace('_', " "),
    ];
    [label.to_owned()].into_iter().chain(counts.map(|count| count.to_string())).chain(rest).collect()
}

fn millimeters(meters: f32) -> Value {
    json_number((meters * 1000.0).into())
}

fn rounded(ms: f64) -> Value {
    json_number((ms * 100.0).round() / 100.0)
}
