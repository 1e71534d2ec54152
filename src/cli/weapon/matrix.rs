//! `hitlab weapon matrix`: every gun against every other.

use std::path::PathBuf;

use hitlab_lab::harness::{Estimate, grouped};
use hitlab_lab::matchup::{FightBook, GunFlag, Matrix, MatrixPlan};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;

use super::fights::{MatrixFlags, with_progress};
use super::listing::files_of;
use crate::cli::output::{CommandResult, Failure, interrupted, note, print, print_json, print_table};
use crate::platform::{disk, stopwatch};

#[derive(clap::Args)]
pub struct MatrixCommand {
    /// Built-in weapons, files or folders. Without any, every built-in weapon, or the project's file of that name
    #[arg(value_name = "NAME")]
    names: Vec<PathBuf>,
    #[command(flatten)]
    matrix: MatrixFlags,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl MatrixCommand {
    pub fn run(mut self) -> CommandResult {
        if self.names.is_empty() {
            self.names = Weapon::BUILT_IN.iter().map(|(name, _)| name.into()).collect();
        }
        let files = self.names.iter().map(|name| files_of(name)).collect::<Result<Vec<_>, _>>()?.concat();
        let mut weapons = files.iter().map(disk::load::<Weapon>).collect::<Result<Vec<_>, _>>()?;
        // Two versions of one gun are told apart by their files.
        let names: Vec<String> = weapons.iter().map(|weapon| weapon.name.clone()).collect();
        for (weapon, file) in weapons.iter_mut().zip(&files) {
            if names.iter().filter(|name| **name == weapon.name).count() > 1 {
                weapon.name = format!("{} ({})", weapon.name, file.display());
            }
        }
        let plan = self.matrix.plan()?;
        if let Some(cause) = plan.refusal(&weapons) {
            return Err(Failure::usage(cause));
        }
        let (book, stopwatch) = (FightBook::default(), stopwatch::start());
        let matrix = with_progress(|progress| Matrix::measure(&plan, &weapons, &book, interrupted(), progress))?;
        let matrix = matrix.ok_or_else(|| Failure::Interrupted("Interrupted before the matrix was whole.".into()))?;
        note(format_args!("{} fights in {:.2} s", grouped(book.played() as f64), stopwatch().secs()));
        if self.json { print_json(&matrix.json()) } else { print_matrix(&matrix, &plan) }
    }
}

fn print_matrix(matrix: &Matrix, plan: &MatrixPlan) -> CommandResult {
    let shown = |rate: Option<Estimate>| rate.map_or("-".to_owned(), |rate| rate.in_percent());
    let distances = || matrix.distances_m.iter().map(|distance_m| format!("{distance_m} m"));
    let places = || 0..matrix.distances_m.len();
    print(format_args!("Win rates, with 95% intervals\n{}\n", plan.conditions()))?;

    let pair = |[a, b]: [usize; 2]| {
        let rates = places().map(|at| shown(matrix.cell(a, b, at).map(|cell| cell.win_rate)));
        let crossovers: Vec<String> =
            matrix.crossovers(a, b).iter().map(|it| format!("{:.0} m", it.distance_m)).collect();
        [a, b].map(|gun| matrix.names[gun].clone()).into_iter().chain(rates).chain([crossovers.join(", ")]).collect()
    };
    let header: Vec<String> = ["weapon", "against"].map(String::from).into_iter().chain(distances()).collect();
    print_table(&[&header[..], &["crossover".to_owned()]].concat(), &matrix.pairs().map(pair).collect::<Vec<_>>())?;

    let mut ranked: Vec<usize> = (0..matrix.names.len()).collect();
    let overall = |gun: &usize| matrix.average(*gun, None).map_or(0.0, |rate| rate.value);
    ranked.sort_by(|a, b| overall(b).total_cmp(&overall(a)));
    let gun = |gun: usize| {
        let rates = places().map(Some).chain([None]).map(|at| shown(matrix.average(gun, at)));
        let flag = matrix.flag(gun).map_or("", GunFlag::words).to_owned();
        [matrix.names[gun].clone()].into_iter().chain(rates).chain([flag]).collect()
    };
    let header: Vec<String> = ["against all others".to_owned()]
        .into_iter()
        .chain(distances())
        .chain(["overall".into(), "flag".into()])
        .collect();
    print("")?;
    print_table(&header, &ranked.into_iter().map(gun).collect::<Vec<_>>())
}
