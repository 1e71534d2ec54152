//! What it takes to go from one place to another in a straight line. Doors are left out, since they open in time.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::assets::character::Character;
use crate::assets::level::LevelMesh;
use crate::game::world::{Slab, WALKABLE, World, WorldSolid, overlap};

/// The share of a jump's height that is counted on.
const SURE_JUMP: f32 = 0.8;
/// A longer line is tested in longer strides: its far end may come from a damaged packet.
const MOST_STRIDES: f32 = 4096.0;
/// Heights this close are one surface.
pub const SAME_LEVEL_M: f32 = 0.05;
/// How far down a level's triangles are searched for a floor.
pub const DEEPEST_DROP_M: f32 = 10.0;
/// Rounding may put a floor this much higher than a step.
const TOLERANCE_M: f32 = 0.002;

/// From the easiest to the hardest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passage {
    Walk,
    Drop,
    Crouch,
    Climb,
}

/// A map, as one character's feet find it.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub world: &'a World,
    pub character: &'a Character,
}

/// The room for a body at one point.
#[derive(Clone, Copy)]
struct Headroom {
    floor: f32,
    ceiling: f32,
    /// The floor is too steep to stay on.
    is_steep: bool,
}

impl Headroom {
    /// For a body that comes in with its feet at `height`.
    fn above(&self, height: f32) -> f32 {
        self.ceiling - self.floor.max(height)
    }

    fn add(&mut self, [bottom, top]: [f32; 2], highest_floor: f32, is_steep: bool) {
        if top > highest_floor + TOLERANCE_M {
            self.ceiling = self.ceiling.min(bottom);
        } else {
            // Where a steep face meets a flat one, the flat one bears.
            self.is_steep = if (top - self.floor).abs() < TOLERANCE_M {
                self.is_steep && is_steep
            } else if top > self.floor {
                is_steep
            } else {
                self.is_steep
            };
            self.floor = self.floor.max(top);
        }
    }
}

