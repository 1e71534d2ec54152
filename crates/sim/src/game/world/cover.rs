//! How thick a level's walls are along a line: from each front face to the back face that closes it.

use smallvec::SmallVec;

use super::Crossing;
use crate::assets::level::LevelHit;

/// Faces this close along a line are one place: both sides of a shared edge, or two solids that touch.
const SAME_PLACE_M: f32 = 0.0005;

/// `hits` are nearest first. A face that nothing closes, or that closes nothing, is a sheet `sheet_m` thick.
pub fn crossings(hits: &[LevelHit], sheet_m: f32) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    // The crossings that have been entered and not left. The latest is closed first, so a sheet in front of a solid
    // does not take that solid's back.
    let mut open = SmallVec::<[usize; 8]>::new();
    for place in hits.chunk_by(|a, b| b.distance - a.distance < SAME_PLACE_M) {
        let [front, back] = [true, false].map(|is_front| place.iter().find(|hit| hit.is_front == is_front));
        let closed = back.and_then(|back| Some((open.pop()?, back)));
        if let Some((index, back)) = closed {
            let Crossing { leaves, .. } = &mut crossings[index];
            *leaves = back.distance;
        }
        if front.is_some() && (back.is_none() || closed.is_some()) {
            open.push(crossings.len());
        }
        let entered = front.or(back.filter(|_| closed.is_none()));
        crossings.extend(entered.map(|hit| Crossing {
            enters: hit.distance,
            leaves: hit.distance + sheet_m,
            normal: hit.normal,
        }));
    }
    crossings
}
