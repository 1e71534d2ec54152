//! The files that a benchmark or a comparison writes.

use std::path::{Path, PathBuf};

use hitlab_lab::harness::{Chart, Combine, NamedRun, Run, RunFile, report};
use hitlab_schema::Asset;
use hitlab_schema::document::{named_kind, suggestion};

use crate::cli::output::{CommandResult, Failure, note};
use crate::platform::disk;

#[derive(Clone, clap::Args)]
pub struct Exports {
    /// How many threads to use [default: one for each core].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print one JSON document.
    #[arg(long)]
    pub json: bool,
    /// Add the results that the table leaves out.
    #[arg(long)]
    pub all: bool,
    /// Save the run, to compare, rerun or open in the editor.
    #[arg(long, value_name = "RUN.ron")]
    out: Option<PathBuf>,
    /// The saved run's name.
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// Write every row as CSV.
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    pictures: Pictures,
    /// Write each shot as a line of JSON.
    #[arg(long, value_name = "F.jsonl")]
    pub shot_log: Option<PathBuf>,
    /// Files that were read, which no export may replace.
    #[arg(skip)]
    pub inputs: Vec<PathBuf>,
}

#[derive(Clone, clap::Args)]
pub struct Pictures {
    /// Draw the headline plot.
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    /// Plot this result instead, by its JSON key. With `:parts` after it, as stacked bars.
    #[arg(long, value_name = "KEY", requires = "plot")]
    metric: Option<String>,
    /// Write a self-contained report.
    #[arg(long, value_name = "F.html")]
    html: Option<PathBuf>,
}

impl Exports {
    /// Finds what is wrong with the flags before the work is done.
    pub fn check(&self, run: &Run) -> CommandResult {
        self.pictures.check(run, &[self.out.as_ref(), self.csv.as_ref(), self.shot_log.as_ref()], &self.inputs)?;
        let Some(out) = self.out.as_ref().filter(|out| out.is_file()) else { return Ok(()) };
        match named_kind(&disk::read_text(out).unwrap_or_default()) {
            Some(kind) if kind != RunFile::KIND => {
                Err(Failure::failed(format!("{}: it holds a {kind}, which a run would replace", out.display())))
            }
            _ => Ok(()),
        }
    }

    /// The same without the files that exist, each of which is named on stderr.
    pub fn only_new_files(&self) -> Self {
        let mut new = self.clone();
        let paths = [&mut new.out, &mut new.csv, &mut new.pictures.plot, &mut new.pictures.html];
        for path in paths.into_iter().filter_map(|path| path.take_if(|path| path.is_file())) {
            note(format_args!("{} is left as it was.", path.display()));
        }
        new
    }

    /// Writes all that can be written, and returns the first failure.
    pub fn write(&self, run: &Run) -> CommandResult {
        let written = [
            save(self.out.as_deref(), || Ok(run.to_text())),
            save(self.csv.as_deref(), || Ok(report::csv(run))),
            self.pictures.write(&[NamedRun { run, name: &run.name }], &run.sweep.conditions()),
        ];
        written.into_iter().collect()
    }
}

impl Pictures {
    pub fn check(&self, run: &Run, others: &[Option<&PathBuf>], inputs: &[PathBuf]) -> CommandResult {
        let real = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default();
        let mut taken: Vec<PathBuf> = inputs.iter().filter(|input| input.is_file()).map(real).collect();
        for path in others.iter().copied().flatten().chain(&self.plot).chain(&self.html) {
            if taken.contains(&real(path)) {
                return Err(Failure::usage(format!(
                    "{}: this command already reads or writes that file",
                    path.display()
                )));
            }
            taken.push(real(path));
        }
        match self.metric.as_deref().map(|key| key.trim_end_matches(":parts")) {
            Some(key) if run.about().metric(key).is_none() => {
                let hint = suggestion(key, run.about().metrics.iter().map(|metric| metric.key));
                Err(Failure::usage(format!("--metric: unknown result `{key}`{hint}")))
            }
            _ => Ok(()),
        }
    }

    pub fn write(&self, runs: &[NamedRun], caption: &str) -> CommandResult {
        let plot = save(self.plot.as_deref(), || match self.chart(runs) {
            Some(chart) => Ok(report::svg(&chart, caption)),
            None => Err(Failure::failed("--plot: the results hold nothing for this plot")),
        });
        save(self.html.as_deref(), || Ok(report::html(runs))).and(plot)
    }

    fn chart(&self, runs: &[NamedRun]) -> Option<Chart> {
        let Some(key) = &self.metric else { return Chart::headlines(runs, "").into_iter().next() };
        let metric = runs.first()?.run.about().metric(key.trim_end_matches(":parts"))?;
        let stacked = metric.combine == Combine::Counts || key.ends_with(":parts");
        if stacked { Chart::stack(runs, metric, "") } else { Chart::lines(runs, metric, "") }
    }
}

fn save(path: Option<&Path>, text: impl FnOnce() -> Result<String, Failure>) -> CommandResult {
    path.map_or(Ok(()), |path| Ok(disk::save(path, text()?)?))
}
