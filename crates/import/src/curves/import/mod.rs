//! Curves from the formats that [`export`](super::export) writes, from the engines' own files, and from pasted points.

mod error;
mod godot;
mod keyframes;
mod keys;
mod points;
mod profile;
mod read;
mod traced;

pub use error::{CurveError, MAX_BYTES};
pub use read::{FoundCurves, read};
pub use traced::Traced;
