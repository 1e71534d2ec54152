//! `hitlab aim`: how far a stick or a gyro turns, auto-tune, export and import.

mod choices;
mod gyro;
mod import;
mod profile_output;

use std::path::PathBuf;
use std::sync::Arc;

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_aim::{Chain, Frame};
use hitlab_import::curves::export::CurveFormat;
use hitlab_lab::aim::experiments::{ACQUIRE, ACQUIRED, AIM, HIT_RATE, TRACKING};
use hitlab_lab::aim::tune::{CHECK_TRIALS, Goal, GoalFigure, Knob, TuneRequest, Tuned};
use hitlab_lab::aim::{DISTANCE_M, Drill, INPUT_LAG_MS, Shooter, Task, experiments, tune};
use hitlab_lab::harness::{Metric, Tally};
use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::hand::{AimDevice, HandModel, Skill};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Span;
use serde_json::json;

use self::choices::one_of;
use self::profile_output::ProfileOutput;
use super::output::{CommandResult, Failure, note, print_json, print_table};
use crate::cli::number::within;
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, OutputKind};

#[derive(clap::Args)]
pub struct AimCommand {
    #[command(subcommand)]
    action: AimSubcommand,
    /// Print one JSON document.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum AimSubcommand {
    /// Hold the stick with no target in view, and report how far the view turned.
    Turn(TurnCommand),
    /// Play a pad's recorded motion through the gyro stage, and report how far the view turned.
    Gyro(gyro::GyroCommand),
    /// Find the least assist that reaches a goal.
    Tune(Tune),
    /// Write a profile's curves for an engine, or the whole profile as JSON.
    Export(AimExportCommand),
    /// Read a curve from an engine's file or from x, y points, or a whole profile from JSON.
    Import(import::AimImportCommand),
}

#[derive(clap::Args)]
struct TurnCommand {
    /// A built-in profile or a file.
    name: PathBuf,
    /// The raw deflection; right and up are positive.
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = stick)]
    stick: [f32; 2],
    /// How long it is held.
    #[arg(long, default_value = "1", value_parser = within(0.0..=3600.0))]
    seconds: f64,
    /// The frame rate.
    #[arg(long, default_value = "144", value_parser = within(1.0..=10000.0))]
    fps: f64,
    /// In ADS, at no zoom.
    #[arg(long, visible_alias = "sights")]
    ads: bool,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").required(true))]
struct Tune {
    /// A built-in profile or a file.
    name: PathBuf,
    /// The goal: at least this share of time on target, from 0 to 1.
    #[arg(long, group = "goal", value_name = "SHARE", value_parser = within(0.0..=1.0))]
    tracking: Option<f64>,
    /// The goal: a median time to acquire of at most this.
    #[arg(long, group = "goal", value_name = "MS", value_parser = within(1.0..=12000.0))]
    acquire: Option<f64>,
    /// The goal: at least this share of shots hitting, from 0 to 1.
    #[arg(long, group = "goal", value_name = "SHARE", value_parser = within(0.0..=1.0))]
    hit_rate: Option<f64>,
    /// The goal: to do as well at this as a mouse hand of the same skill.
    #[arg(long, group = "goal", value_name = "FIGURE", num_args = 0..=1, default_missing_value = "hit-rate")]
    #[arg(value_parser = one_of(GoalFigure::NAMES, GoalFigure::ALL))]
    parity: Option<GoalFigure>,
    /// The fields that may change, or groups such as `pull.hip` [default: the shares of rotational aim assist
    /// and slowdown].
    #[arg(long, value_name = "PATH,…", value_delimiter = ',')]
    free: Vec<String>,
    /// Where the tuned profile goes, comments kept. Nothing is written if the goal is not reached.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// What the thumb is asked to do.
    #[arg(long, default_value = "strafe", value_parser = one_of(Task::NAMES, Task::ALL))]
    task: Task,
    /// To where the targets start [default: the task's usual one].
    #[arg(long, value_name = "M", value_parser = within(DISTANCE_M))]
    distance: Option<f64>,
    /// How quick and steady the thumb is.
    #[arg(long, default_value = "average", value_parser = one_of(Skill::NAMES, Skill::ALL))]
    skill: Skill,
    /// From the thumb to the game.
    #[arg(long, value_name = "MS", default_value = "0", value_parser = within(INPUT_LAG_MS))]
    input_lag: f64,
    /// The root of the search's seeds and of the fresh ones.
    #[arg(long, default_value = "1")]
    seed: u64,
}

