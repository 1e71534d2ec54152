//! A camera on a screen of a given shape.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use hitlab_sim::game::view::Camera;

/// Nothing nearer than this is drawn of the world.
pub(super) const NEAR_M: f32 = 0.05;

/// A wider screen shows more at the sides, and the same from top to bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub eye: Vec3,
    pub rotation: Quat,
    /// The tangents of half the field of view, across and up.
    pub slope: Vec2,
}

impl Lens {
    pub fn new(camera: &Camera, aspect: f32) -> Self {
        let up = (camera.fov_deg.clamp(0.5, 170.0) / 2.0).to_radians().tan() * 9.0 / 16.0;
        Self {
            eye: camera.eye,
            rotation: camera.aim.rotation() * Quat::from_rotation_z(camera.roll_deg.to_radians()),
            slope: Vec2::new(up * aspect, up),
        }
    }

    /// Where a point falls, from −1 to 1 with Y up. `None` if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let local = self.local(point);
        (local.z < -1e-3).then(|| local.truncate() / -local.z / self.slope)
    }

    /// Whether a ball that moves from one point to another is surely out of view all the way.
    pub(super) fn misses(&self, path: [Vec3; 2], radius: f32) -> bool {
        let (path, Vec2 { x, y }) = (path.map(|point| self.local(point)), self.slope);
        let outward = [[1.0, 0.0, x], [-1.0, 0.0, x], [0.0, 1.0, y], [0.0, -1.0, y]].map(Vec3::from);
        outward.iter().any(|side| path.iter().all(|point| point.dot(*side) > radius * side.length()))
    }

    /// A point in the camera's frame: right, up and backward.
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.eye)
    }

    /// Takes a point relative to the eye to clip space. Depth falls from `nearest` at `near_m` to `farthest`.
    pub(super) fn matrix(&self, near_m: f32, [farthest, nearest]: [f32; 2]) -> Mat4 {
        let projection = Mat4::from_cols(
            Vec4::X / self.slope.x,
            Vec4::Y / self.slope.y,
            Vec4::new(0.0, 0.0, -farthest, -1.0),
            Vec4::Z * near_m * (nearest - farthest),
        );
        projection * Mat4::from_quat(self.rotation.inverse())
    }
}
