//! Quaternions in scalar arithmetic. glam's use vector instructions, which add in another order on each processor.

use glam::Vec3;

#[derive(Clone, Copy)]
pub(crate) struct Rotation {
    axis: Vec3,
    w: f32,
}

impl From<[f32; 4]> for Rotation {
    #[inline]
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self { axis: Vec3::new(x, y, z), w }
    }
}

impl From<Rotation> for [f32; 4] {
    #[inline]
    fn from(Rotation { axis, w }: Rotation) -> Self {
        [axis.x, axis.y, axis.z, w]
    }
}

impl Rotation {
    #[inline]
    pub fn apply(self, vector: Vec3) -> Vec3 {
        let twice = self.axis.cross(vector) * 2.0;
        vector + twice * self.w + self.axis.cross(twice)
    }

    #[inline]
    pub fn inverse(self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    /// The rotation that does `first`, then this one.
    pub fn after(self, first: Self) -> Self {
        Self {
            axis: first.axis * self.w + self.axis * first.w + self.axis.cross(first.axis),
            w: self.w * first.w - self.axis.dot(first.axis),
        }
    }

    /// A normalized linear blend, the short way round.
    #[inline]
    pub fn blend(self, other: Self, alpha: f32) -> Self {
        let side = if self.dot(other) < 0.0 { -1.0 } else { 1.0 };
        let mixed = Self {
            axis: self.axis + (other.axis * side - self.axis) * alpha,
            w: self.w + (other.w * side - self.w) * alpha,
        };
        let scale = 1.0 / mixed.dot(mixed).sqrt();
        Self { axis: mixed.axis * scale, w: mixed.w * scale }
    }

    /// Leaves room for a quaternion that was written down with three decimals.
    #[inline]
    pub fn is_unit(self) -> bool {
        (self.dot(self) - 1.0).abs() <= 2e-3
    }

    #[inline]
    fn dot(self, other: Self) -> f32 {
        self.axis.dot(other.axis) + self.w * other.w
    }
}
