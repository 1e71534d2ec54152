//! What can be seen from one point of a map, and how far. Doors count as open.

use glam::Vec3;
use hitlab_sim::assets::character::Character;
use hitlab_sim::bots::navigation::Terrain;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::world::World;

/// The outline has a point for each half degree.
const OUTLINE_POINTS: u16 = 720;
/// Where a level line that meets nothing is cut off.
const HORIZON_M: f32 = 300.0;

#[derive(Clone, Debug, PartialEq)]
pub struct SightLines {
    pub eye: Vec3,
    /// Every place in play at which a standing player's head or chest shows, furthest first.
    pub seen: Vec<SightLine>,
    /// Where level lines from the eye end, clockwise from −Z.
    pub outline: Vec<Vec3>,
    /// The share of the floor in play that `seen` stands for. `None` if there is no such floor.
    pub seen_share: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SightLine {
    pub feet: Vec3,
    pub distance_m: f32,
    /// The floor that this place stands for.
    pub area_m2: f32,
}

impl SightLines {
    pub fn from(eye: Vec3, world: &World, terrain: &Terrain, character: &Character) -> Self {
        /// The height of the chest, as a share of the eye's.
        const CHEST: f32 = 0.78;
        let places = || {
            terrain
                .graph
                .places
                .iter()
                .zip(&terrain.in_play)
                .filter(|(place, in_play)| **in_play && place.area_m2 > 0.0)
        };
        let shows = |feet: Vec3| {
            [1.0, CHEST].iter().any(|share| world.is_clear(eye, feet + Vec3::Y * character.eye_m * share, &[]))
        };
        let mut seen: Vec<SightLine> = places()
            .filter(|(place, _)| shows(place.feet))
            .map(|(place, _)| SightLine {
                feet: place.feet,
                distance_m: eye.distance(place.feet + Vec3::Y * character.eye_m),
                area_m2: place.area_m2,
            })
            .collect();
        seen.sort_by(|a, b| b.distance_m.total_cmp(&a.distance_m));
        let end = |index: u16| {
            let way = Angles::new(f32::from(index) * 360.0 / f32::from(OUTLINE_POINTS), 0.0).direction();
            eye + way * world.first_hit(eye, way, HORIZON_M).map_or(HORIZON_M, |(meters, _)| meters)
        };
        let all_m2: f32 = places().map(|(place, _)| place.area_m2).sum();
        let seen_share = (all_m2 > 0.0).then(|| seen.iter().map(|line| line.area_m2).sum::<f32>() / all_m2);
        Self { eye, seen, outline: (0..OUTLINE_POINTS).map(end).collect(), seen_share }
    }
}
