//! `hitlab weapon`: measures weapons, and edits their files in place.

mod assignment;
mod baseline;
mod diff;
mod export;
mod fights;
mod import;
mod listing;
mod matrix;
mod merging;
mod report;
mod rounding;
mod solve;
mod victim;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitlab_lab::weapon::{
    Breakpoint, COLUMNS, Firing, KillTarget, KillTime, KillTimer, StatCell, StatTable, breakpoints,
};
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun::Posture;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Instant, Span};
use serde::Serialize;

use self::assignment::assignment;
pub use self::baseline::BaselineCommand;
use self::listing::files_of;
use self::rounding::figure;
use self::victim::{EngineFlags, VictimFlags};
use super::output::{CommandResult, Failure, note, print, print_json, print_table};
use crate::cli::number::within;
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, OutputKind};

/// Breakpoints are listed at least this far out.
const BREAKPOINTS_TO_M: f64 = 100.0;

#[derive(clap::Args)]
pub struct WeaponCommand {
    #[command(subcommand)]
    action: WeaponSubcommand,
}

#[derive(clap::Subcommand)]
enum WeaponSubcommand {
    /// Damage, shots and time to kill when every shot hits
    Ttk(TimeToKill),
    /// The time and recoil of each shot while the trigger is held
    Fire(HoldTrigger),
    /// Change fields of a weapon file, keeping its comments and layout
    Set(SetFields),
    /// Many weapons side by side
    Table(WeaponTableCommand),
    /// Make a weapon file of each row of a CSV, a workbook or an Unreal DataTable
    Import(import::WeaponImportCommand),
    /// Write a folder of weapons back in the layout of the table that they came from
    Export(export::WeaponExportCommand),
    /// Patch notes: each field and shots-to-kill breakpoint that differs from a baseline or another folder
    Diff(diff::Diff),
    /// One HTML page for a review: patch notes, time to kill before and after, and the matchups that moved
    Report(report::ReportCommand),
    /// Every weapon against every other: win rates by distance, from simulated fights
    Matrix(matrix::MatrixCommand),
    /// Propose an edit that makes one weapon even with another at a distance
    Solve(solve::SolveCommand),
}

impl WeaponCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            WeaponSubcommand::Ttk(command) => command.run(),
            WeaponSubcommand::Fire(command) => command.run(),
            WeaponSubcommand::Set(command) => command.run(),
            WeaponSubcommand::Table(command) => command.run(),
            WeaponSubcommand::Import(command) => command.run(),
            WeaponSubcommand::Export(command) => command.run(),
            WeaponSubcommand::Diff(command) => command.run(),
            WeaponSubcommand::Report(command) => command.run(),
            WeaponSubcommand::Matrix(command) => command.run(),
            WeaponSubcommand::Solve(command) => command.run(),
        }
    }
}

#[derive(clap::Args)]
struct TargetFlags {
    /// The distance to the target, in meters
    #[arg(long, value_name = "M", default_value = "0", allow_negative_numbers = true, value_parser = within(0.0..=10_000.0))]
    range: f64,
    /// Where every shot lands
    #[arg(long, default_value = "chest", ignore_case = true, value_parser = zone())]
    zone: Zone,
    #[command(flatten)]
    victim: VictimFlags,
}

impl TargetFlags {
    fn target(&self) -> KillTarget {
        self.victim.victim().target(self.zone, self.range)
    }
}

fn zone() -> impl TypedValueParser<Value = Zone> {
    PossibleValuesParser::new(Zone::ALL.map(Zone::name)).map(|name| {
        Zone::ALL
            .into_iter()
            .find(|zone| name.eq_ignore_ascii_case(zone.name()))
            .expect("clap allows only the zones' names")
    })
}

