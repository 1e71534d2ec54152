//! What a game hands over each tick: bodies, the parts that make up their poses, and why they may be refused.

use crate::geometry::{Invalid, Shape};

/// Names a body from tick to tick. Give each life its own, and a shot at the old life cannot hurt the new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

impl BodyId {
    /// The body that a hit on the static world reports. No recorded body may use it.
    pub const WORLD: Self = Self(u64::MAX);
}

/// One hitbox of a body, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Names the part within its body, from tick to tick. Parts with the same id are blended, so a part is removed or
    /// disabled by leaving it out of the pose.
    pub id: u32,
    /// Where it is.
    pub shape: Shape,
    /// Any tag of the game's, handed back with a hit.
    pub zone: u32,
}

impl Part {
    /// `id` is usually the shape's index in the character's list.
    pub const fn new(id: u32, shape: Shape, zone: u32) -> Self {
        Self { id, shape, zone }
    }
}

/// A player, a door or anything else that moves, as it is at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body<S> {
    /// Its name.
    pub id: BodyId,
    /// Its animation state, or its parts.
    pub state: S,
    /// One bit for each layer it is on. On no layer it is disabled: it still has a pose, but no query hits it.
    pub layers: u32,
    /// It jumped here since the last tick, so no pose lies between the two.
    pub teleported: bool,
}

impl<S> Body<S> {
    /// A body on layer bit `1`.
    pub const fn new(id: BodyId, state: S) -> Self {
        Self { id, state, layers: 1, teleported: false }
    }

    /// All but the state.
    pub(super) fn head(&self) -> Body<()> {
        Body { id: self.id, state: (), layers: self.layers, teleported: self.teleported }
    }

    /// Sets [`Body::layers`].
    #[must_use]
    pub fn on_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets [`Body::teleported`].
    #[must_use]
    pub fn teleported(self, teleported: bool) -> Self {
        Self { teleported, ..self }
    }
}

pub(super) fn validate(body: BodyId, parts: &[Part]) -> Result<(), RecordError> {
    parts
        .iter()
        .try_for_each(|part| part.shape.validate().map_err(|cause| RecordError::Shape { body, part: part.id, cause }))
}

/// Why a tick was not recorded. The history is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// Ticks must increase. To record one again, call [`History::forget_from`](crate::History::forget_from) first.
    #[error("tick {tick} is not after the newest one, {newest}")]
    NotNewer { tick: u32, newest: u32 },
    /// Two bodies have the same id, or one has [`BodyId::WORLD`].
    #[error("the body id {} is already taken", .0.0)]
    IdTaken(BodyId),
    /// A part's shape is not valid.
    #[error("part {part} of body {}: {cause}", .body.0)]
    Shape { body: BodyId, part: u32, cause: Invalid },
    /// [`Animation::bounds`](crate::Animation::bounds) gave bounds that are not valid.
    #[error("the bounds of body {}: {cause}", .body.0)]
    Bounds { body: BodyId, cause: Invalid },
}
