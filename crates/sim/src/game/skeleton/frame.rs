//! Where a joint is, and where that puts a hitbox.

use glam::{Affine3A, EulerRot, Mat3, Mat3A, Quat, Vec3, Vec3A};
use hitlab_rewind::geometry::Shape;

use crate::assets::character::{Hitbox, Solid};

/// A position and three axes. Matrices cost less than quaternions here, where most frames come from directions.
#[derive(Clone, Copy, Debug)]
pub struct JointFrame {
    pub origin: Vec3,
    pub axes: Mat3,
}

impl JointFrame {
    #[inline]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.axes * local
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_mat3(&self.axes)
    }

    /// The frame that a hitbox on this joint is measured in: this one, turned about the hitbox's middle.
    #[inline]
    pub fn turned_for(self, hitbox: &Hitbox) -> Self {
        if hitbox.rotation_deg == [0.0; 3] {
            return self;
        }
        let ([x, y, z], middle) = (hitbox.rotation_deg.map(f32::to_radians), Vec3::from(hitbox.shape.center()));
        let turn = Mat3::from_euler(EulerRot::ZYX, z, y, x);
        Self { origin: self.point(middle - turn * middle), axes: self.axes * turn }
    }

    /// Where a hitbox on this joint is.
    #[inline(always)]
    pub fn carry(&self, hitbox: &Hitbox) -> Shape {
        if hitbox.rotation_deg == [0.0; 3] {
            self.place(hitbox.shape)
        } else {
            self.turned_for(hitbox).place(hitbox.shape)
        }
    }

    #[inline]
    pub fn place(&self, solid: Solid) -> Shape {
        // Each lane adds the same products in the same order as `point` does.
        let (origin, axes) = (Vec3A::from(self.origin), Mat3A::from(self.axes));
        let place = |[x, y, z]: [f32; 3]| (origin + (axes.x_axis * x + axes.y_axis * y + axes.z_axis * z)).to_array();
        match solid {
            Solid::Sphere { center, radius } => Shape::Sphere { center: place(center), radius },
            Solid::Capsule { a, b, radius } => Shape::Capsule { a: place(a), b: place(b), radius },
            Solid::Box { center, half } => Shape::Box { center: place(center), half, rotation: self.rotation().into() },
        }
    }
}

impl From<JointFrame> for Affine3A {
    fn from(frame: JointFrame) -> Self {
        Self::from_mat3_translation(frame.axes, frame.origin)
    }
}
