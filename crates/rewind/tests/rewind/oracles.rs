//! Two independent answers to "where does this cast first touch that shape?": parry3d's, and a search in `f64`.
//!
//! A cast that grazes may rightly go either way. So each oracle is asked twice, about the shape made a tolerance larger
//! and a tolerance smaller, and our answer must lie between the two.

use glam::{DQuat, DVec3};
use hitlab_rewind::geometry::{Ray, Shape};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{ShapeCastOptions, cast_shapes};
use parry3d::shape::{Ball, SharedShape};

pub type Oracle = fn(&Shape, f32, &Ray, f32) -> Option<f64>;

pub fn wide(point: [f32; 3]) -> DVec3 {
    DVec3::from(point.map(f64::from))
}

/// Negative inside.
pub fn signed_distance(shape: &Shape, point: DVec3) -> f64 {
    match *shape {
        Shape::Sphere { center, radius } => point.distance(wide(center)) - f64::from(radius),
        Shape::Capsule { a, b, radius } => {
            let (from_a, axis) = (point - wide(a), wide(b) - wide(a));
            from_a.distance(axis * (from_a.dot(axis) / axis.length_squared().max(1e-30)).clamp(0.0, 1.0))
                - f64::from(radius)
        }
        Shape::Box { center, half, rotation } => {
            let turn = DQuat::from_array(rotation.map(f64::from)).normalize();
            let beyond = (turn.inverse() * (point - wide(center))).abs() - wide(half);
            beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
        }
    }
}

/// Where along the ray it comes nearest the shape, and how near. Distance to a convex shape has one valley.
pub fn closest_approach(shape: &Shape, ray: &Ray) -> (f64, f64) {
    let clearance = |t: f64| signed_distance(shape, wide(ray.origin()) + wide(ray.direction()) * t);
    let (mut low, mut high) = (0.0, f64::from(ray.max_distance()).min(400.0));
    for _ in 0..55 {
        let third = (high - low) / 3.0;
        if clearance(low + third) <= clearance(high - third) { high -= third } else { low += third }
    }
    (low, clearance(low))
}

pub fn by_search(shape: &Shape, grown_by: f32, ray: &Ray, radius: f32) -> Option<f64> {
    let reach = f64::from(radius) + f64::from(grown_by);
    let (mut inside, clearance) = closest_approach(shape, ray);
    let mut outside = 0.0;
    for _ in 0..40 {
        let middle = (outside + inside) / 2.0;
        let point = wide(ray.origin()) + wide(ray.direction()) * middle;
        if signed_distance(shape, point) <= reach { inside = middle } else { outside = middle }
    }
    (clearance <= reach).then_some(inside)
}

/// The shape in parry's terms, with the origin moved to its center.
pub fn in_parry(shape: &Shape, grown_by: f32) -> (Pose, SharedShape) {
    let local = |point: [f32; 3]| Vector::from(point) - Vector::from(shape.center());
    match *shape {
        Shape::Sphere { radius, .. } => (Pose::IDENTITY, SharedShape::ball(radius + grown_by)),
        Shape::Capsule { a, b, radius } => {
            (Pose::IDENTITY, SharedShape::capsule(local(a), local(b), radius + grown_by))
        }
        Shape::Box { half: [x, y, z], rotation, .. } => (
            Pose::from_parts(Vector::ZERO, Rotation::from_array(rotation)),
            SharedShape::cuboid(x + grown_by, y + grown_by, z + grown_by),
        ),
    }
}

pub fn by_parry(shape: &Shape, grown_by: f32, ray: &Ray, radius: f32) -> Option<f64> {
    // parry is started a few meters from the shape, because from 100 m its own rounding would hide ours.
    let from_center = wide(ray.origin()) - wide(shape.center());
    let skipped = (-from_center.dot(wide(ray.direction())) - 3.0).clamp(0.0, f64::from(ray.max_distance()));
    let origin = Vector::from((from_center + wide(ray.direction()) * skipped).as_vec3().to_array());
    let (direction, length) =
        (Vector::from(ray.direction()), (f64::from(ray.max_distance()) - skipped).min(10.0) as f32);
    // Against a round shape, a sphere's cast is a ray's against that shape grown, which parry solves exactly.
    let as_ray = radius == 0.0 || !matches!(shape, Shape::Box { .. });
    let (pose, solid) = in_parry(shape, if as_ray { grown_by + radius } else { grown_by });
    let distance = if as_ray {
        solid.cast_ray(&pose, &parry3d::query::Ray::new(origin, direction), length, true)
    } else {
        let options = ShapeCastOptions::with_max_time_of_impact(length);
        let hit = cast_shapes(
            &Pose::from_translation(origin),
            direction,
            &Ball::new(radius),
            &pose,
            Vector::ZERO,
            &*solid,
            options,
        );
        hit.unwrap().map(|hit| hit.time_of_impact)
    };
    distance.map(|distance| skipped + f64::from(distance))
}

/// Whether `ours` lies between the oracle's first touch of the larger shapes and of the smaller ones.
pub fn agrees(
    oracle: Oracle,
    shapes: &[Shape],
    ray: &Ray,
    radius: f32,
    ours: Option<f32>,
    tolerance: f32,
) -> Result<(), String> {
    let first =
        |grown_by| shapes.iter().filter_map(|shape| oracle(shape, grown_by, ray, radius)).fold(f64::INFINITY, f64::min);
    let (earliest, latest) = (first(tolerance), first(-tolerance));
    let (ours, slack) = (ours.map_or(f64::INFINITY, f64::from), f64::from(tolerance) / 10.0);
    if (earliest - slack..=latest + slack).contains(&ours) {
        Ok(())
    } else {
        Err(format!("{ours} is not between {earliest} and {latest} for {ray:?}, radius {radius}, {:?}", shapes.first()))
    }
}
