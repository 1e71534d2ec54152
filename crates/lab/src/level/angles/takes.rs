//! A few trials of the peek and cover benchmarks, which differ in their clocks and in where the run's animation is.

use hitlab_sim::assets::map::Spot;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span};

use crate::harness::{Cell, Experiment, Measured, Trial, USUAL_SEED};
use crate::netcode::cover::Cover;
use crate::netcode::peek::{self, Peek};
use crate::netcode::staging;

const TAKES: usize = 9;

pub struct Takes {
    peek: Cell,
}

/// What the network does, wherever the corner is.
#[derive(Clone, Copy)]
pub struct PeekDelays {
    /// From a step on the peeker's screen to that step on the server.
    pub server: Span,
    /// And on to the holder's screen.
    pub screens: Span,
    /// The furthest behind cover that a runner was hit.
    pub depth_m: Option<f32>,
}

impl Takes {
    pub const ALL: [usize; TAKES] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

    pub fn new(setup: &Setup) -> Self {
        let mut peek = Cell::new(Peek.about(), setup.clone(), |_| None);
        peek.setup.scenario.spot = None;
        Self { peek }
    }

    pub fn at(setup: &Setup, spot: &Spot) -> Self {
        let mut takes = Self::new(setup);
        (takes.peek.setup.map.spots, takes.peek.setup.scenario.spot) = (vec![spot.clone()], Some(spot.name.clone()));
        takes
    }

    /// Those that a peek is played by.
    pub fn rules(&self) -> Rules {
        Rules::new(&staging::steady(self.peek.clone()).setup, Seed(USUAL_SEED))
    }

    /// When the peeker pushes the stick.
    pub fn begins(&self, take: usize) -> Instant {
        peek::begins(&self.peek, &trial(&self.peek, take))
    }

    pub fn peek(&self, take: usize) -> Measured {
        Peek.run(&trial(&self.peek, take))
    }

    pub fn watch(&self, take: usize) -> (Sim, Span) {
        Peek.watch(&trial(&self.peek, take)).expect("a peek is played on a server")
    }

    /// A peek, and a run to cover.
    pub fn on_the_standard_corner(&self, take: usize) -> [Measured; 2] {
        let cover = Cell::new(Cover.about(), self.peek.setup.clone(), |_| None);
        let can_cover = Cover.refusal(&cover).is_none();
        [self.peek(take), if can_cover { Cover.run(&trial(&cover, take)) } else { Measured::default() }]
    }

    /// `None` if no peek was finished.
    pub fn delays(takes: &[[Measured; 2]]) -> Option<PeekDelays> {
        let mean = |key: &str| {
            let values: Vec<f64> = takes.iter().filter_map(|[peek, _]| peek.value(key)).collect();
            let mean = (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64);
            mean.map(|ms| Span::from_ms(ms as f32))
        };
        let hit = takes.iter().filter(|[_, cover]| cover.value("hits").is_some_and(|hits| hits > 0.0));
        Some(PeekDelays {
            server: mean("advantage_uplink_ms")? + mean("advantage_buffer_ms")?,
            screens: mean("advantage_ms")? - mean("advantage_geometry_ms")?,
            depth_m: hit
                .filter_map(|[_, cover]| cover.value("depth_m_max"))
                .reduce(f64::max)
                .map(|meters| meters as f32),
        })
    }
}

fn trial(cell: &Cell, take: usize) -> Trial<'_> {
    let (index, count) = (take as u64, TAKES as u64);
    Trial {
        cell,
        index,
        count,
        seed: Seed(USUAL_SEED).nth(index),
        amount: 1,
        keeps_shots: false,
        stopwatch: &|| Span::ZERO,
    }
}
