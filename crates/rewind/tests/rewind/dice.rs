//! Seeded shapes and rays, with the awkward ones well represented.

use glam::{Quat, Vec3};
use hitlab_rewind::geometry::{Ray, Shape};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Ten kilometers from the origin, where an `f32` has steps of half a millimeter to one.
pub const FAR: Vec3 = Vec3::new(8500.0, 300.0, -5300.0);

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    pub fn within(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-reach, reach)))
    }

    pub fn direction(&mut self) -> Vec3 {
        match self.below(4) {
            0 => Vec3::AXES[self.below(3)] * [-1.0, 1.0][self.below(2)],
            _ => self.within(1.0).normalize_or(Vec3::Y),
        }
    }

    pub fn rotation(&mut self, most_rad: f32) -> Quat {
        if self.chance(0.2) {
            Quat::IDENTITY
        } else {
            Quat::from_axis_angle(self.direction(), self.between(0.0, most_rad))
        }
    }

    pub fn shape(&mut self, center: Vec3) -> Shape {
        let radius = self.between(0.03, 0.4);
        match self.below(3) {
            0 => Shape::Sphere { center: center.into(), radius },
            1 => {
                let reach = self.direction() * if self.chance(0.05) { 0.0 } else { self.between(0.01, 0.6) };
                Shape::Capsule { a: (center - reach).into(), b: (center + reach).into(), radius }
            }
            _ => {
                let half = [(); 3].map(|()| self.between(0.02, 0.6));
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
        let range = self.between(1.0, 100.0);
        let mut direction = self.direction();
        let origin = match self.below(7) {
            0 => center + self.within(0.3),
            1 => surface,
            2 => {
                direction = Quat::from_axis_angle(outward, self.between(0.0, 6.0)) * outward.any_orthonormal_vector();
                surface + outward * (radius + self.between(-1.0, 1.0).powi(3) * 0.02) - direction * range
            }
            3 => {
                direction = match *shape {
                    Shape::Capsule { a, b, .. } => (Vec3::from(b) - Vec3::from(a)).normalize_or(direction),
                    Shape::Box { rotation, .. } => Quat::from_array(rotation) * Vec3::AXES[self.below(3)],
                    _ => direction,
                };
                center + self.within(0.25) - direction * range
            }
            _ => center + self.within(0.5) - direction * range,
        };
        let length = [0.0, range, f32::INFINITY, 200.0, 200.0, 200.0][self.below(6)];
        Ray::new(origin.into(), direction.into(), length).unwrap()
    }
}
