//! `hitlab population`: makes a population from a table of players' pings, or from latency recordings.

use std::path::{Path, PathBuf};

use hitlab_import::pings::population::{LossUnit, PopulationOptions};
use hitlab_import::pings::{RecordingAnswers, RecordingQuestion};
use hitlab_lab::harness::{LoadedGroup, LoadedPopulation, counted, json_number, typed};
use hitlab_schema::Reflect;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::population::{MAX_GROUPS, PlayerGroup, Population};
use serde_json::{Value as Json, json};

use super::number::within;
use super::output::{CommandResult, Failure, note, print_json, print_table};
use super::overwrite::Overwrite;
use crate::platform::disk::{self, OutputKind};
use crate::platform::populations;
use crate::platform::setup::LoadError;

#[derive(clap::Args)]
pub struct PopulationCommand {
    #[command(subcommand)]
    action: PopulationAction,
}

#[derive(clap::Subcommand)]
enum PopulationAction {
    /// Sort a table with a row for each player or sample into groups by ping.
    Import(ImportPlayers),
    /// Make a group of each latency recording.
    FromRecordings(FromRecordings),
}

#[derive(clap::Args)]
struct ImportPlayers {
    /// CSV, TSV, pasted cells, .xlsx or .ods, with a ping column. Jitter, loss and a count of players are read too.
    #[arg(value_name = "TABLE")]
    table: PathBuf,
    /// Split by ping until there are this many groups. Those that --group-by adds come on top.
    #[arg(long, value_name = "N", default_value_t = PopulationOptions::USUAL_GROUPS, value_parser = within(1..=MAX_GROUPS))]
    groups: usize,
    /// Keep the values of this column, such as a region, in separate groups.
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    /// The column that says how many players a row stands for.
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// The unit of the loss column: 0 to 100, or 0 to 1.
    #[arg(long, value_name = "UNIT", value_parser = ["percent", "share"])]
    loss_unit: Option<String>,
    /// The workbook's sheet, if it has several.
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    #[command(flatten)]
    shared: PopulationFlags,
}

#[derive(clap::Args)]
struct FromRecordings {
    /// `ping` output, PingPlotter exports or tables of one connection over time.
    #[arg(value_name = "FILE", required = true)]
    recordings: Vec<PathBuf>,
    /// A weight for each file, in order [default: all alike].
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = within(0.0..=1e12))]
    weights: Vec<f64>,
    /// The host whose probes to read, in a file that holds several.
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// The unit of a table's times.
    #[arg(long, value_name = "UNIT", value_parser = RecordingQuestion::UNITS)]
    time_unit: Option<String>,
    #[command(flatten)]
    shared: PopulationFlags,
}

#[derive(clap::Args)]
struct PopulationFlags {
    /// The population file to write.
    #[arg(long, value_name = "F.ron")]
    out: PathBuf,
    /// The ping column, by its name or its number from 1.
    #[arg(long)]
    column: Option<String>,
    /// The decimal mark, if a number such as 1.250 reads both ways.
    #[arg(long, value_name = "MARK", value_parser = RecordingQuestion::DECIMAL_MARKS)]
    decimal: Option<String>,
    /// The unit of the pings.
    #[arg(long, value_parser = RecordingQuestion::UNITS)]
    unit: Option<String>,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl PopulationCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            PopulationAction::Import(command) => command.run(),
            PopulationAction::FromRecordings(command) => command.run(),
        }
    }
}

impl ImportPlayers {
    fn run(self) -> CommandResult {
        let Self { table, groups, group_by, weight, loss_unit, sheet, shared } = self;
        let loss_unit = loss_unit.map(|unit| if unit == "share" { LossUnit::Share } else { LossUnit::Percent });
        let answers = shared.answers(None, None);
        let options = PopulationOptions { answers, sheet, weight, group_by, loss_unit, most_groups: groups };
        let import = populations::import(&table, &options)?
            .map_err(|error| Failure::failed(error.explained(table.display(), flag)))?;
        let read = format!("Read {}.", counted(import.rows as f64, "rows"));
        shared.write(import.population, &[vec![read], import.notes].concat())
    }
}

impl FromRecordings {
    fn run(self) -> CommandResult {
        let Self { recordings, weights, host, time_unit, shared } = self;
        if !weights.is_empty() && weights.len() != recordings.len() {
            return Err(Failure::usage(format!(
                "--weights has {} values for {} files",
                weights.len(),
                recordings.len()
            )));
        }
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let group = |(index, path): (usize, &PathBuf)| {
            let mut link = Link { recording: Some(disk::name_from(shared.folder(), path)), ..Link::default() };
            shared.answers(host.clone(), time_unit.clone()).store(&mut link);
            PlayerGroup {
                weight: weights.get(index).copied().unwrap_or(1.0),
                ..PlayerGroup::replaying(stem(path), link)
            }
        };
        let population =
            Population { name: stem(&shared.out), groups: recordings.iter().enumerate().map(group).collect() };
        Population::checked(&population.to_value()).map_err(|problems| Failure::usage(&problems[0]))?;
        shared.write(population, &[])
    }
}

impl PopulationFlags {
    fn answers(&self, host: Option<String>, time_unit: Option<String>) -> RecordingAnswers {
        RecordingAnswers::new([host, self.column.clone(), self.decimal.clone(), self.unit.clone(), time_unit])
    }

    fn folder(&self) -> &Path {
        self.out.parent().unwrap_or(Path::new(""))
    }

    fn write(&self, population: Population, notes: &[String]) -> CommandResult {
        // The output's folder may not exist yet, and a path through it would then lead nowhere.
        let mut from_here = population.clone();
        for recording in from_here.groups.iter_mut().filter_map(|group| group.recording.as_mut()) {
            *recording = disk::name_from(Path::new(""), &self.folder().join(&*recording));
        }
        let loaded = populations::resolve(from_here, Path::new("")).map_err(|error| match error {
            LoadError::GroupRecording(error) => Failure::failed(error.with_advice(flag)),
            other => other.into(),
        })?;
        self.overwrite.door().claim(&self.out, OutputKind::Work)?.save_asset(&population)?;
        notes.iter().for_each(note);
        note(format_args!("Wrote {}", self.out.display()));
        if self.json { print_json(&document(&loaded, notes)) } else { print_groups(&loaded.groups) }
    }
}

fn flag(key: &str) -> String {
    format!("--{}", key.replace('_', "-"))
}

fn document(loaded: &LoadedPopulation, notes: &[String]) -> Json {
    let group = |group: &LoadedGroup| {
        let mut entry = Json::Object(group.labels());
        entry["jitter_ms"] = json_number(typed(group.link.up.jitter_ms));
        entry["loss_percent"] = json_number(typed(group.link.up.loss_percent));
        entry
    };
    json!({ "name": loaded.file.name, "groups": loaded.groups.iter().map(group).collect::<Json>(), "notes": notes })
}

fn print_groups(groups: &[LoadedGroup]) -> CommandResult {
    let row = |group: &LoadedGroup| vec![group.name.clone(), format!("{:.1}", 100.0 * group.share), group.connection()];
    print_table(&["Group", "Players (%)", "Connection"], &groups.iter().map(row).collect::<Vec<_>>())
}
