//! A checked ray, and where it touches a shape.

use glam::{DVec3, Vec3};

use super::{Invalid, check_position};

/// An origin, a unit direction and a length, none of them NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) max_distance: f32,
}

/// Where a cast first touches a shape.
///
/// A cast that starts inside the shape touches it at distance 0, with the normal facing back along the ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// How far along the ray.
    pub distance: f32,
    /// The point of the shape that is touched.
    pub point: [f32; 3],
    /// The shape's outward unit normal there.
    pub normal: [f32; 3],
}

impl Ray {
    /// `direction` may have any length but zero. `max_distance` may be zero or infinite.
    ///
    /// ```
    /// use hitlab_rewind::geometry::{Invalid, Ray};
    ///
    /// assert_eq!(Ray::new([0.0; 3], [0.0, 0.0, -2.0], 50.0)?.direction(), [0.0, 0.0, -1.0]);
    /// assert_eq!(Ray::new([f32::NAN; 3], [0.0, 0.0, -1.0], 50.0), Err(Invalid::Position));
    /// # Ok::<(), Invalid>(())
    /// ```
    pub fn new(origin: [f32; 3], direction: [f32; 3], max_distance: f32) -> Result<Self, Invalid> {
        check_position(origin)?;
        if max_distance.is_nan() || max_distance < 0.0 {
            return Err(Invalid::Length);
        }
        // No f32 overflows or vanishes when squared as an f64.
        let direction = DVec3::from(direction.map(f64::from));
        let length = direction.dot(direction).sqrt();
        if !length.is_finite() || length == 0.0 {
            return Err(Invalid::Direction);
        }
        Ok(Self { origin: origin.into(), direction: (direction / length).as_vec3(), max_distance })
    }

    /// The ray from one point to another. Between equal points it has no length, and tests that point alone.
    pub fn between(start: [f32; 3], end: [f32; 3]) -> Result<Self, Invalid> {
        check_position(end)?;
        let along = Vec3::from(end) - Vec3::from(start);
        let direction = if along == Vec3::ZERO { Vec3::X } else { along };
        Self::new(start, direction.into(), along.length())
    }

    /// Where the ray starts.
    pub fn origin(&self) -> [f32; 3] {
        self.origin.into()
    }

    /// Where it points, as a unit vector.
    pub fn direction(&self) -> [f32; 3] {
        self.direction.into()
    }

    /// How far it reaches.
    pub fn max_distance(&self) -> f32 {
        self.max_distance
    }

    /// The point `distance` along the ray.
    #[inline]
    pub fn point_at(&self, distance: f32) -> [f32; 3] {
        (self.origin + self.direction * distance).into()
    }

    /// The ray as seen from `center`, and measured from where its line passes nearest. Solving from there keeps every
    /// square about as small as the shape, however far the shot has come.
    #[inline]
    pub(super) fn passing(&self, center: Vec3) -> Passing {
        let origin = self.origin - center;
        let lead = -origin.dot(self.direction);
        Passing {
            nearest: origin + self.direction * lead,
            direction: self.direction,
            start: -lead,
            end: self.max_distance - lead,
        }
    }
}

/// The points `nearest + direction * t` for `t` from `start` to `end`, relative to a shape's center.
#[derive(Clone, Copy)]
pub(super) struct Passing {
    pub nearest: Vec3,
    pub direction: Vec3,
    pub start: f32,
    pub end: f32,
}

impl Passing {
    #[inline]
    pub fn at(&self, t: f32) -> Vec3 {
        self.nearest + self.direction * t
    }

    #[inline]
    pub fn clamp(&self, t: f32) -> f32 {
        t.max(self.start).min(self.end)
    }
}

/// Where the whole line of a [`Passing`] goes into a shape. The normal need not have length 1.
#[derive(Clone, Copy)]
pub(super) struct Entering {
    pub t: f32,
    pub normal: Vec3,
}
