//! Rewound rays and recorded ticks beside two baselines on parry3d and one on Embree, on the same poses and rays.
//!
//! `cargo bench --bench rewind --no-default-features [--features embree] [-- BODIES…]`. The contestants take turns, so
//! that a busy machine slows them alike.

#[cfg(feature = "embree")]
#[path = "../embree/mod.rs"]
mod embree;
#[cfg(feature = "embree")]
mod motion_blur;
mod parry;
mod participant;

use std::hint::black_box;
use std::time::{Duration, Instant};

use hitlab_lab::rewind::{Crowd, TICKS_KEPT, measure, there_and_back};
use hitlab_rewind::geometry::Ray;
use hitlab_rewind::{Animation, Body, BodyId, Capacity, History, Moment, Part, Strategy};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Span;
use participant::Participant;

const SEED: Seed = Seed(1);
/// Too many for the branch predictor to learn.
const SHOTS: usize = 16_384;
const LEGS: usize = 8;
/// Enough that the work done only now and then falls in every leg.
const TICKS_A_LEG: u32 = 32;
/// A game records poses that it has just worked out, so they come from the cache.
const TICKS_REPLAYED: u32 = 3;
const TIME_A_TABLE_ROW: Duration = Duration::from_millis(1500);
/// The first two are ours, with and without wide vectors.
const NAMES: [&str; 5] = ["hitlab", "(narrow)", "parry3d", "tuned", "Embree"];

struct Ours(History, Vec<Vec<Part>>, usize);

impl Participant for Ours {
    fn record(&mut self, tick: u32, poses_of: usize) {
        let bodies = (0..).zip(self.1[poses_of].chunks(self.2)).map(|(id, parts)| Body::new(BodyId(id), parts));
        self.0.record_poses(tick, bodies).expect("the poses are valid");
    }

    fn cast(&self, moment: Moment, ray: &Ray) -> Option<(u64, f32)> {
        let hit = self.0.at(moment).expect("the moment is recorded").cast_ray(ray);
        black_box(&hit).as_ref().map(|hit| (hit.body.0, hit.distance))
    }
}

struct Parry<const TUNED: bool>(parry::History<TUNED>, Vec<Vec<parry::Collider>>);

impl<const TUNED: bool> Participant for Parry<TUNED> {
    fn record(&mut self, tick: u32, poses_of: usize) {
        self.0.record(tick, &self.1[poses_of]);
    }

    fn cast(&self, moment: Moment, ray: &Ray) -> Option<(u64, f32)> {
        let hit = self.0.cast_ray(moment, ray);
        black_box(&hit).as_ref().map(|(body, hit)| (u64::from(*body), hit.time_of_impact))
    }
}

/// In the order of [`NAMES`].
fn participants(crowd: &Crowd, bodies: usize) -> Vec<Box<dyn Participant>> {
    let rig = crowd.rig();
    let pose_all = |tick| {
        let mut parts = Vec::new();
        crowd.bodies(tick).for_each(|body| rig.pose(&body.state, &mut parts));
        parts
    };
    let poses: Vec<Vec<Part>> = (0..TICKS_KEPT).map(pose_all).collect();
    let colliders: Vec<Vec<_>> = poses.iter().map(|parts| parts.iter().map(Into::into).collect()).collect();
    let each = poses[0].len() / bodies;
    let history = || History::of_poses(Capacity::ticks(TICKS_KEPT));
    let mut all: Vec<Box<dyn Participant>> = vec![
        Box::new(Ours(history(), poses.clone(), each)),
        Box::new(Ours(history().with_baseline_instructions(), poses.clone(), each)),
        Box::new(Parry(parry::History::<false>::new(TICKS_KEPT, each), colliders.clone())),
        Box::new(Parry(parry::History::<true>::new(TICKS_KEPT, each), colliders)),
        #[cfg(feature = "embree")]
        Box::new(motion_blur::MotionBlur::new(&poses, bodies)),
    ];
    all.iter_mut().for_each(|one| (0..TICKS_KEPT).for_each(|tick| one.record(tick, tick as usize)));
    all
}

/// The share of shots that hit. Panics if the contestants differ on more than the few that graze.
fn agreed_hit_rate(all: &[Box<dyn Participant>], shots: &[(Moment, Ray)]) -> f64 {
    let verdicts = |one: &dyn Participant| shots.iter().map(|(moment, ray)| one.cast(*moment, ray)).collect::<Vec<_>>();
    let ours = verdicts(all[0].as_ref());
    for other in &all[1..] {
        let differ = ours.iter().zip(verdicts(other.as_ref())).filter(|(ours, theirs)| match (ours, theirs) {
            (Some(ours), Some(theirs)) => ours.0 != theirs.0 || (ours.1 - theirs.1).abs() > 0.02,
            _ => ours.is_some() != theirs.is_some(),
        });
        let differ = differ.count();
        assert!(differ * 200 <= shots.len(), "the contestants differ on {differ} of {} shots", shots.len());
    }
    ours.iter().flatten().count() as f64 / shots.len() as f64
}

