//! What a query found.

use std::cmp::Ordering;

use super::{BodyId, Part};
use crate::geometry::{Contact, Shape};

/// A part that a query touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Whose part it is, or [`BodyId::WORLD`].
    pub body: BodyId,
    /// The part's [`Part::id`].
    pub part: u32,
    /// The part's [`Part::zone`].
    pub zone: u32,
    /// The part's shape at that moment.
    pub shape: Shape,
    /// How far along the ray, or for an overlap how far from the center. 0 for a query that starts inside.
    pub distance: f32,
    /// The point of the shape that was touched.
    pub point: [f32; 3],
    /// The shape's outward unit normal there.
    pub normal: [f32; 3],
    /// The body's and the part's place in the order of recording, which settles ties.
    rank: [u32; 2],
}

impl Hit {
    /// The x and y of [`Hit::point`].
    pub fn point_2d(&self) -> [f32; 2] {
        [self.point[0], self.point[1]]
    }

    /// The x and y of [`Hit::normal`].
    pub fn normal_2d(&self) -> [f32; 2] {
        [self.normal[0], self.normal[1]]
    }

    #[inline(always)]
    pub(super) fn new(body: BodyId, part: &Part, rank: [usize; 2], contact: Contact) -> Self {
        let (Contact { distance, point, normal }, rank) = (contact, [rank[0] as u32, rank[1] as u32]);
        Self { body, part: part.id, zone: part.zone, shape: part.shape, distance, point, normal, rank }
    }

    #[inline(always)]
    pub(super) fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.rank.cmp(&other.rank))
    }
}
