//! `bench size`: how often the same unsteady aim hits each character, in each stance.

use glam::{Vec2, Vec3};
use hitlab_rewind::geometry::{Bounds, Ray, Shape};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::skeleton;
use hitlab_sim::time::{Instant, Span};

use super::harness::{About, Amount, Axis, AxisValues, Experiment, Headline, Measured, Metric, Trial};
use crate::aim::experiments::named;

const SHOTS_A_TRIAL: u32 = 250;
/// The outline is measured on a grid of this step, or a coarser one for a giant.
const GRID_M: f32 = 0.01;
const MOST_CELLS_ACROSS: f32 = 300.0;

pub struct Size;

pub const HIT_RATE: Metric = Metric::rate("hit_rate", "Shots that hit");
pub const HEAD_RATE: Metric = Metric::rate("head_rate", "Shots that hit the head");
pub const AREA: Metric = Metric::mean("area_m2", "Area shown", "m²").decimals(3);

pub static ABOUT: About = About {
    name: "size",
    title: "Target size",
    question: "How much more often does the same aim hit a larger character?",
    common: &["character"],
    axes: &[
        Axis {
            key: "distance_m",
            flag: "distance",
            label: "Distance",
            unit: "m",
            help: "From the shooter to the point aimed at",
            takes: AxisValues::Numbers { least: 1.0, most: 1000.0, default: |_| 20.0 },
        },
        Axis {
            key: "aim_error_deg",
            flag: "aim-error",
            label: "Aim error",
            unit: "°",
            help: "Standard deviation of a normal error, across and up, around the middle of the chest",
            takes: AxisValues::Numbers { least: 0.0, most: 20.0, default: |_| USUAL_ERROR_DEG.into() },
        },
        Axis {
            key: "stance",
            flag: "stance",
            label: "Stance",
            unit: "",
            help: "What the target is doing",
            takes: AxisValues::Words(&HeldPose::NAMES),
        },
        Axis {
            key: "side",
            flag: "side",
            label: "Seen from",
            unit: "",
            help: "Which side of the target faces the shooter",
            takes: AxisValues::Words(&ViewSide::NAMES),
        },
    ],
    usual: &[("character", "scout,soldier,heavy"), ("distance_m", "5,10,20,30,50")],
    amount: Amount::Trials(40),
    // A trial takes as long as simulating this much play does.
    seconds_each: 1.0,
    metrics: &[HIT_RATE, HEAD_RATE, AREA],
    plots: &[Headline::Lines { metric: HIT_RATE.key, along: "distance_m" }],
    real_time: false,
};

pub const USUAL_ERROR_DEG: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ViewSide {
    #[default]
    Front,
    Flank,
    Any,
}

impl ViewSide {
    pub const ALL: [Self; 3] = [Self::Front, Self::Flank, Self::Any];
    pub const NAMES: [&'static str; 3] = ["front", "flank", "any"];
}

/// A character in one moment of its stance, facing a shooter who looks along −Z.
pub struct Exposure {
    shapes: Vec<(Shape, Zone)>,
    aim_point: Vec3,
    seed: Seed,
}

impl Exposure {
    /// The seed picks the moment of the stride, the facing if any will do, and every shot's error.
    pub fn new(character: &Character, pose: HeldPose, side: ViewSide, seed: Seed) -> Self {
        let mut random = seed.named("pose").stream();
        let time = Instant::ZERO + Span::from_secs(random.between(0.0, 60.0));
        let yaw_deg = match side {
            ViewSide::Front => 180.0,
            ViewSide::Flank => 90.0 * random.sign(),
            ViewSide::Any => random.between(-180.0, 180.0),
        };
        let zones = character.shapes.iter().map(|shape| shape.zone);
        let shapes: Vec<_> = skeleton::pose(character, &pose.motion(character, yaw_deg), time).zip(zones).collect();
        let aim_point =
            shapes.get(character.shape_of(Zone::Chest)).map_or(Vec3::ZERO, |(shape, _)| shape.center().into());
        Self { shapes, aim_point, seed }
    }

    /// One trial's hits, from level with the point aimed at.
    pub fn shoot(&self, distance_m: f32, error_deg: f32) -> Measured {
        let (mut random, origin) = (self.seed.named("aim").stream(), self.aim_point + Vec3::Z * distance_m);
        let (mut hits, mut heads) = (0_u32, 0_u32);
        for _ in 0..SHOTS_A_TRIAL {
            let direction = Angles::new(random.normal() * error_deg, random.normal() * error_deg).direction();
            let Ok(ray) = Ray::new(origin.into(), direction.into(), f32::MAX) else { continue };
            let touches = self.shapes.iter().filter_map(|(shape, zone)| Some((shape.cast_ray(&ray)?.distance, *zone)));
            let zone = touches.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, zone)| zone);
            (hits, heads) = (hits + u32::from(zone.is_some()), heads + u32::from(zone == Some(Zone::Head)));
        }
        let mut measured = Measured::default();
        measured.ratio(HIT_RATE.key, hits, SHOTS_A_TRIAL).ratio(HEAD_RATE.key, heads, SHOTS_A_TRIAL);
        measured
    }

    fn bounds(&self) -> Bounds {
        self.shapes.iter().fold(Bounds::EMPTY, |all, (shape, _)| all.union(&shape.resting_bounds()))
    }

    /// From the ground to the highest point.
    pub fn height_m(&self) -> f32 {
        self.bounds().max[1]
    }

    /// The area inside the outline, seen from far away.
    pub fn area_m2(&self) -> f32 {
        let (all, flat) = (self.bounds(), |corner: [f32; 3]| Vec3::from(corner).truncate());
        let step_m = GRID_M.max((flat(all.max) - flat(all.min)).max_element() / MOST_CELLS_ACROSS);
        let cell = |corner: [f32; 3]| ((flat(corner) - flat(all.min)) / step_m).as_usizevec2();
        let size = cell(all.max) + 1;
        let mut covered = vec![false; size.x * size.y];
        for (shape, _) in &self.shapes {
            let [low, high] = [shape.resting_bounds().min, shape.resting_bounds().max].map(cell);
            for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                let at = flat(all.min) + (Vec2::new(x as f32, y as f32) + 0.5) * step_m;
                let ray = || Ray::new(at.extend(all.max[2] + 1.0).into(), Vec3::NEG_Z.into(), f32::MAX);
                let cell = &mut covered[y * size.x + x];
                *cell = *cell || ray().is_ok_and(|ray| shape.cast_ray(&ray).is_some());
            }
        }
        covered.iter().filter(|cell| **cell).count() as f32 * step_m * step_m
    }
}

impl Experiment for Size {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn run(&self, Trial { cell, seed, .. }: &Trial<'_>) -> Measured {
        let (pose, side) = (
            named(cell.word("stance"), HeldPose::NAMES, HeldPose::ALL),
            named(cell.word("side"), ViewSide::NAMES, ViewSide::ALL),
        );
        let exposure = Exposure::new(&cell.setup.character, pose, side, *seed);
        let mut measured = exposure.shoot(cell.number("distance_m") as f32, cell.number("aim_error_deg") as f32);
        measured.set(AREA.key, exposure.area_m2());
        measured
    }
}
