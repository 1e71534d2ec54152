//! Coverage by stance and zone, and the places where mesh and hitboxes part.

use std::f32::consts::TAU;

use glam::Vec3;
use hitlab_rewind::geometry::{Bounds, Ray, Shape};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::rig::RiggedModel;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton;
use hitlab_sim::time::{Instant, Span};
use rayon::prelude::*;

use super::mesh::MeasuredMesh;
use super::outline::FlatShape;
use super::sight::{RayGrid, look_at};

/// Each stance is measured at this many moments of its cycle, from this many sides. The number of sides is odd, since
/// opposite sides have one outline.
const FRAMES: usize = 8;
const SIDES: usize = 5;
/// About 1.2 cm between rays, on a person.
const RAYS_PER_HEIGHT: f32 = 150.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RayTally {
    pub on_mesh: u32,
    /// Of those on the mesh, how many hit no hitbox.
    pub uncovered: u32,
    pub on_hitbox: u32,
    /// Of those on a hitbox, how many missed the mesh.
    pub in_air: u32,
}

impl RayTally {
    /// `None` if no ray hit the mesh.
    pub fn covered(&self) -> Option<f64> {
        (self.on_mesh > 0).then(|| 1.0 - f64::from(self.uncovered) / f64::from(self.on_mesh))
    }

    /// `None` if no ray hit a hitbox.
    pub fn air(&self) -> Option<f64> {
        (self.on_hitbox > 0).then(|| f64::from(self.in_air) / f64::from(self.on_hitbox))
    }

    fn mismatch(&self) -> f64 {
        1.0 - self.covered().unwrap_or(1.0) + self.air().unwrap_or(0.0)
    }
}

impl std::iter::Sum for RayTally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, one| Self {
            on_mesh: sum.on_mesh + one.on_mesh,
            uncovered: sum.uncovered + one.uncovered,
            on_hitbox: sum.on_hitbox + one.on_hitbox,
            in_air: sum.in_air + one.in_air,
        })
    }
}

/// The moment of a stance at which the uncovered mesh and the air are greatest together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorstFrame {
    pub time: Span,
    pub tally: RayTally,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoverageRow {
    pub stance: HeldPose,
    /// A ray counts for the zone of the mesh, and for that of the hitbox, that it meets first. `None` is the whole body.
    pub zone: Option<Zone>,
    pub tally: RayTally,
    pub worst: WorstFrame,
}

/// For each stance, the whole body and then each zone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoverageReport {
    pub rows: Vec<CoverageRow>,
}

impl CoverageReport {
    pub fn stances(&self) -> impl Iterator<Item = &CoverageRow> {
        self.rows.iter().filter(|row| row.zone.is_none())
    }

    pub fn total(&self) -> RayTally {
        self.stances().map(|row| row.tally).sum()
    }

    pub fn worst(&self) -> Option<&CoverageRow> {
        self.stances().max_by(|one, other| one.worst.tally.mismatch().total_cmp(&other.worst.tally.mismatch()))
    }
}

/// Where the rays of one frame met the one and not the other, to paint on the figure.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mismatch {
    /// Points on the mesh, and points on hitboxes.
    pub uncovered: Vec<(Vec3, Zone)>,
    pub air: Vec<(Vec3, Zone)>,
    /// How far apart the rays were.
    pub spacing_m: f32,
    pub by_zone: [RayTally; Zone::ALL.len()],
}

/// A model, ready to be measured. It holds while the rig does, whatever becomes of the hitboxes.
pub struct CoverageMeter {
    mesh: MeasuredMesh,
    spacing_m: f32,
}

impl CoverageMeter {
    /// `model` is mounted on the character's joints.
    pub fn new(character: &Character, model: &RiggedModel) -> Self {
        let mesh = MeasuredMesh::new(model, |joint| skeleton::role_of(character, joint));
        let standing = mesh.posed(&skeleton::joints(character, &HeldPose::Stand.motion(character, 0.0), Instant::ZERO));
        Self { mesh, spacing_m: standing.iter().map(|point| point.y).fold(0.1, f32::max) / RAYS_PER_HEIGHT }
    }

    pub(in crate::character) fn mesh(&self) -> &MeasuredMesh {
        &self.mesh
    }

    /// Standing, from the floor to the top of the mesh.
    pub fn height_m(&self) -> f32 {
        self.spacing_m * RAYS_PER_HEIGHT
    }

