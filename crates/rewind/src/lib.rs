//! Lag compensation: a history of every body's hitboxes, and queries against any moment in it.
//!
//! Record the bodies once a tick. When a shot arrives, ask for the [`Moment`] that the shooter's screen showed and
//! cast against it. Nothing is moved, so any number of threads may query at once.
//!
//! ```
//! use hitlab_rewind::geometry::{Ray, Shape};
//! use hitlab_rewind::{Body, BodyId, Capacity, History, Moment, Part};
//!
//! const HEAD: u32 = 0;
//! let runner = BodyId(7);
//! let mut history = History::of_poses(Capacity::ticks(16));
//! for tick in 0..10 {
//!     let head = Shape::Sphere { center: [tick as f32, 1.6, -20.0], radius: 0.125 };
//!     history.record_poses(tick, [Body::new(runner, [Part::new(0, head, HEAD)])])?;
//! }
//!
//! // The shooter drew the runner halfway between the snapshots of ticks 2 and 4.
//! let shot = Ray::new([3.0, 1.6, 0.0], [0.0, 0.0, -1.0], 100.0)?;
//! let hit = history.at(Moment::new(2, 4, 0.5))?.cast_ray(&shot).expect("it was on target then");
//! assert_eq!((hit.body, hit.zone), (runner, HEAD));
//! assert!(history.at(Moment::tick(9))?.cast_ray(&shot).is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A verdict is, bit for bit, what [`Shape::blend`] and [`Shape::cast_ray`] give over every shape in the order it was
//! recorded, with ties to the first. A client that traces what it drew with those two gets the server's answer.
//!
//! A game with ready-made poses starts from [`History::of_poses`]. One that can work out a pose from a small state
//! implements [`Animation`] and picks a [`Strategy`].
//!
//! [`Shape::blend`]: crate::geometry::Shape::blend
//! [`Shape::cast_ray`]: crate::geometry::Shape::cast_ray

mod aabb;
mod animation;
mod body;
mod frame;
pub mod geometry;
mod history;
mod hit;
mod moment;
mod plane;
mod pose_store;
mod query;
mod ray_basis;
mod scene;
mod search;
mod swept;
mod tree;
mod world;

pub use animation::{Animation, ReadyMade, Strategy};
pub use body::{Body, BodyId, Part, RecordError};
pub use history::{Capacity, History};
pub use hit::Hit;
pub use moment::{Moment, OutOfHistory};
pub use plane::Plane;
pub use query::Rewound;

/// How many shapes or bounds are tested by one vector instruction.
const LANES: usize = 8;

fn bytes_of<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

/// The positions of the set bits, lowest first.
#[inline]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
