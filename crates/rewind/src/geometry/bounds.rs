//! Axis-aligned boxes, which say roughly where something is.

use glam::Vec3;

use super::{Invalid, check_position};

/// A box whose faces are square to the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The lowest corner.
    pub min: [f32; 3],
    /// The highest corner.
    pub max: [f32; 3],
}

impl Bounds {
    /// Holds nothing. Its union with any bounds is those bounds.
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };

    /// The bounds from the lowest corner to the highest.
    pub const fn new(min: [f32; 3], max: [f32; 3]) -> Self {
        Self { min, max }
    }

    /// The smallest bounds that hold both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: Vec3::from(self.min).min(other.min.into()).into(),
            max: Vec3::from(self.max).max(other.max.into()).into(),
        }
    }

    /// These bounds with every face moved out by `margin`.
    #[inline]
    #[must_use]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min.map(|low| low - margin), max: self.max.map(|high| high + margin) }
    }

    /// Whether these are [`Bounds::EMPTY`].
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min[0] > self.max[0]
    }

    /// Whether all of `other` lies inside.
    pub fn contains(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        if *self == Self::EMPTY {
            return Ok(());
        }
        check_position(self.min)?;
        check_position(self.max)?;
        if (0..3).all(|axis| self.min[axis] <= self.max[axis]) { Ok(()) } else { Err(Invalid::Size) }
    }
}