    pub fn report(&self, character: &Character, stances: &[HeldPose]) -> CoverageReport {
        let rows = stances.par_iter().flat_map_iter(|&stance| {
            let (motion, period) = (stance.motion(character, 0.0), skeleton::period(character, stance));
            let frame = |index: usize| {
                let share = index as f32 / FRAMES as f32;
                let time = period.scaled(share);
                (time, self.seen_from_sides(character, &motion, Instant::ZERO + time, share, SIDES).by_zone)
            };
            let frames: Vec<_> = (0..FRAMES).map(frame).collect();
            [None].into_iter().chain(Zone::ALL.map(Some)).map(move |zone| {
                let tallies = frames.iter().map(|(time, by_zone)| WorstFrame {
                    time: *time,
                    tally: zone.map_or_else(|| by_zone.iter().copied().sum(), |zone| by_zone[zone as usize]),
                });
                let worst =
                    tallies.clone().max_by(|one, other| one.tally.mismatch().total_cmp(&other.tally.mismatch()));
                CoverageRow {
                    stance,
                    zone,
                    tally: tallies.map(|frame| frame.tally).sum(),
                    worst: worst.expect("there are frames"),
                }
            })
        });
        CoverageReport { rows: rows.collect() }
    }

    /// One frame, from enough sides to paint it all round.
    pub fn mismatch(&self, character: &Character, motion: &BodyMotion, time: Instant) -> Mismatch {
        self.seen_from_sides(character, motion, time, 0.0, 4 * SIDES + 1)
    }

    /// The first side is `offset` of the way from the front to the second.
    fn seen_from_sides(
        &self,
        character: &Character,
        motion: &BodyMotion,
        time: Instant,
        offset: f32,
        sides: usize,
    ) -> Mismatch {
        let posed = self.mesh.posed(&skeleton::joints(character, motion, time));
        let shapes: Vec<Shape> = skeleton::pose(character, motion, time).collect();
        let mut found = Mismatch { spacing_m: self.spacing_m, ..Mismatch::default() };
        let bounds = Bounds::around(shapes.iter().copied());
        let ends = posed
            .iter()
            .fold([bounds.min, bounds.max].map(Vec3::from), |[low, high], at| [low.min(*at), high.max(*at)]);
        for side in 0..sides {
            let grid =
                RayGrid::around(ends, TAU * (side as f32 + offset) / sides as f32, self.spacing_m, self.spacing_m);
            let hitboxes = first_hitboxes(character, &shapes, &grid);
            for (index, (cell, hitbox)) in look_at(&self.mesh, &posed, &grid).iter().zip(hitboxes).enumerate() {
                if let Some(role) = cell.front {
                    found.by_zone[role.zone() as usize].on_mesh += 1;
                    if hitbox.is_none() {
                        found.by_zone[role.zone() as usize].uncovered += 1;
                        found.uncovered.push((grid.point(index, cell.depth), role.zone()));
                    }
                }
                if let Some(shape) = hitbox.map(usize::from) {
                    let zone = character.shapes[shape].zone;
                    found.by_zone[zone as usize].on_hitbox += 1;
                    if cell.front.is_none() {
                        found.by_zone[zone as usize].in_air += 1;
                        let depth =
                            distance_m(&shapes[shape], &grid, index).map(|distance_m| -distance_m / grid.cell_m);
                        found.air.extend(depth.map(|depth| (grid.point(index, depth), zone)));
                    }
                }
            }
        }
        found
    }
}

/// How far a cell's ray goes to meet a shape. `None` if it only grazes it.
fn distance_m(shape: &Shape, grid: &RayGrid, cell: usize) -> Option<f32> {
    let ray = Ray::new(grid.point(cell, 0.0).into(), grid.direction().into(), f32::MAX).ok()?;
    shape.cast_ray(&ray).map(|contact| contact.distance)
}

/// For each cell, a hitbox of the zone that its ray meets first.
fn first_hitboxes(character: &Character, shapes: &[Shape], grid: &RayGrid) -> Vec<Option<u8>> {
    let mut cells: Vec<Option<u8>> = vec![None; grid.width * grid.height];
    for (index, shape) in shapes.iter().enumerate() {
        for cell in FlatShape::new(shape, grid).cells(grid).flatten() {
            let depth = |shape| distance_m(shape, grid, cell).unwrap_or(f32::MAX);
            let is_hidden = cells[cell].map(usize::from).is_some_and(|other| {
                character.shapes[other].zone == character.shapes[index].zone || depth(&shapes[other]) <= depth(shape)
            });
            if !is_hidden {
                cells[cell] = Some(index as u8);
            }
        }
    }
    cells
}
