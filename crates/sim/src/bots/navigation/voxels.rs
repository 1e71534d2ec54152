//! Where a world has floor. `rerecast` turns its triangles into cells with room for a body, a tile at a time, and the
//! cells are gathered here into small patches.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, HeightfieldBuilder};

use super::ground::Ground;
use crate::assets::level::Triangle;
use crate::game::world::{Slab, WALKABLE, WorldSolid};

/// Cells along a patch's side.
pub const SIDE: usize = 6;
pub const CELLS: usize = SIDE * SIDE;
/// Patches along a tile's side, and the cells around it that are only looked at.
const TILE: usize = 32;
const BORDER: usize = 10;
const CELLS_PER_RADIUS: f32 = 3.5;
const FINEST_CELL_M: f32 = 0.08;
const LAYER_M: f32 = 0.05;
/// A larger world gets coarser cells: this many over its floors, or within its bounds.
const MOST_FLOOR_CELLS: f32 = 24e6;
const MOST_CELLS: f32 = 64e6;
/// A cell is no better a place for being further from a wall than this, in half cells.
const ROOMY: u16 = 8;

/// The connected cells of one floor within a square of [`SIDE`] cells.
pub struct FloorPatch {
    /// Of the square, along X and Z.
    pub column: [usize; 2],
    /// In layers, or 0 where the patch has no cell.
    heights: [u16; CELLS],
    /// How far each cell is from a wall or a drop, in half cells.
    room: [u8; CELLS],
}

pub struct Voxels {
    origin: Vec3,
    pub cell_m: f32,
    pub columns: [usize; 2],
    pub patches: Vec<FloorPatch>,
}

impl FloorPatch {
    /// Its cells, from the best to stand for it to the worst: clear of walls, and then central.
    pub fn cells(&self) -> Vec<usize> {
        let off_center = |along: usize| (2 * along).abs_diff(SIDE - 1);
        let mut cells: Vec<usize> = (0..CELLS).filter(|cell| self.has(*cell)).collect();
        cells.sort_by_key(|cell| (u8::MAX - self.room[*cell], off_center(cell % SIDE) + off_center(cell / SIDE)));
        cells
    }

    pub fn has(&self, cell: usize) -> bool {
        self.heights[cell] != 0
    }
}

impl Voxels {
    pub fn new(ground: &Ground, bounds: &Slab) -> Self {
        let mut floor_m2 = 0.0;
        each_triangle(ground, bounds, |[a, b, c]| floor_m2 += f64::from((b - a).cross(c - a).y.max(0.0)) / 2.0);
        let size = (bounds.max - bounds.min).xz();
        let cell_m = (ground.character.movement.radius_m / CELLS_PER_RADIUS)
            .max(FINEST_CELL_M)
            .max(((floor_m2 as f32).min(size.x * size.y * 8.0) / MOST_FLOOR_CELLS).sqrt())
            .max((size.x * size.y / MOST_CELLS).sqrt());
        let columns = (size / cell_m / SIDE as f32).to_array().map(|count| count as usize + 1);
        let mut voxels = Self { origin: bounds.min - Vec3::Y, cell_m, columns, patches: Vec::new() };
        for z in (0..columns[1]).step_by(TILE) {
            for x in (0..columns[0]).step_by(TILE) {
                if let Some(field) = voxels.tile(ground, [x, z], bounds.max.y) {
                    voxels.gather(&field, [x, z]);
                }
            }
        }
        voxels
    }

    /// The middle of a column of patches, along one axis: 0 for X, 1 for Z.
    pub fn line(&self, axis: usize, column: usize) -> f32 {
        self.origin.xz()[axis] + (column as f32 + 0.5) * SIDE as f32 * self.cell_m
    }

    /// The middle of a cell, a layer or so above its floor.
    pub fn point(&self, patch: &FloorPatch, cell: usize) -> Vec3 {
        let [x, z] = [patch.column[0] * SIDE + cell % SIDE, patch.column[1] * SIDE + cell / SIDE];
        let height_m = f32::from(patch.heights[cell]) * LAYER_M;
        self.origin + Vec3::new((x as f32 + 0.5) * self.cell_m, height_m, (z as f32 + 0.5) * self.cell_m)
    }

