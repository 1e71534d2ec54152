//! `hitlab weapon report`: a balance pass as one HTML page.

use std::path::PathBuf;

use hitlab_lab::matchup::FightBook;
use hitlab_lab::review::{self, BalancePass};
use hitlab_lab::weapon::Victim;
use hitlab_sim::assets::character::Character;

use super::diff::DiffSides;
use super::fights::{MatrixFlags, with_progress};
use super::merging::all_read;
use super::victim::EngineFlags;
use crate::cli::number::within;
use crate::cli::output::{CommandResult, Failure, interrupted, note, print, print_json};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::OutputKind;

#[derive(clap::Args)]
pub struct ReportCommand {
    #[command(flatten)]
    sides: DiffSides,
    /// The page to write
    #[arg(long, visible_alias = "html", value_name = "FILE")]
    out: PathBuf,
    /// The players' health, in place of the character's health and shield
    #[arg(long, value_name = "HP", allow_negative_numbers = true, value_parser = within(1f32..=1e5))]
    health: Option<f32>,
    /// The players' shield, on top of their health
    #[arg(long, value_name = "HP", allow_negative_numbers = true, value_parser = within(0f32..=1e5))]
    shield: Option<f32>,
    /// The players wear armor
    #[arg(long)]
    armor: bool,
    /// Time kills in ADS, not from the hip. In a fight each player chooses
    #[arg(long, visible_alias = "sights")]
    ads: bool,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    matrix: MatrixFlags,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl ReportCommand {
    /// A broken file fails the command, but only after the others are reported on.
    pub fn run(self) -> CommandResult {
        let (baseline, [before, after]) = self.sides.read()?;
        let mut plan = self.matrix.plan()?;
        let usual = plan.player.character();
        let character = Character {
            health: self.health.unwrap_or(usual.health),
            shield: self.shield.unwrap_or(if self.health.is_some() { 0.0 } else { usual.shield }),
            armored: self.armor || usual.armored,
            ..usual.clone()
        };
        let victim = Victim {
            health: character.health.into(),
            shield: character.shield.into(),
            armor: character.armored,
            ads: self.ads,
            round_to_tick_hz: plan.venue.fire_tick_hz().or(self.engine.round_to_tick),
        };
        plan.player = plan.player.playing(&character);
        let sides = [&before, &after].map(|side| side.files.weapons.clone());
        let pass = BalancePass { baseline, sides, victim, plan };
        if let Some(cause) = pass.refusal() {
            return Err(Failure::usage(cause));
        }
        let out = self.overwrite.door().claim(&self.out, OutputKind::Report)?;
        let review = with_progress(|progress| pass.review(&FightBook::default(), interrupted(), progress))?;
        let review = review.ok_or_else(|| Failure::Interrupted("Interrupted. Nothing was written.".into()))?;
        out.save(review::html(&review))?;
        note(format_args!("Wrote {}", self.out.display()));
        let shown = if self.json { print_json(&review.json()) } else { print(review.summary()) };
        all_read([&before, &after]).and(shown)
    }
}
