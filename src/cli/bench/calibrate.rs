//! `hitlab calibrate`.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use hitlab_lab::calibration::{Calibration, CalibrationError, Calibrator, Measurements, UncertainStage};
use hitlab_lab::harness::Experiment;
use hitlab_lab::{netcode, registry};
use hitlab_sim::assets::scenario::Scenario;
use indicatif::{ProgressBar, ProgressStyle};

use super::one_cell::{CellFlags, Offered};
use crate::cli::output::{CommandResult, Failure, interrupted, note, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, AssetSource, OutputKind};
use crate::platform::runs;

#[derive(clap::Args)]
pub struct CalibrateCommand {
    /// A table whose headings are axis keys and one result key, as in rtt_ms,tick_hz,advantage_ms.
    #[arg(value_name = "MEASURED.csv")]
    table: PathBuf,
    /// The benchmark that the measurements follow. Its flags hold in every row.
    #[arg(long, value_name = "KIND", value_parser = PossibleValuesParser::new(netcode::EXPERIMENTS.iter().map(|it| it.about().name)))]
    bench: String,
    /// The scenario file to write.
    #[arg(long, value_name = "F.ron")]
    out: PathBuf,
    /// Stages to leave as the preset has them, as when another table has settled them.
    #[arg(long, value_name = "STAGES", value_delimiter = ',', value_parser = PossibleValuesParser::new(UncertainStage::names()))]
    keep: Vec<String>,
    /// How many threads to use [default: one for each core].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    flags: CellFlags<EveryNetcodeBenchmark>,
}

struct EveryNetcodeBenchmark;

impl Offered for EveryNetcodeBenchmark {
    const EXPERIMENTS: &'static [&'static dyn Experiment] = netcode::EXPERIMENTS;
    const TAKES_AN_AMOUNT: bool = true;
}

impl CalibrateCommand {
    pub fn run(self) -> CommandResult {
        const STEPS: f32 = 1000.0;
        let experiment = registry::find(&self.bench).expect("the flag takes only benchmarks");
        let (about, mut start) = (experiment.about(), self.flags.read(experiment)?);
        let in_table = |error: &dyn std::error::Error| Failure::failed(format!("{}: {error}", self.table.display()));
        let text = disk::read_decoded(&self.table, Measurements::MAX_BYTES)?.text;
        let measurements = Measurements::read(&text, about, &start.setup).map_err(|error| in_table(&error))?;
        runs::embed_measured_files(about, &mut start.plan, &measurements)?;
        let out = self.overwrite.door().claim(&self.out, OutputKind::Work)?;

        let style = ProgressStyle::with_template("Calibrating {wide_bar} {percent}%")?;
        let bar = ProgressBar::new(STEPS as u64).with_style(style);
        let outcome = Calibrator {
            plan: &start.plan,
            measurements: &measurements,
            kept: &self.keep,
            threads: self.threads.map(usize::from),
            cancel: interrupted(),
            progress: &|share| bar.set_position((share * STEPS) as u64),
        }
        .run();
        bar.finish_and_clear();
        let calibration = outcome.map_err(|error| match error {
            CalibrationError::Cancelled => Failure::Interrupted("Interrupted; nothing was written.".to_owned()),
            CalibrationError::Plan(_) => Failure::usage(error),
            _ => in_table(&error),
        })?;

        // What --map and --spot chose is where the rows were measured, and no part of the engine.
        let scenario: Scenario = disk::load(&start.preset)?;
        let text = calibration.scenario_text(&scenario, &self.table.file_name().unwrap_or_default().to_string_lossy());
        let source = disk::locate_typed::<Scenario>(&start.preset)?;
        let from = if let AssetSource::File(path) = &source { path.as_path() } else { Path::new("") };
        let [from, to] = [from, &self.out].map(|file| file.parent().unwrap_or(Path::new("")));
        let saved = out.save(disk::moved::<Scenario>(&text, from, to));
        let printed = if self.json { print_json(&calibration.json()) } else { print_findings(&calibration) };
        saved?;
        note(format_args!("Wrote {}", self.out.display()));
        printed
    }
}

fn print_findings(calibration: &Calibration) -> CommandResult {
    for (header, rows) in [calibration.stage_table(), calibration.row_table()] {
        print_table(&header, &rows)?;
        print("")?;
    }
    [calibration.summary()].into_iter().chain(calibration.cautions()).try_for_each(print)
}
