//! An engine's keys, and the line that they draw.

use super::error::{CurveError, MAX_POINTS};
use super::traced::Traced;

/// A piece that bends is followed by up to this many straight ones.
const PARTS: usize = 32;
/// A step rises within this share of the curve's width, since a profile's curve has no jumps.
const STEP_WIDTH: f32 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
pub enum CurvePiece {
    Cubic,
    Straight,
    Step,
}

#[derive(Clone, Copy)]
pub enum HandleReach {
    /// Of the piece's width.
    Share(f32),
    Length(f32),
}

#[derive(Clone, Copy)]
pub struct EngineKey {
    pub x: f32,
    pub y: f32,
    /// Coming in, and going out. An infinite one makes a step, as in Unity.
    pub slopes: [f32; 2],
    pub reaches: [HandleReach; 2],
    /// The piece that starts here.
    pub piece: CurvePiece,
}

impl HandleReach {
    /// What every engine uses unless told otherwise.
    pub const USUAL: Self = Self::Share(1.0 / 3.0);

    fn along_x(self, slope: f32, width: f32) -> f32 {
        match self {
            Self::Share(share) => share * width,
            Self::Length(length) => length / (1.0 + slope * slope).sqrt(),
        }
        .clamp(0.0, width)
    }
}

/// Points along the pieces between keys.
pub fn trace(name: &str, mut keys: Vec<EngineKey>) -> Result<Traced, CurveError> {
    keys.sort_by(|a, b| a.x.total_cmp(&b.x));
    let (Some(first), Some(last), ..=MAX_POINTS) = (keys.first(), keys.last(), keys.len()) else {
        return Err(if keys.is_empty() { CurveError::NoCurve } else { CurveError::TooLarge });
    };
    let (parts, mut points) = ((MAX_POINTS / keys.len()).min(PARTS), vec![[first.x, first.y]]);
    let (mut steps, mut dips) = (false, false);
    for pair in keys.windows(2) {
        let [from, to] = [pair[0], pair[1]];
        let (width, rise, slopes) = (to.x - from.x, to.y - from.y, [from.slopes[1], to.slopes[0]]);
        if from.piece == CurvePiece::Step || slopes.iter().any(|slope| slope.is_infinite()) {
            points.push([to.x - (STEP_WIDTH * (last.x - first.x)).min(width / 2.0), from.y]);
            steps |= rise != 0.0;
        } else if from.piece == CurvePiece::Cubic && slopes.iter().any(|slope| (slope * width - rise).abs() > 1e-5) {
            let (out, into) = (from.reaches[1].along_x(slopes[0], width), to.reaches[0].along_x(slopes[1], width));
            let handles = [[from.x + out, from.y + out * slopes[0]], [to.x - into, to.y - into * slopes[1]]];
            for t in (1..parts).map(|part| part as f32 / parts as f32) {
                let u = 1.0 - t;
                let along = |axis: usize, start: f32, end: f32| {
                    u * u * u * start + 3.0 * u * t * (u * handles[0][axis] + t * handles[1][axis]) + t * t * t * end
                };
                let y = along(1, from.y, to.y);
                dips |= y < -1e-3;
                points.push([along(0, from.x, to.x), y.max(0.0)]);
            }
        }
        points.push([to.x, to.y]);
    }
    let notes =
        [(steps, "Each step is made a steep ramp."), (dips, "Where it swings below 0 between keys, it is cut off.")];
    Ok(Traced {
        notes: notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()).collect(),
        highest_key: keys.iter().map(|key| key.y).fold(0.0, f32::max),
        ..Traced::new(name, points, true)?
    })
}
