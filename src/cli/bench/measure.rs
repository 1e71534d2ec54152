//! Runs a sweep with progress on stderr, then saves and prints it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use hitlab_lab::harness::report::ResultTable;
use hitlab_lab::harness::{Measured, Run, RunEvent, Runner, Sweep, grouped, report};
use indicatif::{ProgressBar, ProgressStyle};

use super::exports::{ExportFiles, Exports};
use crate::cli::output::{CommandResult, Failure, interrupted, is_watched, note, print, print_json, print_table};
use crate::platform::disk::{OutputClaim, Writing};
use crate::platform::stopwatch;

/// Of play. It takes a core about half a minute.
const WORTH_A_FIRST_LOOK_S: f64 = 30_000.0;

/// `saved` is the file of a run that is measured again.
pub fn measure(mut run: Run, exports: &Exports, saved: Option<&Path>) -> Result<Run, Failure> {
    let sweep = run.sweep.clone();
    sweep.vet().map_err(Failure::usage)?;
    let mut files = exports.claim(&run, saved)?;
    for axis in sweep.idle_axes() {
        note(format_args!("note: {} changes nothing in `{}`", axis.key, sweep.about().name));
    }
    run.name = exports.name.clone().unwrap_or(run.name);

    let (stopwatch, cancel) = (stopwatch::start(), interrupted());
    let mut log = files.shot_log.take().map(OutputClaim::begin).transpose()?;
    let mut logged: CommandResult = Ok(());
    let runner =
        Runner { threads: exports.threads.map(usize::from), keeps_shots: log.is_some(), cancel, stopwatch: &stopwatch };
    if is_watched() && !exports.json && sweep.simulated_s() > WORTH_A_FIRST_LOOK_S {
        print_first_look(&sweep, Runner { keeps_shots: false, ..runner }, exports)?;
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new(sweep.all_trials()).with_style(style).with_message(sweep.size());
    run.rows = runner.run(&sweep, |event| {
        let RunEvent::Trial { cell, trial, measured, .. } = event else { return };
        if let (Some(log), Ok(())) = (&mut log, &logged) {
            logged = write_shots(log, &sweep, cell, trial, measured);
            cancel.fetch_or(logged.is_err(), Relaxed);
        }
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    logged?;
    if !run.is_complete() {
        return Err(keep_finished_rows(&run, exports, files));
    }
    let logged = log.map_or(Ok(()), |log| Ok(log.finish()?));

    let (simulated_s, real_s) = (run.rows.iter().map(|row| row.tally.simulated_s).sum::<f64>(), stopwatch().secs());
    let speed = format!(", {} s of play at {} times real time", grouped(simulated_s), grouped(simulated_s / real_s));
    note(format_args!("{} in {real_s:.2} s{}", sweep.size(), if simulated_s > 0.0 { &speed } else { "" }));
    // A file that cannot be written must not cost the results, nor a closed pipe the files.
    logged.and(files.write(&run)).and(print_rows(&run, exports)).map(|()| run)
}

fn print_first_look(sweep: &Sweep, runner: Runner, exports: &Exports) -> CommandResult {
    let Some(coarse) = sweep.coarse() else { return Ok(()) };
    note(format_args!("A coarse look first: {}", coarse.size()));
    let run = Run { rows: runner.run(&coarse, |_| ())?, ..Run::new(Arc::new(coarse)) };
    print_rows(&Run { name: format!("{} (coarse)", run.name), ..run }, exports)?;
    print("")
}

fn print_rows(run: &Run, exports: &Exports) -> CommandResult {
    if exports.json {
        return print_json(&report::json(run));
    }
    let sheet = ResultTable::of_run(run, exports.all);
    print(format_args!("{}\n{}\n", run.name, run.sweep.conditions()))?;
    print_table(&sheet.header, &sheet.texts())
}

/// After Ctrl+C, which may have been pressed to save a file from being replaced.
fn keep_finished_rows(run: &Run, exports: &Exports, files: ExportFiles) -> Failure {
    if !run.rows.is_empty() {
        for outcome in [files.only_new().write(run), print_rows(run, exports)] {
            if let Err(Failure::Failed(message)) = outcome {
                note(message);
            }
        }
    }
    Failure::Interrupted(format!("Interrupted with {} of {} rows finished.", run.rows.len(), run.sweep.cells()))
}

fn write_shots(log: &mut Writing, sweep: &Sweep, row: usize, trial: u64, measured: &Measured) -> CommandResult {
    let setup = sweep.cell_of_group(row, sweep.place(row, trial).group).map_err(Failure::failed)?.setup;
    let mut lines = measured.shots.iter().filter_map(|shot| report::shot_line(row, trial, shot, &setup));
    lines.try_for_each(|line| Ok(log.write(format!("{line}\n"))?))
}