#[derive(clap::Args)]
struct AimExportCommand {
    /// A built-in profile or a file.
    name: PathBuf,
    /// The engine's format, or `json` for the fields as a RON file nests them. Each holds every number.
    #[arg(long, value_parser = one_of(CurveFormat::NAMES, CurveFormat::ALL))]
    format: CurveFormat,
    /// The curve of a Godot resource, which holds only one. The other formats hold all three.
    #[arg(long, default_value = "response", value_parser = one_of(CurveKind::NAMES, CurveKind::ALL))]
    curve: CurveKind,
    /// The file to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn stick(text: &str) -> Result<[f32; 2], String> {
    let axis = |text| within(-1.0..=1.0)(text).ok().map(|value| value as f32);
    let pair = text.split_once(',').and_then(|(x, y)| Some([axis(x)?, axis(y)?]));
    pair.ok_or_else(|| "it must be two numbers from -1 to 1, as in 0.5,0".to_owned())
}

impl AimCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            AimSubcommand::Turn(turn) => turn.run(self.json),
            AimSubcommand::Gyro(gyro) => gyro.run(self.json),
            AimSubcommand::Tune(tune) => tune.run(self.json),
            AimSubcommand::Export(export) => export.run(self.json),
            AimSubcommand::Import(import) => import.run(self.json),
        }
    }
}

impl TurnCommand {
    fn run(self, as_json: bool) -> CommandResult {
        let profile: AimProfile = disk::load(&self.name)?;
        let (mut chain, mut total_deg) = (Chain::default(), [0.0; 2]);
        for number in 0..(self.seconds * self.fps).ceil() as u32 {
            // The last frame is cut short, so that every frame rate holds the stick for as long.
            let dt_s = (self.seconds - f64::from(number) / self.fps).min(1.0 / self.fps);
            let mut frame = Frame::new(dt_s as f32, [0.0; 3], [0.0, 0.0, -1.0]);
            (frame.stick, frame.sights) = (self.stick, self.ads.into());
            let turn_deg = chain.run(&profile, &frame, &[]).turn_deg;
            total_deg = [0, 1].map(|axis| total_deg[axis] + f64::from(turn_deg[axis]));
        }
        if as_json {
            return print_json(&json!({ "yaw_deg": total_deg[0], "pitch_deg": total_deg[1] }));
        }
        print_table(&["Yaw (°)", "Pitch (°)"], &[total_deg.map(|degrees| format!("{degrees:.2}")).to_vec()])
    }
}

impl AimExportCommand {
    fn run(self, as_json: bool) -> CommandResult {
        let profile: AimProfile = disk::load(&self.name)?;
        let out = self.overwrite.door().claim(&self.out, OutputKind::Curves(self.format))?;
        out.save(self.format.write(&profile, self.curve))?;
        note(format!("Wrote {}", self.out.display()));
        if as_json { print_json(&json!({ "out": self.out.to_string_lossy() })) } else { Ok(()) }
    }
}

impl Tune {
    fn run(self, as_json: bool) -> CommandResult {
        let request = self.request()?;
        let out = self.out.as_deref().map(|out| ProfileOutput::claim(&self.name, out, self.overwrite)).transpose()?;
        let bar = indicatif::ProgressBar::new(100);
        let tuned = tune::tune(&request, &|share| {
            bar.set_position(bar.position().max((share * 100.0) as u64));
            true
        });
        bar.finish_and_clear();
        let tuned = tuned.ok_or_else(|| Failure::failed("the search was cancelled"))?;
        if as_json {
            print_json(&self.document(&request, &tuned))?
        } else {
            print_tables(&request, &tuned)?
        }
        if !tuned.reached {
            let advice =
                "the nearest is shown, and nothing was written. Free more fields with --free, or lower the goal";
            return Err(Failure::failed(format!("the goal cannot be reached with these fields: {advice}")));
        }
        out.map_or(Ok(()), |out| out.save(&tuned.profile))
    }

