//! Why a text holds no curve, and the limits of one that does.

use crate::table::BadRow;

pub const MAX_BYTES: usize = 2 << 20;
pub const MAX_CURVES: usize = 256;
/// Points or keys of one curve.
pub const MAX_POINTS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CurveError {
    #[error("there is no curve here: expected x, y points, a curve from Unreal, Unity or Godot, or a profile's JSON")]
    NoCurve,
    #[error("it is larger than the limit of {} MiB, {MAX_CURVES} curves or {MAX_POINTS} points in a curve", MAX_BYTES >> 20)]
    TooLarge,
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error("{place}: {cause}")]
    At { place: String, cause: String },
    #[error(transparent)]
    Row(#[from] BadRow),
}

/// The start of a user's text, fit to quote in a message.
pub fn excerpt(text: &str) -> String {
    text.chars().take(80).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
