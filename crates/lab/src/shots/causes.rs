//! Gives each shot of a row its faults. An error of time comes first, since it also turns and bends a body. What it cannot
//! account for is a fault of its own.

use glam::DVec3;
use hitlab_import::shot_log::LoggedShot;
use hitlab_sim::quantile::percentile;

use super::motion::{Slip, TargetMotion};
use super::pose::PoseChange;
use super::retrial::{PoseFault, Retrial, SAME_POSE_M};
use super::timing::{OffsetLaw, agree};
use super::unrewound::{self, BodyFigure, LaggedShot};

/// An error of time that is smaller is none.
const LEAST_LAG_MS: f64 = 0.25;
/// A shot whose blur could hide a larger error of time does not show that it has none.
const BLURRED_MS: f64 = 15.0;
/// An error of time may be measured this much too small.
const MISREAD_S: f64 = 0.003;
/// Over three turns a second, in radians.
const FASTEST_TURN: f64 = 20.0;
/// How fast a limb moves on a body that stands, and how fast a body rises or falls.
const FASTEST_LIMB_MPS: f64 = 8.0;

/// One shot's change of pose, with any fixed offset taken out.
struct ShotReading {
    shot: usize,
    change: PoseChange,
    motion: TargetMotion,
    slip: Option<Slip>,
    age_ms: Option<f64>,
    /// A difference under this is rounding.
    same_m: f64,
}

/// The error of time that a shot is taken to have.
#[derive(Clone, Copy)]
enum ShotLag {
    None,
    Measured(f64),
    /// That of the shots like it: as it usually is, and at its largest.
    Assumed {
        usual_ms: f64,
        most_ms: f64,
    },
}

impl ShotLag {
    fn usual_ms(self) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Measured(ms) | Self::Assumed { usual_ms: ms, .. } => ms,
        }
    }

    fn most_s(self) -> f64 {
        (if let Self::Assumed { most_ms, .. } = self { most_ms } else { self.usual_ms().abs() }) / 1000.0
    }
}

impl ShotReading {
    fn of(shot: usize, retrial: &Retrial, motion: TargetMotion) -> Option<Self> {
        let (offset, mut change) = (retrial.position_m.unwrap_or(DVec3::ZERO), retrial.change?);
        change.moved -= offset;
        if retrial.position_m.is_some() {
            change.error_m = change.moved.length() + change.turned_m + change.bent_m;
        }
        let same_m = (0.05 * offset.length()).max(SAME_POSE_M.into());
        Some(Self { shot, change, motion, slip: motion.slip(change.moved), age_ms: retrial.age_ms, same_m })
    }

    fn is_in_place(&self) -> bool {
        self.change.moved.length() < self.same_m.max(self.change.blur_m())
    }

    /// The error of time that this shot shows by itself, which may be none at all.
    fn own_offset_ms(&self) -> Option<f64> {
        let (slip, blur_m) = (self.slip?, self.change.blur_m());
        if slip.along_m.abs() >= blur_m.max(slip.across_m).max(0.5 * self.same_m) {
            Some(slip.offset_ms())
        } else {
            (self.is_in_place() && 1000.0 * blur_m / slip.speed_mps < BLURRED_MS).then_some(0.0)
        }
    }

    fn lag(&self, law: &OffsetLaw, top_speed_mps: f64) -> ShotLag {
        let own_ms = self.own_offset_ms();
        let assumed = law.at(self.age_ms).filter(|_| !law.spares(self.age_ms)).and_then(|usual_ms| {
            let most_ms = usual_ms.abs() + 2.0 * law.scatter_ms;
            let reach_m = |speed_mps: f64| self.same_m + self.change.blur_m() + 1.25 * speed_mps * most_ms / 1000.0;
            let moved = self.change.moved;
            let is_in_reach =
                moved.with_y(0.0).length() < reach_m(top_speed_mps) && moved.y.abs() < reach_m(FASTEST_LIMB_MPS);
            (most_ms > LEAST_LAG_MS && is_in_reach).then_some((usual_ms, ShotLag::Assumed { usual_ms, most_ms }))
        });
        match (own_ms, assumed) {
            // The target changed its speed between the moment seen and the moment tested.
            (Some(own_ms), Some((usual_ms, lag)))
                if law.holds
                    && usual_ms.abs() > 1.0
                    && !agree(own_ms, usual_ms)
                    && self.change.error_m > self.same_m =>
            {
                lag
            }
            (Some(own_ms), _) if own_ms != 0.0 => ShotLag::Measured(own_ms),
            (Some(_), Some((usual_ms, lag))) if usual_ms.abs() > 1.0 => lag,
            (None, Some((_, lag))) => lag,
            _ => ShotLag::None,
        }
    }

