//! The map: its blocks, its distance markers and its doors.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3, vec3};

use super::draw_list::{DrawList, Mesh, Solid, Solids};
use super::{Color, numerals};
use crate::assets::map::{Block, Map, Surface};
use crate::geometry::Shape;

const PAINT: Color = Color::hex(0xd9dde3);
const BOARD: Color = Color::hex(0x4b525d);
const DOOR: Color = Color::hex(0x4f8f8a);
/// Signs stand this far to each side of the line that the markers measure.
const LANE_M: f32 = 4.6;
const MOST_MARKERS: usize = 64;

/// What never moves.
#[derive(Clone, Debug, Default)]
pub struct Scenery {
    /// Drawn with the meter grid. The floors come last, since the rest hides much of them.
    pub blocks: Vec<Solid>,
    /// How many of the blocks are not floors.
    pub standing: usize,
    pub markers: Solids,
}

impl Scenery {
    pub fn of(map: &Map) -> Self {
        let (floors, standing): (Vec<_>, Vec<_>) = map.blocks.iter().partition(|block| block.surface == Surface::Floor);
        let mut scenery = Self { standing: standing.len(), ..Self::default() };
        scenery.blocks.extend(standing.iter().chain(&floors).map(|block| solid(block)));
        for (index, distance_m) in map.markers_m.iter().take(MOST_MARKERS).enumerate() {
            let under = |floor: &&&Block| (floor.center[2] + distance_m).abs() <= floor.size[2] / 2.0;
            if let Some(floor) = floors.iter().find(under) {
                scenery.add_marker(floor, *distance_m, if index % 2 == 0 { 1.0 } else { -1.0 });
            }
        }
        scenery
    }

    fn add_marker(&mut self, floor: &Block, distance_m: f32, side: f32) {
        let text = format!("{}", (distance_m * 10.0).round() / 10.0);
        let spot = vec3(0.0, floor.center[1] + floor.size[1] / 2.0 + 0.004, -distance_m);
        let flat = Quat::from_rotation_x(-FRAC_PI_2);
        let line = Solid::cuboid(Vec3::ZERO, vec3(floor.size[0] / 2.0, 0.05, 0.0), 0.0, PAINT);
        self.markers.add(Mesh::Quad, line.placed(spot.with_x(floor.center[0]), flat));
        self.write(&text, 0.8, spot + vec3(-side * 3.2, 0.0, 0.7), flat);

        // A sign grows with its distance, so that it can be read from the firing line.
        let height_m = 0.16 + distance_m.min(150.0) * 0.011;
        let half = vec3((numerals::width(&text) + 0.7) * height_m / 2.0, height_m * 0.85, 0.015);
        let center = spot + vec3(side * (LANE_M + half.x), half.y, 0.0);
        self.markers.add(Mesh::Block, Solid::cuboid(center, half, 0.01, BOARD));
        for facing in [Quat::IDENTITY, Quat::from_rotation_y(PI)] {
            self.write(&text, height_m, center + facing * Vec3::Z * 0.02, facing);
        }
    }

    fn write(&mut self, text: &str, height_m: f32, center: Vec3, facing: Quat) {
        for bar in numerals::bars(text, height_m, PAINT) {
            self.markers.add(Mesh::Quad, bar.placed(center, facing));
        }
    }
}

fn solid(block: &Block) -> Solid {
    let color = Color::hex(match block.surface {
        Surface::Floor => 0x787c83,
        Surface::Wall => 0xa3a6ab,
        Surface::Cover => 0xa8957a,
        Surface::Panel => 0x86a08c,
        Surface::Deck => 0x7d8ea3,
    });
    Solid::cuboid(block.center.into(), Vec3::from(block.size) / 2.0, 0.0, color)
}

pub fn draw_door(list: &mut DrawList, door: &Shape) {
    let (mesh, solid) = Solid::of_shape(door, DOOR, &list.lens);
    list.casters.add(mesh, solid.with_finish(0.3));
    let band = Vec3::from(solid.core) * vec3(1.0, 0.05, 1.0) + 0.003;
    list.details.add(mesh, Solid { core: band.into(), color: PAINT, ..solid });
}
