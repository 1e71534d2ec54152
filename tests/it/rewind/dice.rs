//! Seeded shapes and rays, with the awkward ones well represented.

use glam::{Quat, Vec3};
use hitlab::geometry::{Ray, Shape};
use hitlab::internal::game::random::{Random, Seed};

/// Ten kilometers from the origin, where an `f32` has steps of half a millimeter to one.
pub const FAR: Vec3 = Vec3::new(8500.0, 300.0, -5300.0);

pub struct Dice(pub Random);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Seed(seed).named("rewind tests").stream())
    }

    pub fn within(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.0.between(-reach, reach)))
    }

    pub fn direction(&mut self) -> Vec3 {
        match self.0.below(4) {
            0 => Vec3::AXES[self.0.below(3)] * self.0.sign(),
            _ => self.within(1.0).normalize_or(Vec3::Y),
        }
    }

    pub fn rotation(&mut self, most_rad: f32) -> Quat {
        if self.0.chance(0.2) {
            Quat::IDENTITY
        } else {
            Quat::from_axis_angle(self.direction(), self.0.between(0.0, most_rad))
        }
    }

    pub fn shape(&mut self, center: Vec3) -> Shape {
        let radius = self.0.between(0.03, 0.4);
        match self.0.below(3) {
            0 => Shape::Sphere { center: center.into(), radius },
            1 => {
                let reach = self.direction() * if self.0.chance(0.05) { 0.0 } else { self.0.between(0.01, 0.6) };
                Shape::Capsule { a: (center - reach).into(), b: (center + reach).into(), radius }
            }
            _ => {
                let half = [(); 3].map(|()| self.0.between(0.02, 0.6));
                Shape::Box { center: center.into(), half, rotation: self.rotation(std::f32::consts::TAU).into() }
            }
        }
    }

    /// A ray that has to do with `shape`: at it from afar, grazing it by `radius`, along its axis, from inside it, from
    /// its surface, stopping short, or of no length.
    pub fn ray_at(&mut self, shape: &Shape, radius: f32) -> Ray {
        let center = Vec3::from(shape.center());
        let outside = center + self.direction() * 3.0;
        let surface = Vec3::from(shape.closest_point(outside.into()));
        let outward = (outside - surface).normalize();
        let range = self.0.between(1.0, 100.0);
        let mut direction = self.direction();
        let origin = match self.0.below(7) {
            0 => center + self.within(0.3),
            1 => surface,
            2 => {
                direction = Quat::from_axis_angle(outward, self.0.between(0.0, 6.0)) * outward.any_orthonormal_vector();
                surface + outward * (radius + self.0.between(-1.0, 1.0).powi(3) * 0.02) - direction * range
            }
            3 => {
                direction = match *shape {
                    Shape::Capsule { a, b, .. } => (Vec3::from(b) - Vec3::from(a)).normalize_or(direction),
                    Shape::Box { rotation, .. } => Quat::from_array(rotation) * Vec3::AXES[self.0.below(3)],
                    _ => direction,
                };
                center + self.within(0.25) - direction * range
            }
            _ => center + self.within(0.5) - direction * range,
        };
        let length = [0.0, range, f32::INFINITY, 200.0, 200.0, 200.0][self.0.below(6)];
        Ray::new(origin.into(), direction.into(), length).unwrap()
    }
}
