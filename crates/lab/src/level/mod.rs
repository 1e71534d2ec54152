//! Measurements of a map: its angles, its sight lines, and what happens in matches on it.

mod angles;
mod matches;
mod progress;
mod sight_lines;

pub use angles::{Angle, AngleMap, NoAngleMap, PlaceRisk};
pub use matches::{KillPlace, MatchLog};
pub use sight_lines::{SightLine, SightLines};