    fn request(&self) -> Result<TuneRequest, Failure> {
        let free = match self.free.as_slice() {
            [] => Knob::usual(self.task.brief().ads),
            paths => Knob::under(paths).map_err(Failure::usage)?,
        };
        let distance_m = self.distance.map_or(self.task.usual_distance_m(), |meters| meters as f32);
        Ok(TuneRequest {
            shooter: Shooter {
                profile: Arc::new(disk::load(&self.name)?),
                model: HandModel::new(AimDevice::Thumb, self.skill),
                input_lag: Span::from_ms(self.input_lag),
            },
            drill: Drill::new(&Setup::standard(), self.task, distance_m),
            goal: (self
                .parity
                .map(Goal::Parity)
                .or(self.hit_rate.map(Goal::HitRate))
                .or(self.acquire.map(|ms| Goal::Acquire(Span::from_ms(ms)))))
            .unwrap_or(Goal::Tracking(self.tracking.unwrap_or_default())),
            free,
            seed: Seed(self.seed),
        })
    }

    fn document(&self, request: &TuneRequest, tuned: &Tuned) -> serde_json::Value {
        let row = |profile: &PathBuf, outcomes| {
            let mut row = json!({
                "profile": profile.to_string_lossy(), "assist": "full", "task": Task::NAMES[self.task as usize],
                "distance_m": request.drill.distance_m, "hand": "thumb", "skill": Skill::NAMES[self.skill as usize],
                "input_lag_ms": self.input_lag,
            });
            experiments::tally(outcomes).json(&AIM).into_iter().for_each(|(key, value)| row[key] = value);
            row
        };
        let value = |profile: &AimProfile, knob: &Knob| profile.get(knob.path).and_then(|value| value.as_f64());
        let field = |knob: &Knob| json!({ "path": knob.path, "before": value(&request.shooter.profile, knob), "after": value(&tuned.profile, knob) });
        let mut document = json!({
            "reached": tuned.reached,
            "trials": CHECK_TRIALS,
            "fields": request.free.iter().map(field).collect::<Vec<_>>(),
            "before": row(&self.name, &tuned.before),
            "after": row(self.out.as_ref().unwrap_or(&self.name), &tuned.after),
        });
        if !tuned.mouse.is_empty() {
            document["mouse"] = row(&self.name, &tuned.mouse);
            (document["mouse"]["hand"], document["mouse"]["assist"]) = (json!("mouse"), json!("off"));
        }
        document
    }
}

fn print_tables(request: &TuneRequest, tuned: &Tuned) -> CommandResult {
    let field = |knob: &Knob| {
        vec![knob.path.to_owned(), knob.of(&request.shooter.profile).to_string(), knob.of(&tuned.profile).to_string()]
    };
    let sets = [&tuned.before, &tuned.after, &tuned.mouse].into_iter().filter(|outcomes| !outcomes.is_empty());
    let tallies: Vec<Tally> = sets.map(|outcomes| experiments::tally(outcomes)).collect();
    let figure = |metric: &Metric| {
        let cell = |tally: &Tally| match tally.estimate(metric).map(|estimate| (estimate.value, estimate.ci95)) {
            Some((value, Some([low, high]))) => {
                format!("{} [{}, {}]", metric.figure(value), metric.figure(low), metric.figure(high))
            }
            _ => "-".to_owned(),
        };
        std::iter::once(metric.heading()).chain(tallies.iter().map(cell)).collect()
    };
    let rows: Vec<_> =
        request.free.iter().map(field).chain([TRACKING, ACQUIRE, ACQUIRED, HIT_RATE].iter().map(figure)).collect();
    print_table(&[&format!("On {CHECK_TRIALS} fresh trials"), "Before", "After", "Mouse"][..=tallies.len()], &rows)
}
