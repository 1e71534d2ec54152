//! How the target was moving at each shot, read from the shots just before and after it.

use std::collections::BTreeMap;

use glam::DVec3;
use hitlab_import::shot_log::LoggedShot;

use super::pose::{middle, turn_between};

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

/// The part of `vector` that `velocity` is judged on: the level part, unless the body only rises or falls. A jump
/// changes the vertical speed too fast to read from three shots.
pub fn telling(vector: DVec3, velocity: DVec3) -> DVec3 {
    if velocity.with_y(0.0).length() >= STILL_MPS { vector.with_y(0.0) } else { vector }
}

/// What is known of how a target moved at one shot.
#[derive(Clone, Copy, Default)]
pub struct TargetMotion {
    pub velocity: Option<DVec3>,
    /// The velocity is not known, or is another at the shots before and after.
    pub is_unsteady: bool,
    /// About the vertical, in radians a second.
    pub turn_rate: Option<f64>,
}

/// For each shot, its target's velocity: the log's own, or else its neighbors' if the motion was steady.
pub fn motions(shots: &[LoggedShot]) -> Vec<TargetMotion> {
    // A serializer writes zeros for a velocity that was never set.
    let is_logged = shots.iter().any(|shot| shot.velocity.is_some_and(|velocity| velocity != DVec3::ZERO));
    let mut found: Vec<_> = shots
        .iter()
        .map(|shot| TargetMotion { velocity: shot.velocity, is_unsteady: shot.velocity.is_none(), turn_rate: None })
        .collect();
    for track in tracks(shots) {
        for (place, now) in track.iter().enumerate() {
            let (motion, around) = (&mut found[now.shot], neighbors(&track, place));
            let measured = around.and_then(|[before, after]| steady_velocity(before, now, after));
            let is_moving = around.is_some_and(|[before, after]| before.drawn != after.drawn);
            motion.velocity = motion.velocity.filter(|_| is_logged || !is_moving).or(measured);
            let mut logged =
                around.iter().flatten().filter_map(|other| shots[other.shot].velocity).filter(|_| is_logged);
            motion.is_unsteady = motion.velocity.is_none_or(|own| logged.any(|other| !is_alike(own, other, own)));
            motion.turn_rate = around.and_then(|[before, after]| steady_turn(shots, [before, now, after]));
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
        let track = open.entry((shot.file, &shot.row, &shot.trial, &shot.target)).or_default();
        if shot.trial.is_none() && track.last().is_some_and(|last| view_ms < last.view_ms - RESTART_MS) {
            closed.push(std::mem::take(track));
        }
        track.push(MotionSample { shot: index, view_ms, drawn, tested: middle(&shot.tested, shot.base) });
    }
    closed.extend(open.into_values());
    closed.iter_mut().for_each(|track| track.sort_by(|a, b| a.view_ms.total_cmp(&b.view_ms)));
    closed
}

fn neighbors(track: &[MotionSample], place: usize) -> Option<[&MotionSample; 2]> {
    let now = &track[place];
    let gap_ms = |other: &MotionSample| (other.view_ms - now.view_ms).abs();
    let is_apart = |other: &&MotionSample| gap_ms(other) >= NEIGHBOR_MS[0];
    let is_near = |other: &&MotionSample| gap_ms(other) <= NEIGHBOR_MS[1];
    let before = track[..place].iter().rev().take(MOST_PASSED).find(is_apart).filter(is_near)?;
    let after = track[place + 1..].iter().take(MOST_PASSED).find(is_apart).filter(is_near)?;
    Some([before, after])
}

fn steady_turn(shots: &[LoggedShot], samples: [&MotionSample; 3]) -> Option<f64> {
    let [first, second] = [0, 1].map(|at| {
        let (from, to) = (samples[at], samples[at + 1]);
        Some(1000.0 * turn_between(&shots[from.shot].drawn, &shots[to.shot].drawn)? / (to.view_ms - from.view_ms))
    });
    let (first, second) = first.zip(second)?;
    ((first - second).abs() <= STEADY * (first + second).abs() + 0.05).then_some(first.midpoint(second))
}

fn steady_velocity(before: &MotionSample, now: &MotionSample, after: &MotionSample) -> Option<DVec3> {
    let per_s = |from: &MotionSample, to: &MotionSample| 1000.0 / (to.view_ms - from.view_ms);
    let drawn = |from: &MotionSample, to: &MotionSample| (to.drawn - from.drawn) * per_s(from, to);
    let velocity = drawn(before, after);
    let is_close = |a: DVec3, b: DVec3| is_alike(a, b, velocity);
    // If the tested poses move otherwise, the target turned between the moment seen and the moment tested.
    let tested = before.tested.zip(after.tested).map(|(from, to)| (to - from) * per_s(before, after));
    let is_steady =
        is_close(drawn(before, now), drawn(now, after)) && tested.is_none_or(|tested| is_close(tested, velocity));
    is_steady.then_some(velocity)
}

/// Whether two velocities are the same, for a target that moves at `usual`.
fn is_alike(a: DVec3, b: DVec3, usual: DVec3) -> bool {
    telling(a - b, usual).length() <= (STEADY * telling(usual, usual).length()).max(STILL_MPS)
}
