//! Where a player looks.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A direction or a turn, in degrees. Zero looks along −Z; yaw grows to the right and pitch upward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Angles {
    pub yaw: f32,
    pub pitch: f32,
}

/// How far up or down a player can look.
pub const PITCH_STOP_DEG: f32 = 89.0;

impl Angles {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    pub const fn new(yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch }
    }

    pub fn of(direction: Vec3) -> Self {
        let level = (direction.x * direction.x + direction.z * direction.z).sqrt();
        Self::new(libm::atan2f(direction.x, -direction.z).to_degrees(), libm::atan2f(direction.y, level).to_degrees())
    }

    pub fn direction(self) -> Vec3 {
        let (sin_yaw, cos_yaw) = libm::sincosf(self.yaw.to_radians());
        let (sin_pitch, cos_pitch) = libm::sincosf(self.pitch.to_radians());
        Vec3::new(sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch)
    }

    /// The rotation that takes −Z to [`Self::direction`] and keeps +X level.
    pub fn rotation(self) -> Quat {
        Quat::from_rotation_y(-self.yaw.to_radians()) * Quat::from_rotation_x(self.pitch.to_radians())
    }

    /// The shortest turn from here to `other`.
    pub fn turn_to(self, other: Self) -> Self {
        Self::new(wrap_deg(other.yaw - self.yaw), other.pitch - self.pitch)
    }

    /// Yaw wrapped to ±180°, and pitch held at its stops.
    pub fn normalized(self) -> Self {
        Self::new(wrap_deg(self.yaw), self.pitch.clamp(-PITCH_STOP_DEG, PITCH_STOP_DEG))
    }

    pub fn length(self) -> f32 {
        (self.yaw * self.yaw + self.pitch * self.pitch).sqrt()
    }
}

/// The same angle, within ±180°.
#[inline]
pub fn wrap_deg(angle: f32) -> f32 {
    if angle.abs() <= 180.0 { angle } else { (angle + 180.0).rem_euclid(360.0) - 180.0 }
}

/// The angle between two directions. Unlike an arc cosine, it stays accurate near zero.
pub fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b)).to_degrees()
}

impl Add for Angles {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.yaw + other.yaw, self.pitch + other.pitch)
    }
}

impl AddAssign for Angles {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Angles {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.yaw - other.yaw, self.pitch - other.pitch)
    }
}

impl Mul<f32> for Angles {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self::new(self.yaw * factor, self.pitch * factor)
    }
}