/// The seconds that each contestant needs for a turn. A turn is timed in legs, each short enough to run undisturbed at
/// least once, and the quickest time of each leg counts.
fn race(all: &mut [Box<dyn Participant>], mut leg: impl FnMut(&mut dyn Participant, usize, usize)) -> Vec<f64> {
    let (mut best, started) = (vec![[f64::INFINITY; LEGS]; all.len()], Instant::now());
    for round in (0..).take_while(|&round| round < 10 || started.elapsed() < TIME_A_TABLE_ROW) {
        for (one, best) in all.iter_mut().zip(&mut best) {
            for (index, best) in best.iter_mut().enumerate() {
                let leg_started = Instant::now();
                leg(one.as_mut(), round, index);
                *best = best.min(leg_started.elapsed().as_secs_f64());
            }
        }
    }
    best.iter().map(|legs| legs.iter().sum()).collect()
}

struct Row {
    bodies: usize,
    hit_rate: f64,
    ray_ns: Vec<f64>,
    record_us: Vec<f64>,
}

fn compare(bodies: usize) -> Row {
    let crowd = Crowd::new(bodies, SEED);
    let (mut all, shots) = (participants(&crowd, bodies), crowd.shots(SHOTS));
    let hit_rate = agreed_hit_rate(&all, &shots);
    let cast = |one: &mut dyn Participant, _, leg: usize| one.cast_all(&shots[leg * SHOTS / LEGS..][..SHOTS / LEGS]);
    let ray_ns = race(&mut all, cast).iter().map(|seconds| seconds * 1e9 / SHOTS as f64).collect();
    let record = |one: &mut dyn Participant, round: usize, leg: usize| {
        let first = TICKS_KEPT + (round * LEGS + leg) as u32 * TICKS_A_LEG;
        (first..first + TICKS_A_LEG).for_each(|tick| one.record(tick, there_and_back(tick, TICKS_REPLAYED)));
    };
    let record_us =
        race(&mut all, record).iter().map(|seconds| seconds * 1e6 / (f64::from(TICKS_A_LEG) * LEGS as f64)).collect();
    Row { bodies, hit_rate, ray_ns, record_us }
}

fn print_table(title: &str, rows: &[Row], figures: impl Fn(&Row) -> &[f64]) {
    let names = &NAMES[..figures(&rows[0]).len()];
    let times = names.iter().map(|name| format!("{name:>10}"));
    let leads = names[2..].iter().map(|name| format!("{name:>9}/hitlab"));
    println!("\n{title}\nbodies{}", String::from_iter(times.chain(leads)));
    for row in rows {
        let times = figures(row).iter().map(|time| format!("{time:10.2}"));
        let leads = figures(row)[2..].iter().map(|time| format!("{:16.2}", time / figures(row)[0]));
        println!("{:6}{}", row.bodies, String::from_iter(times.chain(leads)));
    }
}

fn main() {
    let asked: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).filter(|&n| n > 0).collect();
    let sizes = if asked.is_empty() { vec![2, 10, 64, 128, 640, 1280] } else { asked };
    let rows: Vec<Row> = sizes.iter().map(|&bodies| compare(bodies)).collect();
    println!("(narrow) is hitlab held to the instructions that every processor of this kind has: SSE2 on x86-64.");
    print_table("Nanoseconds a rewound ray, stored poses", &rows, |row| &row.ray_ns);
    print_table("Microseconds to record a tick of ready-made poses", &rows, |row| &row.record_us);
    println!();
    for row in &rows {
        let tenfold = rows.iter().find(|larger| larger.bodies == row.bodies * 10);
        let growth = tenfold.map(|larger| {
            format!("; ten times the bodies cost {:.2} times as much a ray", larger.ray_ns[0] / row.ray_ns[0])
        });
        println!("{:6} bodies: {:.0}% of rays hit{}", row.bodies, row.hit_rate * 100.0, growth.unwrap_or_default());
    }

    println!("\nStrategies, with the skeleton posed as each needs\nbodies  strategy  ns a ray  µs a tick        KiB");
    for &bodies in &sizes {
        for &strategy in Strategy::ALL {
            let started = std::time::Instant::now();
            let cost = measure(bodies, strategy, SEED, &|| Span::from_nanos(started.elapsed().as_nanos() as i64));
            let (name, kib) = (strategy.name(), cost.bytes as f64 / 1024.0);
            println!("{bodies:6}  {name:8} {:9.0} {:10.2} {kib:10.1}", cost.ray_ns, cost.record_us);
        }
    }
}
