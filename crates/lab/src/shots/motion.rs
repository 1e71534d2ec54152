//! How the target was moving at each shot, read from the shots just before and after it.

use std::collections::BTreeMap;

use glam::DVec3;
use hitlab_import::shot_log::LoggedShot;

use super::pose::place;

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
fn telling(vector: DVec3, velocity: DVec3) -> DVec3 {
    if velocity.with_y(0.0).length() >= STILL_MPS { vector.with_y(0.0) } else { vector }
}

/// What is known of how a target moved at one shot.
#[derive(Clone, Copy, Default)]
pub struct TargetMotion {
    pub velocity: Option<DVec3>,
    /// The velocity is not known, or is another at the shots before and after.
    pub is_unsteady: bool,
    /// The nearest shots at this target before and after, in the order of time.
    pub adjacent: [Option<usize>; 2],
}

impl TargetMotion {
    /// A shift of the body, along its path and across it. `None` unless it is known to move.
    pub fn slip(&self, moved: DVec3) -> Option<Slip> {
        let velocity = self.velocity?;
        let (moved, (path, speed_mps)) = (telling(moved, velocity), telling(velocity, velocity).normalize_and_length());
        let along_m = moved.dot(path);
        (speed_mps >= STILL_MPS).then(|| Slip { along_m, across_m: (moved - path * along_m).length(), speed_mps })
    }
}

#[derive(Clone, Copy)]
pub struct Slip {
    pub along_m: f64,
    pub across_m: f64,
    pub speed_mps: f64,
}

impl Slip {
    pub fn offset_ms(self) -> f64 {
        1000.0 * self.along_m / self.speed_mps
    }
}

/// How much a figure of the target had changed `later_ms` after a shot's drawn moment, read between the shots around
/// that time. `change` gives it from that shot to another.
pub fn change_after(
    (shots, motions): (&[LoggedShot], &[TargetMotion]),
    shot: usize,
    later_ms: f64,
    change: impl Fn(&LoggedShot) -> Option<f64>,
) -> Option<f64> {
    let away_ms = |other: usize| Some((shots[other].view_ms? - shots[shot].view_ms?).abs());
    let mut near = shot;
    for _ in 0..MOST_PASSED {
        let far = motions[near].adjacent[usize::from(later_ms > 0.0)]?;
        let (near_ms, far_ms) = away_ms(near).zip(away_ms(far))?;
        if far_ms >= later_ms.abs() {
            let (from, to) = change(&shots[near]).zip(change(&shots[far]))?;
            return Some(from + (to - from) * (later_ms.abs() - near_ms) / (far_ms - near_ms));
        }
        near = far;
    }
    None
}

/// For each shot, its target's velocity: the log's own, or else its neighbors' if the motion was steady.
pub fn motions(shots: &[LoggedShot]) -> Vec<TargetMotion> {
    // A serializer writes zeros for a velocity that was never set.
    let is_logged = shots.iter().any(|shot| shot.velocity.is_some_and(|velocity| velocity != DVec3::ZERO));
    let mut found: Vec<_> = shots
        .iter()
        .map(|shot| TargetMotion { velocity: shot.velocity, is_unsteady: shot.velocity.is_none(), adjacent: [None; 2] })
        .collect();
    for track in tracks(shots) {
        for (place, now) in track.iter().enumerate() {
            let (motion, [before, after]) = (&mut found[now.shot], neighbors(&track, place));
            let around = before.zip(after).map(<[_; 2]>::from);
            let measured = around.and_then(|[before, after]| steady_velocity(before, now, after));
            let is_moving = around.is_some_and(|[before, after]| before.drawn != after.drawn);
            motion.velocity = motion.velocity.filter(|_| is_logged || !is_moving).or(measured);
            let mut logged =
                around.iter().flatten().filter_map(|other| shots[other.shot].velocity).filter(|_| is_logged);
            motion.is_unsteady = motion.velocity.is_none_or(|own| logged.any(|other| !is_alike(own, other, own)));
            motion.adjacent = [before, after].map(|sample| Some(sample?.shot));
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
        let placed = |parts| Some(shot.base + place(parts)?);
        let Some((view_ms, drawn)) = shot.view_ms.zip(placed(&shot.drawn)) else { continue };
        let track = open.entry((shot.file, &shot.row, &shot.trial, &shot.target)).or_default();
        if shot.trial.is_none() && track.last().is_some_and(|last| view_ms < last.view_ms - RESTART_MS) {
            closed.push(std::mem::take(track));
        }
        track.push(MotionSample { shot: index, view_ms, drawn, tested: placed(&shot.tested) });
    }
    closed.extend(open.into_values());
    closed.iter_mut().for_each(|track| track.sort_by(|a, b| a.view_ms.total_cmp(&b.view_ms)));
    closed
}

fn neighbors(track: &[MotionSample], place: usize) -> [Option<&MotionSample>; 2] {
    let now = &track[place];
    let gap_ms = |other: &MotionSample| (other.view_ms - now.view_ms).abs();
    let is_apart = |other: &&MotionSample| gap_ms(other) >= NEIGHBOR_MS[0];
    let is_near = |other: &&MotionSample| gap_ms(other) <= NEIGHBOR_MS[1];
    let before = track[..place].iter().rev().take(MOST_PASSED).find(is_apart).filter(is_near);
    let after = track[place + 1..].iter().take(MOST_PASSED).find(is_apart).filter(is_near);
    [before, after]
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
