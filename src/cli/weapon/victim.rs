//! The flags that say who is shot, and in what engine.

use hitlab_lab::weapon::Victim;

use crate::cli::number::within;

#[derive(clap::Args)]
pub struct VictimFlags {
    /// The target's health
    #[arg(long, value_name = "HP", default_value = "100", allow_negative_numbers = true, value_parser = within(0.001..=1e6))]
    health: f64,
    /// The target's shield, on top of its health
    #[arg(long, value_name = "HP", default_value = "0", allow_negative_numbers = true, value_parser = within(0.0..=1e6))]
    shield: f64,
    /// The target wears armor
    #[arg(long)]
    armor: bool,
    /// Fire in ADS, not from the hip
    #[arg(long, visible_alias = "sights")]
    ads: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(clap::Args)]
pub struct EngineFlags {
    /// Round each wait between shots up to whole ticks of this rate, as some engines do
    #[arg(long, value_name = "HZ", allow_negative_numbers = true, value_parser = within(1.0..=1000.0))]
    pub round_to_tick: Option<f64>,
}

impl VictimFlags {
    pub fn victim(&self) -> Victim {
        let Self { health, shield, armor, ads, .. } = *self;
        Victim { health, shield, armor, ads, round_to_tick_hz: self.engine.round_to_tick }
    }
}
