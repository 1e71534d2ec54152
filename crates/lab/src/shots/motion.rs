//! How the target was moving at each shot, read from the shots just before and after it.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use hitlab_import::shot_log::{LoggedHitbox, LoggedShot};
use hitlab_rewind::geometry::Shape;

/// Under this speed, an error of time moves a body too little to measure.
pub const STILL_MPS: f64 = 0.5;
/// A neighbor nearer in time gives a noisy speed, and one further away may hide a turn.
const NEIGHBOR_MS: [f64; 2] = [20.0, 340.0];
/// Pellets may each have a line, so a neighbor is looked for past them, but not for ever.
const MOST_PASSED: usize = 64;
/// The speeds before and after a shot may differ by this share.
const STEADY: f64 = 0.25;
/// A clock that runs back this far has started again.
const RESTART_MS: f64 = 600.0;

/// The middle of a pose's volume. Legs that swing against each other hardly move it.
pub fn middle(parts: &[LoggedHitbox], base: DVec3) -> Option<DVec3> {
    let weighted = parts.iter().map(|part| (Vec3::from(part.shape.center()).as_dvec3(), volume(&part.shape) + 1e-12));
    let (sum, weight) = weighted.fold((DVec3::ZERO, 0.0), |(sum, all), (at, weight)| (sum + at * weight, all + weight));
    (weight > 0.0).then(|| base + sum / weight)
}

fn volume(shape: &Shape) -> f64 {
    let ball = |radius: f32| 4.0 / 3.0 * PI * f64::from(radius).powi(3);
    match *shape {
        Shape::Sphere { radius, .. } => ball(radius),
        Shape::Capsule { a, b, radius } => {
            ball(radius) + PI * f64::from(radius).powi(2) * f64::from(Vec3::from(a).distance(b.into()))
        }
        Shape::Box { half, .. } => 8.0 * Vec3::from(half).as_dvec3().element_product(),
    }
}

/// The part of `vector` that `velocity` is judged on: the level part, unless the body only rises or falls. A jump
/// changes the vertical speed too fast to read from three shots.
pub fn telling(vector: DVec3, velocity: DVec3) -> DVec3 {
    if velocity.with_y(0.0).length() >= STILL_MPS { vector.with_y(0.0) } else { vector }
}

/// For each shot, its target's velocity: the log's own, or else its neighbors' if the motion was steady.
pub fn velocities(shots: &[LoggedShot]) -> Vec<Option<DVec3>> {
    let mut found: Vec<Option<DVec3>> = shots.iter().map(|shot| shot.velocity).collect();
    for track in tracks(shots) {
        for (place, sample) in track.iter().enumerate() {
            found[sample.shot] = found[sample.shot].or_else(|| steady_velocity(&track, place));
        }
    }
    found
}

struct MotionSample {
    shot: usize,
    view_ms: f64,
    drawn: DVec3,
    tested: Option<DVec3>,
}

/// Each target's drawn places, in the order of time.
fn tracks(shots: &[LoggedShot]) -> Vec<Vec<MotionSample>> {
    let (mut open, mut closed) = (BTreeMap::<_, Vec<MotionSample>>::new(), Vec::new());
    for (index, shot) in shots.iter().enumerate() {
        let Some((view_ms, drawn)) = shot.view_ms.zip(middle(&shot.drawn, shot.base)) else { continue };
        let track = open.entry((&shot.row, &shot.trial, &shot.target)).or_default();
        if shot.trial.is_none() && track.last().is_some_and(|last| view_ms < last.view_ms - RESTART_MS) {
            closed.push(std::mem::take(track));
        }
        track.push(MotionSample { shot: index, view_ms, drawn, tested: middle(&shot.tested, shot.base) });
    }
    closed.extend(open.into_values());
    closed.iter_mut().for_each(|track| track.sort_by(|a, b| a.view_ms.total_cmp(&b.view_ms)));
    closed
}

fn steady_velocity(track: &[MotionSample], place: usize) -> Option<DVec3> {
    let now = &track[place];
    let gap_ms = |other: &MotionSample| (other.view_ms - now.view_ms).abs();
    let is_apart = |other: &&MotionSample| gap_ms(other) >= NEIGHBOR_MS[0];
    let is_near = |other: &&MotionSample| gap_ms(other) <= NEIGHBOR_MS[1];
    let before = track[..place].iter().rev().take(MOST_PASSED).find(is_apart).filter(is_near)?;
    let after = track[place + 1..].iter().take(MOST_PASSED).find(is_apart).filter(is_near)?;

    let per_s = |from: &MotionSample, to: &MotionSample| 1000.0 / (to.view_ms - from.view_ms);
    let drawn = |from: &MotionSample, to: &MotionSample| (to.drawn - from.drawn) * per_s(from, to);
    let velocity = drawn(before, after);
    let allowed = (STEADY * telling(velocity, velocity).length()).max(STILL_MPS);
    let is_close = |a: DVec3, b: DVec3| telling(a - b, velocity).length() <= allowed;
    // If the tested poses move otherwise, the target turned between the moment seen and the moment tested.
    let tested = before.tested.zip(after.tested).map(|(from, to)| (to - from) * per_s(before, after));
    let is_steady =
        is_close(drawn(before, now), drawn(now, after)) && tested.is_none_or(|tested| is_close(tested, velocity));
    is_steady.then_some(velocity)
}
