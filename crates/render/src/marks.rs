//! Overlays that explain a scene: ghosts, lines, outlines and dots.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::weapon::Weapon;

use super::draw_list::{DrawList, DrawnSolid, GHOST_DEPTHS, Stroke};
use super::weapon_model::WeaponModel;
use super::{Color, color};

/// The width of an outline on a small figure, and on one that fills the screen.
const RING_PX: [f32; 2] = [1.15, 2.0];
/// Keeps a speck from sinking into the surface that it lies on.
const SPECK_LIFT_M: f32 = 0.01;
/// The shader rounds a ghost's depth to these steps.
const DEPTH_STEPS: f32 = 16384.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// A see-through body that shows through walls. Its fill is exact, and its outline stands `ring` widths
    /// outside that, so that ghosts with different rings all show when they coincide.
    Ghost { shapes: Vec<Shape>, color: Color, ring: u8 },
    /// Faint where something is in front of it.
    Line { from: Vec3, to: Vec3, color: Color, width_px: f32 },
    /// A shape that is lit, and throws a shadow.
    Solid { shape: Shape, color: Color },
    /// The edges of a shape.
    Wire { shape: Shape, color: Color },
    /// Shows through everything.
    Dot { at: Vec3, color: Color, radius_px: f32 },
    /// A small dot on a surface. Whatever is in front of it hides it.
    Speck { at: Vec3, color: Color },
    /// A disk of a size in the world. Whatever is in front of it hides it.
    Bead { at: Vec3, color: Color, radius_m: f32 },
    /// A weapon that nobody holds, pointing along −Z.
    Weapon { weapon: Box<Weapon>, grip: Vec3 },
}

pub(super) fn draw(list: &mut DrawList, marks: &[Mark]) {
    let [farthest, nearest] = GHOST_DEPTHS;
    for (index, mark) in marks.iter().enumerate() {
        match *mark {
            Mark::Ghost { ref shapes, color, ring } => {
                ghost(list, shapes, color, ring, farthest + (nearest - farthest) * index as f32 / marks.len() as f32);
            }
            Mark::Line { from, to, color, width_px } => {
                list.strokes.push(Stroke { on_top: 1.0, ..Stroke::line(from, to, width_px, color.faded(0.3)) });
                list.strokes.push(Stroke::line(from, to, width_px, color));
            }
            Mark::Weapon { ref weapon, grip } => WeaponModel::of(weapon).draw(list, grip, Quat::IDENTITY, 0.0, false),
            Mark::Speck { at, color } => {
                let lifted = at.move_towards(list.lens.eye, SPECK_LIFT_M);
                list.strokes.push(Stroke::line(lifted, lifted, 2.2, color));
            }
            Mark::Bead { at, color, radius_m } => {
                list.strokes.push(Stroke { radius_m, ..Stroke::line(at, at, 2.2, color) })
            }
            Mark::Solid { shape, color } => {
                let (mesh, solid) = DrawnSolid::of_shape(&shape, color, &list.lens);
                list.casters.add(mesh, solid);
            }
            Mark::Wire { shape, color } => wire(list, &shape, color),
            Mark::Dot { at, color, radius_px } => {
                for (radius_px, color) in [(radius_px + 1.2, color::CHARCOAL), (radius_px, color)] {
                    list.dots.push(Stroke { on_top: 1.0, ..Stroke::line(at, at, radius_px * 2.0, color) });
                }
            }
        }
    }
}

/// All of a ghost is drawn at one depth, so the first coat to reach a pixel keeps it: fill, then a gap, then outline.
fn ghost(list: &mut DrawList, shapes: &[Shape], color: Color, ring: u8, depth: f32) {
    let mut solids: Vec<_> = shapes.iter().map(|shape| DrawnSolid::of_shape(shape, color, &list.lens)).collect();
    let distance = |solid: &DrawnSolid| list.lens.eye.distance_squared(solid.center.into());
    solids.sort_by(|(_, one), (_, other)| distance(one).total_cmp(&distance(other)));
    let depth = (depth * DEPTH_STEPS).round() / DEPTH_STEPS;
    let nearest_m = solids.first().map_or(1.0, |(_, solid)| distance(solid).sqrt());
    let ring_px = (5.0 / (nearest_m * list.lens.slope.y)).clamp(RING_PX[0], RING_PX[1]);
    let gap_px = f32::from(ring) * ring_px;
    for (grow_px, opacity) in [(0.0, 0.3), (gap_px, 0.0), (gap_px + ring_px, 1.0)] {
        let coat =
            |solid: DrawnSolid| DrawnSolid { finish: grow_px, color: color.faded(opacity), layer: depth, ..solid };
        list.ghosts.extend(solids.iter().map(|(mesh, solid)| (*mesh, coat(*solid))));
    }
}

fn wire(list: &mut DrawList, shape: &Shape, color: Color) {
    let (_, solid) = DrawnSolid::of_shape(shape, color, &list.lens);
    if let Shape::Box { .. } = shape {
        let corners = solid.corners();
        let edges =
            (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, corner | bit))).filter(|(from, to)| from != to);
        list.strokes.extend(edges.map(|(from, to)| Stroke::line(corners[from], corners[to], 1.0, color)));
        return;
    }
    let rotation = Quat::from_array(solid.rotation);
    let ends = [-1.0, 1.0].map(|side| Vec3::from(solid.center) + rotation * Vec3::from(solid.core) * side);
    for plane in [Quat::IDENTITY, Quat::from_rotation_x(FRAC_PI_2), Quat::from_rotation_y(FRAC_PI_2)] {
        ends.iter().for_each(|end| circle(list, *end, rotation * plane, solid.radius, color));
    }
    for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|side| rotation * side * solid.radius) {
        list.strokes.push(Stroke::line(ends[0] + side, ends[1] + side, 1.0, color));
    }
}

/// In the XY plane of `rotation`.
pub(super) fn circle(list: &mut DrawList, center: Vec3, rotation: Quat, radius: f32, color: Color) {
    const SIDES: u8 = 32;
    let at = |side: u8| center + rotation * Vec3::X.rotate_z(TAU * f32::from(side) / f32::from(SIDES)) * radius;
    list.strokes.extend((0..SIDES).map(|side| Stroke::line(at(side), at(side + 1), 1.2, color)));
}
