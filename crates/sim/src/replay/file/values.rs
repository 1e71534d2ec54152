//! The small stored types that several chunks share. Their fields and variants never change order.

use glam::Vec3;
use hitlab_rewind::geometry::Shape;
use serde::{Deserialize, Serialize};

use super::error::Corruption;
use crate::assets::zone::Zone;
use crate::replay::sample::plausible;
use crate::time::{Instant, Span};

/// Gives a live enum without fields a stored twin, whose numbering does not follow changes to the live one.
macro_rules! stored_choice {
    ($stored:ident for $live:ident { $($variant:ident),* $(,)? }) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        pub enum $stored {
            $($variant),*
        }

        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                match live {
                    $($live::$variant => Self::$variant),*
                }
            }
        }

        impl From<$stored> for $live {
            fn from(stored: $stored) -> Self {
                match stored {
                    $($stored::$variant => Self::$variant),*
                }
            }
        }
    };
}
pub(super) use stored_choice;

stored_choice!(StoredZone for Zone { Head, Chest, Stomach, Arms, Legs });

/// A float that reads as zero unless a game could hold it. A refused shot may have claimed any number.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "f32")]
pub struct Real(pub f32);

/// Nanoseconds, held on reading to about 70 years from zero, so that differences of them cannot overflow.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "i64")]
pub struct Nanos(i64);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredPoint([Real; 3]);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum StoredShape {
    Sphere { center: StoredPoint, radius: Real },
    Capsule { a: StoredPoint, b: StoredPoint, radius: Real },
    Box { center: StoredPoint, half: StoredPoint, rotation: [Real; 4] },
}

impl From<f32> for Real {
    fn from(value: f32) -> Self {
        Self(plausible(value))
    }
}

impl From<i64> for Nanos {
    fn from(nanos: i64) -> Self {
        Self(nanos.clamp(-1 << 61, 1 << 61))
    }
}

impl From<Instant> for Nanos {
    fn from(instant: Instant) -> Self {
        Self(instant.nanos())
    }
}

impl From<Nanos> for Instant {
    fn from(nanos: Nanos) -> Self {
        Self::from_nanos(nanos.0)
    }
}

impl From<Span> for Nanos {
    fn from(span: Span) -> Self {
        Self(span.nanos())
    }
}

impl From<Nanos> for Span {
    fn from(nanos: Nanos) -> Self {
        Self::from_nanos(nanos.0)
    }
}

impl From<Vec3> for StoredPoint {
    fn from(point: Vec3) -> Self {
        Self(point.to_array().map(Real))
    }
}

impl From<StoredPoint> for Vec3 {
    fn from(point: StoredPoint) -> Self {
        point.plain().into()
    }
}

impl StoredPoint {
    fn plain(self) -> [f32; 3] {
        self.0.map(|real| real.0)
    }
}

pub fn store_shapes(shapes: &[Shape]) -> Vec<StoredShape> {
    let point = |plain: [f32; 3]| StoredPoint(plain.map(Real));
    let store = |shape: &Shape| match *shape {
        Shape::Sphere { center, radius } => StoredShape::Sphere { center: point(center), radius: Real(radius) },
        Shape::Capsule { a, b, radius } => StoredShape::Capsule { a: point(a), b: point(b), radius: Real(radius) },
        Shape::Box { center, half, rotation } => {
            StoredShape::Box { center: point(center), half: point(half), rotation: rotation.map(Real) }
        }
    };
    shapes.iter().map(store).collect()
}

pub fn restore_shapes(stored: &[StoredShape]) -> Result<Vec<Shape>, Corruption> {
    let restore = |stored: &StoredShape| {
        let shape = match *stored {
            StoredShape::Sphere { center, radius } => Shape::Sphere { center: center.plain(), radius: radius.0 },
            StoredShape::Capsule { a, b, radius } => Shape::Capsule { a: a.plain(), b: b.plain(), radius: radius.0 },
            StoredShape::Box { center, half, rotation } => {
                Shape::Box { center: center.plain(), half: half.plain(), rotation: rotation.map(|real| real.0) }
            }
        };
        shape.validate().map(|_| shape).map_err(|_| Corruption::OutOfRange("a shape"))
    };
    stored.iter().map(restore).collect()
}
