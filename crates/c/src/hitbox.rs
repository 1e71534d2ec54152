//! Hitboxes, and hits on them, as C holds them.

use hitlab_rewind::geometry::Shape;
use hitlab_rewind::{Hit, Part};

use crate::arguments::invalid;
use crate::guard::HitlabStatus;
use crate::plain::HitlabVec3;

/// Stored as a uint32_t.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum HitlabShapeKind {
    Sphere = 0,
    Capsule = 1,
    Box = 2,
}

/// One shape of a body, in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabHitbox {
    /// Names it within its body, from tick to tick. Hitboxes with the same id are blended.
    pub id: u32,
    /// Any tag, handed back with a hit. Usually a HitlabZone.
    pub zone: u32,
    /// A HitlabShapeKind.
    pub kind: u32,
    /// The center, or for a capsule the center of one cap.
    pub a: HitlabVec3,
    /// The center of a capsule's other cap, or half a box's size along its own axes.
    pub b: HitlabVec3,
    /// Of a sphere or a capsule.
    pub radius: f32,
    /// Of a box: a unit quaternion x, y, z, w.
    pub rotation: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabHit {
    /// If false, it is a miss and the rest is zero.
    pub hit: bool,
    pub body: u64,
    /// As it was at that moment.
    pub hitbox: HitlabHitbox,
    /// Along the ray, or from the center of an overlap. 0 for a query that starts inside.
    pub distance: f32,
    pub point: HitlabVec3,
    pub normal: HitlabVec3,
}

impl HitlabHitbox {
    pub(crate) fn part(&self) -> Result<Part, HitlabStatus> {
        let (a, b, radius) = (self.a.array(), self.b.array(), self.radius);
        let shapes = [
            Shape::Sphere { center: a, radius },
            Shape::Capsule { a, b, radius },
            Shape::Box { center: a, half: b, rotation: self.rotation },
        ];
        let unknown =
            || invalid(format_args!("hitbox {} has kind {}, which is no HitlabShapeKind", self.id, self.kind));
        Ok(Part::new(self.id, *shapes.get(self.kind as usize).ok_or_else(unknown)?, self.zone))
    }

    pub(crate) fn of(part: &Part) -> Self {
        let (kind, a, b, radius, rotation) = match part.shape {
            Shape::Sphere { center, radius } => (HitlabShapeKind::Sphere, center, [0.0; 3], radius, [0.0; 4]),
            Shape::Capsule { a, b, radius } => (HitlabShapeKind::Capsule, a, b, radius, [0.0; 4]),
            Shape::Box { center, half, rotation } => (HitlabShapeKind::Box, center, half, 0.0, rotation),
        };
        let [a, b] = [a, b].map(HitlabVec3::of);
        Self { id: part.id, zone: part.zone, kind: kind as u32, a, b, radius, rotation }
    }
}

impl HitlabHit {
    pub(crate) fn of(hit: &Hit) -> Self {
        Self {
            hit: true,
            body: hit.body.0,
            hitbox: HitlabHitbox::of(&Part::new(hit.part, hit.shape, hit.zone)),
            distance: hit.distance,
            point: HitlabVec3::of(hit.point),
            normal: HitlabVec3::of(hit.normal),
        }
    }
}
