//! How a history gets poses from a game, and what it keeps of them.

use std::convert::Infallible;

use super::Part;
use crate::geometry::Bounds;

/// Works out a body's hitboxes from a small state. Both functions must depend on the state alone.
///
/// ```
/// use hitlab_rewind::geometry::{Bounds, Ray, Shape};
/// use hitlab_rewind::{Animation, Body, BodyId, Capacity, History, Moment, Part, Strategy};
///
/// struct Soldier;
///
/// impl Animation for Soldier {
///     type State = [f32; 3];
///
///     fn pose(&self, &[x, y, z]: &[f32; 3], parts: &mut Vec<Part>) {
///         parts.push(Part::new(0, Shape::Sphere { center: [x, y + 1.6, z], radius: 0.12 }, 0));
///         parts.push(Part::new(1, Shape::Capsule { a: [x, y + 0.3, z], b: [x, y + 1.2, z], radius: 0.25 }, 1));
///     }
///
///     fn bounds(&self, &[x, y, z]: &[f32; 3]) -> Bounds {
///         Bounds::new([x - 0.3, y, z - 0.3], [x + 0.3, y + 1.8, z + 0.3])
///     }
/// }
///
/// let mut history = History::new(Soldier, Strategy::AnimationState, Capacity::ticks(16));
/// history.record(0, [Body::new(BodyId(1), [0.0, 0.0, -10.0])])?;
/// let shot = Ray::new([0.0, 1.0, 0.0], [0.0, 0.0, -1.0], 100.0)?;
/// assert_eq!(history.at(Moment::tick(0))?.cast_ray(&shot).map(|hit| hit.zone), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Animation {
    /// All that a pose depends on.
    type State;

    /// Appends the body's parts to `parts`, which is empty.
    fn pose(&self, state: &Self::State, parts: &mut Vec<Part>);

    /// Bounds that hold the [`Shape::bounds`](crate::geometry::Shape::bounds) of every part of the pose, found without
    /// working the pose out. Loose ones cost time. Ones that are too tight lose hits, which a debug build asserts on.
    fn bounds(&self, state: &Self::State) -> Bounds;
}

/// Stands in for an [`Animation`] in a history that is handed whole poses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReadyMade;

impl Animation for ReadyMade {
    type State = Infallible;

    fn pose(&self, state: &Infallible, _: &mut Vec<Part>) {
        match *state {}
    }

    fn bounds(&self, state: &Infallible) -> Bounds {
        match *state {}
    }
}

/// What a history keeps. All give the same verdicts, and differ in when the work is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Poses every body at every tick and keeps the shapes. The fastest queries, and the most memory.
    #[default]
    StoredPoses,
    /// Keeps states and each tick's bounds, and poses only the bodies whose bounds a query touches.
    AnimationState,
    /// Keeps states, and poses the bodies whose bounds, swept over the whole history, a query touches.
    SweptBounds,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: &[Self] = &[Self::StoredPoses, Self::AnimationState, Self::SweptBounds];

    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::StoredPoses => "poses",
            Self::AnimationState => "state",
            Self::SweptBounds => "swept",
        }
    }
}