impl Ground<'_> {
    pub fn step_m(&self) -> f32 {
        self.world.step_m(&self.character.movement)
    }

    /// The height of a crouched body.
    pub fn crouched_m(&self) -> f32 {
        (self.character.movement.height_m - self.character.stoop_m(1.0, 0.0)).max(0.1)
    }

    /// The highest ledge that a jump and a mantle are sure to reach.
    pub fn climb_m(&self) -> f32 {
        self.character.movement.jump_m * SURE_JUMP + self.character.movement.mantle.reach_m
    }

    /// Where a body that is put at `point` comes to rest, no more than `rise_m` above or below it, if it fits there.
    pub fn rest(&self, point: Vec3, rise_m: f32) -> Option<Vec3> {
        let gap = self.gap(point, rise_m, 0.0, rise_m);
        let fits = !gap.is_steep && gap.floor >= point.y - rise_m && gap.above(gap.floor) >= self.crouched_m();
        fits.then(|| point.with_y(gap.floor))
    }

    /// The height at which a body that sets out from `from` comes to `to`, and the hardest thing it does on the way.
    /// It gives up at anything harder than `hardest`.
    pub fn cross(&self, from: Vec3, to: Vec2, hardest: Passage) -> Option<(f32, Passage)> {
        let movement = &self.character.movement;
        let (step_m, crouched_m, climb_m) = (self.step_m(), self.crouched_m(), self.climb_m());
        let strides = (from.xz().distance(to) / movement.radius_m.max(0.1)).ceil().clamp(1.0, MOST_STRIDES);
        let stride = (to - from.xz()) / strides;
        let has_triangles = self.world.level().is_some();
        let gentle_drop_m = if has_triangles { step_m + stride.length() } else { step_m.max(stride.length()) };
        // A body keeps a skin from triangles, so an opening of exactly its height is too low.
        let standing_m = movement.height_m + if has_triangles { TOLERANCE_M } else { 0.0 };
        // On a steep face, the lowest that it has been since it last stood firm.
        let (mut feet, mut passage, mut steep_from) = (from, Passage::Walk, None::<f32>);
        for _ in 0..strides as u32 {
            let next = feet + Vec3::new(stride.x, 0.0, stride.y);
            let mut gap = self.gap(next, step_m, stride.length(), step_m);
            if gap.above(feet.y) < crouched_m && has_triangles {
                gap = self.up_stairs(feet, next).unwrap_or(gap);
            }
            if gap.above(feet.y) < crouched_m && hardest == Passage::Climb {
                gap = self.gap(next, climb_m, 0.0, climb_m);
                gap.ceiling = gap.ceiling.min(self.gap(feet, 0.0, 0.0, climb_m).ceiling);
                passage = Passage::Climb;
            }
            let headroom = gap.above(feet.y);
            if headroom < standing_m {
                passage = passage.max(Passage::Crouch);
            } else if gap.floor < feet.y - gentle_drop_m - SAME_LEVEL_M
                || has_triangles && self.is_brink(next.with_y(gap.floor))
            {
                passage = passage.max(Passage::Drop);
            }
            let least_m = if passage == Passage::Climb { standing_m } else { crouched_m };
            // One stride on a steep face is a stair's beveled edge. More than that leads only down.
            let highest = |from: f32| if gap.is_steep { feet.y - stride.length() / 2.0 } else { from + step_m };
            let slips = steep_from.is_some_and(|from| gap.floor > highest(from));
            if !gap.floor.is_finite() || headroom < least_m || passage > hardest || slips {
                return None;
            }
            steep_from = gap.is_steep.then(|| feet.y.min(gap.floor));
            feet = next.with_y(gap.floor);
        }
        Some((feet.y, passage))
    }

    /// A stride may take in several steps of a staircase. One that rises by over two full steps, and at over 68°, is up a ladder.
    fn up_stairs(&self, mut feet: Vec3, next: Vec3) -> Option<Headroom> {
        const PARTS: u8 = 3;
        const STEEPEST: f32 = 2.5;
        let most_m = (2.0 * self.step_m()).max(STEEPEST * feet.distance(next));
        let (part, highest, mut last) = ((next - feet) / f32::from(PARTS), feet.y + most_m, None);
        for _ in 0..PARTS {
            let gap = self.gap(feet + part, self.step_m(), part.length(), self.step_m());
            if gap.is_steep || gap.floor > highest || gap.above(feet.y) < self.crouched_m() {
                return None;
            }
            (feet, last) = ((feet + part).with_y(gap.floor.max(feet.y)), Some(gap));
        }
        last
    }

    /// Whether only the rim of a body at `feet` has ground under it.
    fn is_brink(&self, feet: Vec3) -> bool {
        let depth_m = 2.0 * (self.step_m() + self.character.movement.radius_m);
        self.world.is_clear(feet + Vec3::Y * SAME_LEVEL_M, feet - Vec3::Y * depth_m, &[])
    }

    /// Whether holding the stick toward `to` is all that it takes.
    pub fn leads(&self, from: Vec3, to: Vec3, hardest: Passage) -> bool {
        self.cross(from, to.xz(), hardest).is_some_and(|(height, _)| (height - to.y).abs() < 0.5)
    }

    /// The floor that a body at `feet` would stand on if it could rise by `step_m`, or by `slope_m` on a slope, and the
    /// ceiling over that. A ceiling that a body `lift_m` higher would clear may be missed.
    fn gap(&self, feet: Vec3, step_m: f32, slope_m: f32, lift_m: f32) -> Headroom {
        let half = Vec3::splat(self.character.movement.radius_m).with_y(f32::MAX);
        let column = Slab { min: feet - half, max: feet + half };
        let mut gap = Headroom { floor: f32::NEG_INFINITY, ceiling: f32::INFINITY, is_steep: false };
        for solid in self.world.near(&column) {
            let (slab, rise_m) = match solid {
                WorldSolid::Block(block) => (*block, step_m),
                WorldSolid::Ramp(ramp) => (ramp.under(&column), step_m.max(slope_m * ramp.slope)),
            };
            if slab.overlaps(&column) {
                gap.add([slab.min.y, slab.max.y], feet.y + rise_m, false);
            }
        }
        if let Some(level) = self.world.level() {
            let sole = Slab { min: column.min.with_y(feet.y), max: column.max.with_y(feet.y) };
            let (near_m, top_m) = (-SAME_LEVEL_M - slope_m, lift_m + slope_m + self.character.movement.height_m);
            add_triangles(&mut gap, level, &sole, [near_m, top_m], [step_m, slope_m]);
            if gap.floor < feet.y + near_m {
                let lowest_m = (gap.floor - feet.y).max(-DEEPEST_DROP_M);
                add_triangles(&mut gap, level, &sole, [lowest_m, near_m], [step_m, slope_m]);
            }
        }
        gap
    }
}

/// Those between two heights over `sole`, which is a square of no height.
fn add_triangles(gap: &mut Headroom, level: &LevelMesh, sole: &Slab, heights_m: [f32; 2], [step_m, slope_m]: [f32; 2]) {
    level.within(sole.min + Vec3::Y * heights_m[0], sole.max + Vec3::Y * heights_m[1], |triangle| {
        let Some(swept) = overlap(&triangle, sole, 0.0, Vec3::Y) else { return };
        let (upward, feet) = (swept.exit_normal.y, sole.min.y);
        let rise_m = if (WALKABLE..0.999).contains(&upward) { step_m.max(slope_m / WALKABLE) } else { step_m };
        gap.add([feet + swept.enters, feet + swept.leaves], feet + rise_m, upward < WALKABLE);
    });
}
