//! One logged shot, traced again through both of its poses.

use glam::DVec3;
use hitlab_import::shot_log::{LoggedHitbox, LoggedShot};
use hitlab_sim::assets::zone::Zone;

use super::motion::{STILL_MPS, middle, telling};

/// Poses that differ by less are the same, but for rounding.
pub const SAME_POSE_M: f32 = 0.002;
/// An error of time carries the whole body along its path. A limb moves faster than the body, but not four times.
const LEAST_CARRIED: f64 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub struct Retrial {
    pub seen: Option<Zone>,
    pub verdict: Option<Zone>,
    /// Whether the log states a hit where the geometry gives a miss, or the reverse.
    pub disputed: bool,
    /// The furthest that any point of a drawn shape is from its place on the tested one.
    pub error_m: Option<f32>,
    /// How much later on the target's path the tested pose lies. Only steady motion shows it.
    pub offset_ms: Option<f64>,
    pub age_ms: Option<f64>,
    pub cap_ms: Option<f64>,
    /// The log does not state the cap, and `cap_ms` is where the offsets begin to grow with age.
    pub cap_is_inferred: bool,
    /// `None` if the poses are the same.
    pub fault: Option<PoseFault>,
    /// This shot alone does not show its fault, and takes that of the shots around it.
    pub fault_is_assumed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RetrialOutcome {
    Confirmed(Zone),
    Lost(PoseFault),
    Phantom(Zone),
    Missed,
}

/// What the difference between the drawn and the tested pose looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PoseFault {
    TimeOffset,
    Cap,
    PoseMismatch,
    /// The server has no pose for the shot.
    NotJudged,
    /// The poses differ, and the log does not show how the target moved.
    Unclear,
    /// The poses are the same, and the ray passes within their rounding.
    Graze,
}

impl PoseFault {
    pub const ALL: [Self; 6] =
        [Self::TimeOffset, Self::Cap, Self::PoseMismatch, Self::NotJudged, Self::Unclear, Self::Graze];

    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        ["time_offset", "cap", "pose_mismatch", "not_judged", "unclear", "graze"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Time offset", "Rewind capped", "Pose mismatch", "Not judged", "Unclear", "Graze"][self as usize]
    }
}

impl Retrial {
    pub fn of(shot: &LoggedShot, velocity: Option<DVec3>) -> Self {
        let (seen, verdict) = (zone_hit(shot, &shot.drawn), zone_hit(shot, &shot.tested));
        let differs = |stated: Option<Option<Zone>>, found: Option<Zone>| {
            stated.is_some_and(|stated| stated.is_some() != found.is_some())
        };
        let error_m = shifts_m(shot).map(|(_, shift)| shift).reduce(f32::max);
        let moved =
            middle(&shot.drawn, shot.base).zip(middle(&shot.tested, shot.base)).map(|(drawn, tested)| tested - drawn);
        let slip =
            moved.zip(velocity).filter(|_| is_same_body(shot)).map(|(moved, velocity)| Slip::new(moved, velocity));
        let fault = match (error_m, &slip) {
            (None, _) => shot.tested.is_empty().then_some(PoseFault::NotJudged).filter(|_| !shot.drawn.is_empty()),
            _ if !is_same_body(shot) => Some(PoseFault::PoseMismatch),
            (Some(..SAME_POSE_M), _) => None,
            (Some(error_m), Some(slip)) if slip.explains(error_m) => Some(PoseFault::TimeOffset),
            (Some(_), Some(_)) => Some(PoseFault::PoseMismatch),
            (Some(_), None) => Some(PoseFault::Unclear),
        };
        let mut retrial = Self {
            seen,
            verdict,
            disputed: differs(shot.seen, seen) || differs(shot.verdict, verdict),
            error_m,
            offset_ms: slip.and_then(|slip| slip.offset_ms),
            age_ms: shot.age_ms(),
            cap_ms: None,
            cap_is_inferred: false,
            fault,
            fault_is_assumed: false,
        };
        shot.max_rewind_ms.into_iter().for_each(|cap_ms| retrial.hold_against(cap_ms));
        retrial
    }

    /// A cap can only make the server test a later moment, and only for a shot that is older than it.
    pub(super) fn hold_against(&mut self, cap_ms: f64) {
        self.cap_ms = Some(cap_ms);
        let is_over = self.age_ms.is_some_and(|age_ms| age_ms > cap_ms);
        let is_late = self.offset_ms.is_none_or(|offset_ms| offset_ms > 0.0);
        if is_over && is_late && matches!(self.fault, Some(PoseFault::TimeOffset | PoseFault::Unclear)) {
            self.fault = Some(PoseFault::Cap);
        }
    }

    pub fn outcome(&self) -> RetrialOutcome {
        match (self.seen, self.verdict) {
            (Some(_), Some(zone)) => RetrialOutcome::Confirmed(zone),
            (Some(_), None) => RetrialOutcome::Lost(self.fault.unwrap_or(PoseFault::Graze)),
            (None, Some(zone)) => RetrialOutcome::Phantom(zone),
            (None, None) => RetrialOutcome::Missed,
        }
    }
}

/// How far the body's middle is off, along its path and across it.
struct Slip {
    along_m: f64,
    across_m: f64,
    /// `None` for a body that stands still.
    offset_ms: Option<f64>,
}

impl Slip {
    fn new(moved: DVec3, velocity: DVec3) -> Self {
        let (moved, (path, speed_mps)) = (telling(moved, velocity), telling(velocity, velocity).normalize_and_length());
        let along_m = moved.dot(path);
        let offset_ms = (speed_mps >= STILL_MPS).then(|| 1000.0 * along_m / speed_mps);
        Self { along_m, across_m: (moved - path * along_m).length(), offset_ms }
    }

    fn explains(&self, error_m: f32) -> bool {
        let along_m = self.along_m.abs();
        self.offset_ms.is_some() && along_m >= LEAST_CARRIED * f64::from(error_m) && self.across_m <= along_m
    }
}

/// Whether both sides list the same kinds of shape.
pub(super) fn is_same_body(shot: &LoggedShot) -> bool {
    let kind = |part: &LoggedHitbox| std::mem::discriminant(&part.shape);
    shot.drawn.iter().map(kind).eq(shot.tested.iter().map(kind))
}

/// Each shape's zone, and how far it is from its drawn place.
pub(super) fn shifts_m(shot: &LoggedShot) -> impl Iterator<Item = (Zone, f32)> {
    shot.drawn.iter().zip(&shot.tested).map(|(drawn, tested)| (drawn.zone, drawn.shape.farthest_shift(&tested.shape)))
}

/// Pellets count as one shot, in the most vital zone that any of them hit.
fn zone_hit(shot: &LoggedShot, parts: &[LoggedHitbox]) -> Option<Zone> {
    shot.rays.iter().filter_map(|ray| shot.first_touch(ray, parts)).map(|(zone, _)| zone).min()
}

/// The largest error of a hitbox in this zone.
pub fn error_in(shot: &LoggedShot, zone: Zone) -> Option<f32> {
    shifts_m(shot).filter(|(own, _)| *own == zone).map(|(_, shift)| shift).reduce(f32::max)
}
