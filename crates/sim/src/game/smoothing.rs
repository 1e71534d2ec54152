//! Smoothing of remote players: each is drawn at the mean of its path around the drawn time.

use glam::{Quat, Vec3};
use hitlab_rewind::geometry::Shape;

use super::body::{BodyKey, WorldState};
use crate::time::{Instant, Span};

/// From a body's place at `time` to its mean place within `reach` either side, or as far as `snapshots` go on both.
pub fn shift<'a>(snapshots: impl Iterator<Item = &'a WorldState>, key: BodyKey, time: Instant, reach: Span) -> Vec3 {
    let place = |state: &WorldState| {
        let body = state.body(key.player).filter(|body| body.key == key && body.alive)?;
        Some((state.time, body.motion.position))
    };
    let path: Vec<(Instant, Vec3)> = snapshots.filter_map(place).collect();
    let (Some((first, _)), Some((last, _))) = (path.first(), path.last()) else { return Vec3::ZERO };
    let reach = reach.min(time - *first).min(*last - time);
    if reach <= Span::ZERO {
        return Vec3::ZERO;
    }
    let at = |[(start, from), (end, to)]: [(Instant, Vec3); 2], time: Instant| {
        from.lerp(to, (time - start).ratio(end - start) as f32)
    };
    let now = path.array_windows().find(|[_, (end, _)]| *end >= time).expect("the path goes on past the time");
    let here = at(*now, time);
    let share = |stretch: &[(Instant, Vec3); 2]| {
        let (start, end) = (stretch[0].0.max(time - reach), stretch[1].0.min(time + reach));
        (end > start).then(|| (at(*stretch, start + (end - start) / 2) - here) * (end - start).ratio(reach * 2) as f32)
    };
    path.array_windows().filter_map(share).sum()
}

pub fn move_by(shapes: &mut [Shape], shift: Vec3) {
    shapes.iter_mut().for_each(|shape| *shape = shape.transformed(Quat::IDENTITY.into(), shift.into()));
}
