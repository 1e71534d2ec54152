//! What a grid of level, parallel rays sees of a posed mesh.

use std::ops::Range;

use glam::{Mat3, Vec2, Vec3};
use hitlab_sim::assets::rig::{Joint, JointSet};

use super::mesh::MeasuredMesh;

/// A giant hitbox makes the grid coarser, and not larger.
const MOST_CELLS_ACROSS: f32 = 600.0;

/// One ray through the middle of each cell. In the grid's own space a cell is 1 wide, and the rays run along −Z.
#[derive(Clone, Copy)]
pub struct RayGrid {
    /// From the world's axes to the grid's.
    turn: Mat3,
    corner: Vec3,
    pub cell_m: f32,
    pub width: usize,
    pub height: usize,
}

impl RayGrid {
    /// Seen from `yaw_rad`, with room for the box between two `ends` and a margin.
    pub fn around(ends: [Vec3; 2], yaw_rad: f32, cell_m: f32, margin_m: f32) -> Self {
        let turn = Mat3::from_rotation_y(yaw_rad);
        let turned = (0..8).map(|corner| turn * Vec3::from([0, 1, 2].map(|axis| ends[corner >> axis & 1][axis])));
        let (low, high) = turned.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let size = (high - low + 2.0 * margin_m).truncate();
        let cell_m = cell_m.max(size.max_element() / MOST_CELLS_ACROSS);
        // No row or column is favored by lying on the mesh's edge in every view.
        let corner =
            low.with_z(high.z + 2.0 * margin_m) - margin_m - (yaw_rad * 7.3).fract() * cell_m * Vec3::ONE.with_z(0.0);
        let cells = (size / cell_m).ceil().as_usizevec2() + 1;
        Self { turn, corner, cell_m, width: cells.x, height: cells.y }
    }

    #[inline]
    pub fn project(&self, point: Vec3) -> Vec3 {
        (self.turn * point - self.corner) / self.cell_m
    }

    /// In the world, the point on a cell's ray at a `depth` of the grid's space. The ray starts at 0.
    pub fn point(&self, cell: usize, depth: f32) -> Vec3 {
        let (x, y) = (cell % self.width, cell / self.width);
        self.turn.transpose() * (self.corner + Vec3::new(x as f32 + 0.5, y as f32 + 0.5, depth) * self.cell_m)
    }

    pub fn direction(&self) -> Vec3 {
        self.turn.transpose() * Vec3::NEG_Z
    }

    /// The columns and the rows whose rays pass within a rectangle of the grid's space.
    pub fn cells_within(&self, low: Vec2, high: Vec2) -> [Range<usize>; 2] {
        // A cast rounds down, and stops at 0.
        let range = |low: f32, high: f32, count: usize| (low + 0.5) as usize..((high + 0.5) as usize).min(count);
        [range(low.x, high.x, self.width), range(low.y, high.y, self.height)]
    }
}

/// What one ray meets.
#[derive(Clone, Copy)]
pub struct MeshCell {
    /// The role of the nearest triangle, and its depth.
    pub front: Option<Joint>,
    pub depth: f32,
    /// The roles of all triangles on the ray.
    pub crossed: JointSet,
}

/// Row by row, from the floor.
pub fn look_at(mesh: &MeasuredMesh, posed: &[Vec3], grid: &RayGrid) -> Vec<MeshCell> {
    let mut cells =
        vec![MeshCell { front: None, depth: f32::MIN, crossed: JointSet::default() }; grid.width * grid.height];
    // With the first column and row past each vertex. Most triangles lie between two rays, and these tell which.
    let project = |point: &Vec3| {
        let at = grid.project(*point);
        (at, ((at.x + 0.5) as u32).min(grid.width as u32), ((at.y + 0.5) as u32).min(grid.height as u32))
    };
    let projected: Vec<(Vec3, u32, u32)> = posed.iter().map(project).collect();
    for (corners, &role) in mesh.triangles.iter().zip(&mesh.roles) {
        let (a, b, c) =
            (&projected[corners[0] as usize], &projected[corners[1] as usize], &projected[corners[2] as usize]);
        if (a.1 == b.1 && a.1 == c.1) || (a.2 == b.2 && a.2 == c.2) {
            continue;
        }
        let (columns, rows) =
            (a.1.min(b.1).min(c.1)..a.1.max(b.1).max(c.1), a.2.min(b.2).min(c.2)..a.2.max(b.2).max(c.2));
        let (a, b, c) = (a.0, b.0, c.0);
        let (to_b, to_c) = (b - a, c - a);
        let area = to_b.x * to_c.y - to_b.y * to_c.x;
        if area == 0.0 {
            continue;
        }
        let per_area = 1.0 / area;
        for y in rows {
            for x in columns.clone() {
                let (right, up) = (x as f32 + 0.5 - a.x, y as f32 + 0.5 - a.y);
                let (of_b, of_c) =
                    ((right * to_c.y - up * to_c.x) * per_area, (to_b.x * up - to_b.y * right) * per_area);
                if of_b >= -1e-5 && of_c >= -1e-5 && of_b + of_c <= 1.0 + 1e-5 {
                    let (cell, depth) =
                        (&mut cells[y as usize * grid.width + x as usize], a.z + of_b * to_b.z + of_c * to_c.z);
                    cell.crossed = cell.crossed.with(role);
                    if depth > cell.depth {
                        (cell.front, cell.depth) = (Some(role), depth);
                    }
                }
            }
        }
    }
    cells
}
