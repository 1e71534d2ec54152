//! The quick test that picks, eight at a time, the few parts worth an exact cast.
//!
//! Seen along a ray, the ray is a point and a capsule is a thick line, so the test is one distance in two dimensions.
//! Depth is left to the tree and the exact cast.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use super::LANES;
use super::pose_store::{CapsuleBlock, StoredPose};
use crate::geometry::Ray;

/// How many parts one call of [`RayBasis::near`] covers.
pub(super) const BATCH: usize = 64;

/// Two directions across a ray, each followed by what must be added to put the ray at zero.
pub(super) struct RayBasis {
    across: [f32; 4],
    up: [f32; 4],
    radius: f32,
}

impl RayBasis {
    #[inline(always)]
    pub fn new(ray: &Ray, radius: f32) -> Self {
        let (across, up) = ray.direction.any_orthonormal_pair();
        let (across_offset, up_offset) = (-across.dot(ray.origin), -up.dot(ray.origin));
        Self { across: [across.x, across.y, across.z, across_offset], up: [up.x, up.y, up.z, up_offset], radius }
    }

    /// One bit for each part from `first` on that the ray may touch, `weight` of the way from one pose to the other.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, [base, other]: [&StoredPose; 2], weight: f32, first: usize) -> u64 {
        let count = (base.len() - first).min(BATCH);
        let all = u64::MAX >> (BATCH - count);
        // The parts of a pose that has lost or gained some are rarely in the same lanes.
        if other.len() != base.len() {
            std::hint::cold_path();
            return all;
        }
        let blocks = count.div_ceil(LANES);
        let (ours, theirs) = (&base.blocks_from(first)[..blocks], &other.blocks_from(first)[..blocks]);
        let mut ruled_out = 0;
        for index in 0..blocks {
            ruled_out |= self.ruled_out(simd, &ours[index], &theirs[index], weight) << (index * LANES);
        }
        base.warm_boxes();
        other.warm_boxes();
        all & !ruled_out
    }

    /// The lanes whose partner is in the same lane of `other`, and whose blend the ray cannot touch.
    #[inline(always)]
    fn ruled_out<S: Simd>(&self, simd: S, block: &CapsuleBlock, other: &CapsuleBlock, weight: f32) -> u64 {
        let (ax, ay) = self.see(simd, &block.a, &other.a, weight);
        let (bx, by) = self.see(simd, &block.b, &other.b, weight);
        let radius = mix(simd, &block.radius, &other.radius, weight.max(0.0)) + self.radius;
        let (dx, dy) = (ax - bx, ay - by);
        // The nearest point of the line is `share / whole` of the way along. Scaling by `whole` spares the division.
        let whole = dx.mul_add(dx, dy.mul_add(dy, 1e-12));
        let share = ax.mul_add(dx, ay * dy).max(0.0).min(whole);
        let (x, y, reach) = (dx.mul_sub(share, ax * whole), dy.mul_sub(share, ay * whole), radius * whole);
        let clear = x.mul_add(x, y * y).simd_gt(reach * reach);
        let paired = u32x8::load_array_ref(simd, &block.id).simd_eq(u32x8::load_array_ref(simd, &other.id))
            & u32x8::load_array_ref(simd, &block.form).simd_eq(u32x8::load_array_ref(simd, &other.form));
        (paired & clear).to_bitmask()
    }

    /// Where one end of eight capsules is seen.
    #[inline(always)]
    fn see<S: Simd>(
        &self,
        simd: S,
        end: &[[f32; LANES]; 3],
        other: &[[f32; LANES]; 3],
        weight: f32,
    ) -> (f32x8<S>, f32x8<S>) {
        let x = mix(simd, &end[0], &other[0], weight);
        let y = mix(simd, &end[1], &other[1], weight);
        let z = mix(simd, &end[2], &other[2], weight);
        let Self { across, up, .. } = *self;
        (
            x.mul_add(across[0], y.mul_add(across[1], z.mul_add(across[2], across[3]))),
            x.mul_add(up[0], y.mul_add(up[1], z.mul_add(up[2], up[3]))),
        )
    }
}

#[inline(always)]
fn mix<S: Simd>(simd: S, from: &[f32; LANES], to: &[f32; LANES], weight: f32) -> f32x8<S> {
    f32x8::load_array_ref(simd, to).mul_add(weight, f32x8::load_array_ref(simd, from) * (1.0 - weight))
}