    /// Each with the error that it accounts for. One of time comes first.
    fn faults(&self, lag: ShotLag, [has_stale_facing, has_stale_stance]: [bool; 2]) -> Vec<(PoseFault, f64)> {
        let (PoseChange { error_m, moved, turn, turned_m, bent_m, .. }, lag_s) = (self.change, lag.most_s());
        if error_m < self.same_m {
            return Vec::new();
        }
        let rounding_m = SAME_POSE_M.into();
        let limb_mps = FASTEST_LIMB_MPS + 3.0 * self.slip.map_or(0.0, |slip| slip.speed_mps);
        // A crouch may take no time at all, so no speed rules it out.
        let is_bent = match self.change.changes_stance() {
            true => lag_s == 0.0 || has_stale_stance,
            false => bent_m > limb_mps * lag_s + rounding_m,
        };
        // An animation twists the trunk a little too.
        let is_turned = turned_m > rounding_m
            && (has_stale_facing || turn.abs() > FASTEST_TURN * (lag_s + lag_s.min(MISREAD_S)))
            && (!is_bent || turned_m > bent_m || self.change.changes_stance() && turned_m > 0.25 * bent_m);
        let is_known = self.motion.velocity.is_some();
        let unexplained = if is_known { PoseFault::PoseMismatch } else { PoseFault::Unclear };
        let mut faults = Vec::new();
        match lag {
            ShotLag::None if !self.is_in_place() => return vec![(unexplained, error_m)],
            ShotLag::None if !is_turned && !is_known && !self.change.changes_stance() => {
                return vec![(unexplained, error_m)];
            }
            ShotLag::None => {}
            _ if !is_bent && !is_turned => faults.push((PoseFault::TimeOffset, error_m)),
            _ => faults.extend((!self.is_in_place()).then_some((PoseFault::TimeOffset, moved.length()))),
        }
        faults.extend(is_turned.then_some((PoseFault::Facing, turned_m)));
        faults.extend((is_bent || faults.is_empty()).then_some((PoseFault::PoseMismatch, bent_m)));
        faults
    }
}

/// Any fixed offset in space must have been found before.
pub fn find(log: (&[LoggedShot], &[TargetMotion]), retrials: &mut [Retrial], row: &[usize]) {
    let readings: Vec<ShotReading> =
        row.iter().filter_map(|&shot| ShotReading::of(shot, &retrials[shot], log.1[shot])).collect();
    let steady = readings.iter().filter(|reading| !reading.motion.is_unsteady);
    let law = OffsetLaw::of(
        &steady.filter_map(|reading| Some((reading.age_ms, reading.own_offset_ms()?))).collect::<Vec<_>>(),
    );
    let speeds = readings.iter().filter_map(|reading| Some(reading.slip?.speed_mps));
    let top_speed_mps = percentile(speeds, 99).unwrap_or(0.0);
    let lags: Vec<ShotLag> = readings.iter().map(|reading| reading.lag(&law, top_speed_mps)).collect();
    let lagged = readings.iter().zip(&lags).filter(|(_, lag)| lag.usual_ms() != 0.0).filter_map(|(reading, lag)| {
        Some(LaggedShot { shot: reading.shot, change: reading.change, lag_ms: lag.usual_ms(), age_ms: reading.age_ms? })
    });
    let lagged: Vec<LaggedShot> = lagged.collect();
    let stale = [BodyFigure::Facing, BodyFigure::Height].map(|figure| unrewound::is_stale(figure, log, &lagged));
    for (reading, lag) in readings.iter().zip(lags) {
        let (retrial, mut faults) = (&mut retrials[reading.shot], reading.faults(lag, stale).into_iter());
        (retrial.fault, retrial.fault_m) = faults.next().map_or((None, 0.0), |(fault, error_m)| (Some(fault), error_m));
        retrial.lesser =
            faults.chain(retrial.position_m.map(|offset| (PoseFault::PositionOffset, offset.length()))).collect();
        retrial.fault_is_assumed =
            matches!(lag, ShotLag::Assumed { .. }) && retrial.fault == Some(PoseFault::TimeOffset);
        retrial.offset_ms = reading.slip.filter(|_| !retrial.fault_is_assumed).map(Slip::offset_ms);
        retrial.lag_ms = lag.usual_ms();
    }
}
