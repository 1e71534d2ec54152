//! One logged shot, traced again through both of its poses.

use glam::DVec3;
use hitlab_import::shot_log::{LoggedHitbox, LoggedShot, StatedHit};
use hitlab_sim::assets::zone::Zone;

use super::motion::{STILL_MPS, TargetMotion, telling};
use super::pose::PoseChange;

/// Poses that differ by less are the same, but for rounding.
pub const SAME_POSE_M: f32 = 0.002;
/// An error of time carries the whole body along its path. A limb moves faster than the body, but not four times.
const LEAST_CARRIED: f64 = 0.25;
/// A turn of more radians than this, beyond what a time offset gives, is a fault of its own.
const STRAY_TURN: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Retrial {
    pub seen: Option<Zone>,
    pub verdict: Option<Zone>,
    /// Whether the log states another zone, hit or miss than the geometry gives.
    pub disputed: bool,
    /// The furthest that any point of a drawn shape is from its place on the tested one.
    pub error_m: Option<f32>,
    /// How much later on the target's path the tested pose lies. Only steady motion shows it.
    pub offset_ms: Option<f64>,
    pub age_ms: Option<f64>,
    pub stated_cap_ms: Option<f64>,
    /// The age past which the offsets of this shot's kind grow with age.
    pub observed_cap_ms: Option<f64>,
    /// The fixed offset in space that it has, tested minus drawn.
    pub position_m: Option<DVec3>,
    pub(super) change: Option<PoseChange>,
    /// The fault behind most of its error. `None` if the poses are the same.
    pub fault: Option<PoseFault>,
    /// The error that `fault` accounts for.
    pub(super) fault_m: f64,
    /// Its other faults, each with its error.
    pub(super) lesser: Vec<(PoseFault, f64)>,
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
    PositionOffset,
    /// The body is in its place, and turned another way.
    Facing,
    /// The poses are the same, and the ray passes within their rounding.
    Graze,
}

impl PoseFault {
    pub const ALL: [Self; 8] = [
        Self::TimeOffset,
        Self::Cap,
        Self::PoseMismatch,
        Self::NotJudged,
        Self::Unclear,
        Self::PositionOffset,
        Self::Facing,
        Self::Graze,
    ];

    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        ["time_offset", "cap", "pose_mismatch", "not_judged", "unclear", "position_offset", "facing", "graze"]
            [self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Time offset", "Rewind capped", "Pose mismatch", "Not judged", "Unclear", "Position offset", "Facing", "Graze"]
            [self as usize]
    }
}

impl Retrial {
    pub(super) fn of(shot: &LoggedShot, motion: TargetMotion) -> Self {
        let mut retrial = Self {
            seen: zones_hit(shot, &shot.drawn).min(),
            verdict: zones_hit(shot, &shot.tested).min(),
            disputed: is_disputed(shot, shot.seen, &shot.drawn) || is_disputed(shot, shot.verdict, &shot.tested),
            error_m: shifts_m(shot).map(|(_, shift)| shift).reduce(f32::max),
            offset_ms: None,
            age_ms: shot.age_ms(),
            stated_cap_ms: shot.max_rewind_ms,
            observed_cap_ms: None,
            position_m: None,
            change: PoseChange::between(&shot.drawn, &shot.tested),
            fault: None,
            fault_m: 0.0,
            lesser: Vec::new(),
            fault_is_assumed: false,
        };
        match (retrial.change, retrial.error_m) {
            (Some(change), _) => retrial.explain(change, motion, SAME_POSE_M.into()),
            (None, Some(error_m)) => (retrial.fault, retrial.fault_m) = (Some(PoseFault::PoseMismatch), error_m.into()),
            (None, None) => retrial.fault = (!shot.drawn.is_empty()).then_some(PoseFault::NotJudged),
        }
        retrial
    }

