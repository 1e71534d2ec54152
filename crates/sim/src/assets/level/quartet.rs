//! A line against four triangles at once.
//!
//! The test is the watertight one of Woop, Benthin and Wald (2013). Corners are moved into a frame in which the line is
//! an axis, so two triangles compute the same number for the edge that they share, and no line passes between them.

use glam::{Vec3, Vec4};

/// Counterclockwise, seen from the front.
pub type Triangle = [Vec3; 3];

/// By corner, and then by axis. An unused lane holds NaN, which no comparison accepts.
#[derive(Clone, Debug)]
pub struct Quartet([[Vec4; 3]; 3]);

/// A line, as the change of frame that makes it an axis.
pub struct Shear {
    /// The last is the one along which the line runs fastest.
    axes: [usize; 3],
    origin: [Vec4; 3],
    slopes: [Vec4; 3],
}

impl Shear {
    #[inline]
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        let main = direction.abs().max_position();
        let axes = [(main + 1) % 3, (main + 2) % 3, main];
        let slopes = [direction[axes[0]], direction[axes[1]], 1.0].map(|run| Vec4::splat(run / direction[main]));
        Self { axes, origin: axes.map(|axis| Vec4::splat(origin[axis])), slopes }
    }
}

impl Quartet {
    pub fn new(triangles: impl Iterator<Item = Triangle>) -> Self {
        let mut corners = [[Vec4::NAN; 3]; 3];
        for (lane, triangle) in triangles.enumerate() {
            for (corner, point) in corners.iter_mut().zip(triangle) {
                (corner[0][lane], corner[1][lane], corner[2][lane]) = point.into();
            }
        }
        Self(corners)
    }

    #[inline]
    pub fn triangle(&self, lane: usize) -> Triangle {
        let point = |[x, y, z]: &[Vec4; 3]| Vec3::new(x[lane], y[lane], z[lane]);
        [point(&self.0[0]), point(&self.0[1]), point(&self.0[2])]
    }

    /// A mask of the triangles whose bounds overlap the box from `min` to `max`.
    #[inline]
    pub fn within(&self, min: Vec3, max: Vec3) -> u32 {
        let [a, b, c] = &self.0;
        let overlap = |axis: usize| {
            a[axis].min(b[axis]).min(c[axis]).cmple(Vec4::splat(max[axis]))
                & a[axis].max(b[axis]).max(c[axis]).cmpge(Vec4::splat(min[axis]))
        };
        (overlap(0) & overlap(1) & overlap(2)).bitmask()
    }

    /// A mask of the triangles that the line meets within `reach`, from either side, and the distance to each.
    #[inline]
    pub fn met(&self, Shear { axes, origin, slopes }: &Shear, reach: f32) -> (u32, Vec4) {
        let sheared = |corner: &[Vec4; 3]| {
            let along = corner[axes[2]] - origin[2];
            let across = |axis: usize| corner[axes[axis]] - origin[axis] - slopes[axis] * along;
            (across(0), across(1), along)
        };
        let (a, b, c) = (sheared(&self.0[0]), sheared(&self.0[1]), sheared(&self.0[2]));
        let (u, v, w) = (c.0 * b.1 - c.1 * b.0, a.0 * c.1 - a.1 * c.0, b.0 * a.1 - b.1 * a.0);
        let inside = u.min(v).min(w).cmpge(Vec4::ZERO) | u.max(v).max(w).cmple(Vec4::ZERO);
        if !inside.any() {
            return (0, Vec4::ZERO);
        }
        let distances = (u * a.2 + v * b.2 + w * c.2) * slopes[2] / (u + v + w);
        ((inside & distances.cmpge(Vec4::ZERO) & distances.cmple(Vec4::splat(reach))).bitmask(), distances)
    }
}
