//! The mesh seen in many poses and from many sides, and what a hitbox would gain there.

use std::ops::Range;

use glam::Vec3;
use hitlab_sim::assets::character::{Character, Joint, Solid};
use hitlab_sim::assets::rig::JointSet;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton::{self, JointFrame};
use hitlab_sim::time::Instant;
use rayon::prelude::*;

use crate::character::measure::{CoverageMeter, FlatShape, MeshCell, RayGrid, look_at};

const SIDES: usize = 3;
const RAYS_PER_HEIGHT: f32 = 110.0;
/// A ray that hits a hitbox and no mesh costs this much, where one that hits both gains 1.
const AIR_COST: f32 = 0.9;
/// How many cells a hitbox may move or grow by in one search.
const MARGIN: f32 = 7.0;
/// What a ray gains or costs besides for meeting the hitbox's own part of the body or not, whatever other hitboxes it
/// meets. It keeps each hitbox on its part, so that a hit counts for the zone that was seen.
const OWN_PART: f32 = 0.07;
const OTHER_PART: f32 = -0.06;

struct FitView {
    joints: Vec<JointFrame>,
    grid: RayGrid,
    cells: Vec<MeshCell>,
    /// For each cell, how many hitboxes are laid on it.
    layers: Vec<i8>,
}

pub struct FitViews(Vec<FitView>);

/// For one joint in each view: a window's columns and rows, and along each row the gain of all cells before a column.
pub struct Gains<'a> {
    views: &'a FitViews,
    joint: Joint,
    sums: Vec<([Range<usize>; 2], Vec<f32>)>,
}

fn poses(character: &Character) -> Vec<(BodyMotion, Instant)> {
    let at = |stance: HeldPose, share: f32| {
        (stance.motion(character, 0.0), Instant::ZERO + skeleton::period(character, stance).scaled(share))
    };
    let changed = |(motion, time): (BodyMotion, Instant), ads, pitch| {
        (BodyMotion { ads, look: Angles::new(0.0, pitch), ..motion }, time)
    };
    let (run, time) = at(HeldPose::Run, 0.2);
    let mut poses = vec![
        changed(at(HeldPose::Stand, 0.3), 1.0, 15.0),
        (BodyMotion { velocity: Vec3::X * run.velocity.length(), ..run }, time),
        at(HeldPose::Slide, 0.0),
        at(HeldPose::Jump, 0.0),
    ];
    for (stance, count) in [(HeldPose::Stand, 3), (HeldPose::Run, 6), (HeldPose::Sprint, 2), (HeldPose::Crouch, 1)] {
        poses.extend((0..count).map(|index| at(stance, (index as f32 + 0.4) / count as f32)));
    }
    poses
}

impl FitViews {
    pub fn new(character: &Character, meter: &CoverageMeter) -> Self {
        let (mesh, height_m) = (meter.mesh(), meter.height_m());
        let views = poses(character).into_par_iter().enumerate().flat_map_iter(|(index, (motion, time))| {
            let mut joints = skeleton::joints(character, &motion, time);
            let posed = mesh.posed(&joints);
            let ends = posed.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(*at), high.max(*at)]);
            joints.truncate(Joint::COUNT);
            (0..SIDES).map(move |side| {
                // The golden ratio spreads the poses' sides evenly.
                let yaw_rad = std::f32::consts::PI * (side as f32 + (index as f32 * 0.618).fract()) / SIDES as f32;
                let grid = RayGrid::around(ends, yaw_rad, height_m / RAYS_PER_HEIGHT, 0.03 * height_m);
                let cells = look_at(mesh, &posed, &grid);
                FitView { joints: joints.clone(), grid, layers: vec![0; cells.len()], cells }
            })
        });
        Self(views.collect())
    }

    /// How many rays hit the mesh.
    pub fn area(&self) -> f32 {
        self.0.iter().flat_map(|view| &view.cells).filter(|cell| cell.front.is_some()).count() as f32
    }

    /// Lays a hitbox on every view with a `change` of 1, and lifts it off with -1.
    pub fn lay(&mut self, joint: Joint, solid: Solid, change: i8) {
        for FitView { joints, grid, layers, .. } in &mut self.0 {
            let flat = FlatShape::new(&joints[joint as usize].place(solid), grid);
            flat.cells(grid).flatten().for_each(|cell| layers[cell] += change);
        }
    }

    /// For a hitbox on `joint` that stays near `solid`, beside those that are laid. `part` has the roles that are its own;
    /// with none, only the rays that no other hitbox meets count.
    pub fn gains(&self, joint: Joint, solid: Solid, part: Option<JointSet>) -> Gains<'_> {
        let sums = |FitView { joints, grid, cells, layers }: &FitView| {
            let flat = FlatShape::new(&joints[joint as usize].place(solid), grid);
            let [columns, rows] = grid.cells_within(flat.low - MARGIN, flat.high + MARGIN);
            let rows = if columns.is_empty() { 0..0 } else { rows };
            let mut sums = Vec::with_capacity(rows.len() * (columns.len() + 1));
            for row in rows.clone().map(|row| row * grid.width + columns.start..row * grid.width + columns.end) {
                let mut sum = 0.0;
                sums.push(sum);
                for (cell, layers) in cells[row.clone()].iter().zip(&layers[row]) {
                    let alone = if cell.front.is_some() { 1.0 } else { -AIR_COST };
                    let own = part.map_or(0.0, |part| if cell.crossed.meets(part) { OWN_PART } else { OTHER_PART });
                    sum += own + if *layers == 0 { alone } else { 0.0 };
                    sums.push(sum);
                }
            }
            ([columns, rows], sums)
        };
        Gains { views: self, joint, sums: self.0.par_iter().map(sums).collect() }
    }
}

impl Gains<'_> {
    /// The sum over the rays that `solid` meets. Beyond the window each is taken for air.
    pub fn of(&self, solid: Solid) -> f32 {
        let mut total = 0.0;
        for (FitView { joints, grid, .. }, ([columns, rows], sums)) in self.views.0.iter().zip(&self.sums) {
            let flat = FlatShape::new(&joints[self.joint as usize].place(solid), grid);
            let (stride, first, last) = (columns.len() + 1, columns.start as f32, columns.len() as f32 - 0.001);
            for row in flat.rows(grid) {
                let (left, right) = flat.stretch(row);
                if right <= left {
                    continue;
                } else if row < rows.start || row >= rows.end {
                    total -= (right - left) * AIR_COST;
                    continue;
                }
                let sums = &sums[(row - rows.start) * stride..];
                total += gain_up_to(sums, right - first, last) - gain_up_to(sums, left - first, last);
            }
        }
        total
    }
}

/// From the window's left edge to `x` cells into it, of which the `last` is at its right edge.
#[inline(always)]
fn gain_up_to(sums: &[f32], x: f32, last: f32) -> f32 {
    let within = x.max(0.0).min(last);
    let column = within as i32;
    let before = sums[column as usize];
    before + (sums[column as usize + 1] - before) * (within - column as f32) - (x - within) * AIR_COST
}
