//! The map: its blocks and ramps, what is painted on them, and its doors.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3, vec3};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::map::{Block, Map, Ramp, SITE_LETTERS, Site, Surface};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::world::{Slab, World};

use super::color::CHARCOAL;
use super::draw_list::{DrawList, DrawnSolid, Mesh, Solids};
use super::{Color, numerals};

const PAINT: Color = Color::hex(0xd9dde3);
const BOARD: Color = Color::hex(0x4b525d);
const DOOR: Color = Color::hex(0x4f8f8a);
/// The walls around each base. Teams change ends, so neither is a team's color.
const ENDS: [Color; 2] = [Color::hex(0x55857f), Color::hex(0xbfa26e)];
/// Signs stand this far to each side of the line that the markers measure.
const LANE_M: f32 = 4.6;
/// How far paint stands off what it is on.
const COAT_M: f32 = 0.004;
const SIGN_HALF_M: Vec3 = vec3(0.8, 0.8, 0.0);
const MOST_MARKERS: usize = 64;

/// What never moves.
#[derive(Clone, Debug, Default)]
pub struct Scenery {
    /// Drawn with the meter grid, as the floors are, and throws shadows.
    pub standing: Solids,
    pub floors: Solids,
    pub markers: Solids,
}

impl Scenery {
    pub fn of(map: &Map) -> Self {
        let (floors, standing): (Vec<_>, Vec<_>) = map.blocks.iter().partition(|block| block.surface == Surface::Floor);
        let mut scenery = Self::default();
        for floor in &floors {
            let solid =
                DrawnSolid::cuboid(floor.center.into(), Vec3::from(floor.size) / 2.0, 0.0, color(floor.surface));
            scenery.floors.add(Mesh::Block, solid);
        }
        standing.iter().for_each(|block| scenery.add_block(block, map));
        map.ramps.iter().for_each(|ramp| scenery.add_ramp(ramp));
        for base in &map.bases {
            scenery.add_ring(base.flag.into(), 1.0);
        }
        let world = World::new(map);
        for (site, letter) in map.sites.iter().zip(SITE_LETTERS) {
            scenery.add_site(site, &letter.to_string(), &world);
        }
        for (index, distance_m) in map.markers_m.iter().take(MOST_MARKERS).enumerate() {
            let under = |floor: &&&Block| (floor.center[2] + distance_m).abs() <= floor.size[2] / 2.0;
            if let Some(floor) = floors.iter().find(under) {
                scenery.add_marker(floor, *distance_m, if index % 2 == 0 { 1.0 } else { -1.0 });
            }
        }
        scenery
    }

    /// Where teams play, a block has a dark rim, and a wall is painted by the end of the map that it stands in.
    /// The paint is a course of the block itself, so that what is drawn is exactly what stops a shot.
    fn add_block(&mut self, block: &Block, map: &Map) {
        let (whole, own) = (Slab::around(block.center.into(), block.size.into()), color(block.surface));
        let rim = own.mixed(CHARCOAL, 0.45);
        let courses = match (&map.bases[..], block.surface) {
            ([first, second], Surface::Wall) if block.size[1] > 2.0 => {
                let [near, far] = [first, second].map(|base| Vec3::from(block.center).distance(base.flag.into()));
                let paint = if (near - far).abs() < 1.0 { BOARD } else { ENDS[usize::from(far < near)] };
                vec![(1.2, paint), (1.3, PAINT), (block.size[1] - 0.25, own), (block.size[1], rim)]
            }
            ([_, _], Surface::Cover) if block.size[1] > 0.5 => {
                vec![(0.1, rim), (block.size[1] - 0.14, own), (block.size[1] - 0.04, rim), (block.size[1], own)]
            }
            ([_, _], Surface::Deck) if block.size[1] > 0.2 => {
                vec![
                    (block.size[1] - 0.08, own.mixed(CHARCOAL, 0.25)),
                    (block.size[1] - 0.01, PAINT),
                    (block.size[1], own),
                ]
            }
            _ => vec![(block.size[1], own)],
        };
        // From the top down, so that the faces between courses are never shaded.
        for (index, &(top, color)) in courses.iter().enumerate().rev() {
            let bottom = index.checked_sub(1).map_or(0.0, |below| courses[below].0);
            let center = Vec3::from(block.center).with_y(whole.min.y + f32::midpoint(bottom, top));
            let half = Vec3::from(block.size).with_y(top - bottom) / 2.0;
            self.standing.add(Mesh::Block, DrawnSolid::cuboid(center, half, 0.0, color));
        }
    }

