//! What it takes to go from one place to another in a straight line. Doors are left out, since they open in time.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::assets::character::Character;
use crate::game::world::{Slab, World, WorldSolid};

/// The share of a jump's height that is counted on.
const SURE_JUMP: f32 = 0.8;
/// A longer line is tested in longer strides: its far end may come from a damaged packet.
const MOST_STRIDES: f32 = 4096.0;
/// Heights this close are one surface.
pub const SAME_LEVEL_M: f32 = 0.05;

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

impl Ground<'_> {
    /// The height at which a body that sets out from `from` comes to `to`, and the hardest thing it does on the way.
    /// It gives up at anything harder than `hardest`.
    pub fn cross(&self, from: Vec3, to: Vec2, hardest: Passage) -> Option<(f32, Passage)> {
        let movement = &self.character.movement;
        let crouched_m = movement.height_m - self.character.stoop_m(1.0, 0.0);
        let climb_m = movement.jump_m * SURE_JUMP + movement.mantle.reach_m;
        let strides = (from.xz().distance(to) / movement.radius_m.max(0.1)).ceil().clamp(1.0, MOST_STRIDES);
        let stride = (to - from.xz()) / strides;
        let (mut feet, mut passage) = (from, Passage::Walk);
        for _ in 0..strides as u32 {
            let next = feet + Vec3::new(stride.x, 0.0, stride.y);
            let [mut floor, mut ceiling] = self.gap(next, movement.step_m, stride.length());
            if ceiling - floor.max(feet.y) < crouched_m && hardest == Passage::Climb {
                [floor, ceiling] = self.gap(next, climb_m, 0.0);
                ceiling = ceiling.min(self.gap(feet, 0.0, 0.0)[1]);
                passage = Passage::Climb;
            }
            let headroom = ceiling - floor.max(feet.y);
            if headroom < movement.height_m {
                passage = passage.max(Passage::Crouch);
            } else if floor < feet.y - movement.step_m.max(stride.length()) - SAME_LEVEL_M {
                passage = passage.max(Passage::Drop);
            }
            let least_m = if passage == Passage::Climb { movement.height_m } else { crouched_m };
            if !floor.is_finite() || headroom < least_m || passage > hardest {
                return None;
            }
            feet = next.with_y(floor);
        }
        Some((feet.y, passage))
    }

    /// Whether holding the stick toward `to` is all that it takes.
    pub fn leads(&self, from: Vec3, to: Vec3, hardest: Passage) -> bool {
        self.cross(from, to.xz(), hardest).is_some_and(|(height, _)| (height - to.y).abs() < 0.5)
    }

    /// The floor that a body at `feet` would stand on if it could rise by `step_m`, or by `slope_m` on a ramp, and the
    /// ceiling over that.
    fn gap(&self, feet: Vec3, step_m: f32, slope_m: f32) -> [f32; 2] {
        let half = Vec3::splat(self.character.movement.radius_m).with_y(f32::MAX);
        let column = Slab { min: feet - half, max: feet + half };
        self.world.near(&column).fold([f32::NEG_INFINITY, f32::INFINITY], |[floor, ceiling], solid| {
            let (slab, rise_m) = match solid {
                WorldSolid::Block(block) => (*block, step_m),
                WorldSolid::Ramp(ramp) => (ramp.under(&column), step_m.max(slope_m * ramp.slope)),
            };
            if !slab.overlaps(&column) {
                [floor, ceiling]
            } else if slab.max.y <= feet.y + rise_m + 0.002 {
                [floor.max(slab.max.y), ceiling]
            } else {
                [floor, ceiling.min(slab.min.y)]
            }
        })
    }
}
