//! What the matrix of the built-in weapons costs on two threads, and the first look at an edited gun's row.
//!
//! The goals are two minutes and one second.

use std::hint::black_box;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use hitlab_lab::matchup::{FightBook, Matrix, MatrixPlan};
use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::random::Seed;

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().expect("two threads can be started");
    let baseline = seconds(|| _ = black_box((0..10_000_000).fold(Seed(1), |seed, index| seed.nth(black_box(index)))));
    println!("baseline, ten million dependent hashes: {:.0} ms", baseline * 1000.0);
    let report =
        |what: &str, seconds: f64| println!("{what}: {seconds:.2} s, {:.1} times the baseline", seconds / baseline);

    let weapons: Vec<Weapon> = Weapon::BUILT_IN.iter().filter_map(|(name, _)| Weapon::built_in(name)).collect();
    let (plan, never) = (MatrixPlan::new(&Setup::standard()), AtomicBool::new(false));
    let guns: Vec<_> = weapons.iter().map(|weapon| plan.player.holding(weapon)).collect();
    let row = |gun: usize, distance_m: f32| {
        let others = (0..guns.len()).filter(|other| *other != gun);
        let matchups: Vec<_> = others.map(|other| plan.matchup([&guns[gun], &guns[other]], distance_m)).collect();
        seconds(|| _ = FightBook::default().play(&matchups, MatrixPlan::COARSE_FIGHTS[0], &never, &|_| ()))
    };
    for distance_m in &plan.distances_m {
        let slowest = (0..guns.len()).map(|gun| row(gun, *distance_m)).fold(0.0, f64::max);
        report(&format!("the slowest gun's first coarse row, at {distance_m} m"), slowest);
    }
    let whole = seconds(|| _ = Matrix::measure(&plan, &weapons, &FightBook::default(), &never, &|_| ()));
    report(&format!("{} weapons, {}", weapons.len(), plan.conditions()), whole);
}
