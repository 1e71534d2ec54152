//! The files that a benchmark or a comparison writes.

use std::path::{Path, PathBuf};

use hitlab_lab::harness::{Combine, Multiples, NamedRun, Run, report};
use hitlab_schema::document::suggestion;

use crate::cli::output::{CommandResult, Failure, note};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{DiskDoor, DiskError, OutputClaim, OutputKind};

#[derive(clap::Args)]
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
    shot_log: Option<PathBuf>,
}

#[derive(clap::Args)]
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
    #[command(flatten)]
    overwrite: Overwrite,
}

/// The files that the door has granted, before the run starts.
pub struct ExportFiles {
    run: Option<OutputClaim>,
    csv: Option<OutputClaim>,
    pub shot_log: Option<OutputClaim>,
    pictures: PictureFiles,
}

pub struct PictureFiles {
    plot: Option<OutputClaim>,
    html: Option<OutputClaim>,
    metric: Option<String>,
}

impl Exports {
    /// Finds what is wrong with the flags before the work is done. `saved` is the file of a run that is measured again.
    pub fn claim(&self, run: &Run, saved: Option<&Path>) -> Result<ExportFiles, Failure> {
        let door = &mut self.pictures.overwrite.door();
        Ok(ExportFiles {
            run: match (saved, &self.out) {
                (Some(saved), Some(out)) => Some(door.revise(saved, out, OutputKind::Run)?),
                _ => claim(door, &self.out, OutputKind::Run)?,
            },
            csv: claim(door, &self.csv, OutputKind::ResultsTable)?,
            shot_log: claim(door, &self.shot_log, OutputKind::ShotLog)?,
            pictures: self.pictures.claim_at(door, run)?,
        })
    }
}

impl ExportFiles {
    /// Gives up the files that exist, each of which is named on stderr.
    pub fn only_new(mut self) -> Self {
        let files = [&mut self.run, &mut self.csv, &mut self.pictures.plot, &mut self.pictures.html];
        for file in files.into_iter().filter_map(|file| file.take_if(|file| file.path().is_file())) {
            note(format_args!("{} is left as it was.", file.path().display()));
        }
        self
    }

    /// Writes all that can be written, and returns the first failure.
    pub fn write(self, run: &Run) -> CommandResult {
        let written = [
            save(self.run, || Ok(run.to_text())),
            save(self.csv, || Ok(report::csv(run))),
            self.pictures.write(&[NamedRun { run, name: &run.name }], &run.sweep.conditions()),
        ];
        written.into_iter().collect()
    }
}

impl Pictures {
    pub fn claim(&self, run: &Run) -> Result<PictureFiles, Failure> {
        self.claim_at(&mut self.overwrite.door(), run)
    }

    /// Writes the pictures of shot logs, which have one plot. The outer error is a refusal, before anything was written.
    pub fn write_for_logs(
        &self,
        svg: impl FnOnce() -> String,
        html: impl FnOnce() -> String,
    ) -> Result<CommandResult, Failure> {
        if self.metric.is_some() {
            return Err(Failure::usage("--metric is for runs; the plot of shot logs shows their rates"));
        }
        let door = &mut self.overwrite.door();
        let (plot, page) = (claim(door, &self.plot, OutputKind::Plot)?, claim(door, &self.html, OutputKind::Report)?);
        Ok(save(plot, || Ok(svg())).and(save(page, || Ok(html()))))
    }

    fn claim_at(&self, door: &mut DiskDoor, run: &Run) -> Result<PictureFiles, Failure> {
        match self.metric.as_deref().map(|key| key.trim_end_matches(":parts")) {
            Some(key) if run.about().metric(key).is_none() => {
                let hint = suggestion(key, run.about().metrics.iter().map(|metric| metric.key));
                Err(Failure::usage(format!("--metric: unknown result `{key}`{hint}")))
            }
            _ => Ok(PictureFiles {
                plot: claim(door, &self.plot, OutputKind::Plot)?,
                html: claim(door, &self.html, OutputKind::Report)?,
                metric: self.metric.clone(),
            }),
        }
    }
}

impl PictureFiles {
    pub fn write(mut self, runs: &[NamedRun], caption: &str) -> CommandResult {
        let plot = save(self.plot.take(), || match self.chart(runs) {
            Some(chart) => Ok(report::svg_of_multiples(&chart, caption)),
            None => Err(Failure::failed("--plot: the results hold nothing for this plot")),
        });
        save(self.html, || Ok(report::html(runs))).and(plot)
    }

    fn chart(&self, runs: &[NamedRun]) -> Option<Multiples> {
        let Some(key) = &self.metric else { return Multiples::headlines(runs, "").into_iter().next() };
        let metric = runs.first()?.run.about().metric(key.trim_end_matches(":parts"))?;
        let stacked = metric.combine == Combine::Counts || key.ends_with(":parts");
        match runs {
            _ if stacked => Multiples::stack(runs, metric, ""),
            [only] if only.run.sweep.cells() == 1 && only.run.sweep.has_population() => {
                Multiples::by_group(runs, metric, "")
            }
            _ => Multiples::lines(runs, metric, ""),
        }
    }
}

fn claim(door: &mut DiskDoor, path: &Option<PathBuf>, kind: OutputKind) -> Result<Option<OutputClaim>, DiskError> {
    path.as_deref().map(|path| door.claim(path, kind)).transpose()
}

fn save(file: Option<OutputClaim>, text: impl FnOnce() -> Result<String, Failure>) -> CommandResult {
    file.map_or(Ok(()), |file| Ok(file.save(text()?)?))
}