    fn explain(&mut self, change: PoseChange, motion: TargetMotion, same_m: f64) {
        let slip = motion.velocity.map(|velocity| Slip::new(change.moved, velocity));
        self.offset_ms = slip.as_ref().and_then(|slip| slip.offset_ms);
        let turns_in_place = change.turn.is_some() && change.moved.length() < LEAST_CARRIED * change.error_m;
        self.fault = match slip {
            _ if change.error_m < same_m => None,
            Some(slip) if slip.explains(change.error_m) => Some(PoseFault::TimeOffset),
            _ if turns_in_place => Some(PoseFault::Facing),
            Some(_) => Some(PoseFault::PoseMismatch),
            None => Some(PoseFault::Unclear),
        };
        (self.fault_m, self.lesser) = (change.error_m, Vec::new());
        // A time offset turns the body too, by as much as it turned in that time.
        if let (Some(turn), Some(rate), Some(offset_ms)) = (change.turn, motion.turn_rate, self.offset_ms) {
            let expected = rate * offset_ms / 1000.0;
            let is_stray = (turn - expected).abs() > STRAY_TURN.max(0.75 * expected.abs());
            if self.fault == Some(PoseFault::TimeOffset) && is_stray {
                (self.fault_m, self.lesser) = (change.moved.length(), vec![(PoseFault::Facing, change.unshifted_m)]);
            } else if self.fault == Some(PoseFault::Facing) && is_stray && change.moved.length() > 0.02 {
                self.lesser.push((PoseFault::TimeOffset, change.moved.length()));
            }
        }
    }

    /// Gives the shot this fixed offset, and looks for the fault in what is left.
    pub(super) fn take_out(&mut self, offset_m: DVec3, shot: &LoggedShot, motion: TargetMotion) {
        let tested: Vec<LoggedHitbox> = shot.tested.iter().map(|part| part.moved(-offset_m)).collect();
        if let Some(change) = PoseChange::between(&shot.drawn, &tested) {
            self.explain(change, motion, (0.1 * offset_m.length()).max(SAME_POSE_M.into()));
            self.lesser.push((PoseFault::PositionOffset, offset_m.length()));
            self.position_m = Some(offset_m);
        }
    }

    pub fn cap_ms(&self) -> Option<f64> {
        self.observed_cap_ms.or(self.stated_cap_ms)
    }

    /// A cap makes the server test a later moment, by as much as the shot is older than it.
    pub(super) fn hold_against_cap(&mut self) {
        let Some(excess_ms) = self.age_ms.zip(self.cap_ms()).map(|(age_ms, cap_ms)| age_ms - cap_ms) else { return };
        let fits = self
            .offset_ms
            .is_none_or(|offset_ms| offset_ms > 0.0 && (offset_ms - excess_ms).abs() < 8.0 + 0.25 * offset_ms);
        if excess_ms > 0.0 && fits && matches!(self.fault, Some(PoseFault::TimeOffset | PoseFault::Unclear)) {
            self.fault = Some(PoseFault::Cap);
        }
    }

    /// Puts the fault with the most error first.
    pub(super) fn rank_faults(&mut self) {
        let mut all: Vec<_> = self.faults().collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((fault, fault_m)) = all.pop() {
            self.fault_is_assumed &= self.fault == Some(fault);
            (self.fault, self.fault_m, self.lesser) = (Some(fault), fault_m, all);
        }
    }

    /// Each with the error that it accounts for.
    pub(super) fn faults(&self) -> impl Iterator<Item = (PoseFault, f64)> {
        self.fault.map(|fault| (fault, self.fault_m)).into_iter().chain(self.lesser.iter().copied())
    }

    pub(super) fn has(&self, fault: PoseFault) -> bool {
        self.faults().any(|(own, _)| own == fault)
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

    fn explains(&self, error_m: f64) -> bool {
        let along_m = self.along_m.abs();
        self.offset_ms.is_some() && along_m >= LEAST_CARRIED * error_m && self.across_m <= along_m
    }
}

/// Each shape's zone, and how far it is from its drawn place.
pub(super) fn shifts_m(shot: &LoggedShot) -> impl Iterator<Item = (Zone, f32)> {
    shot.drawn.iter().zip(&shot.tested).map(|(drawn, tested)| (drawn.zone, drawn.shape.farthest_shift(&tested.shape)))
}

/// One for each pellet that hits. The shot counts in the most vital of them.
fn zones_hit(shot: &LoggedShot, parts: &[LoggedHitbox]) -> impl Iterator<Item = Zone> {
    shot.rays.iter().filter_map(|ray| shot.first_touch(ray, parts)).map(|(zone, _)| zone)
}

pub(super) fn is_disputed(shot: &LoggedShot, stated: Option<StatedHit>, parts: &[LoggedHitbox]) -> bool {
    let mut found = zones_hit(shot, parts);
    match stated {
        None => false,
        Some(StatedHit::Miss) => found.next().is_some(),
        Some(StatedHit::Somewhere) => found.next().is_none(),
        Some(StatedHit::In(zone)) => found.all(|own| own != zone),
    }
}

/// The largest error of a hitbox in this zone.
pub fn error_in(shot: &LoggedShot, zone: Zone) -> Option<f32> {
    shifts_m(shot).filter(|(own, _)| *own == zone).map(|(_, shift)| shift).reduce(f32::max)
}
