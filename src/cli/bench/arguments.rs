//! The flags of `hitlab bench`, which are built from each benchmark's description.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use hitlab_import::pings::{RecordingAnswers, RecordingQuestion};
use hitlab_lab::harness::{
    About, Axis, AxisFileKind, AxisValues, COMMON, Experiment, Plan, PlannedAxis, Run, Sweep, USUAL_SEED, check_size,
    split_list,
};
use hitlab_lab::registry;
use hitlab_sim::assets::setup::Setup;

use super::exports::Exports;
use super::measure::measure;
use crate::cli::output::{CommandResult, Failure, note};
use crate::platform::{runs, setup};

const RERUN: &str = "rerun";
const AXES: &str = "Axes (comma lists; the run is their product)";

pub struct BenchCommand {
    kind: String,
    matches: ArgMatches,
}

#[derive(Args)]
struct StartFlags {
    /// The scenario to start from: built-in, or a file.
    #[arg(long, value_name = "NAME", default_value = "default")]
    preset: PathBuf,
    /// The same seed gives the same numbers.
    #[arg(long, value_name = "N", default_value_t = USUAL_SEED)]
    seed: u64,
    /// Which column of a --trace table holds the latency: its name, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    trace_column: Option<String>,
    /// Which host's probes to replay, if a --trace file holds several.
    #[arg(long, visible_alias = "host", value_name = "NAME")]
    trace_host: Option<String>,
    /// The decimal mark of a --trace table, if a number such as 1.250 reads both ways.
    #[arg(long, value_name = "MARK", value_parser = RecordingQuestion::DECIMAL_MARKS)]
    trace_decimal: Option<String>,
    /// The unit of a --trace table's round trips.
    #[arg(long, value_name = "UNIT", value_parser = RecordingQuestion::UNITS)]
    trace_unit: Option<String>,
    /// The unit of a --trace table's times.
    #[arg(long, value_name = "UNIT", value_parser = RecordingQuestion::UNITS)]
    trace_time_unit: Option<String>,
    /// Any field of the scenario, link, weapon, character or profile, such as `shooter.link.up.loss_percent=0,5`.
    #[arg(long, value_name = "PATH=A,B", help_heading = AXES)]
    set: Vec<String>,
}

#[derive(Args)]
struct SpotFlags {
    /// Play at this saved spot of the map.
    #[arg(long, value_name = "NAME")]
    spot: Option<String>,
    /// The map that has the spot: built-in, or a file [default: the preset's].
    #[arg(long, value_name = "NAME", requires = "spot")]
    map: Option<String>,
}

impl SpotFlags {
    fn apply(self, setup: &mut Setup) -> CommandResult {
        if let Some(map) = self.map {
            (setup.map, setup.scenario.map) = (setup::load_typed(&map)?, map);
        }
        setup.scenario.spot = self.spot.or(setup.scenario.spot.take());
        Ok(())
    }
}

impl BenchCommand {
    pub fn run(self) -> CommandResult {
        let exports = Exports::from_arg_matches(&self.matches)?;
        let Some(experiment) = registry::find(&self.kind) else { return self.rerun(&exports) };
        let TypedPlan { plan, .. } =
            TypedPlan::read(experiment, &self.matches, PlannedAxis::usual(experiment.about()))?;
        measure(Run::new(Sweep::new(plan).map_err(Failure::usage)?.into()), &exports, None).map(drop)
    }

    fn rerun(&self, exports: &Exports) -> CommandResult {
        let path = self.matches.get_one::<PathBuf>("run").expect("the argument is required");
        let saved = runs::load(path)?;
        let (name, notes) = (saved.name.clone(), saved.notes.clone());
        let again = measure(Run { name, notes, ..Run::new(saved.sweep.clone()) }, exports, Some(path))?;
        let changed = saved.rows.iter().zip(&again.rows).filter(|(saved, again)| !again.repeats(saved)).count();
        note(match changed {
            0 => "Every number is the same as in the saved run.".to_owned(),
            _ => {
                format!("{changed} of {} rows differ from the run saved by Hitlab {}.", saved.rows.len(), saved.version)
            }
        });
        Ok(())
    }
}

/// What the flags of a benchmark ask for.
pub struct TypedPlan {
    pub plan: Plan,
    pub setup: Setup,
    pub preset: PathBuf,
}

