//! `hitlab weapon solve`: proposes an edit that gives one gun a chosen win rate against another.

use std::path::PathBuf;

use hitlab_lab::matchup::{BalanceGoal, BalanceProposal, FightBook, FightTerms, SolveError};
use hitlab_sim::assets::weapon::Weapon;

use super::fights::{FightFlags, with_progress};
use crate::cli::number::within;
use crate::cli::output::{CommandResult, Failure, interrupted, print, print_json, print_table};
use crate::platform::disk;

#[derive(clap::Args)]
pub struct SolveCommand {
    /// The weapon to change: built-in, or a file. The file is left as it is
    name: PathBuf,
    /// The weapon that it fights
    #[arg(long, value_name = "NAME")]
    against: PathBuf,
    /// The distance to fight at, in meters
    #[arg(long, value_name = "M", allow_negative_numbers = true, value_parser = within(FightTerms::DISTANCE_M))]
    distance: f32,
    /// The numbers that may change. Falloff follows base damage [default: base damage and the rate of fire]
    #[arg(long, value_name = "PATHS", value_delimiter = ',')]
    change: Vec<String>,
    /// The share of fights that it should win
    #[arg(long, value_name = "S", default_value_t = 0.5, allow_negative_numbers = true, value_parser = within(BalanceGoal::WIN_RATES))]
    win_rate: f64,
    /// How many fights for each step of the search. The check plays twice as many
    #[arg(long, value_name = "N", default_value_t = BalanceGoal::FIGHTS, value_parser = within(BalanceGoal::FEWEST_FIGHTS..=10_000))]
    trials: usize,
    #[command(flatten)]
    fight: FightFlags,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl SolveCommand {
    /// Fails, after showing the nearest edit, if the check does not meet the goal.
    pub fn run(self) -> CommandResult {
        let (weapon, against) = (disk::load::<Weapon>(&self.name)?, disk::load::<Weapon>(&self.against)?);
        let plan = self.fight.plan(vec![self.distance], self.trials)?;
        let matchup = plan.matchup([&plan.player, &plan.player.holding(&against)], self.distance);
        let typed = || self.change.iter().map(|path| path.trim().to_owned()).collect();
        let fields = if self.change.is_empty() { BalanceGoal::usual_fields(&weapon) } else { typed() };
        let goal = BalanceGoal { weapon, matchup, win_rate: self.win_rate, fields, fights: self.trials };
        let proposal = match with_progress(|progress| goal.solve(&FightBook::default(), interrupted(), progress))? {
            Ok(proposal) => proposal,
            Err(SolveError::Cancelled) => return Err(Failure::Interrupted("Interrupted with no proposal.".into())),
            Err(error @ SolveError::NoFight) => return Err(error.into()),
            Err(error) => return Err(Failure::usage(format!("{}: {error}", self.name.display()))),
        };
        if self.json {
            print_json(&proposal.json())?;
        } else {
            print(format_args!("{}\n{}", goal.words(), plan.conditions()))?;
            print_proposal(&proposal)?;
        }
        if proposal.verdict.is_met() { Ok(()) } else { Err(Failure::failed("The goal is not met.")) }
    }
}

fn print_proposal(proposal: &BalanceProposal) -> CommandResult {
    let BalanceProposal { before, after, verdict, victim, .. } = proposal;
    let [was, is] = [before, after].map(|record| record.win_rate.in_percent());
    print(format_args!("\n{}", verdict.words()))?;
    print(format_args!("On {} fights that the search never saw: {was} → {is}", after.fights))?;
    if !proposal.idle_fields.is_empty() {
        print(format_args!("No clear effect, so left alone: {}", proposal.idle_fields.join(", ")))?;
    }
    let Some(change) = &proposal.change else { return Ok(()) };
    let fields = change.fields.iter().map(|field| vec![field.path.clone(), field.change()]);
    print("")?;
    print_table(&["field", "change"], &fields.collect::<Vec<_>>())?;
    print(format_args!(
        "\nBreakpoints that move, for {victim}:{}",
        if change.breakpoints.is_empty() { " none" } else { "" }
    ))?;
    for moved in &change.breakpoints {
        print(format_args!("  {}, {}: {}{}", moved.what(), moved.place(), moved.change(), moved.detail()))?;
    }
    let settings = change.fields.iter().filter_map(|field| Some(format!(" {}={}", field.path, field.after.as_ref()?)));
    print(format_args!("\nTo apply it: hitlab weapon set FILE{}", settings.collect::<String>()))
}
