//! What lag compensation costs in real time and memory, for a crowd of the game's own running soldiers.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::sync::Arc;

use glam::Vec3;
use hitlab_rewind::geometry::Ray;
use hitlab_rewind::{Body, BodyId, Capacity, History, Moment, Strategy};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::judge::{RewoundState, Rig};
use hitlab_sim::time::{Instant, Span, ms};

/// A 200 ms cap at 64 Hz, with snapshot pairs up to 4 ticks apart.
pub const TICKS_KEPT: u32 = 18;
const TICK: Span = Span::from_nanos(15_625_000);
/// The field grows with the crowd: 64 soldiers share 64 m by 64 m.
const SQUARE_METERS_EACH: f32 = 64.0;
const SPEED_MPS: f32 = 5.4;
const SHOT_FROM_M: f32 = 20.0;
const SHOT_REACH_M: f32 = 100.0;
const SHOTS: usize = 2048;
/// How long the rays are timed for, and then the ticks.
const BUDGET: Span = ms(60);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// Finding the moment and the nearest hit.
    pub ray_ns: f64,
    /// Recording one tick, with the posing if the strategy does that then.
    pub record_us: f64,
    pub bytes: usize,
}

/// Times one strategy on soldiers. Run one measurement at a time, since they use real time.
pub fn measure(bodies: usize, strategy: Strategy, seed: Seed, stopwatch: &dyn Fn() -> Span) -> Cost {
    measure_crowd(&Crowd::new(bodies, seed), strategy, stopwatch)
}

pub fn measure_crowd(crowd: &Crowd, strategy: Strategy, stopwatch: &dyn Fn() -> Span) -> Cost {
    let states: Vec<Vec<_>> = (0..TICKS_KEPT).map(|tick| crowd.bodies(tick).collect()).collect();
    let mut history = History::new(crowd.rig(), strategy, Capacity::ticks(TICKS_KEPT));
    let mut tick = 0;
    let mut record = |history: &mut History<Rig>, ticks: u32| {
        for _ in 0..ticks {
            let recorded = history.record(tick, states[there_and_back(tick, TICKS_KEPT)].iter().copied());
            debug_assert_eq!(recorded, Ok(()));
            tick += 1;
        }
    };
    record(&mut history, TICKS_KEPT);
    let shots = crowd.shots(SHOTS);
    let cast_all = || {
        for (moment, ray) in &shots {
            black_box(history.at(*moment).map(|rewound| rewound.cast_ray(ray)).ok());
        }
    };
    let ray_ns = fastest(stopwatch, cast_all).secs() * 1e9 / SHOTS as f64;
    // Enough ticks that the work done only now and then is counted.
    let record_us = fastest(stopwatch, || record(&mut history, 32)).secs() * 1e6 / 32.0;
    Cost { ray_ns, record_us, bytes: history.bytes() }
}

/// The quickest of several runs, since whatever else the machine does can only add time.
fn fastest(stopwatch: &dyn Fn() -> Span, mut run: impl FnMut()) -> Span {
    let deadline = stopwatch() + BUDGET;
    let mut best = Span::from_nanos(i64::MAX);
    for round in 1..=1000 {
        let started = stopwatch();
        run();
        let ended = stopwatch();
        best = best.min(ended - started);
        if round >= 2 && ended >= deadline {
            break;
        }
    }
    best
}

/// Plays `length` prepared ticks forward and backward for ever, so that no body jumps.
pub fn there_and_back(tick: u32, length: u32) -> usize {
    let phase = tick % (2 * length - 2);
    phase.min(2 * length - 2 - phase) as usize
}

/// Soldiers spread over a square field, each running round a circle of its own.
pub struct Crowd {
    rules: Arc<Rules>,
    runners: Vec<CircleRunner>,
    seed: Seed,
}

struct CircleRunner {
    center: Vec3,
    /// Negative for a runner that goes the other way round.
    radius: f32,
    phase: f32,
}

impl Crowd {
    pub fn new(bodies: usize, seed: Seed) -> Self {
        Self::wearing(&Setup::standard().character, bodies, seed)
    }

    pub fn wearing(character: &Character, bodies: usize, seed: Seed) -> Self {
        let setup = Setup { character: character.clone(), ..Setup::standard() };
        let half = (bodies as f32 * SQUARE_METERS_EACH).sqrt() / 2.0;
        let mut random = seed.named("crowd").stream();
        let mut runner = || CircleRunner {
            center: Vec3::new(random.between(-half, half), 0.0, random.between(-half, half)),
            radius: random.between(2.0, 6.0) * random.sign(),
            phase: random.between(0.0, TAU),
        };
        let runners = (0..bodies).map(|_| runner()).collect();
        Self { rules: Arc::new(Rules::new(&setup, seed)), runners, seed }
    }

    /// The server's own animation.
    pub fn rig(&self) -> Rig {
        Rig::new(Arc::clone(&self.rules))
    }

    pub fn bodies(&self, tick: u32) -> impl Iterator<Item = Body<RewoundState>> {
        (0..).zip(&self.runners).map(move |(id, runner)| {
            // Each has its own clock, or all would run in step.
            let time = Instant::ZERO + TICK * i64::from(tick) + Span::from_secs(runner.phase);
            Body::new(BodyId(id), RewoundState::Player(SHOOTER, runner.motion(tick), time))
        })
    }

    /// Shots from 20 m, each at a random soldier between two neighboring ticks of the first [`TICKS_KEPT`], and
    /// scattered round it so that about 40% hit.
    pub fn shots(&self, count: usize) -> Vec<(Moment, Ray)> {
        let mut random = self.seed.named("shots").stream();
        let mut shot = || {
            let from = random.below(TICKS_KEPT as usize - 1) as u32;
            let feet = self.runners.get(random.below(self.runners.len()))?.motion(from).position;
            let (sin, cos) = libm::sincosf(random.between(0.0, TAU));
            let origin = feet + Vec3::new(sin * SHOT_FROM_M, 1.6, cos * SHOT_FROM_M);
            let aim = feet + Vec3::new(cos, 0.0, -sin) * random.between(-0.5, 0.5) + Vec3::Y * random.between(0.1, 1.8);
            let ray = Ray::new(origin.into(), (aim - origin).into(), SHOT_REACH_M).ok()?;
            Some((Moment::new(from, from + 1, random.unit()), ray))
        };
        (0..count).filter_map(|_| shot()).collect()
    }
}

impl CircleRunner {
    fn motion(&self, tick: u32) -> BodyMotion {
        let angle = self.phase + TICK.secs_f32() * tick as f32 * SPEED_MPS / self.radius;
        let (sin, cos) = libm::sincosf(angle);
        BodyMotion {
            position: self.center + Vec3::new(sin, 0.0, cos) * self.radius,
            velocity: Vec3::new(cos, 0.0, -sin) * SPEED_MPS,
            look: Angles::new(90.0 - angle.to_degrees(), 0.0),
            grounded: true,
            ..BodyMotion::default()
        }
    }
}
