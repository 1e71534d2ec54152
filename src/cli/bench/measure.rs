//! Runs a sweep with progress on stderr, then saves and prints it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressStyle};

use super::exports::Exports;
use crate::bench::lab::report::{self, Sheet};
use crate::bench::lab::{Event, Measured, Run, Runner, Sweep, grouped};
use crate::cli::output::{Failure, note, print, print_json, print_table};
use crate::platform::disk::DiskError;
use crate::platform::stopwatch;

pub fn measure(mut run: Run, exports: &Exports) -> Result<Run, Failure> {
    let sweep = run.sweep.clone();
    sweep.vet().map_err(Failure::usage)?;
    exports.check(&run)?;
    for axis in sweep.idle_axes() {
        note(format_args!("note: {} changes nothing in `{}`", axis.key, sweep.about().name));
    }
    run.name = exports.name.clone().unwrap_or(run.name);

    let log_path = exports.shot_log.as_deref().unwrap_or(Path::new(""));
    let mut log = exports.shot_log.as_deref().map(create).transpose().map_err(DiskError::of("write", log_path))?;
    let mut logged = Ok(());
    let (stopwatch, cancel) = (stopwatch::start(), AtomicBool::new(false));
    let runner = Runner {
        threads: exports.threads.map(usize::from),
        keeps_shots: log.is_some(),
        cancel: &cancel,
        stopwatch: &stopwatch,
    };
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new(sweep.cells() as u64 * sweep.trials()).with_style(style).with_message(sweep.size());
    run.rows = runner.run(&sweep, |event| {
        let Event::Trial { cell, measured, .. } = event else { return };
        if let (Some(log), Ok(())) = (&mut log, &logged) {
            logged = write_shots(log, &sweep, cell, bar.position() % sweep.trials(), measured);
            cancel.store(logged.is_err(), Relaxed);
        }
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    logged.and(log.map_or(Ok(()), |mut log| log.flush())).map_err(DiskError::of("write", log_path))?;

    let (simulated_s, real_s) = (run.rows.iter().map(|row| row.tally.simulated_s).sum::<f64>(), stopwatch().secs());
    let speed = format!(", {} s of play at {} times real time", grouped(simulated_s), grouped(simulated_s / real_s));
    note(format_args!("{} in {real_s:.2} s{}", sweep.size(), if simulated_s > 0.0 { &speed } else { "" }));
    // A file that cannot be written must not cost the results, nor a closed pipe the files.
    let written = exports.write(&run);
    let printed = if exports.json {
        print_json(&report::json(&run))
    } else {
        let sheet = Sheet::of_run(&run, exports.all);
        print(format_args!("{}\n{}\n", run.name, sweep.conditions()))
            .and_then(|()| print_table(&sheet.header, &sheet.texts()))
    };
    written.and(printed).map(|()| run)
}

fn create(path: &Path) -> io::Result<BufWriter<File>> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    File::create(path).map(BufWriter::new)
}

fn write_shots(log: &mut impl Write, sweep: &Sweep, row: usize, trial: u64, measured: &Measured) -> io::Result<()> {
    let character = sweep.cell(row).map_err(io::Error::other)?.setup.character;
    let mut lines = measured.shots.iter().filter_map(|shot| report::shot_line(row, trial, shot, &character));
    lines.try_for_each(|line| writeln!(log, "{line}"))
}
