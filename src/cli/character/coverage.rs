//! `hitlab character coverage`: the table, and the gate on it.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitlab_import::character::{CoverageMeter, CoverageReport, CoverageRow};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::rig::RiggedModel;
use hitlab_sim::game::held_pose::HeldPose;
use serde_json::{Value, json};

use crate::cli::output::{CommandResult, Failure, print, print_json, print_table};
use crate::platform::setup::load_typed;

#[derive(clap::Args)]
pub struct CharacterCoverage {
    /// A character's file
    name: PathBuf,
    /// Measure only these stances [default: all]
    #[arg(long, value_delimiter = ',', value_parser = stance_parser())]
    stance: Vec<HeldPose>,
    /// Exit with 1 if, of the rays that hit the mesh, less than this share hit a hitbox
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_covered: Option<f64>,
    /// Exit with 1 if, of the rays that hit a hitbox, more than this share miss the mesh
    #[arg(long, value_name = "SHARE", value_parser = share)]
    max_air: Option<f64>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be a share from 0 to 1, such as 0.95")
}

pub fn stance_parser() -> impl TypedValueParser<Value = HeldPose> {
    let named = |name: String| HeldPose::ALL.into_iter().find(|stance| stance.name() == name);
    PossibleValuesParser::new(HeldPose::NAMES).map(move |name| named(name).expect("clap has checked it"))
}

pub fn model_of<'a>(character: &'a Character, name: &Path) -> Result<&'a RiggedModel, Failure> {
    character.rigged_model().ok_or_else(|| {
        Failure::failed(format!("{}: it has no model; `hitlab character import` makes one that has", name.display()))
    })
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", share * 100.0))
}

/// `covered` and `air` over all stances, and `stances` with each one's.
pub fn summary(report: &CoverageReport) -> Value {
    let (total, stances) = (report.total(), report.stances().map(row_json).collect::<Vec<_>>());
    json!({"covered": total.covered(), "air": total.air(), "stances": stances})
}

fn row_json(CoverageRow { stance, zone, tally, worst }: &CoverageRow) -> Value {
    let worst = json!({"time_s": worst.time.secs(), "covered": worst.tally.covered(), "air": worst.tally.air()});
    json!({"stance": stance.name(), "zone": zone, "covered": tally.covered(), "air": tally.air(), "worst": worst})
}

impl CharacterCoverage {
    pub fn run(self, as_json: bool) -> CommandResult {
        let character: Character = load_typed(&self.name)?;
        let mut stances = HeldPose::ALL.to_vec();
        stances.retain(|stance| self.stance.is_empty() || self.stance.contains(stance));
        let report = CoverageMeter::new(&character, model_of(&character, &self.name)?).report(&character, &stances);
        let printed = if as_json {
            let mut document = summary(&report);
            document["rows"] = report.rows.iter().filter(|row| row.zone.is_some()).map(row_json).collect();
            print_json(&document)
        } else {
            print_rows(&report)
        };
        // A closed pipe must not turn a failed gate into a success.
        self.judge(&report).and(printed)
    }

    fn judge(&self, report: &CoverageReport) -> CommandResult {
        let (covered, air) = (report.total().covered(), report.total().air());
        let low = self.min_covered.filter(|least| covered.is_none_or(|covered| covered < *least));
        let high = self.max_air.filter(|most| air.is_none_or(|air| air > *most));
        let faults = [
            low.map(|least| format!("{} of the mesh is covered, less than {}", percent(covered), percent(Some(least)))),
            high.map(|most| format!("{} of the hitboxes is air, more than {}", percent(air), percent(Some(most)))),
        ];
        let faults: Vec<String> = faults.into_iter().flatten().collect();
        if faults.is_empty() {
            Ok(())
        } else {
            Err(Failure::failed(format!("{}: {}", self.name.display(), faults.join("; "))))
        }
    }
}

fn print_rows(report: &CoverageReport) -> CommandResult {
    let cells = |CoverageRow { stance, zone, tally, worst }: &CoverageRow| {
        let names = [stance.name(), zone.map_or("all", |zone| zone.name())].map(str::to_owned);
        let figures = [percent(tally.covered()), percent(tally.air()), format!("{:.2}", worst.time.secs())];
        names.into_iter().chain(figures).collect()
    };
    let rows: Vec<Vec<String>> = report.rows.iter().map(cells).collect();
    print_table(&["stance", "zone", "covered", "air", "worst frame s"], &rows)?;
    let worst = report.worst().map(|row| format!("--stance {} --time {:.3}", row.stance.name(), row.worst.time.secs()));
    let (covered, air) = (percent(report.total().covered()), percent(report.total().air()));
    print(format!("In all, {covered} covered and {air} air. The worst frame is {}", worst.unwrap_or("none".into())))
}
