//! Lag compensation as a game would write it on parry3d: a `Bvh` for each tick over each body's bounds across two
//! ticks, then every blended shape of each candidate. The tuned one first tests a bounding sphere for each shape.
//!
//! Both are given every fair advantage: shapes already in parry's own types and in world space, static dispatch,
//! buffers that are reused, each tick's bounds worked out once, and no validation.

use hitlab_rewind::geometry::{Ray, Shape};
use hitlab_rewind::{Moment, Part};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{RayCast, RayIntersection};
use parry3d::shape::{Ball, Capsule, Cuboid};

#[derive(Clone, Copy)]
pub enum Collider {
    Ball(Vector, Ball),
    Capsule(Capsule),
    Cuboid(Vector, [f32; 4], Cuboid),
}

impl From<&Part> for Collider {
    fn from(part: &Part) -> Self {
        match part.shape {
            Shape::Sphere { center, radius } => Self::Ball(center.into(), Ball::new(radius)),
            Shape::Capsule { a, b, radius } => Self::Capsule(Capsule::new(a.into(), b.into(), radius)),
            Shape::Box { center, half, rotation } => Self::Cuboid(center.into(), rotation, Cuboid::new(half.into())),
        }
    }
}

impl Collider {
    fn aabb(&self) -> Aabb {
        match *self {
            Self::Ball(center, ball) => Aabb::from_half_extents(center, Vector::splat(ball.radius)),
            Self::Capsule(capsule) => capsule.local_aabb(),
            Self::Cuboid(center, turn, cuboid) => cuboid.aabb(&Pose::from_parts(center, Rotation::from_array(turn))),
        }
    }

    fn bounding_sphere(&self) -> (Vector, f32) {
        match *self {
            Self::Ball(center, ball) => (center, ball.radius),
            Self::Capsule(capsule) => (capsule.center(), capsule.half_height() + capsule.radius),
            Self::Cuboid(center, _, cuboid) => (center, cuboid.half_extents.length()),
        }
    }

    fn cast_blended(&self, to: &Self, alpha: f32, ray: &parry3d::query::Ray, limit: f32) -> Option<RayIntersection> {
        match (*self, *to) {
            (Self::Ball(from, ball), Self::Ball(to, _)) => {
                ball.cast_local_ray_and_get_normal(&ray.translate_by(-from.lerp(to, alpha)), limit, true)
            }
            (Self::Capsule(from), Self::Capsule(to)) => {
                let (a, b) = (from.segment.a.lerp(to.segment.a, alpha), from.segment.b.lerp(to.segment.b, alpha));
                Capsule::new(a, b, from.radius).cast_local_ray_and_get_normal(ray, limit, true)
            }
            (Self::Cuboid(from, from_turn, cuboid), Self::Cuboid(to, to_turn, _)) => {
                let turn = Rotation::from_array(from_turn).lerp(Rotation::from_array(to_turn), alpha);
                cuboid.cast_ray_and_get_normal(&Pose::from_parts(from.lerp(to, alpha), turn), ray, limit, true)
            }
            _ => None,
        }
    }
}

#[derive(Default)]
struct Frame {
    colliders: Vec<Collider>,
    spheres: Vec<(Vector, f32)>,
    bounds: Vec<Aabb>,
    /// Over the bounds of this tick and the one before.
    bvh: Bvh,
}

/// Every body has the same number of shapes and is there at every tick, and only neighboring ticks are blended.
pub struct History<const TUNED: bool> {
    frames: Vec<Frame>,
    swept: Vec<Aabb>,
    shapes_each: usize,
}

impl<const TUNED: bool> History<TUNED> {
    pub fn new(ticks: u32, shapes_each: usize) -> Self {
        Self { frames: (0..ticks).map(|_| Frame::default()).collect(), swept: Vec::new(), shapes_each }
    }

    pub fn record(&mut self, tick: u32, colliders: &[Collider]) {
        let slots = [tick as usize, tick as usize + self.frames.len() - 1].map(|slot| slot % self.frames.len());
        let [frame, previous] = self.frames.get_disjoint_mut(slots).expect("the ring has several frames");
        frame.colliders.clear();
        frame.colliders.extend_from_slice(colliders);
        if TUNED {
            frame.spheres.clear();
            frame.spheres.extend(colliders.iter().map(Collider::bounding_sphere));
        }
        let around = |body: &[Collider]| body.iter().fold(Aabb::new_invalid(), |all, shape| all.merged(&shape.aabb()));
        frame.bounds.clear();
        frame.bounds.extend(colliders.chunks(self.shapes_each).map(around));
        self.swept.clone_from(&frame.bounds);
        self.swept.iter_mut().zip(&previous.bounds).for_each(|(now, before)| now.merge(before));
        frame.bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &self.swept);
    }

    /// The body that is hit first, and where.
    pub fn cast_ray(&self, moment: Moment, ray: &Ray) -> Option<(u32, RayIntersection)> {
        let [from, to] = [moment.from, moment.to].map(|tick| &self.frames[tick as usize % self.frames.len()]);
        let (reach, ray) = (ray.max_distance(), parry3d::query::Ray::new(ray.origin().into(), ray.direction().into()));
        let nearest = std::cell::Cell::new(None);
        let cast_body = |body: u32, mut limit: f32| {
            let mut found = None;
            let shapes = body as usize * self.shapes_each..(body as usize + 1) * self.shapes_each;
            for (shape, (start, end)) in
                shapes.clone().zip(from.colliders[shapes.clone()].iter().zip(&to.colliders[shapes]))
            {
                if TUNED && !touches(&ray, limit, from.spheres[shape], to.spheres[shape], moment.alpha) {
                    continue;
                }
                if let Some(hit) = start.cast_blended(end, moment.alpha, &ray, limit) {
                    (limit, found) = (hit.time_of_impact, Some(hit.time_of_impact));
                    nearest.set(Some((body, hit)));
                }
            }
            found
        };
        to.bvh.cast_ray(&ray, reach, cast_body).and(nearest.get())
    }
}

fn touches(ray: &parry3d::query::Ray, limit: f32, from: (Vector, f32), to: (Vector, f32), alpha: f32) -> bool {
    let (center, radius) = (from.0.lerp(to.0, alpha) - ray.origin, from.1.max(to.1));
    let along = center.dot(ray.dir);
    (center - ray.dir * along).length_squared() <= radius * radius && along - radius <= limit
}