#[derive(clap::Args)]
struct TimeToKill {
    /// A built-in weapon or a file
    name: PathBuf,
    #[command(flatten)]
    situation: TargetFlags,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl TimeToKill {
    fn run(self) -> CommandResult {
        #[derive(Serialize)]
        struct Report {
            #[serde(flatten)]
            kill: KillTime,
            breakpoints: Vec<Breakpoint>,
        }
        let victim = self.situation.victim.victim();
        let weapon = victim.fired(&disk::load(&self.name)?);
        let (posture, target) = (victim.posture(), self.situation.target());
        let kill = KillTimer::new(&weapon, posture).kill(target);
        let breakpoints = breakpoints(&weapon, posture, target, target.range_m.max(BREAKPOINTS_TO_M));
        match (kill.shots, kill.ttk_ms) {
            (None, _) => note(format_args!("{} does no damage there", weapon.name)),
            (Some(shots), None) => note(format_args!("{} cannot fire {shots} shots in one fight", weapon.name)),
            (Some(_), Some(_)) => {}
        }
        if self.json {
            return print_json(&Report { kill, breakpoints });
        }
        let shots = |shots: Option<u64>| shots.map(|shots| shots as f64);
        let row = [
            Some(kill.damage),
            shots(kill.shots),
            kill.ttk_ms,
            Some(kill.windup_ms),
            Some(kill.reloads.into()),
            kill.from_sprint_ms,
        ];
        print_table(
            &["damage", "shots", "ttk ms", "wind-up ms", "reloads", "from sprint ms"],
            &[row.map(|it| figure(it, 2)).into()],
        )?;
        let row =
            |it: &Breakpoint| [Some(it.from_m), Some(it.to_m), shots(it.shots), it.ttk_ms].map(|it| figure(it, 2));
        let rows: Vec<Vec<String>> = breakpoints.iter().map(|stretch| row(stretch).into()).collect();
        print("")?;
        print_table(&["from m", "to m", "shots", "ttk ms"], &rows)
    }
}

#[derive(clap::Args)]
struct HoldTrigger {
    /// A built-in weapon or a file
    name: PathBuf,
    /// How long the trigger is held, or pulled as fast as the weapon allows. It never reloads
    #[arg(long, value_name = "S", default_value = "1", allow_negative_numbers = true, value_parser = within(0.0..=3600.0))]
    seconds: f64,
    /// How often the fire clock is asked for shots
    #[arg(long, value_name = "F", default_value = "144", allow_negative_numbers = true, value_parser = within(0.1..=10_000.0))]
    fps: f64,
    /// Fire in ADS, not from the hip
    #[arg(long, visible_alias = "sights")]
    ads: bool,
    #[command(flatten)]
    engine: EngineFlags,
    /// The seed of the recoil's random part
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl HoldTrigger {
    fn run(self) -> CommandResult {
        #[derive(Default, Serialize)]
        struct Report {
            times_ms: Vec<f64>,
            recoil_deg: Vec<[f32; 2]>,
            spread_deg: Vec<f32>,
        }
        let weapon = disk::load::<Weapon>(&self.name)?.bottomless().rounded_to_tick(self.engine.round_to_tick);
        let end = Instant::ZERO + Span::from_secs(self.seconds);
        let posture = Posture { ads: self.ads.into(), ..Posture::default() };
        let firing = Firing::new(&weapon, posture, Seed(self.seed)).at_frame_rate(self.fps);
        let shots = firing.take_while(|shot| shot.at < end);
        if self.json {
            let mut report = Report::default();
            for shot in shots {
                report.times_ms.push(shot.at.ms());
                report.recoil_deg.push([shot.recoil.yaw, shot.recoil.pitch]);
                report.spread_deg.push(shot.spread_deg);
            }
            return print_json(&report);
        }
        let rows = shots.zip(1..).map(|(shot, number): (_, u32)| {
            let degrees = [shot.recoil.yaw, shot.recoil.pitch, shot.spread_deg].map(|angle| format!("{angle:.3}"));
            [number.to_string(), format!("{:.2}", shot.at.ms())].into_iter().chain(degrees).collect()
        });
        print_table(&["shot", "time ms", "yaw °", "pitch °", "spread °"], &rows.collect::<Vec<_>>())
    }
}

#[derive(clap::Args)]
struct SetFields {
    /// The weapon file to edit in place
    file: PathBuf,
    /// Such as damage.base=30 or 'fire=Burst(shots: 3)'. If one is refused, none is made
    #[arg(value_name = "PATH=VALUE", required = true, value_parser = assignment)]
    settings: Vec<(String, String)>,
    /// Have the falloff's points keep their share of a new base damage
    #[arg(long)]
    scale_falloff: bool,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl SetFields {
    fn run(self) -> CommandResult {
        let before: Weapon = disk::load_file(&self.file)?;
        let mut after = before.clone();
        let settings: Vec<(&str, &str)> = self.settings.iter().map(|(path, value)| (&**path, &**value)).collect();
        let folder = self.file.parent().unwrap_or(&self.file);
        let set = after.set_all(&settings).and_then(|()| disk::attach(&mut after, folder, &[]));
        set.map_err(|error| Failure::failed(format!("{}: {error}", self.file.display())))?;
        if self.scale_falloff {
            let base = std::mem::replace(&mut after.damage.base, before.damage.base);
            after.damage.rebase(base);
            if let Some(problem) = after.problems().first() {
                return Err(Failure::failed(format!("{}: {problem}", self.file.display())));
            }
        }
        self.overwrite.door().edit(&self.file)?.save_asset(&after)?;
        if let Some(rise) = after.damage.rise().filter(|_| before.damage.rise().is_none()) {
            note(format_args!("{}: {rise}. --scale-falloff has the points follow base damage", self.file.display()));
        }
        if let Some([at_m, old]) = after.damage.point_left_behind(&before.damage) {
            note(format_args!(
                "{}: the first falloff point still has {old}, so damage is no longer level up to {at_m} m. Set damage.falloff.0.damage={} to level it",
                self.file.display(),
                after.damage.base
            ));
        }
        let shown = |weapon: &Weapon, path| weapon.get(path).map_or("None".to_owned(), |value| value.to_string());
        let rows = settings.iter().map(|&(path, _)| vec![path.to_owned(), shown(&before, path), shown(&after, path)]);
        if self.json {
            let change = |row: Vec<String>| serde_json::json!({ "path": row[0], "before": row[1], "after": row[2] });
            return print_json(&serde_json::json!({ "changes": rows.map(change).collect::<Vec<_>>() }));
        }
        print_table(&["field", "before", "after"], &rows.collect::<Vec<_>>())
    }
}

#[derive(clap::Args)]
struct WeaponTableCommand {
    /// Built-in weapons, files or folders. Without any, every built-in weapon, or the project's file of that name
    #[arg(value_name = "NAME")]
    names: Vec<PathBuf>,
    #[command(flatten)]
    situation: TargetFlags,
    /// The column to sort by, rising
    #[arg(long, value_name = "KEY", value_parser = PossibleValuesParser::new(COLUMNS.iter().map(|column| column.key)))]
    sort: Option<String>,
    /// Also write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl WeaponTableCommand {
    /// A broken file fails the command, but only after the others are shown.
    fn run(mut self) -> CommandResult {
        if self.names.is_empty() {
            self.names = Weapon::BUILT_IN.iter().map(|(name, _)| name.into()).collect();
        }
        let (victim, mut weapons, mut faults) = (self.situation.victim.victim(), Vec::new(), Vec::new());
        for name in self.names.iter().map(|name| files_of(name)).collect::<Result<Vec<_>, _>>()?.concat() {
            match disk::load::<Weapon>(&name) {
                Ok(weapon) => weapons.push((name.display().to_string(), victim.fired(&weapon))),
                Err(error) => faults.push(error.to_string()),
            }
        }
        let weapons = weapons.iter().map(|(file, weapon)| (file.as_str(), weapon));
        let mut table = StatTable::of(weapons, victim.posture(), self.situation.target());
        if let Some(column) = COLUMNS.iter().position(|column| Some(column.key) == self.sort.as_deref()) {
            table.sort_by(column);
        }
        match (table.rows.is_empty(), faults.is_empty()) {
            (true, true) => return Err(Failure::failed(format!("{}: no .ron file here", self.names[0].display()))),
            (true, false) => {}
            (false, _) => self.show(&table)?,
        }
        if faults.is_empty() { Ok(()) } else { Err(Failure::failed(faults.join("\n"))) }
    }

    fn show(&self, table: &StatTable) -> CommandResult {
        if let Some(path) = &self.csv {
            self.overwrite.door().claim(path, OutputKind::ResultsTable)?.save(table.to_csv()?)?;
        }
        if self.json {
            return print_json(&table.to_json());
        }
        let cell = |entry: &StatCell| match entry {
            StatCell::Text(text) => text.clone(),
            StatCell::Number(number) => {
                figure(*number, if number.is_some_and(|number| number < 100.0) { 2 } else { 0 })
            }
        };
        let rows: Vec<Vec<String>> = table.rows.iter().map(|row| row.iter().map(cell).collect()).collect();
        print_table(&COLUMNS.iter().map(|column| column.key).collect::<Vec<_>>(), &rows)
    }
}