    /// `None` if it has no floor, or more floors than `rerecast` can count.
    fn tile(&self, ground: &Ground, first: [usize; 2], top_m: f32) -> Option<CompactHeightfield> {
        let corner = Vec2::from(first.map(|column| (column * SIDE) as f32 - BORDER as f32)) * self.cell_m;
        let min = self.origin + Vec3::new(corner.x, 0.0, corner.y);
        let max = (min + (TILE * SIDE + 2 * BORDER) as f32 * self.cell_m).with_y(top_m + 1.0);
        let movement = &ground.character.movement;
        let height = (ground.crouched_m() / LAYER_M) as u16 - 1;
        let climb = (ground.step_m().max(2.0 * self.cell_m) / LAYER_M).round() as u16 + 1;
        let aabb = Aabb3d { min: min.to_array().into(), max: max.to_array().into() };
        let mut field = None;
        each_triangle(ground, &Slab { min, max }, |triangle @ [a, b, c]| {
            let new = || HeightfieldBuilder { aabb, cell_size: self.cell_m, cell_height: LAYER_M }.build();
            let is_floor = (b - a).cross(c - a).normalize_or_zero().y >= WALKABLE;
            let area = if is_floor { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            let field = field.get_or_insert_with(|| new().expect("a tile is small"));
            if let Err(error) = field.rasterize_triangle(triangle.map(|corner| corner.to_array().into()), area, climb) {
                tracing::warn!("a triangle is left out of the navigation: {error}");
            }
        });
        let mut field = field?;
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_walkable_low_height_spans(height);
        let mut field = field.into_compact(height, climb).ok().filter(|field| !field.spans.is_empty())?;
        // A wall fills each cell that it touches, so a cell less keeps narrow doors. The body's own box decides later.
        field.erode_walkable_area((movement.radius_m / self.cell_m - 1.01).max(0.0) as u16);
        field.build_distance_field();
        Some(field)
    }

    fn gather(&mut self, field: &CompactHeightfield, first: [usize; 2]) {
        let mut free: Vec<bool> = field.areas.iter().map(AreaType::is_walkable).collect();
        let mut waiting = Vec::new();
        for (z, x) in (0..TILE * SIDE).flat_map(|z| (0..TILE * SIDE).map(move |x| (z, x))) {
            let column = [first[0] + x / SIDE, first[1] + z / SIDE];
            if column[0] >= self.columns[0] || column[1] >= self.columns[1] {
                continue;
            }
            let [west, north] = [x, z].map(|along| (along - along % SIDE + BORDER) as i32);
            for span in field.cell_at((x + BORDER) as u16, (z + BORDER) as u16).index_range() {
                if !free[span] {
                    continue;
                }
                let mut patch = FloorPatch { column, heights: [0; CELLS], room: [0; CELLS] };
                waiting.push(((x + BORDER) as i32, (z + BORDER) as i32, span));
                while let Some((x, z, span)) = waiting.pop() {
                    let [across, along] = [x - west, z - north].map(|offset| offset as usize);
                    if across >= SIDE || along >= SIDE || !free[span] || patch.has(along * SIDE + across) {
                        continue;
                    }
                    free[span] = false;
                    patch.heights[along * SIDE + across] = field.spans[span].y;
                    patch.room[along * SIDE + across] = field.dist[span].min(ROOMY) as u8;
                    let neighbor = |side| Some(field.con_indices(x, z, side, field.spans[span].con(side)?));
                    waiting.extend((0..4).filter_map(neighbor));
                }
                self.patches.push(patch);
            }
        }
    }
}

fn each_triangle(ground: &Ground, space: &Slab, mut visit: impl FnMut(Triangle)) {
    ground.world.near(space).filter(|solid| solid.touches(space)).flat_map(WorldSolid::triangles).for_each(&mut visit);
    if let Some(level) = ground.world.level() {
        level.within(space.min, space.max, visit);
    }
}
