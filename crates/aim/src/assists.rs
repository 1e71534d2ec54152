//! The four assists, each as a rule on turn rates: rotational aim assist, slowdown, snap and magnetism.

use glam::Vec2;

use super::targets::{Bearing, turn_between};
use super::{Frame, Readout};
use crate::settings::{AimProfile, Rotational};

/// A share of the target's motion across the view, while the player gives input.
pub fn rotational(assist: &Rotational, motion_dps: Vec2, frame: &Frame, readout: &Readout, by_gyro: bool) -> Vec2 {
    let (share, dead_zoned) = (readout.pull, Vec2::from(readout.dead_zoned));
    let looking = by_gyro || (dead_zoned != Vec2::ZERO && Vec2::from(frame.stick).length() > assist.min_input);
    let moving = Vec2::from(frame.movement).length() > assist.min_input;
    if looking || moving { (motion_dps * share).clamp_length_max(assist.max_dps) } else { Vec2::ZERO }
}

/// Removes a share of the stick's rate, but none of the part that keeps up with `escape_dps`, the motion that
/// rotational aim assist leaves. So a stick that would gain on the target without slowdown still gains on it.
pub fn slowdown(share: f32, stick_dps: Vec2, escape_dps: Vec2) -> Vec2 {
    let (direction, speed) = escape_dps.normalize_and_length();
    let keeping_up = if speed > 0.0 { direction * stick_dps.dot(direction).clamp(0.0, speed) } else { Vec2::ZERO };
    (keeping_up - stick_dps) * share.min(MOST_SLOWDOWN)
}

/// At 1 the stick could neither gain on a target nor leave it.
const MOST_SLOWDOWN: f32 = 0.95;

/// A turn toward a target that is fixed when ADS begins, and then paid out evenly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Snapping {
    rate_dps: Vec2,
    left_s: f32,
    cooldown_s: f32,
    /// `None` before the first frame: ADS that is already held did not just begin.
    was_in_ads: Option<bool>,
}

impl Snapping {
    pub fn step(&mut self, profile: &AimProfile, frame: &Frame, nearest: Option<&Bearing>) -> Vec2 {
        let (snap, up) = (&profile.snap, frame.sights > 0.0);
        let raised = self.was_in_ads.replace(up) == Some(false) && up;
        let target = nearest.filter(|target| raised && self.cooldown_s <= 0.0 && target.gap_deg <= snap.cone_deg);
        if let Some(target) = target {
            let share = snap.strength * target.reach(&profile.targeting, frame.assist_range_m);
            self.left_s = snap.duration_ms / 1000.0;
            self.cooldown_s = snap.cooldown_ms / 1000.0;
            self.rate_dps = turn_between(frame.forward.into(), target.nearest) * (share / self.left_s);
        }
        if !(up && snap.enabled) {
            self.left_s = 0.0;
        }
        let spent_s = self.left_s.min(frame.dt_s);
        self.left_s -= spent_s;
        self.cooldown_s = (self.cooldown_s - frame.dt_s).max(0.0);
        self.rate_dps * (spent_s / frame.dt_s)
    }
}

/// The bend from the turned crosshair toward the target's axis. It is never more than the profile's bound.
pub fn magnetism(profile: &AimProfile, frame: &Frame, target: &Bearing, turn_deg: Vec2) -> Vec2 {
    let cone_deg = profile.magnetism.cone_within(frame.magnetism_cone_deg);
    if !profile.magnetism.enabled || target.gap_deg > cone_deg + turn_deg.length() {
        return Vec2::ZERO;
    }
    let to_axis = turn_between(frame.forward.into(), target.nearest) - turn_deg;
    let outline_deg = target.off_axis_deg - target.gap_deg;
    if target.gap_deg > 0.0 && to_axis.length() > outline_deg + cone_deg {
        return Vec2::ZERO;
    }
    let share = profile.magnetism.strength * target.reach(&profile.targeting, frame.magnetism_range_m);
    to_axis.clamp_length_max(cone_deg) * share
}
