//! A few trials of the peek and cover benchmarks, which differ in their clocks and in where the run's animation is.

use glam::{Vec2, Vec3Swizzles};
use hitlab_sim::assets::map::{Block, Map, Spot, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{SHOOTER, WorldState};
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, Span};

use crate::harness::{Cell, Experiment, Measured, Trial, USUAL_SEED};
use crate::netcode::cover::Cover;
use crate::netcode::peek::Peek;
use crate::netcode::staging;

const TAKES: usize = 9;

pub struct Takes {
    peek: Cell,
}

/// One take, as the real server and clients played it.
#[derive(Clone, Copy)]
pub struct PlayedTake {
    pub take: usize,
    /// The server time at which the peeker set off.
    pub start: Instant,
    pub advantage: Span,
}

/// The first server time at which the peeker is moving.
#[derive(Default)]
struct Onset(Option<Instant>);

impl Observer for Onset {
    fn tick(&mut self, state: &WorldState) {
        let moves = state.body(SHOOTER).is_some_and(|peeker| peeker.motion.velocity.xz() != Vec2::ZERO);
        self.0 = self.0.or(moves.then_some(state.time));
    }
}

/// The end of a long wall, with both players 5 m from it.
pub fn plain_corner() -> Spot {
    Spot {
        name: "plain".to_owned(),
        holder: [0.0, 0.0, -5.0],
        peeker_from: [-2.7, 0.0, 5.0],
        peeker_to: [2.0, 0.0, 5.0],
    }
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

    pub fn at_the_plain_corner(setup: &Setup) -> Self {
        let wall = Block { center: [-25.0, 3.0, 0.0], size: [50.0, 6.0, 0.02], surface: Surface::Wall };
        let map = Map { blocks: vec![Block::floor(), wall], ..Map::default() };
        Self::at(&Setup { map, ..setup.clone() }, &plain_corner())
    }

    /// Those that a peek is played by.
    pub fn rules(&self) -> Rules {
        Rules::new(&staging::steady(self.peek.clone()).setup, Seed(USUAL_SEED))
    }

    pub fn peek(&self, take: usize) -> Measured {
        Peek.run(&trial(&self.peek, take))
    }

    pub fn watch(&self, take: usize) -> (Sim, Span) {
        Peek.watch(&trial(&self.peek, take)).expect("a peek is played on a server")
    }

    /// `None` if the links never let it finish.
    pub fn played(&self, take: usize) -> Option<PlayedTake> {
        let advantage = Span::from_ms(self.peek(take).value("advantage_ms")? as f32);
        let ((mut sim, length), mut onset) = (self.watch(take), Onset::default());
        staging::run_until(&mut sim, &mut onset, length + staging::PATIENCE, |_, onset| onset.0.is_some());
        Some(PlayedTake { take, start: onset.0? - sim.rules().netcode.tick(), advantage })
    }

    /// The furthest behind cover that a runner is hit, in that take of the cover benchmark.
    pub fn depth_m(&self, take: usize) -> Option<f32> {
        let cover = Cell::new(Cover.about(), self.peek.setup.clone(), |_| None);
        let measured = Cover.refusal(&cover).is_none().then(|| Cover.run(&trial(&cover, take)))?;
        measured.value("hits").filter(|hits| *hits > 0.0).and(measured.value("depth_m_max")).map(|meters| meters as f32)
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
