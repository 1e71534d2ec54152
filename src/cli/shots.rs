//! `hitlab shots`: judges the shots of any engine's log again, and says what their errors look like.

use std::path::{Path, PathBuf};

use hitlab_import::shot_log::{LoggedShot, ShotLog};
use hitlab_lab::harness::{json_number, report};
use hitlab_lab::shots::{Diagnosis, REPORT_FILES, Review};
use serde_json::{Value, json};

use super::output::{CommandResult, Failure, note, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{OutputClaim, OutputKind};
use crate::platform::shot_logs::load_shot_logs;

#[derive(clap::Args)]
pub struct ShotsCommand {
    /// One JSON object for each shot, or a client's and a server's halves with the same `id`. A folder stands for its logs
    #[arg(value_name = "LOG.jsonl", required = true)]
    files: Vec<PathBuf>,
    /// Exit with 1 if a smaller share of the seen hits is confirmed
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_rate: Option<f64>,
    /// Exit with 1 if the diagnosis is another, or if no shot could be judged
    #[arg(long, value_name = "DIAGNOSIS", value_parser = ["clean"])]
    fail_unless: Option<String>,
    /// The server's rewind cap, in place of any that the log states
    #[arg(long, value_name = "MS", value_parser = cap_ms)]
    max_rewind: Option<f64>,
    /// Also list each shot with its verdict and cause
    #[arg(long)]
    each: bool,
    /// Draw the lost hits by cause
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    /// Write one shot's bug report into this folder: a page, a picture, and a log that opens it again
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// The shot to report, by its line as --each gives it [default: a lost hit that shows the main fault]
    #[arg(long, value_name = "[LOG:]LINE", requires = "report")]
    shot: Option<String>,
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

fn share(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| "give a share from 0 to 1".to_owned())
}

impl ShotsCommand {
    pub fn run(self) -> CommandResult {
        let mut log = load_shot_logs(&self.files).map_err(Failure::failed)?;
        log.notes.iter().for_each(|words| note(format_args!("note: {words}")));
        log.shots.iter_mut().for_each(|shot| shot.max_rewind_ms = self.max_rewind.or(shot.max_rewind_ms));
        let mut door = self.overwrite.door();
        let plot = self.plot.as_deref().map(|path| door.claim(path, OutputKind::Plot)).transpose()?;
        let pages: Vec<PathBuf> =
            self.report.iter().flat_map(|folder| REPORT_FILES.map(|name| folder.join(name))).collect();
        if let Some(file) = self.report.as_ref().filter(|folder| folder.is_file()) {
            return Err(Failure::usage(format!("--report: {} is a file; give a folder", file.display())));
        }
        door.ask(&pages)?;
        let pages = pages.iter().map(|path| door.claim(path, OutputKind::Work)).collect::<Result<Vec<_>, _>>()?;
        let named = self.shot.as_deref().map(|place| shot_at(&log, place)).transpose()?;
        let review = Review::of(log);
        // A plot that cannot be written must not cost the results.
        let plotted = plot.map_or(Ok(()), |plot| Self::plot(plot, &review)).and(Self::report(pages, &review, named));
        let printed = if self.json { print_json(&self.document(&review)) } else { self.print(&review) };
        // The gate comes first, so that a reader that leaves early cannot open it.
        self.gate(&review.whole).and(plotted).and(printed)
    }

    /// What could not be judged does not pass.
    fn gate(&self, whole: &Diagnosis) -> CommandResult {
        let low_rate = self.min_rate.and_then(|least| match whole.rate() {
            None => Some("--min-rate: no shot hits on screen, so there is no rate".to_owned()),
            Some(rate) if rate < least => Some(format!(
                "--min-rate: {} of {} seen hits are confirmed, which is under {least}",
                whole.confirmed, whole.seen_hits
            )),
            Some(_) => None,
        });
        let unclean = self.fail_unless.as_ref().filter(|_| !whole.is_clean());
        let reasons: Vec<String> =
            low_rate.into_iter().chain(unclean.map(|_| format!("--fail-unless clean: {}", whole.title()))).collect();
        if reasons.is_empty() { Ok(()) } else { Err(Failure::failed(reasons.join("; "))) }
    }

    fn plot(file: OutputClaim, review: &Review) -> CommandResult {
        let chart = review.charts(None).into_iter().next().ok_or(Failure::failed("--plot: no shot has both poses"))?;
        Ok(file.save(report::svg(&chart, &review.whole.title()))?)
    }

    fn report(files: Vec<OutputClaim>, review: &Review, named: Option<usize>) -> CommandResult {
        let Some(page) = files.first().map(|file| file.path().to_owned()) else { return Ok(()) };
        let index =
            named.or_else(|| review.telling_shot(None)).ok_or(Failure::failed("--report: there is no whole shot"))?;
        files.into_iter().zip(review.bug_report(index, None)).try_for_each(|(file, text)| file.save(text))?;
        note(format_args!("Wrote {}, on the shot at {}.", page.display(), review.log.place(&review.log.shots[index])));
        Ok(())
    }

    fn document(&self, review: &Review) -> Value {
        let mut document = summary(&review.whole);
        let rows = review.rows.iter().map(|row| {
            let mut summary = summary(&row.diagnosis);
            summary["row"] = row.label.parse::<u64>().map_or_else(|_| row.label.as_str().into(), Value::from);
            summary
        });
        document["rows"] = rows.collect();
        let unmatched = review.log.unmatched;
        document["unmatched"] = unmatched.total().into();
        document["unmatched_client"] = unmatched.client.into();
        document["unmatched_server"] = unmatched.server.into();
        document["repeated_ids"] = unmatched.repeated_ids.into();
        if self.each {
            let each = review.log.shots.iter().zip(&review.retrials).map(|(shot, retrial)| {
                json!({
                    "file": review.log.files[shot.file],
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
        whole.lesser().try_for_each(|fault| print(format_args!("{}. {}\n", fault.label(), whole.evidence(fault))))?;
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
                "\nIn {count} shots the log's own zone, hit or miss is not what its hitboxes give; --each names them."
            ))?;
        }
        if self.each {
            print("")?;
            for (shot, retrial) in review.log.shots.iter().zip(&review.retrials) {
                let words = format!("{} {}", retrial.sentence(shot), retrial.dispute(shot).unwrap_or_default());
                print(format_args!("{}: {}", review.log.place(shot), words.trim_end()))?;
            }
        }
        Ok(())
    }
}

/// The shot that `LINE` or `LOG:LINE` names.
fn shot_at(log: &ShotLog, place: &str) -> Result<usize, Failure> {
    let (file, line) = place.rsplit_once(':').unwrap_or(("", place));
    let line: usize =
        line.parse().map_err(|_| Failure::usage("--shot: give a line's number, as in 12 or blue.jsonl:12"))?;
    let is_it = |shot: &LoggedShot| shot.line == line && Path::new(&log.files[shot.file]).ends_with(file);
    match log.shots.iter().enumerate().filter(|(_, shot)| is_it(shot)).collect::<Vec<_>>()[..] {
        [] => Err(Failure::failed(format!("--shot: no shot starts at {place}; --each lists them"))),
        [(_, first), .., (_, last)] if first.file != last.file => Err(Failure::usage(format!(
            "--shot: several logs have a shot there; give one as {}:{line}",
            log.files[first.file]
        ))),
        [(index, _), ..] => Ok(index),
    }
}

fn summary(diagnosis: &Diagnosis) -> Value {
    let causes = diagnosis.causes.iter().map(|(fault, count)| (fault.name().to_owned(), Value::from(*count)));
    let faults = diagnosis.fault.into_iter().chain(diagnosis.lesser()).map(|fault| {
        let shots = diagnosis.faults[&fault];
        let share = shots as f64 / diagnosis.shots as f64;
        json!({ "diagnosis": fault.name(), "share": share, "shots": shots, "explanation": diagnosis.evidence(fault) })
    });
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
        "offset_per_age": diagnosis.offset.and_then(|offset| offset.per_age).map(rounded),
        "offset_m": diagnosis.position_m.map(|offset| offset.map(|meters| json_number((meters * 1e4).round() / 1e4 + 0.0))),
        "max_rewind_ms": diagnosis.stated_cap_ms.or(diagnosis.observed_cap_ms).map(rounded),
        "observed_cap_ms": diagnosis.observed_cap_ms.map(rounded),
        "faults": faults.collect::<Vec<_>>(),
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
