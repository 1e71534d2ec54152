//! A box aligned with the axes, and a line through it.

use glam::{BVec3, Vec3};
use hitlab_rewind::geometry::Shape;

use crate::assets::level::Triangle;

/// A box aligned with the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slab {
    pub min: Vec3,
    pub max: Vec3,
}

/// Where a line passes through a slab, as distances along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub enters: f32,
    pub leaves: f32,
    pub normal: Vec3,
}

impl Slab {
    pub fn around(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    pub fn shape(&self) -> Shape {
        let (center, half) = ((self.min + self.max) / 2.0, (self.max - self.min) / 2.0);
        Shape::Box { center: center.into(), half: half.into(), rotation: [0.0, 0.0, 0.0, 1.0] }
    }

    pub fn moved(&self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn grown(&self, margin_m: f32) -> Self {
        Self { min: self.min - margin_m, max: self.max + margin_m }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// Bit 0 of `index` chooses the greater X, bit 1 the greater Y and bit 2 the greater Z.
    pub(super) fn corner(&self, index: usize) -> Vec3 {
        Vec3::select(BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), self.max, self.min)
    }

    pub fn triangles(&self) -> [Triangle; 12] {
        const SIDES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        std::array::from_fn(|index| {
            [0, 1 + index % 2, 2 + index % 2].map(|corner| self.corner(SIDES[index / 2][corner]))
        })
    }

    pub(super) fn crossing(&self, origin: Vec3, inverse: Vec3, reach: f32) -> Option<Crossing> {
        let (low, high) = ((self.min - origin) * inverse, (self.max - origin) * inverse);
        let (near, far) = (low.min(high), low.max(high));
        let (enters, leaves) = (near.max_element(), far.min_element());
        (enters < leaves && leaves > 0.0 && enters <= reach).then(|| {
            let axis = near.max_position();
            Crossing { enters: enters.max(0.0), leaves, normal: Vec3::AXES[axis] * -inverse[axis].signum() }
        })
    }
}
