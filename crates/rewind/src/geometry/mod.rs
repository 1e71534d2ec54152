//! Hitboxes and the tests against them: rays, swept spheres and distances.
//!
//! ```
//! use hitlab_rewind::geometry::{Ray, Shape};
//!
//! let head = Shape::Sphere { center: [0.0, 1.6, -20.0], radius: 0.125 };
//! let shot = Ray::new([0.0, 1.6, 0.0], [0.0, 0.0, -1.0], 100.0)?;
//! let hit = head.cast_ray(&shot).expect("the shot is aimed at the head");
//! assert_eq!(hit.distance, 19.875);
//! assert_eq!(hit.normal, [0.0, 0.0, 1.0]);
//! # Ok::<(), hitlab_rewind::geometry::Invalid>(())
//! ```
//!
//! Shapes are solid, and their surface belongs to them. Lengths are in meters.
//!
//! The tests use only `f32` addition, multiplication, division and square root, in a fixed order, so a client and a
//! server get the same bits on any processor. Each is solved from the point of the ray nearest the shape, which keeps
//! an edge shot at 100 m right to a few hundredths of a millimeter.

mod bounds;
mod capsule;
mod cuboid;
mod ray;
mod rotation;
mod shape;
mod sphere;

pub use bounds::Bounds;
pub use ray::{Contact, Ray};
pub(crate) use rotation::Rotation;
pub use shape::Shape;

/// The largest coordinate or size that is accepted. Below it no intermediate result overflows.
pub const MAX_COORDINATE: f32 = 1e8;

/// Why a number was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// A coordinate is NaN, infinite or beyond [`MAX_COORDINATE`].
    #[error("a position must be a number within {MAX_COORDINATE} of the origin")]
    Position,
    /// A direction is zero, NaN or infinite.
    #[error("a direction must be finite and not zero")]
    Direction,
    /// A ray's length is negative or NaN.
    #[error("a ray's length must be zero or more")]
    Length,
    /// A radius or an extent is negative, NaN or beyond [`MAX_COORDINATE`].
    #[error("a size must be between 0 and {MAX_COORDINATE}")]
    Size,
    /// A quaternion's length is not 1.
    #[error("a rotation must be a quaternion of length 1")]
    Rotation,
}

pub(crate) fn check_position(position: [f32; 3]) -> Result<(), Invalid> {
    if position.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE) { Ok(()) } else { Err(Invalid::Position) }
}

pub(crate) fn check_size(size: f32) -> Result<(), Invalid> {
    if (0.0..=MAX_COORDINATE).contains(&size) { Ok(()) } else { Err(Invalid::Size) }
}

/// The same bits as `Vec3::length`. That one goes through `libm`, whose square root is a fixed SSE instruction: inlined
/// into a query that is compiled for AVX, it stalls the processor.
#[inline(always)]
pub(crate) fn length(vector: glam::Vec3) -> f32 {
    vector.dot(vector).sqrt()
}

#[inline(always)]
pub(crate) fn unit_or(vector: glam::Vec3, fallback: glam::Vec3) -> glam::Vec3 {
    let scale = 1.0 / length(vector);
    if scale.is_finite() && scale > 0.0 { vector * scale } else { fallback }
}
