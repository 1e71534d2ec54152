//! A line against eight triangles at once.
//!
//! The test is the watertight one of Woop, Benthin and Wald (2013). Corners are moved into a frame in which the line is
//! an axis, so two triangles compute the same number for the edge that they share, and no line passes between them.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};

use super::tree::{LANES, by_halves, finite_inverse, splats};

/// Counterclockwise, seen from the front.
pub type Triangle = [Vec3; 3];

/// By corner, and then by axis. An unused lane holds NaN, which no comparison accepts.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub struct Octet([[[f32; LANES]; 3]; 3]);

/// A line, as the change of frame that makes it an axis.
pub struct Shear<S: Simd> {
    /// The last is the one along which the line runs fastest.
    axes: [usize; 3],
    origin: [f32x8<S>; 3],
    slopes: [f32x8<S>; 3],
}

impl<S: Simd> Shear<S> {
    #[inline(always)]
    pub fn new(simd: S, origin: Vec3, direction: Vec3) -> Self {
        let main = direction.abs().max_position();
        let axes @ [first, second, _] = [(main + 1) % 3, (main + 2) % 3, main];
        let (per_meter, origin, direction) =
            (finite_inverse(direction).to_array()[main], origin.to_array(), direction.to_array());
        Self {
            axes,
            origin: splats(simd, [origin[first], origin[second], origin[main]]),
            slopes: splats(simd, [direction[first] * per_meter, direction[second] * per_meter, per_meter]),
        }
    }

    /// Two distances across the line, and one along its main axis.
    #[inline(always)]
    fn applied(&self, corner: &[[f32; LANES]; 3]) -> [f32x8<S>; 3] {
        let (Self { axes, origin, slopes }, simd) = (self, self.origin[0].simd);
        let along = f32x8::load_array_ref(simd, &corner[axes[2]]) - origin[2];
        [
            f32x8::load_array_ref(simd, &corner[axes[0]]) - origin[0] - slopes[0] * along,
            f32x8::load_array_ref(simd, &corner[axes[1]]) - origin[1] - slopes[1] * along,
            along,
        ]
    }
}

impl Octet {
    pub fn new(triangles: impl Iterator<Item = Triangle>) -> Self {
        let mut corners = [[[f32::NAN; LANES]; 3]; 3];
        for (lane, triangle) in triangles.enumerate() {
            for (corner, point) in corners.iter_mut().zip(triangle) {
                (corner[0][lane], corner[1][lane], corner[2][lane]) = point.into();
            }
        }
        Self(corners)
    }

    #[inline]
    pub fn triangle(&self, lane: usize) -> Triangle {
        let point = |[x, y, z]: &[[f32; LANES]; 3]| Vec3::new(x[lane], y[lane], z[lane]);
        [point(&self.0[0]), point(&self.0[1]), point(&self.0[2])]
    }

    /// A mask of the triangles whose bounds overlap the box from `min` to `max`.
    #[inline]
    pub fn within(&self, min: Vec3, max: Vec3) -> u32 {
        by_halves(min, max, |axis, first| {
            let corner = |corner: usize| Vec4::from_slice(&self.0[corner][axis][first..]);
            let (a, b, c) = (corner(0), corner(1), corner(2));
            [a.min(b).min(c), a.max(b).max(c)]
        })
    }

    /// A mask of the triangles that the line meets within `reach`, from either side, and the distance to each.
    #[inline(always)]
    pub fn met<S: Simd>(&self, shear: &Shear<S>, reach: f32) -> (u32, [f32; LANES]) {
        let (a, b, c) = (shear.applied(&self.0[0]), shear.applied(&self.0[1]), shear.applied(&self.0[2]));
        let (u, v, w) = (c[0] * b[1] - c[1] * b[0], a[0] * c[1] - a[1] * c[0], b[0] * a[1] - b[1] * a[0]);
        let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
        if !inside.any_true() {
            return (0, [0.0; LANES]);
        }
        let distances = (u * a[2] + v * b[2] + w * c[2]) * shear.slopes[2] / (u + v + w);
        ((inside & distances.simd_ge(0.0) & distances.simd_le(reach)).to_bitmask() as u32, distances.to_array())
    }
}