impl TypedPlan {
    /// `usual` stands in if no axis was typed.
    pub fn read(experiment: &dyn Experiment, matches: &ArgMatches, usual: Vec<PlannedAxis>) -> Result<Self, Failure> {
        let about = experiment.about();
        let start = StartFlags::from_arg_matches(matches)?;
        let mut setup = setup::load(&start.preset)?;
        if experiment.plays_at_spots() {
            SpotFlags::from_arg_matches(matches)?.apply(&mut setup)?;
        }
        let mut plan = Plan::new(about, &setup);
        plan.seed = start.seed;
        plan.amount = matches.try_get_one(about.amount.noun()).ok().flatten().copied().unwrap_or(plan.amount);
        plan.axes = Some(Self::axes(matches, about, &start.set)?).filter(|axes| !axes.is_empty()).unwrap_or(usual);
        check_size(about, &plan).map_err(Failure::usage)?;
        let answers =
            [start.trace_host, start.trace_column, start.trace_decimal, start.trace_unit, start.trace_time_unit];
        runs::embed_files(about, &mut plan, &RecordingAnswers::new(answers))?.iter().for_each(crate::cli::output::note);
        Ok(Self { plan, setup, preset: start.preset })
    }

    /// In the order that they were typed.
    fn axes(matches: &ArgMatches, about: &About, sets: &[String]) -> Result<Vec<PlannedAxis>, Failure> {
        let mut found: Vec<(usize, PlannedAxis)> = Vec::new();
        for axis in flags(about) {
            let Some(lists) = matches.get_many::<String>(axis.key) else { continue };
            let whole = matches!(axis.takes, AxisValues::Files(AxisFileKind::Recording));
            let values = lists.flat_map(|list| if whole { vec![list.clone()] } else { split_list(list) }).collect();
            found.push((matches.index_of(axis.key).unwrap_or(0), PlannedAxis { key: axis.key.to_owned(), values }));
        }
        for (set, index) in sets.iter().zip(matches.indices_of("set").into_iter().flatten()) {
            let split = set.split_once('=').filter(|(path, _)| !path.trim().is_empty());
            let (path, list) = split.ok_or_else(|| Failure::usage(format!("--set takes PATH=A,B, not `{set}`")))?;
            found.push((index, PlannedAxis::new(path.trim(), list)));
        }
        found.sort_by_key(|(index, _)| *index);
        Ok(found.into_iter().map(|(_, axis)| axis).collect())
    }
}

fn flags(about: &About) -> impl Iterator<Item = &'static Axis> {
    let common = COMMON.iter().map(|common| &common.axis);
    about.axes.iter().chain(common.filter(|common| about.axes.iter().all(|own| own.key != common.key)))
}

pub fn amount_flag(about: &About) -> Arg {
    let noun = about.amount.noun();
    Arg::new(noun)
        .long(noun)
        .value_name("N")
        .value_parser(value_parser!(u64).range(1..))
        .help(format!("How many {noun} in each cell [default: {}]", about.amount.usual()))
}

pub fn axis_flags(about: &About) -> impl Iterator<Item = Arg> {
    flags(about).map(|axis| {
        let (name, choices) = match axis.takes {
            AxisValues::Words(words) => ("LIST", format!(" [{}]", words.join(", "))),
            AxisValues::Files(AxisFileKind::Recording) => ("FILE", "; repeat the flag for several".to_owned()),
            AxisValues::Files(_) => ("NAMES", String::new()),
            _ if axis.unit.is_empty() => ("LIST", String::new()),
            _ => ("LIST", format!(" [{}]", axis.unit)),
        };
        let heeded = about.common.contains(&axis.key) || about.axes.iter().any(|own| own.key == axis.key);
        let flag = Arg::new(axis.key).long(axis.flag).value_name(name).action(ArgAction::Append);
        flag.allow_negative_numbers(true)
            .help(format!("{}{choices}", axis.help.trim_end_matches('.')))
            .help_heading(AXES)
            .hide(!heeded)
    })
}

pub fn start_flags(command: Command, with_spots: bool) -> Command {
    let command = StartFlags::augment_args(command);
    if with_spots { SpotFlags::augment_args(command) } else { command }
}

fn subcommand(experiment: &dyn Experiment) -> Command {
    let about = experiment.about();
    let usual = about.usual.iter().map(|(key, list)| match about.axis(key) {
        Some(axis) => format!(" --{} {list}", axis.flag),
        None => format!(" --set {key}={list}"),
    });
    let command = Exports::augment_args(Command::new(about.name).arg(amount_flag(about)).args(axis_flags(about)));
    let command = start_flags(command, experiment.plays_at_spots());
    command.about(about.question).after_help(format!("With no axis given, it runs:{}", usual.collect::<String>()))
}

impl Args for BenchCommand {
    fn augment_args(command: Command) -> Command {
        let run = Arg::new("run").value_name("RUN.ron").required(true).value_parser(value_parser!(PathBuf));
        let rerun = Exports::augment_args(Command::new(RERUN).arg(run)).about("Measure a saved run again");
        let kinds = registry::all().map(subcommand);
        let command = command.subcommands(kinds).subcommand(rerun).subcommand_required(true);
        command.arg_required_else_help(true).subcommand_value_name("KIND").subcommand_help_heading("Kinds")
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for BenchCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (kind, matches) =
            matches.subcommand().ok_or(clap::Error::new(clap::error::ErrorKind::MissingSubcommand))?;
        Ok(Self { kind: kind.to_owned(), matches: matches.clone() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}
