//! Whether any part of a body can be seen, or shot, from a point.

use glam::{Quat, Vec3};
use hitlab_rewind::geometry::{Bounds, Shape};

use super::world::{Slab, World};

/// Whether a line from `eye` reaches any of `shapes`. It tries the corners of boxes, and eight points around
/// the outline of each ball and capsule end: behind an upright or level edge that is exact.
pub fn reaches(world: &World, doors: &[Shape], eye: Vec3, shapes: &[Shape]) -> bool {
    let Bounds { min, max, .. } = Bounds::around(shapes.iter().copied());
    if world.one_block_hides(eye, &Slab { min: min.into(), max: max.into() }) {
        return false;
    }
    let clear = |point: Vec3| world.is_clear(eye, point, doors);
    let ball = |center: [f32; 3], radius: f32| outline(eye, center.into(), radius).into_iter().any(clear);
    shapes.iter().any(|shape| match *shape {
        Shape::Sphere { center, radius } => ball(center, radius),
        Shape::Capsule { a, b, radius } => ball(a, radius) || ball(b, radius),
        Shape::Box { center, half, rotation } => (0..8).any(|corner| {
            let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            clear(Vec3::from(center) + Quat::from_array(rotation) * (Vec3::from(half) * signs))
        }),
    })
}

fn outline(eye: Vec3, center: Vec3, radius: f32) -> [Vec3; 8] {
    let (right, up) = across(center - eye);
    let (rising, falling) = ((right + up).normalize(), (right - up).normalize());
    [right, -right, up, -up, rising, -rising, falling, -falling].map(|side| center + side * radius)
}

/// The screen's right and up for someone who looks along `forward`.
pub fn across(forward: Vec3) -> (Vec3, Vec3) {
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
    (right, right.cross(forward).normalize_or(Vec3::Y))
}