    fn add_ramp(&mut self, ramp: &Ramp) {
        let (axis, uphill) = ramp.rises.axis();
        let facing = Angles::of(Vec3::AXES[axis] * uphill).rotation();
        let (half, own) = (vec3(ramp.size[2 - axis], ramp.size[1], ramp.size[axis]) / 2.0, color(ramp.surface));
        let sides = DrawnSolid::cuboid(Vec3::ZERO, half, 0.0, own.mixed(CHARCOAL, 0.25));
        self.standing.add(Mesh::Wedge, sides.placed(ramp.center.into(), facing));
        let slope = DrawnSolid::cuboid(Vec3::ZERO, vec3(half.x, half.y.hypot(half.z), 0.0), 0.0, own);
        let tilt = Quat::from_rotation_x(-half.z.atan2(half.y));
        self.standing.add(Mesh::Quad, slope.placed(ramp.center.into(), facing * tilt));
    }

    /// Its letter is on the ground, and on each wall that faces it and has the room.
    fn add_site(&mut self, site: &Site, letter: &str, world: &World) {
        let center = Vec3::from(site.center);
        self.add_ring(center, site.radius_m);
        self.write(letter, site.radius_m * 0.8, center + Vec3::Y * COAT_M, Quat::from_rotation_x(-FRAC_PI_2));
        for facing in [0.0, 90.0, 180.0, 270.0].map(|yaw| Angles::new(yaw, 0.0).rotation()) {
            let mut heights = [2.5, 3.5, 4.5].into_iter();
            if let Some(spot) = heights.find_map(|height_m| sign_spot(world, center + Vec3::Y * height_m, facing)) {
                let (board, out) = (DrawnSolid::cuboid(Vec3::ZERO, SIGN_HALF_M, 0.0, BOARD), facing * Vec3::Z * COAT_M);
                self.markers.add(Mesh::Quad, board.placed(spot + out, facing));
                self.write(letter, 1.0, spot + out * 2.0, facing);
            }
        }
    }

    fn add_ring(&mut self, center: Vec3, radius_m: f32) {
        const PIECES: u16 = 48;
        let half = vec3(radius_m * PI / f32::from(PIECES), 0.06, 0.0);
        let piece = DrawnSolid::cuboid(Vec3::Y * (radius_m - half.y), half, 0.0, PAINT);
        for index in 0..PIECES {
            let turn = Quat::from_rotation_y(TAU * f32::from(index) / f32::from(PIECES));
            let flat = turn * Quat::from_rotation_x(-FRAC_PI_2);
            self.markers.add(Mesh::Quad, piece.placed(center + Vec3::Y * COAT_M, flat));
        }
    }

    fn add_marker(&mut self, floor: &Block, distance_m: f32, side: f32) {
        let text = format!("{}", (distance_m * 10.0).round() / 10.0);
        let spot = vec3(0.0, floor.center[1] + floor.size[1] / 2.0 + COAT_M, -distance_m);
        let flat = Quat::from_rotation_x(-FRAC_PI_2);
        let line = DrawnSolid::cuboid(Vec3::ZERO, vec3(floor.size[0] / 2.0, 0.05, 0.0), 0.0, PAINT);
        self.markers.add(Mesh::Quad, line.placed(spot.with_x(floor.center[0]), flat));
        self.write(&text, 0.8, spot + vec3(-side * 3.2, 0.0, 0.7), flat);

        // A sign grows with its distance, so that it can be read from the firing line.
        let height_m = 0.16 + distance_m.min(150.0) * 0.011;
        let half = vec3((numerals::width(&text) + 0.7) * height_m / 2.0, height_m * 0.85, 0.015);
        let center = spot + vec3(side * (LANE_M + half.x), half.y, 0.0);
        self.markers.add(Mesh::Block, DrawnSolid::cuboid(center, half, 0.01, BOARD));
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

/// The point of a near wall that is straight ahead, if the wall is flat for a sign's size around it.
fn sign_spot(world: &World, from: Vec3, facing: Quat) -> Option<Vec3> {
    let toward = facing * Vec3::NEG_Z;
    let wall_m = |x: f32, y: f32| {
        let crossings = world.crossings(from + facing * (vec3(x, y, 0.0) * SIGN_HALF_M), toward, 16.0);
        crossings.map(|crossing| crossing.enters).reduce(f32::min)
    };
    let middle_m = wall_m(0.0, 0.0)?;
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
    let is_flat =
        corners.iter().all(|(x, y)| wall_m(*x, *y).is_some_and(|corner_m| (corner_m - middle_m).abs() < 0.01));
    is_flat.then(|| from + toward * middle_m)
}

fn color(surface: Surface) -> Color {
    Color::hex(match surface {
        Surface::Floor => 0x787c83,
        Surface::Wall => 0xa3a6ab,
        Surface::Cover => 0xa8957a,
        Surface::Panel => 0x86a08c,
        Surface::Deck => 0x7d8ea3,
    })
}

pub fn draw_door(list: &mut DrawList, door: &Shape) {
    let (mesh, solid) = DrawnSolid::of_shape(door, DOOR, &list.lens);
    list.casters.add(mesh, solid.with_finish(0.3));
    let band = Vec3::from(solid.core) * vec3(1.0, 0.05, 1.0) + 0.003;
    list.details.add(mesh, DrawnSolid { core: band.into(), color: PAINT, ..solid });
}
