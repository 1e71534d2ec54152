//! A ray through a level beside Embree's, on the same triangles and rays.
//!
//! `cargo bench --bench level --no-default-features --features embree -- MODEL`. The contestants take turns, so that a
//! busy machine slows them alike.

#[path = "../embree/mod.rs"]
mod embree;

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ProcessTime;
use embree::{EmbreeGeometry, EmbreeScene, Primitive};
use glam::Vec3;
use hitlab_import::level::{LevelAnswers, import};
use hitlab_sim::assets::character::Character;
use hitlab_sim::bots::navigation::Terrain;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::world::World;

const RAYS: usize = 200_000;
const ROUNDS: usize = 7;
const REACH_M: f32 = 1000.0;

fn main() {
    let path = std::env::args().skip(1).find(|word| !word.starts_with("--")).expect("name a level's model after `--`");
    let bytes = std::fs::read(&path).expect("the model can be read");
    let model = hitlab_import::model::read(&bytes, &mut |_| Err("it is not read here".to_owned()))
        .expect("it is a model")
        .model;
    let map = import(&model, "level", &path, LevelAnswers::default()).expect("it is a level").map;
    let (world, character, level) = (World::new(&map), Character::default(), map.level().expect("it has triangles"));
    let ([min, max], mut triangles) = (level.bounds(), Vec::new());
    level.within(min, max, |triangle| triangles.push(triangle));
    let corners: Vec<_> = triangles.as_flattened().iter().map(|corner| corner.extend(0.0)).collect();
    let mesh = [EmbreeGeometry { kind: Primitive::Triangle, vertices: &[&corners] }];
    let [fast, robust] = [false, true].map(|is_robust| EmbreeScene::new(&mesh, is_robust));
    let theirs = |scene: &EmbreeScene, origin, way| scene.first_hit(origin, way, REACH_M, 0.0).map(|hit| hit.0);

    let (terrain, mut random) = (Terrain::survey(&map, &world, &character), Seed(1).stream());
    let places = terrain.graph.places.iter().zip(&terrain.in_play).filter(|(_, in_play)| **in_play);
    let eyes: Vec<Vec3> = places.map(|(place, _)| place.feet + Vec3::Y * character.eye_m).collect();
    println!("{} triangles. Nanoseconds a ray, the best of {ROUNDS} rounds:\n", triangles.len());
    println!(
        "{:<22} {:>7} {:>7} {:>14} {:>7} {:>9}",
        "Rays", "Hitlab", "Embree", "Embree, robust", "Ratio", "Disagree"
    );
    for (name, is_from_an_eye) in [("From players' eyes", true), ("From anywhere", false)] {
        let mut ray = || {
            let anywhere = min + (max - min) * Vec3::from([(); 3].map(|()| random.unit()));
            let origin = if is_from_an_eye { eyes[random.below(eyes.len())] } else { anywhere };
            (origin, Vec3::from([(); 3].map(|()| random.normal())).normalize())
        };
        let rays: Vec<_> = (0..RAYS).map(|_| ray()).collect();
        let ours = |origin, direction| level.first_hit(origin, direction, REACH_M).map(|hit| hit.distance);
        let mut best = [Duration::MAX; 3];
        for _ in 0..ROUNDS {
            let [fast, robust] = [&fast, &robust].map(|scene| time(&rays, |origin, way| theirs(scene, origin, way)));
            best = [best[0].min(time(&rays, ours)), best[1].min(fast), best[2].min(robust)];
        }
        let disagrees = |(origin, way): &&(Vec3, Vec3)| {
            (ours(*origin, *way).unwrap_or(REACH_M) - theirs(&robust, *origin, *way).unwrap_or(REACH_M)).abs() > 0.001
        };
        let ([ours, fast, robust], disagree) =
            (best.map(|all| all.as_nanos() as f64 / RAYS as f64), rays.iter().filter(disagrees).count());
        println!("{name:<22} {ours:>7.0} {fast:>7.0} {robust:>14.0} {:>7.2} {disagree:>9}", ours / fast.min(robust));
    }
}

fn time(rays: &[(Vec3, Vec3)], cast: impl Fn(Vec3, Vec3) -> Option<f32>) -> Duration {
    let start = ProcessTime::now();
    rays.iter().for_each(|(origin, direction)| _ = black_box(cast(*origin, *direction)));
    start.elapsed()
}
