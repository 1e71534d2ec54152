//! What advice is asked for, and the three settings that it chooses.

use hitlab_sim::assets::netcode::Netcode;
use hitlab_sim::assets::setup::Setup;

use crate::harness::{LoadedPopulation, NoThreads, USUAL_SEED};

const MOST_TICKS: usize = 8;
/// Half or twice the scenario's tick rate is tried unasked if it lies in here.
const USUAL_TICKS_HZ: std::ops::RangeInclusive<f32> = 15.0..=144.0;

#[derive(Clone, Debug, PartialEq)]
pub struct AdviceRequest {
    pub setup: Setup,
    pub population: LoadedPopulation,
    pub requirements: Requirements,
    /// If empty, the scenario's, with half and twice that.
    pub ticks_hz: Vec<f32>,
    /// In the match that bandwidth and server time are measured in. `None` takes the scenario's.
    pub players: Option<u8>,
    /// For each group, at each setting of the search. The other amounts follow it.
    pub shots: Option<u64>,
    pub seed: u64,
}

/// What must hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirements {
    /// Of the shots that hit the outline on screen, over all players.
    pub min_rate: f64,
    /// Of the deepest hit behind cover, by any group.
    pub max_depth_m: Option<f64>,
    /// From the server to each player.
    pub max_down_kb_per_s: Option<f64>,
    /// Of one core, for each second of a match.
    pub max_server_ms_per_s: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NetcodeChoice {
    pub tick_hz: f32,
    pub interp: f32,
    pub max_rewind_ms: f32,
}

#[derive(Debug, thiserror::Error)]
pub enum AdviceError {
    #[error("the search was cancelled")]
    Cancelled,
    #[error("there are {0} tick rates to try, and the limit is {MOST_TICKS}")]
    TooManyTicks(usize),
    #[error("the scenario cannot be measured: {0}")]
    Unplayable(String),
    #[error("no shot of the group “{0}” hit on its own screen, so it cannot be judged; its link may be dead")]
    NoHits(String),
    #[error(transparent)]
    NoThreads(#[from] NoThreads),
}

impl AdviceRequest {
    pub fn new(setup: Setup, population: LoadedPopulation, requirements: Requirements) -> Self {
        Self { setup, population, requirements, ticks_hz: Vec::new(), players: None, shots: None, seed: USUAL_SEED }
    }

    /// In the order of preference: the scenario's own, and then the cheapest first.
    pub(super) fn ticks_to_try(&self) -> Result<Vec<f32>, AdviceError> {
        let own = self.setup.scenario.netcode.tick_hz;
        let mut ticks = self.ticks_hz.clone();
        if ticks.is_empty() {
            ticks.push(own);
            ticks.extend([own / 2.0, own * 2.0].map(f32::round).into_iter().filter(|hz| USUAL_TICKS_HZ.contains(hz)));
        }
        ticks.sort_by(|a, b| (*a != own).cmp(&(*b != own)).then(a.total_cmp(b)));
        ticks.dedup();
        if ticks.len() > MOST_TICKS { Err(AdviceError::TooManyTicks(ticks.len())) } else { Ok(ticks) }
    }

    /// A rate near 1 turns on rare shots, so it takes more of them.
    pub(super) fn search_shots(&self) -> u64 {
        let usual = (1200 / self.population.groups.len() as u64).clamp(250, 600);
        let rarity = (0.01 / (1.0 - self.requirements.min_rate)).round().clamp(1.0, 2.0);
        self.shots.unwrap_or(usual * rarity as u64)
    }
}

impl Requirements {
    pub fn of_rate(min_rate: f64) -> Self {
        Self { min_rate, max_depth_m: None, max_down_kb_per_s: None, max_server_ms_per_s: None }
    }
}

impl NetcodeChoice {
    pub fn of(netcode: &Netcode) -> Self {
        Self { tick_hz: netcode.tick_hz, interp: netcode.interp, max_rewind_ms: netcode.max_rewind_ms }
    }

    pub fn apply(self, netcode: &mut Netcode) {
        (netcode.tick_hz, netcode.interp, netcode.max_rewind_ms) = (self.tick_hz, self.interp, self.max_rewind_ms);
    }

    pub(super) fn with_cap(self, max_rewind_ms: f32) -> Self {
        Self { max_rewind_ms, ..self }
    }

    /// It depends on the snapshot rate too.
    pub(super) fn interpolation_ms(self, setup: &Setup) -> f64 {
        let mut netcode = setup.scenario.netcode.clone();
        self.apply(&mut netcode);
        netcode.interpolation().ms()
    }
}
