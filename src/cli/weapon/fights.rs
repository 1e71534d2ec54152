//! The flags that say who fights and how, and the progress of many fights.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use hitlab_aim::settings::AimProfile;
use hitlab_lab::aim::experiments::named;
use hitlab_lab::harness::USUAL_SEED;
use hitlab_lab::matchup::{FightTerms, MatrixPlan, Opening};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::hand::{AimDevice, SeatHand};
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::number::within;
use crate::cli::output::Failure;
use crate::platform::setup;

const BAR_STEPS: u64 = 1000;

#[derive(clap::Args)]
pub struct FightFlags {
    /// What both players aim with
    #[arg(long, default_value = AimDevice::NAMES[0], value_parser = PossibleValuesParser::new(AimDevice::NAMES))]
    hand: String,
    /// Both players' reaction, steadiness and recoil control, from 0 to 1
    #[arg(long, value_name = "S", default_value_t = SeatHand::default().skill, allow_negative_numbers = true, value_parser = within(0f32..=1.0))]
    skill: f32,
    /// Both players' character: built-in, or a file [default: the preset's]
    #[arg(long, value_name = "NAME")]
    character: Option<PathBuf>,
    /// Both players' aim profile: built-in, or a file [default: the preset's]
    #[arg(long, value_name = "NAME")]
    profile: Option<PathBuf>,
    /// Where both aim
    #[arg(long, default_value = FightTerms::AIM_NAMES[0], value_parser = PossibleValuesParser::new(FightTerms::AIM_NAMES))]
    aim: String,
    /// How both start: strafing with the gun at the hip, in ADS, or sprinting
    #[arg(long, default_value = Opening::NAMES[0], value_parser = PossibleValuesParser::new(Opening::NAMES))]
    opening: String,
    /// A fight with no kill by then is a draw
    #[arg(long, value_name = "S", default_value_t = FightTerms::default().limit_s, allow_negative_numbers = true, value_parser = within(FightTerms::LIMIT_S))]
    time_limit: f32,
    /// The scenario whose netcode and links are played: built-in, or a file
    #[arg(long, value_name = "NAME", default_value = "default")]
    preset: PathBuf,
    /// The same seed gives the same numbers
    #[arg(long, value_name = "N", default_value_t = USUAL_SEED)]
    seed: u64,
}

#[derive(clap::Args)]
pub struct MatrixFlags {
    /// The distances to fight at, in meters
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_values_t = MatrixPlan::DISTANCES_M, allow_negative_numbers = true, value_parser = within(FightTerms::DISTANCE_M))]
    distance: Vec<f32>,
    /// How many fights for each pair at each distance
    #[arg(long, value_name = "N", default_value_t = MatrixPlan::FIGHTS, value_parser = within(2usize..=100_000))]
    trials: usize,
    #[command(flatten)]
    fight: FightFlags,
}

impl MatrixFlags {
    pub fn plan(&self) -> Result<MatrixPlan, Failure> {
        let mut distances_m = self.distance.clone();
        distances_m.sort_by(f32::total_cmp);
        distances_m.dedup();
        self.fight.plan(distances_m, self.trials)
    }
}

impl FightFlags {
    pub fn plan(&self, distances_m: Vec<f32>, fights: usize) -> Result<MatrixPlan, Failure> {
        let mut plan =
            MatrixPlan { distances_m, fights, seed: self.seed, ..MatrixPlan::new(&setup::load(&self.preset)?) };
        if let Some(name) = &self.character {
            plan.player = plan.player.playing(&setup::load_typed::<Character>(name)?);
        }
        if let Some(name) = &self.profile {
            plan.player = plan.player.aiming_with(&setup::load_typed::<AimProfile>(name)?);
        }
        plan.player.hand = SeatHand { device: named(&self.hand, AimDevice::NAMES, AimDevice::ALL), skill: self.skill };
        plan.venue.terms = FightTerms {
            aim: named(&self.aim, FightTerms::AIM_NAMES, FightTerms::AIM_POINTS),
            opening: named(&self.opening, Opening::NAMES, Opening::ALL),
            limit_s: self.time_limit,
        };
        Ok(plan)
    }
}

/// Runs `work`, with a bar on stderr for the share that it reports.
pub fn with_progress<T>(work: impl FnOnce(&(dyn Fn(f32) + Sync)) -> T) -> Result<T, Failure> {
    let bar = ProgressBar::new(BAR_STEPS).with_style(ProgressStyle::with_template("Fighting {wide_bar} {percent}%")?);
    let result = work(&|share| bar.set_position((share * BAR_STEPS as f32) as u64));
    bar.finish_and_clear();
    Ok(result)
}
