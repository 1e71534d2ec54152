//! The outline of a hitbox on a grid of rays, as the stretch of each row that it covers.

use std::ops::Range;

use glam::{Quat, Vec2, Vec3};
use hitlab_rewind::geometry::Shape;

use super::sight::RayGrid;

/// In the grid's space.
pub struct FlatShape {
    pub low: Vec2,
    pub high: Vec2,
    edges: FlatEdges,
}

enum FlatEdges {
    /// The lower end first. `side` is the radius at a right angle to the segment, toward the right, and `slope` is how
    /// far the segment goes right for each row.
    Capsule { ends: [Vec2; 2], radius: f32, side: Vec2, slope: f32 },
    /// Three pairs of parallel edges, each with its slope and half the width between the two.
    Box { center: Vec2, slabs: [(f32, f32); 3] },
}

impl FlatShape {
    pub fn new(shape: &Shape, grid: &RayGrid) -> Self {
        let flat = |point: Vec3| grid.project(point).truncate();
        let (a, b, radius_m) = match *shape {
            Shape::Sphere { center, radius } => (center, center, radius),
            Shape::Capsule { a, b, radius } => (a, b, radius),
            Shape::Box { center: middle, half, rotation } => {
                let (middle, rotation) = (Vec3::from(middle), Quat::from_array(rotation));
                let center = flat(middle);
                let edges = [0, 1, 2].map(|axis| flat(middle + rotation * Vec3::AXES[axis] * half[axis]) - center);
                let reach: Vec2 = edges.iter().map(|edge| edge.abs()).sum();
                let slabs = edges.map(|edge| {
                    let width = edges.iter().map(|other| edge.perp_dot(*other).abs()).sum::<f32>();
                    // A level edge only limits the rows.
                    if edge.y.abs() > 1e-4 { (edge.x / edge.y, width / edge.y.abs()) } else { (0.0, reach.x) }
                });
                return Self { low: center - reach, high: center + reach, edges: FlatEdges::Box { center, slabs } };
            }
        };
        let (a, b, radius) = (flat(a.into()), flat(b.into()), radius_m / grid.cell_m);
        let ends = if a.y <= b.y { [a, b] } else { [b, a] };
        let along = ends[1] - ends[0];
        let (side, slope) = (-along.normalize_or(Vec2::Y).perp() * radius, along.x / along.y);
        Self {
            low: a.min(b) - radius,
            high: a.max(b) + radius,
            edges: FlatEdges::Capsule { ends, radius, side, slope },
        }
    }

    pub fn rows(&self, grid: &RayGrid) -> Range<usize> {
        let [_, rows] = grid.cells_within(self.low, self.high);
        rows
    }

    /// The index of each cell that it covers.
    pub fn cells(&self, grid: &RayGrid) -> impl Iterator<Item = Range<usize>> {
        self.rows(grid).map(move |row| {
            let (left, right) = self.stretch(row);
            let [columns, _] = grid.cells_within(Vec2::splat(left), Vec2::splat(right));
            row * grid.width + columns.start..row * grid.width + columns.end
        })
    }

    /// From left to right, in one of its rows.
    #[inline(always)]
    pub fn stretch(&self, row: usize) -> (f32, f32) {
        let y = row as i32 as f32 + 0.5;
        match &self.edges {
            FlatEdges::Capsule { ends, radius, side, slope } => (
                capsule_edge(ends, *radius, *side, *slope, y, -1.0),
                capsule_edge(ends, *radius, *side, *slope, y, 1.0),
            ),
            FlatEdges::Box { center, slabs: [a, b, c] } => {
                let up = y - center.y;
                let left = (a.0 * up - a.1).max(b.0 * up - b.1).max(c.0 * up - c.1);
                let right = (a.0 * up + a.1).min(b.0 * up + b.1).min(c.0 * up + c.1);
                (center.x + left, center.x + right)
            }
        }
    }
}

/// Where the row at `y` crosses a capsule's left edge, for a `sign` of -1, or its right.
#[inline(always)]
fn capsule_edge([low, high]: &[Vec2; 2], radius: f32, side: Vec2, slope: f32, y: f32, sign: f32) -> f32 {
    let along = y - low.y - sign * side.y;
    if along > 0.0 && along < high.y - low.y {
        return low.x + sign * side.x + slope * along;
    }
    let end = if along <= 0.0 { low } else { high };
    end.x + sign * (radius * radius - (y - end.y) * (y - end.y)).max(0.0).sqrt()
}
