//! Why a model cannot be a level. The caller puts the file's name in front.

use glam::Vec3;
use hitlab_sim::assets::level::{BadLevel, LEVEL_REACH_M};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LevelError {
    #[error("it has no triangles that collide")]
    Empty,
    #[error(transparent)]
    Level(#[from] BadLevel),
    /// A question: giving any scale answers it.
    #[error("it is {} m, too {} for a level. Is it in other units? Give a scale, such as {suggested}, or 1 to keep its size", sides(size), if *suggested < 1.0 { "large" } else { "small" })]
    Scale { size: Vec3, suggested: f32 },
    /// A question: naming the axis answers it.
    #[error("it is {} m, and its floors seem to face along Z. Is Z up? Say which axis is up", sides(size))]
    OnItsSide { size: Vec3 },
    #[error(
        "it reaches {reach_m:.0} m from the origin, and the limit is {LEVEL_REACH_M} m. Scale it down, or move it to the origin"
    )]
    TooFar { reach_m: f32 },
    #[error("it has nothing to stand on: no floor of {least_m2} m² slopes less than 46° and has room for a player{}", if *faces_down { ". Its flat faces point down, so their normals may be flipped" } else { "" })]
    NoFloor { least_m2: f32, faces_down: bool },
    #[error("its node {name:?} is at {:.1}, {:.1}, {:.1}, where a player cannot stand", position.x, position.y, position.z)]
    Stranded { name: String, position: Vec3 },
    #[error("it cannot be drawn: {0}")]
    Undrawable(String),
    #[error("it names {count} {what}; the limit is {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
}

fn sides(size: &Vec3) -> String {
    size.to_array()
        .map(|meters| if meters < 10.0 { format!("{meters:.2}") } else { format!("{meters:.0}") })
        .join(" by ")
}
