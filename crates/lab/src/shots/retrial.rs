//! One logged shot, traced again through both of its poses.

use glam::DVec3;
use hitlab_import::shot_log::{LoggedHitbox, LoggedShot, StatedHit};
use hitlab_sim::assets::zone::Zone;

use super::pose::PoseChange;

/// Poses that differ by less are the same, but for rounding.
pub const SAME_POSE_M: f32 = 0.002;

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
    /// The error of time that it is taken to have: its own offset, or that of the shots like it.
    pub(super) lag_ms: f64,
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
    /// Poses that differ are `Unclear` until the shots of their row have been looked at together.
    pub(super) fn of(shot: &LoggedShot) -> Self {
        let mut retrial = Self {
            seen: zones_hit(shot, &shot.drawn).min(),
            verdict: zones_hit(shot, &shot.tested).min(),
            disputed: is_disputed(shot, shot.seen, &shot.drawn) || is_disputed(shot, shot.verdict, &shot.tested),
            error_m: shifts_m(shot).map(|(_, shift)| shift).reduce(f32::max),
            offset_ms: None,
            lag_ms: 0.0,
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
            (Some(change), _) => {
                let differs = change.error_m >= SAME_POSE_M.into();
                (retrial.fault, retrial.fault_m) = (differs.then_some(PoseFault::Unclear), change.error_m);
            }
            (None, Some(error_m)) => (retrial.fault, retrial.fault_m) = (Some(PoseFault::PoseMismatch), error_m.into()),
            (None, None) => retrial.fault = (!shot.drawn.is_empty()).then_some(PoseFault::NotJudged),
        }
        retrial
    }

    pub fn cap_ms(&self) -> Option<f64> {
        self.observed_cap_ms.or(self.stated_cap_ms)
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
